// Package stall measures for how long etcd writes were stalled: the length of
// the union of the intervals of slow txns, in whatever order they arrive.
package stall

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Threshold is the shortest txn that stalls. The apiserver logs every txn this slow.
const Threshold = 500 * time.Millisecond

// How many separate intervals a Union keeps: when serving, and when reading
// saved logs, whose files can come in any order.
const (
	ServeLimit   = 4096
	AnalyzeLimit = 1 << 20
)

// Interval is a span of time in Unix nanoseconds.
type Interval struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// Duration returns the interval's length.
func (in Interval) Duration() time.Duration { return time.Duration(in.End - in.Start) }

// Of yields the slow txns of an event, as the apiserver or etcd timed them.
func Of(event parser.Event) iter.Seq[Interval] {
	return func(yield func(Interval) bool) {
		offer := func(start time.Time, d time.Duration) bool {
			return d < Threshold || yield(Interval{start.UnixNano(), start.UnixNano() + int64(d)})
		}
		switch e := event.(type) {
		case *parser.Trace:
			for i := range e.Txns {
				if !offer(e.Txns[i].Start, e.Txns[i].Duration) {
					return
				}
			}
		case *parser.EtcdSlow:
			if e.Kind == parser.EtcdRequest && e.Operation == parser.OpTxn {
				offer(e.Start, e.Duration)
			}
		}
	}
}

// Union is a set of intervals that remembers the newest Limit of them.
type Union struct {
	Limit int
	state State
	// unsorted holds intervals that belong far from the end. Merging them in
	// batches keeps a large union from taking quadratic time.
	unsorted []Interval
}

// State is all that a Union holds.
type State struct {
	// Total is the union's length, forgotten intervals included.
	Total time.Duration `json:"total"`
	// Floor is the end of the newest forgotten interval.
	Floor int64 `json:"floor,omitzero"`
	// Intervals are sorted, and do not touch.
	Intervals []Interval `json:"intervals,omitempty"`
}

// Valid reports whether a State from outside is one that a Union could have had.
func (s State) Valid() bool {
	for i, in := range s.Intervals {
		if in.End < in.Start || i > 0 && in.Start <= s.Intervals[i-1].End {
			return false
		}
	}
	return s.Total >= 0
}

// Add reports false if the interval reaches back into what was forgotten. That
// part is left out, as it may have been counted. now is the wall clock, by
// which the union recovers from intervals that a wrong clock put in the future.
func (u *Union) Add(in Interval, now time.Time) (whole bool) {
	const batch = 1 << 15
	s := &u.state
	future := now.UnixNano() + int64(24*time.Hour)
	if s.Floor > future && in.End < future {
		s.Floor = 0
	}
	if whole = s.Floor == 0 || in.Start >= s.Floor; !whole {
		in.Start = s.Floor
	}
	if in.End <= in.Start {
		return whole
	}
	if far := len(s.Intervals) - ServeLimit - 1; far >= 0 && in.Start < s.Intervals[far].Start {
		if u.unsorted = append(u.unsorted, in); len(u.unsorted) == batch {
			u.mergeUnsorted()
		}
	} else {
		u.insert(in)
	}
	if len(s.Intervals) > u.Limit {
		u.forget(future)
	}
	return whole
}

func (u *Union) insert(in Interval) {
	s := &u.state
	// Nearly every interval belongs at the end.
	first := len(s.Intervals) - 1
	if first < 0 || s.Intervals[first].Start > in.Start {
		first = sort.Search(len(s.Intervals), func(i int) bool { return s.Intervals[i].End >= in.Start })
	} else if s.Intervals[first].End < in.Start {
		first++
	}
	last := first
	for ; last < len(s.Intervals) && s.Intervals[last].Start <= in.End; last++ {
		old := s.Intervals[last]
		in = Interval{min(in.Start, old.Start), max(in.End, old.End)}
		s.Total -= old.Duration()
	}
	s.Total += in.Duration()
	s.Intervals = slices.Replace(s.Intervals, first, last, in)
}

func (u *Union) mergeUnsorted() {
	if len(u.unsorted) == 0 {
		return
	}
	s := &u.state
	for _, in := range s.Intervals {
		s.Total -= in.Duration()
	}
	all := append(s.Intervals, u.unsorted...) //nolint:gocritic // s.Intervals is rebuilt from it below.
	slices.SortFunc(all, func(a, b Interval) int { return cmp.Compare(a.Start, b.Start) })
	s.Intervals, u.unsorted = all[:0], u.unsorted[:0]
	for _, in := range all {
		if n := len(s.Intervals) - 1; n >= 0 && in.Start <= s.Intervals[n].End {
			s.Intervals[n].End = max(s.Intervals[n].End, in.End)
		} else {
			s.Intervals = append(s.Intervals, in)
		}
	}
	for _, in := range s.Intervals {
		s.Total += in.Duration()
	}
}

func (u *Union) forget(future int64) {
	u.mergeUnsorted()
	for s := &u.state; len(s.Intervals) > u.Limit; {
		if n := len(s.Intervals) - 1; s.Intervals[n].Start > future && s.Intervals[0].Start <= future {
			s.Intervals = s.Intervals[:n]
		} else {
			s.Floor, s.Intervals = s.Intervals[0].End, s.Intervals[1:]
		}
	}
}

// State returns the union. Its Intervals are valid until the next Add.
func (u *Union) State() State {
	u.mergeUnsorted()
	return u.state
}

// Restore replaces the union by a Valid state, which it keeps.
func (u *Union) Restore(state State) { u.state, u.unsorted = state, nil }
