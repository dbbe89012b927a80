package report

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// The lanes of a timeline, from the top.
const (
	stallLane = iota
	txnLane
	fsyncLane
	leaderlessLane
	electionLane
	etcdErrorLane
	leaseLane
	failClosedLane
	failOpenLane
	requestLane
	laneCount
)

// laneStyles give each lane's kind in the JSON, and its looks. A bar's height
// shows the longest duration or the count, or else it is full.
var laneStyles = [laneCount]struct {
	kind, label string
	height      Height
}{
	stallLane:      {kind: "write_stall", label: "Write stalls"},
	txnLane:        {kind: "slow_txn", label: "Slow txns", height: HeightByLongest},
	fsyncLane:      {kind: "slow_fsync", label: "Slow fsyncs", height: HeightByLongest},
	leaderlessLane: {kind: "no_leader", label: "No leader"},
	electionLane:   {kind: "election", label: "Elections"},
	etcdErrorLane:  {kind: "etcd_client_error", label: "Failed etcd calls", height: HeightByCount},
	leaseLane:      {kind: "lease_lost", label: "Lost leases"},
	failClosedLane: {kind: "webhook_failed_closed", label: "Webhook failed closed", height: HeightByCount},
	failOpenLane:   {kind: "webhook_failed_open", label: "Webhook failed open", height: HeightByCount},
	requestLane:    {kind: "slow_request", label: "Slow requests", height: HeightByLongest},
}

const maxMarks = 240

// eventful is the time in which there is something to draw, with a margin.
func (a *analysis) eventful() interval {
	var span interval
	for i := range a.drawn {
		for _, c := range a.drawn[i].cells {
			span = cover(span, c.span)
		}
	}
	if span.Start == 0 {
		return span
	}
	margin := int64(max(span.Duration()/25, slack))
	// A node with no clock starts in 1970, and a time of 0 is not known.
	return interval{Start: max(span.Start-margin, 1), End: span.End + margin}
}

// closeUp covers the worst stall, or else the start of the worst finding.
func (a *analysis) closeUp(whole interval) *CloseUp {
	const margin, magnification = int64(10 * time.Second), 5
	if len(a.doc.Findings) == 0 {
		return nil
	}
	focus := a.doc.Findings[0].interval()
	focus.End = min(focus.End, focus.Start+int64(alertWindow))
	if a.worstStall.Start != 0 && a.stallSeverity() == a.doc.Severity {
		focus = a.worstStall
	}
	span := interval{Start: max(focus.Start-margin, whole.Start), End: min(focus.End+margin, whole.End)}
	if span.End <= span.Start || span.Duration() > whole.Duration()/magnification {
		return nil
	}
	return &CloseUp{Axis: periodOf(span), Lanes: a.timeline(span)}
}

func (a *analysis) timeline(span interval) []Lane {
	var lanes []Lane
	for i, style := range laneStyles {
		lane := Lane{Kind: style.kind, Label: style.label, Height: style.height, Marks: []Mark{}}
		var count uint64
		var longest Seconds
		for _, c := range a.drawn[i].within(span, maxMarks) {
			mark := Mark{Period: periodOf(c.span), Count: c.count, Longest: Seconds(c.longest.Duration())}
			lane.Marks = append(lane.Marks, mark)
			count += mark.Count
			longest = max(longest, mark.Longest)
		}
		lane.Figure = wording.Number(count)
		if longest > 0 {
			lane.Figure = "up to " + longest.String()
		}
		lanes = append(lanes, lane)
	}
	return lanes
}
