package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
)

// interval is in Unix nanoseconds. A time of 0 is not known.
type interval = stall.Interval

// endOfTime is later than any believable time. It also stands in for the wall
// clock, which a report must not depend on.
func endOfTime() time.Time { return time.Unix(7e9, 0) }

func nanos(t time.Time) int64 {
	if t.Unix() <= 0 || t.Unix() >= endOfTime().Unix() {
		return 0
	}
	return t.UnixNano()
}

func timeOf(nanos int64) time.Time {
	if nanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanos).UTC()
}

// cover returns the shortest interval that holds both.
func cover(a, b interval) interval {
	if a.Start == 0 || b.Start == 0 {
		return cmp.Or(a, b)
	}
	return interval{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}

func overlap(a, b interval) time.Duration {
	return time.Duration(min(a.End, b.End) - max(a.Start, b.Start))
}

// place is when something began and where it was logged.
type place struct {
	start int64
	file  string
	line  int64
}

// comparePlaces puts the earliest first, and the undated last.
func comparePlaces(a, b place) int {
	if a.start != b.start {
		return cmp.Compare(uint64(a.start-1), uint64(b.start-1))
	}
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
}

// occurrence is what all events have in common.
type occurrence struct {
	place
	by     *process
	took   time.Duration
	failed bool
	// text is raw until a stat keeps it.
	text string
	// burstGap, if set, is the longest pause within one burst of such events.
	burstGap time.Duration
}

func (o occurrence) lasting(start time.Time, took time.Duration) occurrence {
	o.start, o.took = nanos(start), max(took, 0)
	return o
}

func (o occurrence) span() interval {
	if o.start == 0 {
		return interval{}
	}
	return interval{Start: o.start, End: o.start + int64(o.took)}
}

// The pauses that the alerts allow in something that "goes on".
const (
	burstGap       = 4 * time.Minute
	unreachableGap = 2 * time.Minute
)

const (
	maxWitnesses = 6
	maxBursts    = 16
)

// stat sums up occurrences.
type stat struct {
	count, failed uint64
	// micros is their total time, which could overflow in nanoseconds.
	micros  int64
	span    interval
	first   place
	text    string // of the first
	slowest place
	longest time.Duration
	// witnesses are the first few processes by name.
	witnesses []*process
	bursts    []interval
	burstGap  time.Duration
}

func (s *stat) add(o occurrence) {
	one := stat{count: 1, micros: o.took.Microseconds(), span: o.span(), first: o.place, slowest: o.place, longest: o.took, burstGap: o.burstGap}
	if o.failed {
		one.failed = 1
	}
	if s.count == 0 || comparePlaces(o.place, s.first) < 0 {
		one.text = clean(o.text, longestText)
	}
	s.merge(&one)
	if o.by != nil {
		s.addWitness(o.by)
	}
	if o.burstGap > 0 && o.start != 0 {
		s.addBurst(o.span())
	}
}

// merge leaves t as it is, and shares no slice with it.
func (s *stat) merge(t *stat) {
	if t.count == 0 {
		return
	}
	if s.count == 0 || comparePlaces(t.first, s.first) < 0 {
		s.first, s.text = t.first, t.text
	}
	if s.count == 0 || t.longest > s.longest || t.longest == s.longest && comparePlaces(t.slowest, s.slowest) < 0 {
		s.slowest, s.longest = t.slowest, t.longest
	}
	s.count += t.count
	s.failed += t.failed
	s.micros += t.micros
	s.span = cover(s.span, t.span)
	s.burstGap = max(s.burstGap, t.burstGap)
	for _, p := range t.witnesses {
		s.addWitness(p)
	}
	for _, burst := range t.bursts {
		s.addBurst(burst)
	}
}

func (s *stat) addWitness(p *process) {
	if i, found := slices.BinarySearchFunc(s.witnesses, p, compareProcesses); !found && i < maxWitnesses {
		s.witnesses = slices.Insert(s.witnesses[:min(len(s.witnesses), maxWitnesses-1)], i, p)
	}
}

// addBurst joins the bursts that are near the new one, and keeps the longest.
func (s *stat) addBurst(burst interval) {
	joined := burst
	s.bursts = slices.DeleteFunc(s.bursts, func(old interval) bool {
		near := overlap(old, burst) >= -s.burstGap
		if near {
			joined = cover(joined, old)
		}
		return near
	})
	if len(s.bursts) == maxBursts {
		slices.SortFunc(s.bursts, longestFirst)
		s.bursts = s.bursts[:maxBursts-1]
	}
	s.bursts = append(s.bursts, joined)
}

func longestFirst(a, b interval) int {
	return cmp.Or(cmp.Compare(b.Duration(), a.Duration()), cmp.Compare(a.Start, b.Start))
}

// lasted returns the length of the longest burst.
func (s *stat) lasted() time.Duration {
	if len(s.bursts) == 0 {
		return 0
	}
	return slices.MinFunc(s.bursts, longestFirst).Duration()
}

// best keeps the first limit items by compare, in whatever order they come.
type best[T any] struct {
	limit   int
	compare func(a, b T) int
	items   []T
	// pruned is set once items begins with limit sorted ones.
	pruned bool
}

func (b *best[T]) add(item T) {
	if b.items = append(b.items, item); len(b.items) == 2*b.limit {
		slices.SortFunc(b.items, b.compare)
		b.items, b.pruned = slices.Delete(b.items, b.limit, len(b.items)), true
	}
}

// threshold returns an item that a new one must beat to be kept.
func (b *best[T]) threshold() (last T, full bool) {
	if b.pruned {
		last = b.items[b.limit-1]
	}
	return last, b.pruned
}

func (b *best[T]) overflowed() bool { return b.pruned || len(b.items) > b.limit }

func (b *best[T]) sorted() []T {
	items := append([]T{}, b.items...)
	slices.SortFunc(items, b.compare)
	return items[:min(len(items), b.limit)]
}
