package report

import (
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// column is what a mark is made from: the events that are too close to be drawn apart on an axis.
type column struct {
	count   uint64
	span    facts.Interval
	longest time.Duration
	samples []sample
}

// columns divides an axis.
type columns struct {
	axis facts.Interval
	all  [maxMarks]column
}

// add returns the column in which the events of a span end, or nil if they are off the axis.
func (c *columns) add(span facts.Interval, count uint64, longest time.Duration) *column {
	if !near(span, c.axis, 0) {
		return nil
	}
	width := (c.axis.End-c.axis.Start)/maxMarks + 1
	into := &c.all[(min(span.End, c.axis.End)-c.axis.Start)/width]
	into.count += count
	into.span = into.span.Cover(span)
	into.longest = max(into.longest, longest)
	return into
}

func (c *columns) filled() []column {
	return filter(c.all[:], func(one column) bool { return one.count > 0 })
}

func columnsOfCells(cells []cell, axis facts.Interval) []column {
	drawn := columns{axis: axis}
	for _, c := range cells {
		if into := drawn.add(c.span, c.count, c.slowest().took); into != nil {
			into.samples = append(into.samples, c.samples...)
		}
	}
	return drawn.filled()
}

// columnsOfPeriods lists, for each mark, those of the events that are known to lie in its time.
func columnsOfPeriods(periods []facts.Interval, events []cell, axis facts.Interval) []column {
	drawn := columns{axis: axis}
	for _, period := range periods {
		drawn.add(period, 1, period.Duration())
	}
	filled := drawn.filled()
	for i := range filled {
		filled[i].samples = samplesDuring(events, filled[i].span)
	}
	return filled
}

func marksOf(filled []column) []Mark {
	perMark := eventsPerMark(filled)
	return convert(filled, func(c column) Mark {
		slices.SortFunc(c.samples, slowestFirst)
		listed := firstOf(c.samples, perMark)
		slices.SortFunc(listed, earliestFirst)
		events := convert(listed, func(s sample) Event {
			return Event{Time: s.span.From(), Duration: Seconds(s.took), Message: s.text, Location: s.location}
		})
		return Mark{Period: periodOf(c.span), Count: c.count, Longest: Seconds(c.longest), Events: events}
	})
}

// eventsPerMark returns the most that each mark can list within maxLaneEvents.
func eventsPerMark(filled []column) int {
	tooMany := sort.Search(maxLaneEvents+1, func(perMark int) bool {
		listed := 0
		for _, c := range filled {
			listed += min(len(c.samples), perMark)
		}
		return listed > maxLaneEvents
	})
	return tooMany - 1
}
