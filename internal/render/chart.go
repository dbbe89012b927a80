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
	Groups     []laneGroup
	// Changes are drawn as lines through every lane.
	Changes []chartMark
	Events  []*chartEvent
	Listed  string
}

// laneGroup is the lanes of one node. Those that are not told apart by node have no Node.
type laneGroup struct {
	Node string
	// Origin is the severity of an incident that began there, if one did.
	Origin report.Severity
	Lanes  []chartLane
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

// charts returns those that have something to draw.
func (v view) charts() []chart {
	drawn := slices.DeleteFunc(slices.Clone(v.Charts), func(c report.Chart) bool { return len(c.Lanes) == 0 })
	return convert(drawn, v.chart)
}

func (v view) chart(of report.Chart) chart {
	c := chart{Title: "The whole time", Start: of.Axis.Start.UnixMilli(), End: of.Axis.End.UnixMilli(), Ticks: ticks(of.Axis)}
	if of.IsCloseUp {
		c.Title = "Close-up, " + v.Notation.When(of.Axis)
	}
	lanes := slices.Clone(of.Lanes)
	// Lanes of one kind share a scale, so that nodes can be compared.
	heaviest := map[string]float64{}
	for i := range lanes {
		lanes[i].Marks = thinned(lanes[i].Marks, max(maxChartEvents/len(lanes), 1))
		for _, mark := range lanes[i].Marks {
			heaviest[lanes[i].Kind] = max(heaviest[lanes[i].Kind], weightOf(lanes[i], mark))
		}
	}
	plot := &plotter{view: v, chart: &c, axis: of.Axis, heaviest: heaviest, rows: map[eventKey]*chartEvent{}}
	if changes := v.changeLane(of.Axis); len(changes.Marks) > 0 {
		c.Groups = append(c.Groups, laneGroup{Lanes: []chartLane{plot.lane(changes)}})
		c.Changes = c.Groups[0].Lanes[0].Bars
	}
	if len(of.Nodes) == 0 {
		c.Groups = append(c.Groups, laneGroup{Lanes: convert(lanes, plot.lane)})
	}
	nodes := slices.Clone(of.Nodes)
	slices.SortStableFunc(nodes, func(a, b string) int { return cmp.Compare(v.originOn(b, of.Axis), v.originOn(a, of.Axis)) })
	for _, node := range nodes {
		own := slices.DeleteFunc(slices.Clone(lanes), func(lane report.Lane) bool { return lane.Node != node })
		c.Groups = append(c.Groups, laneGroup{Node: cmp.Or(node, "Other or unknown nodes"), Origin: v.originOn(node, of.Axis), Lanes: convert(own, plot.lane)})
	}
	slices.SortStableFunc(c.Events, func(a, b *chartEvent) int { return cmp.Compare(a.Start, b.Start) })
	c.Listed = wording.Count(len(c.Events), "event")
	if plot.hasUnlisted {
		c.Listed += "; dense marks list only some of theirs"
	}
	return c
}

// originOn returns the severity of the worst incident on an axis that began on a node.
func (v view) originOn(node string, axis report.Period) report.Severity {
	worst := report.None
	for _, in := range v.Incidents {
		if node != "" && in.Origin.Node == node && in.Start.Before(axis.End) && in.End.After(axis.Start) {
			worst = max(worst, in.Severity)
		}
	}
	return worst
}

// changeLane marks the changes that the incidents list.
func (v view) changeLane(axis report.Period) report.Lane {
	const most = 30
	lane := report.Lane{Kind: "change", Label: "Changes", Severity: report.Info}
	for _, told := range v.stories() {
		for _, change := range told.Changes {
			event := report.Event{Time: change.Time, Message: change.Deed(), Location: change.Location}
			isMarked := slices.ContainsFunc(lane.Marks, func(mark report.Mark) bool { return mark.Events[0] == event })
			if !isMarked && len(lane.Marks) < most && change.Time.After(axis.Start) && change.Time.Before(axis.End) {
				moment := report.Period{Start: change.Time, End: change.Time}
				lane.Marks = append(lane.Marks, report.Mark{Period: moment, Count: 1, Events: []report.Event{event}})
			}
		}
	}
	lane.Figure = wording.Times(len(lane.Marks))
	return lane
}

// plotter places the marks of a chart, and lists their events.
type plotter struct {
	view
	chart       *chart
	axis        report.Period
	heaviest    map[string]float64
	rows        map[eventKey]*chartEvent
	marks       int
	hasUnlisted bool
}

func (p *plotter) lane(lane report.Lane) chartLane {
	const lowest = 25
	drawn := chartLane{Lane: lane}
	for _, mark := range lane.Marks {
		height := max(lowest, math.Round(percent(weightOf(lane, mark), p.heaviest[lane.Kind])))
		placed := p.chartMark(strconv.Itoa(p.marks), lane.Label, mark, p.axis, height)
		p.marks++
		for _, event := range mark.Events {
			key := eventKey{location: event.Location, end: event.Time.Add(time.Duration(event.Duration))}
			if p.rows[key] == nil {
				p.rows[key] = p.chartEvent(event)
				p.chart.Events = append(p.chart.Events, p.rows[key])
			}
			p.rows[key].Marks = slices.Compact(append(p.rows[key].Marks, placed.ID))
			p.rows[key].Lanes = slices.Compact(append(p.rows[key].Lanes, lane.Label))
		}
		p.hasUnlisted = p.hasUnlisted || placed.Unlisted > 0
		drawn.Bars = append(drawn.Bars, placed)
	}
	return drawn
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

// weightOf returns what a mark's height stands for.
func weightOf(lane report.Lane, mark report.Mark) float64 {
	switch lane.Height {
	case report.HeightByLongest:
		return float64(mark.Longest)
	case report.HeightByCount:
		return float64(mark.Count)
	default:
		return 1
	}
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
