package tailer

import (
	"io"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

// Source is one log, through all its files.
type Source struct {
	// ID is the same from run to run.
	ID string
	// SavedAs is the key of the saved position that it goes on from, if any.
	// It is the ID, unless the file was renamed.
	SavedAs string
	Kind    Kind
	// Path is a container's directory, a named file, or "-".
	Path string
	// Label is the container's name, or the NamedFile's label.
	Label string

	family family
	// pattern is that of the NamedFile, if there is one.
	pattern string
}

// Kind says why a source is read.
type Kind int

const (
	// Container is the log of a container in the pod log directory.
	Container Kind = iota
	// Named is a file that was asked for by its own path. Its absence is a fault.
	Named
	// Matched is a file that a glob matches. It is forgotten once it is gone.
	Matched
	// Dropped is a file that is no longer asked for, but of which a killed run
	// may have counted more than it saved. It is read to its present end, and closed.
	Dropped
	// Stream is standard input.
	Stream
)

// wants reports whether a file of the source's family was asked for.
func (s Source) wants(path string) bool {
	return s.Kind == Container || matches(s.pattern, path)
}

func (s Source) wantsFile(file *listedFile) bool { return s.wants(file.path) }

// ownFiles narrows a listing of the family. A file that was asked for brings
// its rotations along, but a glob that takes only rotated files takes no others.
func (s Source) ownFiles(files listing) listing {
	if s.wants(s.Path) {
		return files
	}
	return files.only(s.wantsFile)
}

// File is one of the files that a source has on disk.
type File struct {
	Path     string
	Modified time.Time
}

// Files lists what is left of a named file's log, oldest first. It may be called from any goroutine.
func (s Source) Files() ([]File, error) {
	listed, err := listFamily(s.family, func(string, error) {})
	var files []File
	for _, file := range s.ownFiles(listed) {
		files = append(files, File{Path: file.path, Modified: file.stat.modified})
	}
	return files, err
}

// Sink makes a consumer for each source.
type Sink interface {
	// Open may be called from any goroutine.
	Open(Source) Consumer
	// Fault counts a failure that belongs to no one source.
	Fault(readfault.Reason)
}

// Consumer takes one source. Its methods are called one at a time.
type Consumer interface {
	// Preview gives the first bytes of a log that is being followed from its end.
	Preview(Chunk)
	// Recall then gives the last lines before that end, a file at a time and oldest first.
	Recall(lines io.Reader, modified time.Time)
	// Consume gives the next bytes, which are valid only during the call. An
	// empty chunk only moves the position.
	Consume(Chunk)
	// End says that the bytes that come next, if any, do not continue the last
	// ones: the container has ended, or part of the log is missing.
	End()
	// Report is called after each chunk, and at least once per Timing.Scan.
	Report(Status)
	Fault(readfault.Reason)
	// Close says that the source is gone. It is not called when the tailer stops.
	Close()
}

// Chunk is a run of bytes from one file.
type Chunk struct {
	Data []byte
	// Position is that of the first byte. It is nil for standard input.
	Position *Position
	Modified time.Time
	// Backlog is set if the bytes were there at start-up, and so may be of any age.
	Backlog bool
}

// Status is the state of a source.
type Status struct {
	// Reading is false while the newest file cannot be read, and once a newer pod has taken over.
	Reading bool
	// Lag counts the bytes not yet read.
	Lag int64
	// Idle is set once nothing has been written for Timing.Idle.
	Idle bool
}
