package conditions

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// Events is a mark as a Tracker keeps it: events of one kind that overlap, or are too close
// to be kept apart. Its JSON is part of the checkpoint.
type Events struct {
	facts.Interval
	Count uint64 `json:"count"`
	// Time is how much of the interval they fill, and Longest how long the longest took.
	Time    time.Duration `json:"time,omitzero"`
	Longest time.Duration `json:"longest,omitzero"`
	// FirstLogged is the time of the first record. An event is logged as it ends.
	FirstLogged int64 `json:"first_logged"`
	// quote may be nil. Copies share it, so it must not change once Tracker.sight has returned.
	quote *Quote
}

// setOne makes an empty mark that of one event.
func (m *Events) setOne(span facts.Interval) {
	m.Interval = span
	m.Count = 1
	m.Time = span.Duration()
	m.Longest = span.Duration()
	m.FirstLogged = span.End
}

// Quote returns the record of the longest event, and of equals the first. That of a live log is empty.
func (m *Events) Quote() Quote {
	if m.quote == nil {
		return Quote{}
	}
	return *m.quote
}

// Mark adds to Events what judging them has found. It is the evidence of a condition.
type Mark struct {
	Events
	// Lead is how long before Start the trouble may have begun unseen.
	Lead time.Duration
	// Outside is set for events that only explain those in the window.
	Outside bool
	// Leads is set if its events are of their condition's Reason.
	Leads bool
	// Source names the log.
	Source string
	// uncut is the Interval before a window cut it.
	uncut facts.Interval
}

// Whole returns the time that the mark's events took, inside the window or not.
func (m *Mark) Whole() facts.Interval { return cmp.Or(m.uncut, m.Interval) }

// Quote is a record as it was logged, made printable.
type Quote struct {
	// Event is the time of the record's event.
	Event facts.Interval
	File  string
	Line  int64
	Text  string
}

func earliestFirst(a, b *Events) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	if a.End != b.End {
		return cmp.Compare(a.End, b.End)
	}
	return comparePlaces(a.Quote(), b.Quote())
}

func sortByTime(marks []Events) {
	slices.SortFunc(marks, func(a, b Events) int { return earliestFirst(&a, &b) })
}

func comparePlaces(a, b Quote) int {
	if a.File != b.File {
		return cmp.Compare(a.File, b.File)
	}
	return cmp.Compare(a.Line, b.Line)
}

// isOutquotedBy reports whether the record of other events is the better one to quote.
func (m *Events) isOutquotedBy(other *Events) bool {
	switch {
	case m.quote == nil:
		return true
	case other.quote == nil || other.quote.File == "":
		return false
	case m.Longest != other.Longest:
		return other.Longest > m.Longest
	case m.quote.Event.Start != other.quote.Event.Start:
		return other.quote.Event.Start < m.quote.Event.Start
	default:
		return comparePlaces(*other.quote, *m.quote) < 0
	}
}

// join adds other events. The zero value has none.
func (m *Events) join(other *Events) {
	if m.isOutquotedBy(other) {
		m.quote = other.quote
	}
	if m.FirstLogged == 0 || other.FirstLogged != 0 && other.FirstLogged < m.FirstLogged {
		m.FirstLogged = other.FirstLogged
	}
	shared := max(0, m.Overlap(other.Interval))
	m.Time = max(m.Time, other.Time, m.Time+other.Time-shared)
	m.Longest = max(m.Longest, other.Longest)
	m.Count += other.Count
	m.Interval = m.Cover(other.Interval)
}

// withoutOverlap joins those of the sorted marks that overlap, in place.
func withoutOverlap(marks []Events) []Events {
	apart := marks[:0]
	for _, mark := range marks {
		last := len(apart) - 1
		if last >= 0 && apart[last].Overlap(mark.Interval) > 0 {
			apart[last].join(&mark)
		} else {
			apart = append(apart, mark)
		}
	}
	return apart
}

// series holds the marks of one key in order. They do not overlap, and at most one ends in each slot of time.
type series struct {
	marks []Events
	// slot is the length of a slot. It doubles each time that there are too many marks.
	slot time.Duration
	// gap is the longest pause that a mark may span, so that no mark joins two conditions.
	gap time.Duration
}

const finestSlot = time.Second

func (s *series) belongTogether(a, b facts.Interval) bool {
	overlap := a.Overlap(b)
	return overlap >= 0 || overlap >= -s.gap && a.End/int64(s.slot) == b.End/int64(s.slot)
}

// add joins a mark to those that it belongs with, and returns the result.
func (s *series) add(added *Events) *Events {
	// Nearly every mark belongs at the end, so look there before searching.
	end := len(s.marks)
	if end > 0 && s.marks[end-1].Start > added.End {
		end = sort.Search(end, func(i int) bool { return s.marks[i].Start > added.End })
		if s.belongTogether(s.marks[end].Interval, added.Interval) {
			end++
		}
	}
	if end == 0 || !s.belongTogether(s.marks[end-1].Interval, added.Interval) {
		s.marks = slices.Insert(s.marks, end, *added)
		return &s.marks[end]
	}
	start := end - 1
	s.marks[start].join(added)
	for start > 0 && s.belongTogether(s.marks[start-1].Interval, s.marks[start].Interval) {
		s.marks[start-1].join(&s.marks[start])
		start--
	}
	if start+1 < end {
		s.marks = slices.Delete(s.marks, start+1, end)
	}
	return &s.marks[start]
}

// shrink leaves at most so many marks. It reports whether it had to drop some, because joining them was not enough.
func (s *series) shrink(most int) (dropped bool) {
	for len(s.marks) > most && s.slot < 64*s.gap {
		s.slot *= 2
		finer := s.marks
		s.marks = finer[:0]
		for _, mark := range finer {
			s.add(&mark)
		}
	}
	if len(s.marks) <= most {
		return false
	}
	slices.SortFunc(s.marks, func(a, b Events) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(b.Count, a.Count), earliestFirst(&b, &a))
	})
	s.marks = slices.Clone(s.marks[:most])
	sortByTime(s.marks)
	return true
}

// forget drops the marks that ended before a time. Those that lead up to a later
// one become a single mark, so that a condition which goes on keeps its start.
func (s *series) forget(before int64) {
	old := sort.Search(len(s.marks), func(i int) bool { return s.marks[i].End >= before })
	first := old
	for first > 0 && first < len(s.marks) && s.marks[first-1].Near(s.marks[first].Interval, s.gap) {
		first--
	}
	if first < old {
		for _, mark := range s.marks[first : old-1] {
			s.marks[old-1].join(&mark)
		}
		old--
	}
	s.marks = slices.Delete(s.marks, 0, old)
	s.slot = finestSlot
}
