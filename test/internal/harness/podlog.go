package harness

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// PodLogOptions describes a container. Only Container is required.
type PodLogOptions struct {
	Container string
	Namespace string // default kube-system
	Node      string // ends the pod's name; default node
	// MaxRecord is the size at which a line is split into P records; default containerd's 16384.
	MaxRecord int
	// MaxFiles counts the live file and the rotated ones; default the kubelet's 5.
	MaxFiles int
	// Clock stamps a line's records; default the present. Replay old logs with LineClock.
	Clock func(line []byte) time.Time
}

// PodLog writes a container's standard error as containerd does, and moves its
// files as the kubelet does. It is safe for concurrent use.
type PodLog struct {
	t       testing.TB
	podsDir string
	options PodLogOptions

	mu           sync.Mutex
	podDir       string
	restarts     int
	file         *os.File
	pending      []byte // the start of a line that is not yet written
	lastRotation time.Time
}

// NewPodLog creates NAMESPACE_POD_UID/CONTAINER/0.log under podsDir.
func NewPodLog(t testing.TB, podsDir string, options PodLogOptions) *PodLog {
	t.Helper()
	options.Namespace = cmp.Or(options.Namespace, "kube-system")
	options.Node = cmp.Or(options.Node, "node")
	options.MaxRecord = cmp.Or(options.MaxRecord, 16384)
	options.MaxFiles = cmp.Or(options.MaxFiles, 5)
	if options.Clock == nil {
		options.Clock = func([]byte) time.Time { return time.Now() }
	}
	l := &PodLog{t: t, podsDir: podsDir, options: options}
	l.createPod()
	t.Cleanup(func() { l.file.Close() })
	return l
}

// Path returns the name of the live file, which is absent between Rename and Reopen.
func (l *PodLog) Path() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.path()
}

// Write takes any piece of the container's output. A line is written when it is
// complete, or in P records as it outgrows MaxRecord.
func (l *PodLog) Write(output []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending, output...)
	var records []byte
	for {
		line, rest, complete := bytes.Cut(l.pending, []byte("\n"))
		switch size := l.options.MaxRecord; {
		case len(line) > size:
			records, l.pending = l.appendRecord(records, 'P', line[:size]), l.pending[size:]
		case complete:
			records, l.pending = l.appendRecord(records, 'F', line), rest
		default:
			_, err := l.file.Write(records)
			return len(output), err
		}
	}
}

// Print is Write for the test's own goroutine.
func (l *PodLog) Print(output ...string) {
	l.t.Helper()
	_, err := l.Write([]byte(strings.Join(output, "")))
	Must(l.t, err)
}

// Flush writes an unfinished line as a P record, as CRI-O does after each read.
// Call it before Rotate to make a rotation fall inside a line.
func (l *PodLog) Flush() { l.locked(l.flush) }

// Rotate is Rename and then Reopen.
func (l *PodLog) Rotate() { l.locked(l.rename, l.open) }

// Rename is the kubelet's half of a rotation: it deletes the oldest files,
// compresses those rotated earlier and renames the live one. Until Reopen,
// writes land in the renamed file.
func (l *PodLog) Rename() { l.locked(l.rename) }

// Reopen is the runtime's half of a rotation: writes go to a new live file.
func (l *PodLog) Reopen() { l.locked(l.open) }

// Restart starts the container again, with the next N.log. The logs of one dead
// container are kept and older ones deleted.
func (l *PodLog) Restart() {
	l.locked(l.flush, func() {
		l.restarts++
		l.open()
		l.remove(l.glob(filepath.Join(filepath.Dir(l.path()), fmt.Sprintf("%d.log*", l.restarts-2))))
	})
}

// ReplacePod moves to a new pod directory, as an edited manifest does. It
// returns the old one, which the kubelet would delete some seconds later.
func (l *PodLog) ReplacePod() (oldDir string) {
	l.locked(l.flush, func() { oldDir = l.podDir }, l.createPod)
	return oldDir
}

func (l *PodLog) locked(steps ...func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, step := range steps {
		step()
	}
}

func (l *PodLog) path() string {
	return filepath.Join(l.podDir, l.options.Container, fmt.Sprintf("%d.log", l.restarts))
}

func (l *PodLog) appendRecord(records []byte, tag byte, content []byte) []byte {
	records = l.options.Clock(content).UTC().AppendFormat(records, time.RFC3339Nano)
	return fmt.Appendf(records, " stderr %c %s\n", tag, content)
}

func (l *PodLog) flush() {
	if len(l.pending) > 0 {
		_, err := l.file.Write(l.appendRecord(nil, 'P', l.pending))
		Must(l.t, err)
		l.pending = nil
	}
}

func (l *PodLog) createPod() {
	name := fmt.Sprintf("%s_%s-%s_%016x%016x", l.options.Namespace, l.options.Container, l.options.Node, rand.Uint64(), rand.Uint64())
	l.podDir, l.restarts = filepath.Join(l.podsDir, name), 0
	Must(l.t, os.MkdirAll(filepath.Dir(l.path()), 0o755))
	l.open()
}

func (l *PodLog) open() {
	file, err := os.OpenFile(l.path(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o640)
	Must(l.t, err)
	if l.file != nil {
		Must(l.t, l.file.Close())
	}
	l.file = file
}

func (l *PodLog) rename() {
	rotated := l.glob(l.path() + ".*")
	excess := max(0, len(rotated)-max(0, l.options.MaxFiles-2))
	l.remove(rotated[:excess])
	for _, path := range rotated[excess:] {
		if !strings.HasSuffix(path, ".gz") {
			l.compress(path)
		}
	}
	// Names hold whole seconds, and tests rotate faster than that.
	now := time.Now().UTC().Truncate(time.Second)
	l.lastRotation = slices.MaxFunc([]time.Time{now, l.lastRotation.Add(time.Second)}, time.Time.Compare)
	Must(l.t, os.Rename(l.path(), l.path()+l.lastRotation.Format(".20060102-150405")))
}

func (l *PodLog) compress(path string) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(ReadFile(l.t, path))
	Must(l.t, cmp.Or(err, writer.Close()))
	Must(l.t, os.WriteFile(path+".tmp", compressed.Bytes(), 0o640))
	Must(l.t, os.Rename(path+".tmp", path+".gz"))
	Must(l.t, os.Remove(path))
}

// glob returns sorted names, which for rotated files is oldest first.
func (l *PodLog) glob(pattern string) []string {
	paths, err := filepath.Glob(pattern)
	Must(l.t, err)
	return paths
}

func (l *PodLog) remove(paths []string) {
	for _, path := range paths {
		Must(l.t, os.Remove(path))
	}
}
