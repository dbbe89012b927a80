package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// lane says which conditions a Lane shows, and how.
type lane struct {
	kind, label string
	height      Height
	shows       []string
	// shown are the conditions of those kinds, oldest first.
	shown []*conditions.Condition
}

const slowTxnLane = "slow_txn"

// standingLanes are in every report, from the top.
func standingLanes() []lane {
	return []lane{
		{kind: "write_stall", label: "Write stalls", shows: []string{catalog.WriteStall}},
		{kind: slowTxnLane, label: "Slow txns", height: HeightByLongest, shows: []string{catalog.WriteStall}},
		{kind: "slow_fsync", label: "Slow fsyncs", height: HeightByLongest, shows: []string{catalog.SlowDisk}},
		{kind: "no_leader", label: "No leader", shows: []string{catalog.NoLeader}},
		{kind: "election", label: "Elections", shows: []string{catalog.Elections}},
		{kind: "etcd_unavailable", label: "etcd unavailable", shows: []string{catalog.EtcdUnavailable}},
		{kind: "etcd_client_error", label: "Failed etcd calls", height: HeightByCount, shows: []string{"etcd_client_errors", "etcd_calls_failing"}},
		{kind: "lease_lost", label: "Lost leases", shows: []string{catalog.LeaseLost}},
		{kind: "webhook_failed_closed", label: "Webhook failed closed", height: HeightByCount, shows: []string{catalog.WebhookRejecting}},
		{kind: "webhook_failed_open", label: "Webhook failed open", height: HeightByCount, shows: []string{catalog.WebhookSkipped}},
		{kind: "slow_request", label: "Slow requests", height: HeightByLongest, shows: []string{catalog.SlowRequests, catalog.AuditSlowRequests}},
		{kind: "unexplained_records", label: "Unexplained records", height: HeightByCount, shows: []string{catalog.UnexplainedRecords}},
	}
}

// lanes adds one for each other finding that is a warning, and for restarts, which explain much that is.
func (d *draft) lanes() []lane {
	lanes := standingLanes()
	for _, c := range d.conditions {
		finding := &d.report.Findings[d.findingOf[c]]
		i := slices.IndexFunc(lanes, func(l lane) bool { return slices.Contains(l.shows, c.Kind.Name) })
		if i < 0 && (finding.Severity >= Warning || finding.Kind == catalog.Restarts) {
			i = slices.IndexFunc(lanes, func(l lane) bool { return l.kind == finding.Kind })
			if i < 0 {
				i = len(lanes)
				lanes = append(lanes, lane{kind: finding.Kind, label: asSentence(wording.Spaced(finding.Kind)), height: HeightByCount})
			}
			lanes[i].shows = append(lanes[i].shows, c.Kind.Name)
		}
		if i >= 0 {
			finding.Lane = lanes[i].kind
		}
	}
	for i := range lanes {
		lanes[i].shown = d.ofKinds(lanes[i].shows...)
	}
	return lanes
}

func (d *draft) drawTimeline() {
	lanes := d.lanes()
	axis := d.axis()
	d.report.Timeline = convert(lanes, func(l lane) Lane { return d.drawLane(l, l.shown, axis) })

	// The slow txns are the same events as the write stalls.
	lanes = filter(lanes, func(l lane) bool { return l.kind != slowTxnLane })
	if closeUp := d.closeUp(axis); !closeUp.IsZero() {
		chart := d.drawChart(lanes, closeUp)
		chart.IsCloseUp = true
		d.report.Charts = append(d.report.Charts, chart)
	}
	d.report.Charts = append(d.report.Charts, d.drawChart(lanes, axis))
}

func (d *draft) drawChart(lanes []lane, axis facts.Interval) Chart {
	named := d.chartedNodes()
	chart := Chart{Axis: periodOf(axis), Nodes: convert(named, d.redactor.Node)}
	for _, l := range lanes {
		byNode := map[string][]*conditions.Condition{}
		for _, c := range l.shown {
			node := c.Node
			if !slices.Contains(named, node) {
				node = ""
			}
			byNode[node] = append(byNode[node], c)
		}
		for _, node := range slices.Sorted(maps.Keys(byNode)) {
			drawn := d.drawLane(l, byNode[node], axis)
			drawn.Node = d.redactor.Node(node)
			if len(drawn.Marks) > 0 {
				chart.Lanes = append(chart.Lanes, drawn)
			}
		}
	}
	if len(named) > 0 && slices.ContainsFunc(chart.Lanes, func(l Lane) bool { return l.Node == "" }) {
		chart.Nodes = append(chart.Nodes, "")
	}
	return chart
}

// chartedNodes returns the nodes that get lanes of their own, which is none if there is only one. Origins are sure of a place.
func (d *draft) chartedNodes() []string {
	const most = 9
	nodes := slices.Concat(
		convert(d.incidents, func(in diagnosis.Incident) string { return in.Origin.Node }),
		convert(d.report.Sources, func(s Source) string { return s.Node }),
	)
	nodes = firstOf(withoutEmpty(distinct(nodes)), most)
	if len(nodes) < 2 {
		return nil
	}
	slices.Sort(nodes)
	return nodes
}

// axis covers the whole time of the report, with a margin so that no mark lies on an edge.
func (d *draft) axis() facts.Interval {
	span := intervalOf(d.report.Period)
	if span.IsZero() {
		return span
	}
	margin := int64(max(span.Duration()/50, time.Second))
	// A node with no clock starts in 1970, before which no time can be given.
	return facts.Interval{Start: max(span.Start-margin, int64(time.Second)), End: span.End + margin}
}

// closeUp returns the time around the start of the worst condition, or no time if that can be seen on the whole axis.
func (d *draft) closeUp(axis facts.Interval) facts.Interval {
	const (
		magnification = 5
		longest       = int64(5 * time.Minute)
		margin        = int64(10 * time.Second)
	)
	if len(d.conditions) == 0 {
		return facts.Interval{}
	}
	focus := d.shown(slices.MinFunc(d.conditions, func(a, b *conditions.Condition) int {
		return cmp.Or(b.Severity.Compare(a.Severity), cmp.Compare(d.findingOf[a], d.findingOf[b]), longestFirst(a.Interval, b.Interval))
	}).Interval)
	span := facts.Interval{Start: max(focus.Start-margin, axis.Start), End: min(focus.End+margin, focus.Start+longest+margin, axis.End)}
	if span.Duration() <= 0 || span.Duration() > axis.Duration()/magnification {
		return facts.Interval{}
	}
	return span
}

func (d *draft) drawLane(l lane, shown []*conditions.Condition, axis facts.Interval) Lane {
	drawn := Lane{Kind: l.kind, Label: l.label, Height: l.height, Marks: d.drawMarks(shown, axis)}
	for _, c := range shown {
		drawn.Severity = max(drawn.Severity, severityOf(c.Severity))
	}
	var count uint64
	var longest Seconds
	for _, m := range drawn.Marks {
		count += m.Count
		longest = max(longest, m.Longest)
	}
	drawn.Figure = wording.Times(count)
	if longest > 0 {
		drawn.Figure = "up to " + longest.String()
	}
	return drawn
}
