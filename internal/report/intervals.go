package report

import (
	"cmp"
	"iter"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

func periodOf(in facts.Interval) Period { return Period{Start: in.From(), End: in.To()} }

func intervalOf(p Period) facts.Interval { return facts.At(p.Start).Cover(facts.At(p.End)) }

func startOf(in facts.Interval) facts.Interval { return facts.Interval{Start: in.Start, End: in.Start} }

func endOf(in facts.Interval) facts.Interval { return facts.Interval{Start: in.End, End: in.End} }

// near reports whether two intervals are dated, and at most gap apart.
func near(a, b facts.Interval, gap time.Duration) bool {
	return !a.IsZero() && !b.IsZero() && a.Overlap(b) >= -gap
}

// within reports whether inner sticks out of outer by at most margin.
func within(inner, outer facts.Interval, margin time.Duration) bool {
	return !inner.IsZero() && inner.Start >= outer.Start-int64(margin) && inner.End <= outer.End+int64(margin)
}

// follows reports whether later begins after earlier begins, and at most gap after it ends.
func follows(later, earlier facts.Interval, gap time.Duration) bool {
	return near(later, earlier, gap) && later.Start >= earlier.Start
}

func longestFirst(a, b facts.Interval) int {
	return cmp.Or(cmp.Compare(b.Duration(), a.Duration()), cmp.Compare(a.Start, b.Start))
}

// alertWindows yields, for each of the sorted intervals, the catalog.AlertWindow that
// starts with it: the part of that window up to its last interval, and how much
// of it the intervals fill. The fullest window of all is among these.
func alertWindows(intervals []facts.Interval) iter.Seq2[facts.Interval, time.Duration] {
	return func(yield func(facts.Interval, time.Duration) bool) {
		// whole is the length of the intervals from the current one up to next.
		var whole time.Duration
		next := 0
		for _, in := range intervals {
			end := in.Start + int64(catalog.AlertWindow)
			for next < len(intervals) && intervals[next].Start < end {
				whole += intervals[next].Duration()
				next++
			}
			last := intervals[next-1]
			beyond := time.Duration(max(0, last.End-end))
			if !yield(facts.Interval{Start: in.Start, End: min(last.End, end)}, whole-beyond) {
				return
			}
			whole -= in.Duration()
		}
	}
}

// fullestWindow returns the catalog.AlertWindow that the sorted intervals fill most, and by how much.
func fullestWindow(intervals []facts.Interval) (fullest facts.Interval, most time.Duration) {
	for window, filled := range alertWindows(intervals) {
		if filled > most {
			fullest = window
			most = filled
		}
	}
	return fullest, most
}

// windowsAbove returns, in order, the times covered by the alert windows that
// the sorted intervals fill by more than a threshold.
func windowsAbove(intervals []facts.Interval, threshold time.Duration) []facts.Interval {
	var covered []facts.Interval
	for window, filled := range alertWindows(intervals) {
		if filled <= threshold {
			continue
		}
		last := len(covered) - 1
		if last >= 0 && near(covered[last], window, 0) {
			covered[last] = covered[last].Cover(window)
		} else {
			covered = append(covered, window)
		}
	}
	return covered
}

// timeWithin returns how much of a span the sorted intervals fill.
func timeWithin(intervals []facts.Interval, span facts.Interval) time.Duration {
	var filled time.Duration
	first := sort.Search(len(intervals), func(i int) bool { return intervals[i].End >= span.Start })
	for _, in := range intervals[first:] {
		if in.Start > span.End {
			break
		}
		filled += in.Overlap(span)
	}
	return filled
}

// isFrequentAt is isFrequent for the run of times that ends with times[i].
func isFrequentAt(times []facts.Interval, i int) bool {
	first := max(0, i+1-catalog.FrequentCount)
	return isFrequent(times[first : i+1])
}

// isFrequent reports whether catalog.FrequentCount of the times, which are in order, lie within catalog.FrequentWindow.
func isFrequent(times []facts.Interval) bool {
	const apart = catalog.FrequentCount - 1
	for i := apart; i < len(times); i++ {
		if near(times[i-apart], times[i], catalog.FrequentWindow) {
			return true
		}
	}
	return false
}
