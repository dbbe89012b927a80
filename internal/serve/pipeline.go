// Package serve follows logs into a collector, and keeps the checkpoint.
package serve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/go-kit/log"
	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Config describes a Pipeline.
type Config struct {
	// Tailer says what to follow. Its filters, positions and logger are set by Open.
	Tailer    tailer.Config
	Collector *collector.Collector
	// StateDir holds the checkpoint, and is empty for none.
	StateDir string
	Logger   log.Logger
}

// Pipeline follows logs into a collector.
type Pipeline struct {
	config   Config
	tailer   *tailer.Tailer
	state    *stateDir
	restored bool
	// resume holds the checkpoint's sources until they are opened.
	resume map[string]savedSource

	// Feeds hold mu for reading while they count, so that whoever holds it for
	// writing sees counts and positions that agree.
	mu      sync.RWMutex
	feeds   map[string]*feed
	changed atomic.Bool

	caughtUp chan struct{}
	// faulted asks for a checkpoint at once, because a fault cannot be read again after a kill.
	faulted chan struct{}
}

// Open loads the checkpoint, finds the logs and writes the first checkpoint.
func Open(config Config) (*Pipeline, error) {
	p := &Pipeline{config: config, feeds: map[string]*feed{}, caughtUp: make(chan struct{}), faulted: make(chan struct{}, 1)}
	if err := p.open(); err != nil {
		p.state.close()
		return nil, err
	}
	return p, nil
}

func (p *Pipeline) open() error {
	saved, err := p.load()
	if err != nil {
		return err
	}
	sources := p.config.Tailer
	sources.Logger, sources.WantNamespace = p.config.Logger, input.IsSystemNamespace
	sources.WantContainer = func(name string) bool { return parser.ComponentOfContainer(name) != parser.UnknownComponent }
	if p.restored = saved != nil; p.restored {
		p.config.Collector.Restore(saved.Counts)
		p.resume, sources.Saved = saved.Sources, map[string]tailer.Position{}
		for id, source := range saved.Sources {
			sources.Saved[id] = source.Position
		}
	}
	if p.tailer, err = tailer.New(sources); err != nil {
		return err
	}
	if p.restored && !saved.Clean && !p.tailer.Resumed() {
		// To Prometheus, a total slightly below the last one is a burst of the whole total.
		_ = level.Warn(p.config.Logger).Log("msg", "The last run was killed, and lines that it may have counted cannot be read again; all counts restart at zero")
		p.config.Collector.Reset()
	}
	p.tailer.Attach(sink{p})
	p.resume = nil
	return p.save(false)
}

// Ready reports whether the counts may be served. After a restore they may not
// until each log has been read as far as it reached at start-up, because an
// earlier scrape may have seen that much.
func (p *Pipeline) Ready() bool {
	select {
	case <-p.caughtUp:
		return true
	default:
		return !p.restored
	}
}

// CaughtUp is closed when each log has been read as far as it reached at start-up.
func (p *Pipeline) CaughtUp() <-chan struct{} { return p.caughtUp }

// Run follows the logs until ctx ends, and then writes the last checkpoint.
func (p *Pipeline) Run(ctx context.Context) error {
	defer p.state.close()
	var saver sync.WaitGroup
	if p.state != nil {
		saver.Go(func() { p.keepSaving(ctx) })
	}
	p.tailer.Run(ctx, func() { close(p.caughtUp) })
	saver.Wait()
	// A run that never caught up has less than its predecessor may have served.
	return p.save(p.Ready())
}

type sink struct{ *Pipeline }

func (s sink) Open(source tailer.Source) tailer.Consumer {
	f := newFeed(s.Pipeline, source, s.resume[source.SavedAs])
	s.mu.Lock()
	defer s.mu.Unlock()
	s.feeds[source.ID] = f
	return f
}

func (s sink) Fault(fault tailer.Fault) { s.countFault(parser.UnknownComponent, fault) }

func (p *Pipeline) countFault(component parser.Component, fault tailer.Fault) {
	p.countError(component, string(fault))
	select {
	case p.faulted <- struct{}{}:
	default:
	}
}

func (p *Pipeline) countError(component parser.Component, reason string) {
	p.config.Collector.CountError(component, reason)
	p.changed.Store(true)
}

func (p *Pipeline) countCheckpointError(reason string) { p.countError(metrics.Exporter, reason) }
