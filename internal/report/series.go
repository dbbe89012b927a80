package report

import (
	"cmp"
	"maps"
	"slices"
)

const maxCells = 4096

// cell stands for the events that ended in one slice of time.
type cell struct {
	count uint64
	span  interval
	// longest is one real event, so what overlaps it really coincided with one.
	longest interval
}

func (c cell) merged(d cell) cell {
	if c.count == 0 || longestFirst(d.longest, c.longest) < 0 {
		c.longest = d.longest
	}
	c.count, c.span = c.count+d.count, cover(c.span, d.span)
	return c
}

// series holds events in time. Its slices are as fine as maxCells allows.
type series struct {
	// shift turns a time into the index of its slice.
	shift int
	cells map[int64]cell
}

func (s *series) add(event interval) {
	if event.Start == 0 {
		return
	}
	if s.cells == nil {
		const aboutAMillisecond = 20
		s.cells, s.shift = map[int64]cell{}, aboutAMillisecond
	}
	i := event.End >> s.shift
	s.cells[i] = s.cells[i].merged(cell{1, event, event})
	for len(s.cells) > maxCells {
		wider := map[int64]cell{}
		for i, c := range s.cells {
			wider[i>>1] = wider[i>>1].merged(c)
		}
		s.cells, s.shift = wider, s.shift+1
	}
}

// within returns, in order, the cells that touch a span, merged to about n at most.
func (s *series) within(span interval, n int64) []cell {
	width := (span.End-span.Start)/n + 1
	columns := map[int64]cell{}
	for _, c := range s.cells {
		if overlap(c.span, span) >= 0 {
			i := (min(c.span.End, span.End) - span.Start) / width
			columns[i] = columns[i].merged(c)
		}
	}
	return slices.SortedFunc(maps.Values(columns), func(a, b cell) int { return cmp.Compare(a.span.End, b.span.End) })
}

// longestDuring returns the longest event that is known to touch a span.
func (s *series) longestDuring(span interval) (longest interval, found bool) {
	for _, c := range s.cells {
		if overlap(c.longest, span) >= 0 && (!found || longestFirst(c.longest, longest) < 0) {
			longest, found = c.longest, true
		}
	}
	return longest, found
}
