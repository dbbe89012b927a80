// Package tailer finds log files and follows them across rotation. It yields
// bytes and positions, and knows no log format.
package tailer

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/go-kit/log"
)

// Start says where to begin a source that is there at start-up and has no
// saved position. One that appears later is always read whole.
type Start string

// StartAuto reads named files from the beginning, and pod logs from the end.
const (
	StartAuto      Start = "auto"
	StartBeginning Start = "beginning"
	StartEnd       Start = "end"
)

// Config says what to follow.
type Config struct {
	// PodsDir is the kubelet's pod log directory, or empty.
	PodsDir string
	// WantNamespace and WantContainer pick the containers to follow in PodsDir.
	WantNamespace, WantContainer func(name string) bool

	Files []NamedFile
	// Stdin is read for a NamedFile whose Pattern is "-".
	Stdin io.Reader
	Start Start
	// Saved holds positions by Source.ID. It is nil at the first start.
	Saved  map[string]Position
	Timing Timing
	Logger log.Logger
}

// NamedFile is a path, a glob or "-". Label is handed on in Source.Label.
type NamedFile struct {
	Label, Pattern string
}

// Timing holds the tailer's intervals. The zero value gives defaultTiming.
type Timing struct {
	// Scan is how often to look for new logs and for rotation.
	Scan time.Duration
	// Linger is how long a rotated file must be quiet before it is left. The
	// runtime goes on writing to it for a moment.
	Linger time.Duration
	// Idle is how long a log must be quiet for Status.Idle.
	Idle time.Duration
	// Retry is how often a lasting fault is reported again, and how long an
	// unreadable file may hold up newer ones.
	Retry time.Duration
}

// defaultTiming suits a real kubelet, where late writes were seen up to 526 ms after a rename.
func defaultTiming() Timing {
	return Timing{Scan: 500 * time.Millisecond, Linger: 3 * time.Second, Idle: 2 * time.Second, Retry: 5 * time.Second}
}

// Source is one log, through all its files.
type Source struct {
	// ID is the same from run to run.
	ID string
	// SavedAs is the key of the saved position that it goes on from, if any.
	// It is the ID, unless the file was renamed.
	SavedAs string
	// Path is a container's directory, a named file, or "-".
	Path string
	// Label is the container's name, or the NamedFile's label.
	Label string
	Pod   bool
}

// Sink makes a consumer for each source.
type Sink interface {
	// Open may be called from any goroutine.
	Open(Source) Consumer
	// Fault counts a failure that belongs to no one source.
	Fault(Fault)
}

// Consumer takes one source. Its methods are called one at a time.
type Consumer interface {
	// Preview gives the first bytes of a log that is being followed from its end.
	Preview(Chunk)
	// Consume gives the next bytes, which are valid only during the call. An
	// empty chunk only moves the position.
	Consume(Chunk)
	// End says that the container's log is complete. That of its next run may follow.
	End()
	// Report is called after each chunk, and at least once per Timing.Scan.
	Report(Status)
	Fault(Fault)
	// Close says that the source is gone. It is not called when the tailer stops.
	Close()
}

// Chunk is a run of bytes from one file.
type Chunk struct {
	Data []byte
	// Position is that of the first byte. It is nil for standard input.
	Position *Position
	Modified time.Time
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

// Tailer follows a set of sources, each in a goroutine of its own.
type Tailer struct {
	config Config
	sink   Sink
	// followers, moved and faults belong to the goroutine that discovers.
	followers map[string]*follower
	starting  bool
	// moved holds named files that a followed file was renamed to.
	moved  map[string]inode
	faults faultLog
	stdin  *stdinReader
	held   heldFiles
	// buffers lets idle sources share the memory for reading.
	buffers  sync.Pool
	caughtUp sync.WaitGroup
}

const chunkSize = 256 << 10

// New finds the sources, and the place where each begins. It fails only if
// the configuration cannot work.
func New(config Config) (*Tailer, error) {
	if config.Timing == (Timing{}) {
		config.Timing = defaultTiming()
	}
	t := &Tailer{config: config, followers: map[string]*follower{}, moved: map[string]inode{}}
	t.faults = faultLog{logger: config.Logger, retry: config.Timing.Retry}
	t.buffers.New = func() any { return new([chunkSize]byte) }
	if err := t.checkConfig(); err != nil {
		return nil, err
	}
	t.discoverAtStart()
	t.markSuperseded()
	return t, nil
}

// Resumed reports whether every saved position was found again. If not, lines
// that were counted after the checkpoint may never be read again. Those of
// standard input never are.
func (t *Tailer) Resumed() bool {
	for _, f := range t.followers {
		if f.lost || f.resuming {
			return false
		}
	}
	return t.stdin == nil
}

// Attach opens the consumers of the sources found so far, and gives each its first position.
func (t *Tailer) Attach(sink Sink) {
	t.sink = sink
	for _, f := range t.followers {
		t.caughtUp.Add(1)
		f.caughtUp = sync.OnceFunc(t.caughtUp.Done)
		f.attach(sink.Open(f.source))
	}
	if t.stdin != nil {
		t.stdin.consumer = sink.Open(t.stdin.source)
	}
}

// Run follows the sources until ctx ends, and must come after Attach. It calls
// caughtUp once each has been read as far as it reached at start-up.
func (t *Tailer) Run(ctx context.Context, caughtUp func()) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, f := range t.followers {
		running.Go(func() { f.run(ctx) })
	}
	if t.stdin != nil {
		running.Go(func() { t.stdin.run(ctx) })
	}
	running.Go(func() {
		if t.caughtUp.Wait(); ctx.Err() == nil {
			caughtUp()
		}
	})
	ticker := time.NewTicker(t.config.Timing.Scan)
	defer ticker.Stop()
	for {
		t.faults.deliver(t.sink.Fault)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, f := range t.discover() {
			f.attach(t.sink.Open(f.source))
			running.Go(func() { f.run(ctx) })
		}
		t.markSuperseded()
	}
}
