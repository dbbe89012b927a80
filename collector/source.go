package collector

import (
	"iter"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Source takes the events of one log, such as a container's through all its
// rotations and restarts.
type Source struct {
	collector *Collector
	name      string
	// log is guarded by collector.mu.
	log *facts.Source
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
	c.lock()
	defer c.mu.Unlock()
	s := c.sources[name]
	if s == nil {
		s = &Source{collector: c, name: name, log: c.reader.Source(name, component)}
		c.sources[name] = s
	}
	return s
}

// Observe counts an event. It is the handler to give to parser.New.
func (s *Source) Observe(event parser.Event) {
	s.collector.lock()
	defer s.collector.mu.Unlock()
	s.log.Observe(event)
}

// ObserveAll counts a run of events, at less cost than one by one. It reads
// the wall clock only once, so the run should be short.
func (s *Source) ObserveAll(events iter.Seq[parser.Event]) {
	now := s.collector.clock()
	for event := range events {
		s.collector.lockAt(now)
		s.log.Observe(event)
		s.collector.mu.Unlock()
	}
}

// Learn takes an event from before the point where counting began. It tells
// the component's version and traces state, and is not counted.
func (s *Source) Learn(event parser.Event) {
	s.collector.lock()
	defer s.collector.mu.Unlock()
	s.log.Learn(event)
}

// CountBytes counts bytes of log that were read.
func (s *Source) CountBytes(n int) {
	s.collector.lock()
	defer s.collector.mu.Unlock()
	s.log.CountBytes(n)
}

// SetStatus should be called after each read, and about once a second while
// there is nothing to read. It reports whether an apiserver's traces state has
// just turned to off.
func (s *Source) SetStatus(status Status) (tracesOff bool) {
	s.collector.lock()
	defer s.collector.mu.Unlock()
	return s.log.SetStatus(facts.Status(status))
}

// Close forgets a source whose processes have ended. Its counts stay.
func (s *Source) Close() {
	s.collector.lock()
	defer s.collector.mu.Unlock()
	delete(s.collector.sources, s.name)
	s.log.Close()
}
