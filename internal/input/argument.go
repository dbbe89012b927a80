package input

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Opened is a regular file that is open already. Its offset is left alone.
type Opened struct {
	Name string
	File *os.File
}

// argument is one of Options.Paths or Options.Opened.
type argument struct {
	name string
	// stdin is set for standard input. Any other argument has an absolute path.
	stdin io.Reader
	path  string
	// opened is set if the path only stands for the name.
	opened *os.File
	// info is nil if there is an err.
	info fs.FileInfo
	err  error
	// component is empty unless Options.Components has it.
	component parser.Component
	// unwanted marks a file that only a shell pattern can have named.
	unwanted bool

	// accountedFor is set once the argument has given a log or a problem, or is
	// excused. Any other is reported as holding no log.
	accountedFor bool
	// looksLike describes a file that is neither an archive nor a directory.
	looksLike string
	// skipped counts what it holds besides control-plane logs, and firstSkipped names one of them.
	skipped      int
	firstSkipped string
}

func newArguments(options Options) []*argument {
	var arguments []*argument
	for _, opened := range options.Opened {
		info, err := opened.File.Stat()
		arguments = append(arguments, &argument{name: opened.Name, path: "/" + opened.Name, opened: opened.File, info: info, err: err})
	}
	for _, name := range options.Paths {
		if name == StdinPath {
			arguments = append(arguments, &argument{name: "standard input", stdin: options.Stdin})
			continue
		}
		path, pathErr := filepath.Abs(name)
		info, statErr := os.Stat(name)
		arguments = append(arguments, &argument{
			name:      name,
			path:      path,
			info:      info,
			err:       cmp.Or(statErr, pathErr),
			component: options.Components[name],
		})
	}
	excuseShellPatterns(arguments)
	return arguments
}

// excuseShellPatterns allows for patterns such as /var/log/pods/* and
// /var/log/containers/*, which name the tenants' logs along with those of the
// control plane.
func excuseShellPatterns(arguments []*argument) {
	namesControlPlane := slices.ContainsFunc(arguments, func(a *argument) bool {
		location := identity.Locate(a.path)
		return a.err == nil && location.Container != "" && !location.Foreign
	})
	for _, a := range arguments {
		if a.info == nil {
			continue
		}
		if a.info.IsDir() {
			pod, isPod := identity.ParsePodDir(filepath.Base(a.path))
			a.accountedFor = isPod && pod.IsTenant()
			continue
		}
		location := identity.Locate(a.path)
		isOtherContainer := location.Container != "" && location.Foreign
		a.unwanted = isOtherContainer && (namesControlPlane || identity.IsUnfinished(a.path))
		a.accountedFor = a.unwanted
	}
}

// noLogError explains an argument that gave nothing.
func (a *argument) noLogError() error {
	switch {
	case a.looksLike != "":
		return noLinesError(a.looksLike)
	case a.skipped == 0:
		return unrecognized("no control-plane log: it holds no files")
	default:
		return unrecognized("no control-plane log among its files (%d skipped), such as %s; "+
			"to read one whatever its name or namespace, give its own path or pipe it in", a.skipped, a.firstSkipped)
	}
}
