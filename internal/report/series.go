package report

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// How many cells a series keeps. Keeping a sample is the dearest thing that a
// report does with an event, so only rare events get a fine series.
const (
	fineSeries   = 4096
	coarseSeries = 512
)

// samplesPerCell is how many of its events a cell can show.
const samplesPerCell = 2

// finestShift makes slices of about a millisecond.
const finestShift = 20

// cell stands for the events that ended in one slice of time.
type cell struct {
	// slice is the index of that slice.
	slice int64
	count uint64
	span  facts.Interval
	// samples are the slowest events, and of equals the first. There is at least one.
	samples []sample
}

// slowest returns a single event, whose time is exact where that of the cell is not.
func (c *cell) slowest() sample { return c.samples[0] }

// wouldKeep reports whether a sample is among the slowest so far.
func (c *cell) wouldKeep(one sample) bool {
	return len(c.samples) < samplesPerCell || slowestFirst(one, c.samples[samplesPerCell-1]) < 0
}

func (c *cell) keep(one sample) {
	i, _ := slices.BinarySearchFunc(c.samples, one, slowestFirst)
	c.samples = slices.Insert(firstOf(c.samples, samplesPerCell-1), i, one)
}

func (c *cell) merge(other cell) {
	c.count += other.count
	c.span = c.span.Cover(other.span)
	for _, one := range other.samples {
		if c.wouldKeep(one) {
			c.keep(one)
		}
	}
}

// series holds events in time. Its slices are as fine as its limit allows.
type series struct {
	limit int
	// shift turns a time into the index of its slice.
	shift int
	// cells are in order of time.
	cells []cell
}

func newSeries(limit int) series { return series{limit: limit, shift: finestShift} }

// add calls caption only for an event that it keeps as a sample, which few are in a long log.
func (s *series) add(o occurrence, caption func() string) {
	if o.span.IsZero() {
		return
	}
	c := s.cellOf(o.span.End >> s.shift)
	c.count++
	c.span = c.span.Cover(o.span)

	one := o.sample()
	if c.wouldKeep(one) {
		one.text = clean(caption(), longestCaption)
		c.keep(one)
	}
	for len(s.cells) > s.limit {
		s.coarsen()
	}
}

// cellOf returns the cell of a slice, and makes it if need be.
func (s *series) cellOf(slice int64) *cell {
	if last := len(s.cells) - 1; last >= 0 && s.cells[last].slice == slice {
		return &s.cells[last]
	}
	i := sort.Search(len(s.cells), func(i int) bool { return s.cells[i].slice >= slice })
	if i == len(s.cells) || s.cells[i].slice != slice {
		s.cells = slices.Insert(s.cells, i, cell{slice: slice})
	}
	return &s.cells[i]
}

// coarsen makes the slices twice as long.
func (s *series) coarsen() {
	s.shift++
	kept := 0
	for _, c := range s.cells {
		c.slice >>= 1
		if kept > 0 && s.cells[kept-1].slice == c.slice {
			s.cells[kept-1].merge(c)
			continue
		}
		s.cells[kept] = c
		kept++
	}
	s.cells = slices.Delete(s.cells, kept, len(s.cells))
}

// samplesDuring returns the events that are known to touch a span, the slowest first.
func (s *series) samplesDuring(span facts.Interval) []sample { return samplesDuring(s.cells, span) }

func samplesDuring(cells []cell, span facts.Interval) []sample {
	var samples []sample
	for _, c := range cells {
		for _, one := range c.samples {
			if near(one.span, span, 0) {
				samples = append(samples, one)
			}
		}
	}
	slices.SortFunc(samples, slowestFirst)
	return samples
}

// cellsDuring returns the cells that touch a span.
func cellsDuring(cells []cell, span facts.Interval) []cell {
	return filter(cells, func(c cell) bool { return near(c.span, span, 0) })
}

// mostInAlertWindow returns the most events of the cells that fell within one catalog.AlertWindow.
func mostInAlertWindow(cells []cell) uint64 {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.span.End, b.span.End) })
	var most, count uint64
	oldest := 0
	for _, c := range cells {
		count += c.count
		for time.Duration(c.span.End-cells[oldest].span.End) > catalog.AlertWindow {
			count -= cells[oldest].count
			oldest++
		}
		most = max(most, count)
	}
	return most
}

// runningCount counts the events of a series in any span of time.
type runningCount struct {
	cells []cell
	// before holds the count of the cells before each one, and then the count of them all.
	before []uint64
}

func newRunningCount(s *series) runningCount {
	c := runningCount{cells: s.cells, before: []uint64{0}}
	for i, one := range s.cells {
		c.before = append(c.before, c.before[i]+one.count)
	}
	return c
}

// during includes the whole of each cell that reaches into the span.
func (c runningCount) during(span facts.Interval) uint64 {
	first := sort.Search(len(c.cells), func(i int) bool { return c.cells[i].span.End >= span.Start })
	next := sort.Search(len(c.cells), func(i int) bool { return c.cells[i].span.Start > span.End })
	return c.before[max(next, first)] - c.before[first]
}

// track is one kind of event through time: its sum, its bursts, and its marks for the timeline.
type track struct {
	stat
	series series
}

func newTrack(burstGap time.Duration, cells int) *track {
	return &track{stat: stat{bursts: bursts{gap: burstGap, limit: maxTrackBursts}}, series: newSeries(cells)}
}

// add takes an event whose text is its caption.
func (t *track) add(o occurrence) {
	t.addCaptioned(o, func() string { return o.text })
}

func (t *track) addCaptioned(o occurrence, caption func() string) {
	t.stat.add(o)
	t.series.add(o, caption)
}
