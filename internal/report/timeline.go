package report

import "time"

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
	kind, label       string
	byLength, byCount bool
}{
	stallLane:      {kind: "write_stall", label: "Write stalls"},
	txnLane:        {kind: "slow_txn", label: "Slow txns", byLength: true},
	fsyncLane:      {kind: "slow_fsync", label: "Slow fsyncs", byLength: true},
	leaderlessLane: {kind: "no_leader", label: "No leader"},
	electionLane:   {kind: "election", label: "Elections"},
	etcdErrorLane:  {kind: "etcd_client_error", label: "Failed etcd calls", byCount: true},
	leaseLane:      {kind: "lease_lost", label: "Lost leases"},
	failClosedLane: {kind: "webhook_failed_closed", label: "Webhook failed closed", byCount: true},
	failOpenLane:   {kind: "webhook_failed_open", label: "Webhook failed open", byCount: true},
	requestLane:    {kind: "slow_request", label: "Slow requests", byLength: true},
}

const maxMarks = 240

// timeline has every lane, in order.
type timeline struct {
	span  interval
	lanes []lane
}

func (a *analysis) timeline(span interval) timeline {
	t := timeline{span: span}
	for i := range a.drawn {
		t.lanes = append(t.lanes, lane{laneStyles[i].kind, convert(a.drawn[i].within(span, maxMarks), func(c cell) mark {
			return mark{periodOf(c.span), c.count, seconds(c.longest.Duration())}
		})})
	}
	return t
}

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
func (a *analysis) closeUp(whole interval) *timeline {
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
	return new(a.timeline(span))
}
