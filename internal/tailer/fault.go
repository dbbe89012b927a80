package tailer

import (
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"time"

	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
)

// Fault says why a log could not be read.
type Fault string

// Gap is a log that was deleted or truncated before it was read.
const (
	PermissionDenied Fault = "permission_denied"
	NotFound         Fault = "not_found"
	NotAFile         Fault = "not_a_file"
	ReadFailed       Fault = "read_failed"
	Corrupt          Fault = "corrupt"
	Gap              Fault = "gap"
)

var (
	errNotAFile = errors.New("not a regular file")
	errOlderRun = errors.New("the log of an earlier run is being written again, and is not followed")
	errGap      = errors.New("part of the log was deleted before it was read")
)

func diagnose(err error) (fault Fault, remedy string) {
	var damaged flate.CorruptInputError
	switch {
	case errors.Is(err, fs.ErrPermission):
		return PermissionDenied, "run with group 0, or as user 0 where the runtime writes logs with mode 0600, as CRI-O did before conmon 2.1.13"
	case errors.Is(err, fs.ErrNotExist):
		return NotFound, "check the path; if it is a link, as under Docker, mount its target too"
	case errors.Is(err, errNotAFile):
		return NotAFile, "remove it or name a log file; feed a pipe through --source.file=-"
	case errors.Is(err, errOlderRun):
		return ReadFailed, "delete this container's logs that have a higher number, and restart the exporter"
	case errors.Is(err, errGap):
		return Gap, "its events are missing from the counts; keep more with the kubelet's containerLogMaxFiles and containerLogMaxSize"
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), errors.As(err, &damaged):
		return Corrupt, "the rest of this file is lost; check whether the disk was full"
	default:
		return ReadFailed, "check the disk and the mount"
	}
}

// faultLog logs a fault once for as long as it lasts, and counts it once per retry interval.
type faultLog struct {
	logger  log.Logger
	retry   time.Duration
	counted map[faultKey]time.Time
	pending []Fault
}

type faultKey struct {
	path  string
	fault Fault
}

func (l *faultLog) add(path string, err error) {
	fault, remedy := diagnose(err)
	key, now := faultKey{path, fault}, time.Now()
	last, lasting := l.counted[key]
	if lasting && now.Sub(last) < l.retry && fault != Gap {
		return
	}
	if !lasting || now.Sub(last) > 3*l.retry {
		_ = level.Warn(l.logger).Log("msg", "Cannot read log", "path", path, "reason", fault, "err", err, "remedy", remedy)
	}
	if l.counted == nil {
		l.counted = map[faultKey]time.Time{}
	}
	maps.DeleteFunc(l.counted, func(_ faultKey, at time.Time) bool { return now.Sub(at) > 3*l.retry })
	l.counted[key], l.pending = now, append(l.pending, fault)
}

func (l *faultLog) deliver(count func(Fault)) {
	for _, fault := range l.pending {
		count(fault)
	}
	l.pending = l.pending[:0]
}
