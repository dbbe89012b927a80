package input

import (
	"io"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// entry is a stream of bytes of a kind that is not known yet.
type entry struct {
	// name is for people, and path is absolute and goes on through archives.
	name, path string
	// section is the title of a part of a dump.
	section  string
	location identity.Location
	argument *argument
	// named is set for an argument itself, rather than something found in one.
	named    bool
	modified time.Time

	// open is nil for a file that is skipped unread, or that has an err.
	open func() (io.ReadCloser, error)
	err  error

	// size is that of the stored bytes, or 0 if it is not known.
	size int64
	// id and piped describe a file on disk.
	id    fileID
	piped bool

	// archives counts the archives that the entry lies in.
	archives int
	// meter is shared by all that is unpacked from one file on disk.
	meter *meter
	// member is the stream of a member of a tar archive.
	member *stickyReader
}

// child returns the entry of a member of the archive that e is.
func (e *entry) child(member string, modified time.Time) *entry {
	member = path.Clean("/" + member)
	return &entry{
		name:     e.name + ":" + strings.TrimPrefix(member, "/"),
		path:     e.path + member,
		location: identity.Locate(e.path + member),
		argument: e.argument,
		modified: plausibleDate(modified, e.modified),
		archives: e.archives + 1,
		meter:    e.meter,
	}
}

// isControlPlanePod reports whether the path alone proves that the entry is a control-plane log.
func (e *entry) isControlPlanePod() bool {
	return e.location.Container != "" && !e.location.Foreign
}

var previousMark = regexp.MustCompile(`[-._]previous([^/]*)$`)

// logName names a log after e, which is the first of its files.
func (e *entry) logName() string {
	location := e.location
	dir := path.Dir(e.name)
	beforeLogs, _, inLogs := cutLast(dir+"/", "/logs/")
	switch {
	case e.section != "":
		return e.name + ":" + e.section
	case location.PodUID != "" && dir != ".":
		return dir
	case location.Container != "" && inLogs && path.Base(beforeLogs) == location.Container:
		return beforeLogs
	case location.Rotation != identity.Current:
		before, after, _ := cutLast(identity.TrimCompression(e.name), string(location.Rotation))
		return before + after
	case location.Run == identity.PreviousRun:
		return previousMark.ReplaceAllString(e.name, "$1")
	default:
		return e.name
	}
}

// cutLast is strings.Cut at the last separator.
func cutLast(s, separator string) (before, after string, found bool) {
	i := strings.LastIndex(s, separator)
	if i < 0 {
		return s, "", false
	}
	return s[:i], s[i+len(separator):], true
}
