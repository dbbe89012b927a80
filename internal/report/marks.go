package report

import (
	"slices"
	"sort"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// marksOf merges the cells that are too close to be drawn apart on an axis.
func marksOf(cells []cell, axis facts.Interval) []Mark {
	width := (axis.End-axis.Start)/maxMarks + 1
	columns := make([]cell, maxMarks)
	for _, c := range cells {
		column := &columns[(min(c.span.End, axis.End)-axis.Start)/width]
		column.count += c.count
		column.span = column.span.Cover(c.span)
		column.samples = append(column.samples, c.samples...)
	}
	columns = filter(columns, func(c cell) bool { return c.count > 0 })

	perMark := eventsPerMark(columns)
	return convert(columns, func(c cell) Mark {
		slices.SortFunc(c.samples, slowestFirst)
		mark := Mark{Period: periodOf(c.span), Count: c.count, Longest: Seconds(c.slowest().took)}
		listed := firstOf(c.samples, perMark)
		slices.SortFunc(listed, earliestFirst)
		mark.Events = convert(listed, func(s sample) Event {
			return Event{Time: s.span.From(), Duration: Seconds(s.took), Message: s.text, Location: s.location}
		})
		return mark
	})
}

// eventsPerMark returns the most that each mark can list within maxLaneEvents.
func eventsPerMark(columns []cell) int {
	tooMany := sort.Search(maxLaneEvents+1, func(perMark int) bool {
		listed := 0
		for _, c := range columns {
			listed += min(len(c.samples), perMark)
		}
		return listed > maxLaneEvents
	})
	return tooMany - 1
}
