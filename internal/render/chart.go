package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// maxChartEvents bounds a chart, and so the page. Its lanes share them equally,
// and each mark lists at least one, so a chart with many lanes has coarser marks.
const maxChartEvents = 2000

// chart is a timeline. Its list of events is what a reader without a script
// sees, and is also the script's only data.
type chart struct {
	Title string
	// Start and End are in Unix milliseconds, as are those of marks and events.
	Start, End int64
	Ticks      []tick
	Lanes      []chartLane
	Events     []*chartEvent
	Listed     string
}

type chartLane struct {
	report.Lane
	Bars []chartMark
}

type chartMark struct {
	bar
	// ID is unique in its chart.
	ID         string
	Start, End int64
	// Unlisted counts its events that the chart has no row for.
	Unlisted uint64
	Longest  report.Seconds
	Hint     string
}

// LongestMillis lets the script compare marks.
func (m chartMark) LongestMillis() int64 { return time.Duration(m.Longest).Milliseconds() }

// chartEvent is listed once, however many marks and lanes show it.
type chartEvent struct {
	Marks, Lanes                []string
	Start, End                  int64
	Clock, Took, Message, Where string
}

// charts returns the close-up, if there is one, and then the whole time.
func (v view) charts() []chart {
	var charts []chart
	if v.CloseUp != nil {
		charts = append(charts, v.chart("Close-up, "+v.Notation.When(v.CloseUp.Axis), v.CloseUp.Axis, v.CloseUp.Lanes))
	}
	charts = append(charts, v.chart("The whole time", v.Axis, v.Timeline))
	return slices.DeleteFunc(charts, func(c chart) bool { return len(c.Lanes) == 0 })
}

func (v view) chart(title string, axis report.Period, lanes []report.Lane) chart {
	c := chart{Title: title, Start: axis.Start.UnixMilli(), End: axis.End.UnixMilli(), Ticks: ticks(axis)}
	lanes = slices.DeleteFunc(slices.Clone(lanes), func(lane report.Lane) bool { return len(lane.Marks) == 0 })
	var marks int
	var note string
	rows := map[eventKey]*chartEvent{}
	for _, lane := range lanes {
		lane.Marks = thinned(lane.Marks, max(maxChartEvents/len(lanes), 1))
		drawn := chartLane{Lane: lane}
		heights := heightsOf(lane)
		for i, mark := range lane.Marks {
			placed := v.chartMark(strconv.Itoa(marks), lane.Label, mark, axis, heights[i])
			marks++
			for _, event := range mark.Events {
				key := eventKey{location: event.Location, end: event.Time.Add(time.Duration(event.Duration))}
				if rows[key] == nil {
					rows[key] = v.chartEvent(event)
					c.Events = append(c.Events, rows[key])
				}
				rows[key].Marks = slices.Compact(append(rows[key].Marks, placed.ID))
				rows[key].Lanes = slices.Compact(append(rows[key].Lanes, lane.Label))
			}
			if placed.Unlisted > 0 {
				note = "; dense marks list only some of theirs"
			}
			drawn.Bars = append(drawn.Bars, placed)
		}
		c.Lanes = append(c.Lanes, drawn)
	}
	slices.SortStableFunc(c.Events, func(a, b *chartEvent) int { return cmp.Compare(a.Start, b.Start) })
	c.Listed = wording.Count(len(c.Events), "event") + note
	return c
}

// eventKey is the same for a line that fits two rules or ends an outage, and differs for the txns of one trace.
type eventKey struct {
	location report.Location
	end      time.Time
}

func (v view) chartMark(id string, label string, mark report.Mark, axis report.Period, height float64) chartMark {
	placed := barFrom(mark.Start.Sub(axis.Start), mark.End.Sub(axis.Start), axis.Length())
	placed.Height = height
	placed.Y = 100 - height
	hint := fmt.Sprintf("%s: %s %s", label, wording.Times(mark.Count), v.Notation.When(mark.Period))
	switch {
	case mark.Longest > 0 && mark.Count > 1:
		hint += ", for up to " + mark.Longest.String()
	case mark.Longest > 0:
		hint += ", for " + mark.Longest.String()
	}
	return chartMark{
		bar: placed, ID: id, Start: mark.Start.UnixMilli(), End: mark.End.UnixMilli(), Longest: mark.Longest, Hint: hint,
		// One stall lists the several txns that made it.
		Unlisted: mark.Count - min(mark.Count, uint64(len(mark.Events))),
	}
}

func (v view) chartEvent(event report.Event) *chartEvent {
	listed := &chartEvent{
		Start:   event.Time.UnixMilli(),
		End:     event.Time.Add(time.Duration(event.Duration)).UnixMilli(),
		Clock:   v.Notation.Clock(event.Time),
		Message: event.Message,
		Where:   v.Notation.Where(event.Location),
	}
	if event.Duration > 0 {
		listed.Took = event.Duration.String()
	}
	return listed
}

// heightsOf returns the height of each mark, in percent of the lane's.
func heightsOf(lane report.Lane) []float64 {
	const lowest = 25
	weights := convert(lane.Marks, func(mark report.Mark) float64 {
		switch lane.Height {
		case report.HeightByLongest:
			return float64(mark.Longest)
		case report.HeightByCount:
			return float64(mark.Count)
		default:
			return 1
		}
	})
	heaviest := slices.Max(weights)
	return convert(weights, func(weight float64) float64 { return max(lowest, math.Round(percent(weight, heaviest))) })
}

// thinned joins neighbours and drops events until the marks list at most limit events.
func thinned(marks []report.Mark, limit int) []report.Mark {
	listed := 0
	for _, mark := range marks {
		listed += len(mark.Events)
	}
	if listed <= limit {
		return marks
	}
	var joined []report.Mark
	for neighbours := range slices.Chunk(marks, (len(marks)+limit-1)/limit) {
		joined = append(joined, joinMarks(neighbours))
	}
	for i := range joined {
		longestFirst := func(a, b report.Event) int { return cmp.Compare(b.Duration, a.Duration) }
		slices.SortStableFunc(joined[i].Events, longestFirst)
		joined[i].Events = firstOf(joined[i].Events, limit/len(joined))
	}
	return joined
}

func joinMarks(marks []report.Mark) report.Mark {
	joined := report.Mark{Period: marks[0].Period}
	for _, mark := range marks {
		if mark.Start.Before(joined.Start) {
			joined.Start = mark.Start
		}
		if mark.End.After(joined.End) {
			joined.End = mark.End
		}
		joined.Count += mark.Count
		joined.Longest = max(joined.Longest, mark.Longest)
		joined.Events = append(joined.Events, mark.Events...)
	}
	return joined
}
