// Package tailer finds log files and follows them across rotation. It yields
// bytes and positions, and knows no log format.
package tailer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-kit/log/level"
	"golang.org/x/sys/unix"
)

// chunkSize is the most that is read at a time. With less, the checks around each read slow a backlog down.
const chunkSize = 512 << 10

// Tailer follows a set of sources, each in a goroutine of its own.
type Tailer struct {
	config Config
	// sink is nil during start-up, until Attach.
	sink  Sink
	stdin *stdinReader
	held  heldFiles
	// buffers lets idle sources share the memory for reading.
	buffers  sync.Pool
	caughtUp sync.WaitGroup

	// The fields below belong to the goroutine that discovers.
	followers map[string]*follower
	// moved holds named files that a followed file was renamed to.
	moved  map[string]inode
	faults faultLog
}

// New finds the sources, and the place where each begins. It fails only if
// the configuration cannot work.
func New(config Config) (*Tailer, error) {
	if config.Timing == (Timing{}) {
		config.Timing = defaultTiming()
	}
	if err := checkPodsDir(config.PodsDir); err != nil {
		return nil, err
	}
	t := &Tailer{config: config, followers: map[string]*follower{}, moved: map[string]inode{}, faults: newFaultLog(config)}
	t.buffers.New = func() any { return new([chunkSize]byte) }
	t.config.Files = nil
	for _, file := range config.Files {
		if file.Pattern == StdinPath {
			t.stdin = newStdinReader(config, file.Label)
			continue
		}
		pattern, err := absolutePattern(file.Pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Pattern, err)
		}
		t.config.Files = append(t.config.Files, NamedFile{Label: file.Label, Pattern: pattern})
	}

	t.resumeSaved()
	t.discover()
	t.markSuperseded()
	if len(t.followers) == 0 && t.stdin == nil {
		_ = level.Warn(config.Logger).Log("msg", "No control-plane log found yet; still looking", "pods_dir", config.PodsDir,
			"remedy", "run on a control-plane node with its pod logs mounted, or check --source.pods-dir and --source.file")
	}
	return t, nil
}

// checkPodsDir accepts a directory that cannot be read, since that may be mended while the tailer runs.
func checkPodsDir(dir string) error {
	if dir == "" {
		return nil
	}
	_, err := os.ReadDir(dir)
	if isNoDirectory(err) {
		return fmt.Errorf("no pod log directory: %w; mount the kubelet's there, or set --source.pods-dir or --source.file", err)
	}
	return nil
}

func isNoDirectory(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR)
}

func absolutePattern(pattern string) (string, error) {
	pattern, err := filepath.Abs(pattern)
	if err == nil && isGlob(pattern) {
		_, err = filepath.Match(pattern, "")
	}
	return pattern, err
}

// ReadsStdin reports whether standard input is among the sources.
func (t *Tailer) ReadsStdin() bool { return t.stdin != nil }

func (t *Tailer) starting() bool { return t.sink == nil }

// Attach opens the consumers of the sources found so far, and gives each its first position.
func (t *Tailer) Attach(sink Sink) {
	t.sink = sink
	for _, f := range t.followers {
		t.caughtUp.Add(1)
		f.backlog = newBacklog(f.queue, t.caughtUp.Done)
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
		t.caughtUp.Wait()
		if ctx.Err() == nil {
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

// discover returns new followers for the sources that have none.
func (t *Tailer) discover() []*follower {
	maps.DeleteFunc(t.followers, func(_ string, f *follower) bool { return f.hasStopped() })
	maps.DeleteFunc(t.moved, func(path string, _ inode) bool { return !exists(path) })
	var found []*follower
	if t.config.PodsDir != "" {
		found = t.discoverContainers()
	}
	for _, file := range t.config.Files {
		found = append(found, t.discoverFiles(file)...)
	}
	return found
}

func (t *Tailer) follow(source Source) *follower {
	f := &follower{tailer: t, source: source, timing: t.config.Timing, faults: newFaultLog(t.config), stopped: make(chan struct{})}
	t.followers[source.ID] = f
	return f
}
