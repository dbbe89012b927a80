// Package cluster fetches the logs of a running control plane through kubectl,
// and only reads. The result is a bundle: a .tar.gz that holds a Manifest and
// nodes/NODE/COMPONENT.log, with nodes/NODE/COMPONENT.previous.log after a restart.
package cluster

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// parallelCalls is small, because the apiserver may be in trouble already.
const parallelCalls = 4

// Options say which cluster to ask, and for what.
type Options struct {
	// Context and Kubeconfig are empty for kubectl's defaults.
	Context, Kubeconfig string
	// Since is where the logs are to begin. Until is only noted, since a kubelet serves a log to its end.
	Since, Until time.Time
	// Timeout limits each call of kubectl.
	Timeout time.Duration
	// Terminal, if set, lets a login plugin talk to the user.
	Terminal *Terminal
	// Progress, if set, is told how many of the containers are done. It is called by one goroutine at a time.
	Progress func(done, total int)
}

// Terminal is the user's. In may be nil.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Bundle is a .tar.gz in a temporary file, which must be closed.
type Bundle struct {
	*os.File
	Manifest Manifest
}

// CopyTo writes the whole bundle, and leaves the file's offset alone.
func (b Bundle) CopyTo(out io.Writer) error {
	_, err := io.Copy(out, io.NewSectionReader(b.File, 0, math.MaxInt64))
	return err
}

// Fetch returns a bundle with at least one log, ready to be read.
// Logs that fail are noted in its manifest. An error says in one sentence what to do instead.
func Fetch(ctx context.Context, options Options) (Bundle, error) {
	k, err := newKubectl(options)
	if err != nil {
		return Bundle{}, err
	}
	// The first call logs in. Plugins keep the result for the later ones.
	attended := k
	attended.terminal = options.Terminal
	targets, err := attended.findTargets(ctx)
	if err != nil {
		return Bundle{}, err
	}

	// kubectl takes whole seconds.
	since := options.Since.UTC().Truncate(time.Second)
	logsByTarget, err := k.fetchAll(ctx, targets, since, options.Progress)
	logs := slices.Concat(logsByTarget...)
	defer closeAll(logs)
	if err != nil {
		return Bundle{}, err
	}

	manifest := Manifest{Format: manifestFormat, Fetched: time.Now().UTC().Truncate(time.Second), Since: since, Until: options.Until}
	for i, t := range targets {
		for _, log := range logsByTarget[i] {
			t.Logs = append(t.Logs, log.Log)
		}
		manifest.Containers = append(manifest.Containers, t.Container)
	}
	if !slices.ContainsFunc(logs, func(log fetchedLog) bool { return log.size > 0 }) {
		return Bundle{}, explainNoLines(manifest)
	}
	return pack(manifest, logs)
}

// fetchAll returns the logs of each target. They must be closed after an error too.
func (k kubectl) fetchAll(ctx context.Context, targets []target, since time.Time, progress func(done, total int)) ([][]fetchedLog, error) {
	var counting sync.Mutex
	done := 0
	advance := func(by int) {
		counting.Lock()
		defer counting.Unlock()
		done += by
		if progress != nil {
			progress(done, len(targets))
		}
	}
	advance(0)

	logs := make([][]fetchedLog, len(targets))
	var group errgroup.Group
	group.SetLimit(parallelCalls)
	for i, t := range targets {
		group.Go(func() error {
			defer advance(1)
			var err error
			logs[i], err = k.fetchLogs(ctx, t, since)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return logs, temporaryFileError(err)
	}
	return logs, ctx.Err()
}

func closeAll(logs []fetchedLog) {
	for _, log := range logs {
		_ = log.file.Close()
	}
}

func temporaryFileError(err error) error {
	return fmt.Errorf("the logs need temporary files: %w; set TMPDIR to a writable directory with room", err)
}
