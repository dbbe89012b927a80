package collector

import (
	"iter"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Source takes the events of one log, such as a container's through all its
// rotations and restarts.
type Source struct {
	collector *Collector
	name      string
	// The fields below are guarded by collector.mu.
	component parser.Component
	inferred  bool
	status    Status
}

// Status is the state of a source's reader.
type Status struct {
	// Reading is whether the log can be read.
	Reading bool
	// Lag is how many bytes are still to be read.
	Lag int64
}

// Source returns the source of this name, which must be unique and the same
// after a Restore. With parser.UnknownComponent, the events name the component.
// A new source counts as being read.
func (c *Collector) Source(name string, component parser.Component) *Source {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.sources[name]
	if s == nil {
		s = &Source{collector: c, name: name, component: component, inferred: component == parser.UnknownComponent, status: Status{Reading: true}}
		c.sources[name] = s
		c.counts.processes.Reading(name, component, true)
		for _, p := range c.counts.processes.Sources[name].Processes {
			s.infer(p.Component)
		}
	}
	return s
}

// infer lets the apiserver win in a combined log, as the parser does.
func (s *Source) infer(component parser.Component) {
	if s.inferred && (component == parser.APIServer || s.component == parser.UnknownComponent) {
		s.component = component
	}
}

// Observe counts an event. It is the handler to give to parser.New.
func (s *Source) Observe(event parser.Event) {
	now := s.collector.now()
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.observe(event, now)
}

// ObserveAll counts a run of events, at less cost than one by one. The
// collector is locked meanwhile, so the run should be short, and must not call it.
func (s *Source) ObserveAll(events iter.Seq[parser.Event]) {
	now := s.collector.now()
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	for event := range events {
		s.observe(event, now)
	}
}

func (s *Source) observe(event parser.Event, now time.Time) {
	c := s.collector
	c.observe(event, now)
	s.learn(event, now)
	if tally, ok := event.(*parser.Tally); ok {
		// Logs are read in any order, so the latest wins, unless a wrong clock gave it.
		if last := c.counts.lastLine[tally.Component]; tally.Time.After(last) || last.After(now.Add(time.Hour)) {
			c.counts.lastLine[tally.Component] = tally.Time
		}
	}
}

// Learn takes an event from before the point where counting began. It tells
// the component's version and traces state, and is not counted.
func (s *Source) Learn(event parser.Event) {
	if _, isEtcdWarning := event.(*parser.EtcdSlow); isEtcdWarning {
		// The apiserver's trace of that time may not have been read.
		return
	}
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.learn(event, s.collector.now())
}

func (s *Source) learn(event parser.Event, now time.Time) {
	s.collector.counts.processes.Observe(s.name, event, now)
	if s.inferred && s.component != parser.APIServer {
		s.infer(event.From().Component)
	}
}

// CountBytes counts bytes of log that were read.
func (s *Source) CountBytes(n int) {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count(metrics.SourceBytes, metrics.LabelValues{string(s.component)}, float64(n), c.now())
}

// SetStatus should be called after each read, and about once a second while
// there is nothing to read. It reports whether an apiserver's traces state has
// just turned to off.
func (s *Source) SetStatus(status Status) (tracesOff bool) {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	s.status = status
	c.counts.processes.Reading(s.name, s.component, status.Reading)
	return status.Reading && status.Lag == 0 && c.counts.processes.ReadToEnd(s.name, c.now())
}

// Close forgets a source whose processes have ended. Its counts stay.
func (s *Source) Close() {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sources, s.name)
	c.counts.processes.Forget(s.name)
}
