package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The kinds of the standing lanes.
const (
	stallLane       = "write_stall"
	txnLane         = "slow_txn"
	fsyncLane       = "slow_fsync"
	leaderlessLane  = "no_leader"
	electionLane    = "election"
	etcdErrorLane   = "etcd_client_error"
	leaseLane       = "lease_lost"
	failClosedLane  = "webhook_failed_closed"
	failOpenLane    = "webhook_failed_open"
	requestLane     = "slow_request"
	unavailableLane = "etcd_unavailable"
	unexplainedLane = "unexplained_records"
)

// How many marks a lane has, and how many events they list together.
const (
	maxMarks      = 240
	maxLaneEvents = 2 * maxMarks
)

// lane is a Lane before it is fitted to an axis.
type lane struct {
	kind, label string
	height      Height
	cells       []cell
	// periods, if set, are drawn in place of the cells, from whose events they were measured.
	periods *facts.Periods
}

func (d *diagnosis) drawTimeline() {
	lanes := d.standingLanes()
	for _, f := range d.drafts {
		// A restart is no warning, but it explains much that is.
		wantsLane := f.Severity >= Warning || slices.ContainsFunc(f.spells, func(s spell) bool { return s.notable })
		if f.Lane != "" || !wantsLane {
			continue
		}
		f.Lane = f.Kind
		i := slices.IndexFunc(lanes, func(l lane) bool { return l.kind == f.Kind })
		if i < 0 {
			lanes = append(lanes, lane{kind: f.Kind, label: f.laneLabel, height: HeightByCount, cells: f.cells, periods: f.periods})
		} else {
			lanes[i].cells = slices.Concat(lanes[i].cells, f.cells)
		}
	}
	axis := d.axis(lanes)
	d.report.Axis = periodOf(axis)
	d.report.Timeline = d.fit(lanes, axis)
	if closeUp := d.closeUp(axis); !closeUp.IsZero() {
		d.report.CloseUp = &CloseUp{Axis: periodOf(closeUp), Lanes: d.fit(lanes, closeUp)}
	}
}

// standingLanes are in every report, from the top.
func (d *diagnosis) standingLanes() []lane {
	etcdErrors := filter(d.signalTracks(parser.EtcdClientError), func(t *ruleTrack) bool { return t.Severity != catalog.Routine })
	etcdFailures := filter(d.rules, (*ruleTrack).isEtcdFailure)
	return []lane{
		{kind: stallLane, label: "Write stalls", periods: &d.summary.Stall, cells: d.slowWrites.series.cells},
		{kind: txnLane, label: "Slow txns", height: HeightByLongest, cells: d.slowWrites.series.cells},
		{kind: fsyncLane, label: "Slow fsyncs", height: HeightByLongest, cells: d.fsyncs.series.cells},
		{kind: leaderlessLane, label: "No leader", cells: convert(d.leadership.periods, cellOfLeaderless)},
		{kind: electionLane, label: "Elections", cells: convert(d.leadership.elections, cellOfElection)},
		{kind: unavailableLane, label: "etcd unavailable", periods: &d.summary.Unavailable, cells: cellsOf(etcdFailures)},
		{kind: etcdErrorLane, label: "Failed etcd calls", height: HeightByCount, cells: cellsOf(etcdErrors)},
		{kind: leaseLane, label: "Lost leases", cells: cellsOf(d.signalTracks(parser.LeaseLost))},
		{kind: failClosedLane, label: "Webhook failed closed", height: HeightByCount, cells: d.webhookCells(parser.FailClosed)},
		{kind: failOpenLane, label: "Webhook failed open", height: HeightByCount, cells: d.webhookCells(parser.FailOpen)},
		{kind: requestLane, label: "Slow requests", height: HeightByLongest, cells: d.slowRequestCells()},
		{kind: unexplainedLane, label: "Unexplained records", height: HeightByCount, cells: d.patterns.series.cells},
	}
}

func (d *diagnosis) webhookCells(mode parser.FailureMode) []cell {
	var cells []cell
	for k, t := range d.webhookTracks {
		if k.mode == mode && !catalog.ExplainWebhookReason(string(k.reason)).Routine {
			cells = append(cells, t.series.cells...)
		}
	}
	return cells
}

func cellOfElection(e *leaderEvent) cell {
	return cell{count: 1, span: e.span, samples: []sample{e.sample}}
}

func cellOfLeaderless(p leaderless) cell {
	began := sample{span: p.Interval, location: p.began.location, took: p.Duration(), text: p.began.text}
	return cell{count: 1, span: p.Interval, samples: []sample{began}}
}

// axis covers the whole time of the report, with a margin so that no mark lies on an edge.
func (d *diagnosis) axis(lanes []lane) facts.Interval {
	span := intervalOf(d.report.Period)
	for _, l := range lanes {
		for _, c := range l.cells {
			span = span.Cover(d.summary.Window.Clip(c.span))
		}
	}
	if span.IsZero() {
		return span
	}
	margin := int64(max(span.Duration()/50, time.Second))
	// A node with no clock starts in 1970, before which no time can be given.
	return facts.Interval{Start: max(span.Start-margin, int64(time.Second)), End: span.End + margin}
}

// closeUp returns the time around the start of the worst finding's worst spell,
// or no time if that can be seen on the whole axis.
func (d *diagnosis) closeUp(axis facts.Interval) facts.Interval {
	const magnification = 5
	if len(d.drafts) == 0 || len(d.drafts[0].spells) == 0 {
		return facts.Interval{}
	}
	focus := slices.MinFunc(d.drafts[0].spells, func(a, b spell) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), longestFirst(a.Interval, b.Interval))
	}).Interval
	focus.End = min(focus.End, focus.Start+int64(catalog.AlertWindow))
	span := facts.Interval{Start: max(focus.Start-int64(coincidence), axis.Start), End: min(focus.End+int64(coincidence), axis.End)}
	if span.Duration() <= 0 || span.Duration() > axis.Duration()/magnification {
		return facts.Interval{}
	}
	return span
}

// fit draws the lanes over an axis.
func (d *diagnosis) fit(lanes []lane, axis facts.Interval) []Lane {
	return convert(lanes, func(l lane) Lane {
		columns := columnsOfCells(l.cells, axis)
		if l.periods != nil {
			columns = columnsOfPeriods(l.periods.Intervals, l.cells, axis)
		}
		fitted := Lane{Kind: l.kind, Label: l.label, Height: l.height, Marks: marksOf(columns)}
		fitted.Figure = d.figureOf(fitted, axis)
		for _, f := range d.drafts {
			if f.Lane == l.kind {
				fitted.Severity = max(fitted.Severity, f.Severity)
			}
		}
		return fitted
	})
}

func (d *diagnosis) figureOf(l Lane, axis facts.Interval) string {
	var count uint64
	var longest Seconds
	for _, m := range l.Marks {
		count += m.Count
		longest = max(longest, m.Longest)
	}
	if l.Kind == stallLane {
		// The findings speak of episodes, which are longer than the single stalls that are drawn.
		for _, e := range d.stalls.episodes {
			if near(e.Interval, axis, 0) {
				longest = max(longest, Seconds(e.stalled))
			}
		}
	}
	if longest > 0 {
		return "up to " + longest.String()
	}
	return wording.Times(count)
}
