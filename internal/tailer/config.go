package tailer

import (
	"io"
	"time"

	"github.com/go-kit/log"
)

// Config says what to follow.
type Config struct {
	// PodsDir is the kubelet's pod log directory, or empty.
	PodsDir string
	Files   []NamedFile
	// Stdin is read for a NamedFile whose Pattern is StdinPath.
	Stdin io.Reader
	Start Start
	// Saved is keyed by Source.ID. It is nil at the first start.
	Saved  map[string]SavedSource
	Timing Timing
	Logger log.Logger
}

// StdinPath is the pattern and the path of standard input.
const StdinPath = "-"

// NamedFile is a path, a glob or StdinPath. Label is handed on in Source.Label.
type NamedFile struct {
	Label   string
	Pattern string
}

// Start says where to begin a source that is there at start-up and has no
// saved position. One that appears later is always read whole.
type Start string

// StartAuto reads named files from the beginning, and pod logs from the end.
const (
	StartAuto      Start = "auto"
	StartBeginning Start = "beginning"
	StartEnd       Start = "end"
)

// SavedSource is where an earlier run left a source.
type SavedSource struct {
	Position Position
	Label    string
	// Stale says that the run was killed, so it may have counted lines past Position.
	Stale bool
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
