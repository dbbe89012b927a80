package facts

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// How many separate intervals a union keeps: of live logs, and of saved ones,
// whose files can come in any order.
const (
	MaxLiveIntervals  = 4096
	MaxSavedIntervals = 1 << 20
)

// union is a set of intervals that arrive in any order. It remembers the newest.
type union struct {
	// Total is the union's length, forgotten intervals included.
	Total time.Duration `json:"total"`
	// Floor is the end of the newest forgotten interval.
	Floor int64 `json:"floor,omitzero"`
	// Intervals are sorted, and do not touch.
	Intervals []Interval `json:"intervals,omitempty"`

	// unsorted holds intervals that belong far from the end. Merging them in
	// batches keeps a large union from taking quadratic time.
	unsorted []Interval
}

// add keeps at most limit intervals. It reports false if the interval reaches
// back into what was forgotten. That part is left out, as it may have been counted.
func (u *union) add(in Interval, limit int) (whole bool) {
	const batch = 1 << 15
	whole = in.Start >= u.Floor
	in.Start = max(in.Start, u.Floor)
	if in.End <= in.Start {
		return whole
	}
	if u.isFarFromEnd(in) {
		u.unsorted = append(u.unsorted, in)
	} else {
		u.insert(in)
	}
	if len(u.unsorted) == batch || len(u.Intervals) > limit {
		u.mergeUnsorted()
		u.forgetOldest(limit)
	}
	return whole
}

func (u *union) isFarFromEnd(in Interval) bool {
	far := len(u.Intervals) - MaxLiveIntervals - 1
	return far >= 0 && in.Start < u.Intervals[far].Start
}

// insert replaces the intervals that the new one touches by one that covers them all.
func (u *union) insert(in Interval) {
	first := u.firstNotBefore(in)
	next := first
	for next < len(u.Intervals) && u.Intervals[next].Start <= in.End {
		in = in.Cover(u.Intervals[next])
		u.Total -= u.Intervals[next].Duration()
		next++
	}
	u.Total += in.Duration()
	u.Intervals = slices.Replace(u.Intervals, first, next, in)
}

// firstNotBefore returns the index of the first interval that does not end before in starts.
func (u *union) firstNotBefore(in Interval) int {
	// Nearly every interval belongs at the end, so look there before searching.
	last := len(u.Intervals) - 1
	switch {
	case last < 0 || u.Intervals[last].End < in.Start:
		return last + 1
	case u.Intervals[last].Start <= in.Start:
		return last
	default:
		return sort.Search(last, func(i int) bool { return u.Intervals[i].End >= in.Start })
	}
}

func (u *union) mergeUnsorted() {
	if len(u.unsorted) == 0 {
		return
	}
	u.Total -= lengthOf(u.Intervals)
	u.Intervals = append(u.Intervals, u.unsorted...)
	u.unsorted = u.unsorted[:0]
	slices.SortFunc(u.Intervals, func(a, b Interval) int { return cmp.Compare(a.Start, b.Start) })

	merged := u.Intervals[:1]
	for _, in := range u.Intervals[1:] {
		last := &merged[len(merged)-1]
		if in.Start <= last.End {
			last.End = max(last.End, in.End)
		} else {
			merged = append(merged, in)
		}
	}
	u.Intervals = merged
	u.Total += lengthOf(merged)
}

func (u *union) forgetOldest(limit int) {
	excess := len(u.Intervals) - limit
	if excess > 0 {
		u.Floor = u.Intervals[excess-1].End
		u.Intervals = u.Intervals[excess:]
	}
}

func (u *union) clone() union {
	u.mergeUnsorted()
	return union{Total: u.Total, Floor: u.Floor, Intervals: slices.Clone(u.Intervals)}
}

// isValid reports whether a union from outside is one that add could have made.
func (u *union) isValid() bool {
	for i, in := range u.Intervals {
		touchesPrevious := i > 0 && in.Start <= u.Intervals[i-1].End
		if in.End < in.Start || touchesPrevious {
			return false
		}
	}
	return u.Total >= 0
}

func lengthOf(intervals []Interval) time.Duration {
	var length time.Duration
	for _, in := range intervals {
		length += in.Duration()
	}
	return length
}
