package report

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// How many marks a lane has, and how many events they list together.
const (
	maxMarks      = 240
	maxLaneEvents = 2 * maxMarks
)

// marksOf returns those of the conditions that lie in the window.
func marksOf(all []*conditions.Condition) []*conditions.Mark {
	var marks []*conditions.Mark
	for _, c := range all {
		marks = append(marks, filter(c.Marks, func(mark *conditions.Mark) bool { return !mark.Outside })...)
	}
	return marks
}

// drawnMarksOf draws a state, such as having no leader, as one bar.
func drawnMarksOf(c *conditions.Condition) []*conditions.Mark {
	if c.Kind.Name != catalog.NoLeader && c.Kind.Name != catalog.EtcdUnavailable && !c.Kind.Holds {
		return c.Marks
	}
	// The bar keeps the quote of the proof.
	bar := &conditions.Mark{Events: proofOf(c).Events}
	bar.Interval = c.Interval
	bar.Count = 1
	bar.Longest = c.Duration()
	return []*conditions.Mark{bar}
}

// drawMarks makes one Mark of the events that end too close together to be drawn apart on an axis.
func (d *draft) drawMarks(shown []*conditions.Condition, axis facts.Interval) []Mark {
	var all [maxMarks][]*conditions.Mark
	width := (axis.End-axis.Start)/maxMarks + 1
	for _, c := range shown {
		for _, mark := range drawnMarksOf(c) {
			span := d.shown(mark.Interval)
			if !mark.Outside && span.Near(axis, 0) {
				column := (min(span.End, axis.End) - axis.Start) / width
				all[column] = append(all[column], mark)
			}
		}
	}
	columns := filter(all[:], func(column []*conditions.Mark) bool { return len(column) > 0 })
	perMark := eventsPerMark(columns)
	return convert(columns, func(column []*conditions.Mark) Mark {
		slices.SortStableFunc(column, func(a, b *conditions.Mark) int { return cmp.Compare(b.Longest, a.Longest) })
		drawn := Mark{Longest: Seconds(column[0].Longest)}
		var span facts.Interval
		for _, mark := range column {
			drawn.Count += max(mark.Count, 1)
			span = span.Cover(d.shown(mark.Interval))
		}
		drawn.Period = periodOf(span)
		quoted := filter(column, func(mark *conditions.Mark) bool { return mark.Quote().File != "" })
		drawn.Events = convert(firstOf(quoted, perMark), func(mark *conditions.Mark) Event { return eventOf(mark.Quote()) })
		slices.SortStableFunc(drawn.Events, func(a, b Event) int { return a.Time.Compare(b.Time) })
		return drawn
	})
}

func eventOf(q conditions.Quote) Event {
	return Event{Time: q.Event.From(), Duration: Seconds(q.Event.Duration()), Message: clean(q.Text, longestCaption), Location: locationOf(q)}
}

// eventsPerMark returns the most that each mark can list within maxLaneEvents.
func eventsPerMark(columns [][]*conditions.Mark) int {
	tooMany := sort.Search(maxLaneEvents+1, func(perMark int) bool {
		listed := 0
		for _, column := range columns {
			listed += min(len(column), perMark)
		}
		return listed > maxLaneEvents
	})
	return tooMany - 1
}
