package collector

import "github.com/kubelogexporter/kubelog_exporter/internal/facts"

// Sink lets this module's analyze command feed the collector and its other
// outputs from one reading of the logs. A collector that is fed in this way must
// have no Source. Other programs use Source.
func (c *Collector) Sink() facts.Sink { return outsideSink{c} }

// outsideSink takes the facts of a reader outside the collector, and so must take the lock.
type outsideSink struct{ collector *Collector }

func (s outsideSink) Take(fact *facts.Fact) {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	// A saved log is read in one go, so all its series are born when the collector was.
	c.counts.take(fact, c.counts.created)
}

func (s outsideSink) Conclude(summary *facts.Summary) {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	c.concluded = summary
}

// ownSink takes the facts of the collector's own reader, whose callers hold the lock.
type ownSink struct{ collector *Collector }

func (s ownSink) Take(fact *facts.Fact) { s.collector.counts.take(fact, s.collector.now) }

// Conclude has nothing to keep, because each scrape asks the reader.
func (ownSink) Conclude(*facts.Summary) {}
