package report

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// stat sums up occurrences.
type stat struct {
	count, failed uint64
	// micros is their total time, which could overflow in nanoseconds.
	micros int64
	span   facts.Interval
	// first has its text, and slowest has none.
	first, slowest sample
}

func (s *stat) add(o *occurrence) {
	if s.count == 0 || !o.follows(&s.first) && earliestFirst(o.sample(), s.first) < 0 {
		s.first = o.quoted()
	}
	mayBeSlowest := o.took > s.slowest.took || o.took == s.slowest.took && !o.follows(&s.slowest)
	if s.count == 0 || mayBeSlowest && slowestFirst(o.sample(), s.slowest) < 0 {
		s.slowest = o.sample()
	}
	s.count++
	if o.failed {
		s.failed++
	}
	s.micros += o.took.Microseconds()
	s.span = s.span.Cover(o.span)
}

// merge leaves other as it is, and shares no slice with it.
func (s *stat) merge(other *stat) {
	if other.count == 0 {
		return
	}
	if s.count == 0 || earliestFirst(other.first, s.first) < 0 {
		s.first = other.first
	}
	if s.count == 0 || slowestFirst(other.slowest, s.slowest) < 0 {
		s.slowest = other.slowest
	}
	s.count += other.count
	s.failed += other.failed
	s.micros += other.micros
	s.span = s.span.Cover(other.span)
}

func (s *stat) timing() Timing {
	return Timing{Count: s.count, Total: float64(s.micros) / 1e6, Longest: Seconds(s.slowest.took), Slowest: s.slowest.location}
}

func (s *stat) tally() Tally {
	return Tally{Count: s.count, Period: periodOf(s.span), Example: s.first.text, First: s.first.location}
}
