package report

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Notation writes times and places as briefly as one report allows.
type Notation struct {
	// Folder holds every file, so that names can leave it out. It is empty or ends in a slash.
	Folder string
	// Layout is that of a time. It leaves out the year, and the day, if the whole report lies in one.
	Layout string
	// SharedLogs holds the names of the logs to which several emitters write.
	SharedLogs map[string]bool
	// Names gives the short name of each file, such as "cp3/etcd". No two are the same.
	Names map[string]string
}

// newNotation takes the sources in the order of their names.
func newNotation(folder string, covered Period, sources []Source) Notation {
	n := Notation{Folder: folder, Layout: layoutFor(covered), SharedLogs: map[string]bool{}}
	for i := 1; i < len(sources); i++ {
		previous := sources[i-1]
		if sources[i].Name == previous.Name && sources[i].Emitter != previous.Emitter {
			n.SharedLogs[previous.Name] = true
		}
	}
	return n
}

func layoutFor(covered Period) string {
	switch {
	case covered.Start.Year() != covered.End.Year():
		return time.DateTime
	case covered.Start.YearDay() != covered.End.YearDay():
		return "Jan 2 " + time.TimeOnly
	default:
		return time.TimeOnly
	}
}

// Clock gives "10:06:34".
func (n Notation) Clock(t time.Time) string {
	if t.IsZero() {
		return "an unknown time"
	}
	return t.Format(n.Layout)
}

// When gives "at 10:06:34" or "from 10:06:34 to 10:06:52".
func (n Notation) When(p Period) string {
	start := n.Clock(p.Start)
	end := n.Clock(p.End)
	if start == end {
		return "at " + start
	}
	return "from " + start + " to " + end
}

// Where gives a reference such as "cp3/etcd:275".
func (n Notation) Where(l Location) string {
	return reference(cmp.Or(n.Names[l.File], strings.TrimPrefix(l.File, n.Folder)), l.Line)
}

func reference(name string, line int64) string {
	if line == 0 {
		return name
	}
	return name + ":" + strconv.FormatInt(line, 10)
}

// Log names a source, with its emitter if it shares its log.
func (n Notation) Log(name, emitter string) string {
	short := cmp.Or(strings.TrimPrefix(name, n.Folder), name)
	if emitter != "" && n.SharedLogs[name] {
		return short + " (" + emitter + ")"
	}
	return short
}

// commonFolder returns the longest start of both paths that ends in a slash.
func commonFolder(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], '/')+1]
}
