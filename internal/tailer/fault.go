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

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

var (
	errNotAFile = errors.New("not a regular file")
	errOlderRun = errors.New("the log of an earlier run is being written again, and is not followed")
	errGap      = errors.New("part of the log was deleted before it was read")
)

const permissionRemedy = "run with group 0, or as user 0 where the runtime writes logs with mode 0600, " +
	"as CRI-O did before conmon 2.1.13; " +
	"where SELinux is enforcing not even user 0 may read pod logs, " +
	"so give the pod the type container_logreader_t, as selinux=true in the chart and the kustomize component selinux do"

func diagnose(err error) (reason readfault.Reason, remedy string) {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return readfault.PermissionDenied, permissionRemedy
	case errors.Is(err, fs.ErrNotExist):
		return readfault.NotFound, "check the path; if it is a link, as under Docker, mount its target too"
	case errors.Is(err, errNotAFile):
		return readfault.NotAFile, "remove it or name a log file; feed a pipe through --source.file=-"
	case errors.Is(err, errOlderRun):
		return readfault.ReadFailed, "delete this container's logs that have a higher number, and restart the exporter"
	case errors.Is(err, errGap):
		return readfault.Gap, "its events are missing from the counts; " +
			"keep more with the kubelet's containerLogMaxFiles and containerLogMaxSize"
	case isDamagedGzip(err):
		return readfault.Corrupt, "the rest of this file is lost; check whether the disk was full"
	default:
		return readfault.ReadFailed, "check the disk and the mount"
	}
}

func isDamagedGzip(err error) bool {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	return corrupt || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader)
}

// faultLog logs a fault once for as long as it lasts, and counts it once per retry interval.
type faultLog struct {
	logger log.Logger
	retry  time.Duration
	// counted says when each lasting fault was last counted.
	counted map[fault]time.Time
	pending []readfault.Reason
}

type fault struct {
	path   string
	reason readfault.Reason
}

func newFaultLog(config Config) faultLog {
	return faultLog{logger: config.Logger, retry: config.Timing.Retry, counted: map[fault]time.Time{}}
}

func (l *faultLog) add(path string, err error) {
	// A fault that has not come up for three intervals is over.
	maps.DeleteFunc(l.counted, func(_ fault, at time.Time) bool { return time.Since(at) > 3*l.retry })
	reason, remedy := diagnose(err)
	key := fault{path: path, reason: reason}
	last, lasting := l.counted[key]
	if !lasting {
		_ = level.Warn(l.logger).Log("msg", "Cannot read log", "path", path, "reason", reason, "err", err, "remedy", remedy)
	}
	// Each gap is a new loss.
	if !lasting || time.Since(last) >= l.retry || reason == readfault.Gap {
		l.counted[key] = time.Now()
		l.pending = append(l.pending, reason)
	}
}

func (l *faultLog) deliver(count func(readfault.Reason)) {
	for _, reason := range l.pending {
		count(reason)
	}
	l.pending = l.pending[:0]
}
