// Package serve follows logs into a collector, and keeps the checkpoint.
package serve

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-kit/log"
	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Config describes a Pipeline.
type Config struct {
	// Tailer says what to follow. Its positions and logger are set by Open.
	Tailer tailer.Config
	// Counting gives the limits. Its catalog and clock are set by Open.
	Counting collector.Options
	Rules    RulesConfig
	// Timezone is that of the records whose zone no log gives. Nil is UTC.
	Timezone *time.Location
	// StateDir holds the checkpoint, and is empty for none.
	StateDir string
	Logger   log.Logger
	// Now is the wall clock. Nil is time.Now.
	Now func() time.Time
}

// Pipeline follows logs into a collector.
type Pipeline struct {
	config Config
	tailer *tailer.Tailer
	// state is nil if there is no state directory.
	state *stateDir

	// A feed holds mu for a whole chunk, so that everyone else sees counts and positions that agree.
	mu sync.Mutex
	// now is the wall clock as the holder of mu read it.
	now     time.Time
	reader  *facts.Reader
	counts  *collector.Collector
	tracker *conditions.Tracker
	feeds   map[string]*feed
	// unopened holds the checkpoint's sources that no feed has taken over.
	unopened map[string]droppedSource
	rules    *catalog.Catalog
	// killedRunRules is set while lines are read again that a killed run counted by other rules.
	killedRunRules *catalog.Catalog
	// nodeOffset is the latest offset from UTC that a log has shown, other than none.
	nodeOffset time.Duration
	// changed is set while there is something to save.
	changed bool

	caughtUp chan struct{}
	ready    chan struct{}
	// faulted asks for a checkpoint at once, because a fault cannot be read again after a kill.
	faulted chan struct{}

	// The fields below belong to keepUp. saveErr is the result of its latest save.
	saveErr   error
	ruleWatch ruleWatch
}

// Open loads the checkpoint, finds the logs and writes the first checkpoint.
func Open(config Config) (*Pipeline, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	p := &Pipeline{
		config:   config,
		now:      config.Now(),
		rules:    cmp.Or(config.Rules.Catalog, catalog.Builtin()),
		feeds:    map[string]*feed{},
		unopened: map[string]droppedSource{},
		caughtUp: make(chan struct{}),
		ready:    make(chan struct{}),
		faulted:  make(chan struct{}, 1),
	}
	p.ruleWatch.tried = ruleFiles{files: p.rules.Files()}
	p.startCounting()
	if err := p.open(); err != nil {
		p.unlockState()
		return nil, err
	}
	return p, nil
}

// startCounting makes the reader of the events, and the sinks of its facts.
func (p *Pipeline) startCounting() {
	counting := p.config.Counting
	counting.Catalog = p.rules
	counting.Now = func() time.Time { return p.now }
	p.counts = collector.New(counting)
	reading := facts.Options{Catalog: p.rules, Mode: facts.Live, Now: counting.Now, AuditUserNames: counting.AuditUserNames}
	p.tracker = conditions.New(conditions.Options{Catalog: p.rules, Mode: facts.Live})
	p.reader = facts.NewReader(reading, p.counts, p.tracker)
}

// lock takes mu, and reads the wall clock for its holder.
func (p *Pipeline) lock() {
	p.mu.Lock()
	p.now = p.config.Now()
}

func (p *Pipeline) unlock() { p.mu.Unlock() }

// Scrape copies the series. See collector.Collector.Scrape for hold.
func (p *Pipeline) Scrape(hold time.Duration) collector.Scrape {
	p.lock()
	defer p.unlock()
	summary := p.reader.Summary()
	summary.Gauges = append(summary.Gauges, p.gauge().Samples(p.tracker.Recent(p.now))...)
	return p.counts.Scrape(summary, hold)
}

func (p *Pipeline) open() error {
	saved, err := p.load()
	if err != nil {
		return err
	}
	sources := p.config.Tailer
	sources.Logger = p.config.Logger
	if saved != nil {
		sources.Saved = saved.forTailer()
	}
	p.tailer, err = tailer.New(sources)
	if err != nil {
		return err
	}
	if saved == nil {
		close(p.ready)
	} else {
		p.restore(saved)
	}
	p.tailer.Attach(sink{pipeline: p})
	p.forgetOldestDropped()
	return p.saveFirst()
}

func (p *Pipeline) unlockState() {
	if p.state != nil {
		p.state.close()
	}
}

// Ready reports whether the counts may be served. After a restore they may not
// until each log has been read as far as it reached at start-up, because an
// earlier scrape may have seen that much.
func (p *Pipeline) Ready() bool {
	select {
	case <-p.ready:
		return true
	default:
		return false
	}
}

// CaughtUp is closed when each log has been read as far as it reached at start-up.
func (p *Pipeline) CaughtUp() <-chan struct{} { return p.caughtUp }

// Run follows the logs until ctx ends, and then writes the last checkpoint.
// Serving must have stopped by then.
func (p *Pipeline) Run(ctx context.Context) error {
	defer p.unlockState()
	backlogRead := make(chan struct{})
	var upkeep sync.WaitGroup
	upkeep.Go(func() { p.keepUp(ctx, backlogRead) })
	p.tailer.Run(ctx, func() { close(backlogRead) })
	upkeep.Wait()
	if !p.Ready() {
		// This run has counted less than the one before may have served.
		return p.save(wholeCheckpoint)
	}
	return p.save(cleanCheckpoint)
}

// sink opens a feed for each of the tailer's sources.
type sink struct{ pipeline *Pipeline }

func (s sink) Open(source tailer.Source) tailer.Consumer {
	p := s.pipeline
	p.lock()
	defer p.unlock()
	f := newFeed(p, source, p.unopened[source.SavedAs].savedSource)
	delete(p.unopened, source.SavedAs)
	delete(p.unopened, source.ID)
	p.feeds[source.ID] = f
	return f
}

func (s sink) Fault(reason readfault.Reason) {
	s.pipeline.lock()
	defer s.pipeline.unlock()
	s.pipeline.countFault(parser.UnknownComponent, reason)
}

// countFault needs the lock.
func (p *Pipeline) countFault(component parser.Component, reason readfault.Reason) {
	p.countError(component, string(reason))
	select {
	case p.faulted <- struct{}{}:
	default:
	}
}

// countError needs the lock.
func (p *Pipeline) countError(component parser.Component, reason string) {
	p.reader.CountError(component, reason)
	p.changed = true
}

func (p *Pipeline) warn(message string, keyvals ...any) {
	_ = level.Warn(log.With(p.config.Logger, "msg", message)).Log(keyvals...)
}
