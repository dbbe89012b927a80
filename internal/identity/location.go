package identity

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Location is what the path of a saved file says about it.
type Location struct {
	// Log is the same for all the files of one log, through rotations and restarts.
	Log string
	// Stem is the same for the plain and the compressed copy of a file.
	Stem string
	// Bundle is the root of the support bundle, or of the host's file system,
	// that the file lies in. It is empty if the path shows none.
	Bundle string
	// IsLink marks a file under the kubelet's containers directory. It has the same bytes as one of the files of its Log.
	IsLink bool
	// Foreign marks a file that is known not to be a log of the control plane.
	Foreign bool

	// Namespace, Pod and Container are set as far as the layout names them.
	Namespace, Pod, Container string
	// PodUID, Run and Rotation order the files of a log.
	PodUID   string
	Run      int
	Rotation Rotation
}

// PreviousRun is the Run of what `kubectl logs --previous` gives.
const PreviousRun = -1

var (
	compressionSuffix = regexp.MustCompile(`(\.(gz|xz|zst|zstd|bz2))+$`)
	previousName      = regexp.MustCompile(`^(.*[^/])\.previous(\.log)$`)
	systemLogName     = regexp.MustCompile(`^(syslog|messages|journal|daemon\.log)`)
)

// Locate reads an absolute path with forward slashes. The path of a member of an
// archive is that of the archive followed by the member's.
func Locate(full string) Location {
	stem := TrimCompression(full)
	l := Location{Log: stem, Stem: stem, Bundle: bundleOf(stem)}
	dir, name := path.Split(stem)
	if current, rotation := SplitRotation(name); isRotatable(current) {
		l.Log = dir + current
		l.Rotation = rotation
	}
	if m := previousName.FindStringSubmatch(l.Log); m != nil {
		l.Log = m[1] + m[2]
		l.Run = PreviousRun
	}
	for _, layout := range layouts {
		if layout(&l) {
			break
		}
	}
	switch {
	case IsUnfinished(full):
		l.Foreign = true
	case l.Container != "":
		l.Foreign = !IsControlPlane(l.Namespace, l.Container)
	case !l.Foreign:
		l.Foreign = IsOtherProgram(l.name())
	}
	return l
}

// TrimCompression removes suffixes such as ".gz" from a name.
func TrimCompression(name string) string {
	return compressionSuffix.ReplaceAllString(name, "")
}

// isRotatable tells the name of a log from one that merely ends in a number.
func isRotatable(name string) bool {
	return name == "syslog" || name == "messages" || slices.Contains([]string{".log", ".json", ".jsonl"}, path.Ext(name))
}

// IsLog reports whether the path is that of some log, whatever the file holds.
func (l Location) IsLog() bool {
	return l.Container != "" || strings.HasSuffix(l.Log, ".log") || l.IsSystemLog()
}

// IsSystemLog reports whether the path is that of a syslog or a saved journal.
func (l Location) IsSystemLog() bool {
	return systemLogName.MatchString(l.name()) || path.Base(path.Dir(l.Stem)) == "journald"
}

// IsServerJournal reports whether the file is named after the unit of a control plane's supervisor.
func (l Location) IsServerJournal() bool {
	unit, _, _ := strings.Cut(l.name(), ".")
	return programOfServerUnit[unit] != ""
}

func (l Location) name() string { return strings.ToLower(path.Base(l.Stem)) }

// Component returns whose log the file is. Unless Container is set, that is only
// a guess from the name of the file or of its directory.
func (l Location) Component() Component {
	if l.Foreign {
		return Unknown
	}
	if l.Container != "" {
		return OfContainer(l.Container)
	}
	guess := OfPath(l.Stem)
	isAnyManager := guess == ControllerManager && strings.Contains(l.name(), "controller-manager")
	if guess == Unknown || isAnyManager && !ourControllerManager.MatchString(l.name()) {
		return OfContainer(path.Base(path.Dir(l.Stem)))
	}
	return guess
}
