package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// draft is the making of one Report.
type draft struct {
	*Builder
	Notation
	report *Report

	conditions []*conditions.Condition
	incidents  []diagnosis.Incident
	// findingOf gives each condition's index in Report.Findings.
	findingOf map[*conditions.Condition]int
	// cited are the lines that the sentences refer to.
	cited []Location
	// incidentsLeftOut is set if there were more than maxIncidents.
	incidentsLeftOut bool

	// The rows of the Builder's tables, heaviest first.
	txnRows, etcdRows, clientRows, webhookRows, eventRows, faultRows []row
	auditRows                                                        auditRows
}

// Report puts the logs into words. It must follow Conclude and SetConditions.
func (b *Builder) Report(doubts ...Doubt) *Report {
	for _, t := range b.tables() {
		t.endFile()
	}
	d := &draft{
		Builder: b,
		report: &Report{
			SchemaVersion:   schemaVersion,
			Complete:        b.problemCount == 0 && !slices.ContainsFunc(b.fetched(), cluster.Container.HasFailed),
			Since:           b.summary.Window.Since.UTC(),
			Until:           b.summary.Window.Until.UTC(),
			Sources:         describeSources(b.summary),
			SlowestRequests: b.slowestRequests.sorted(),
			SlowestOther:    b.slowestOtherTraces.sorted(),
		},
		conditions:  b.found.Conditions,
		txnRows:     b.txns.rows(),
		etcdRows:    b.etcdOperations.rows(),
		clientRows:  b.clients.rows(),
		webhookRows: b.webhooks.rows(),
		eventRows:   b.events.rows(),
		faultRows:   b.faults.rows(),
		auditRows:   b.audited.rows(),
	}
	d.meetNodes()
	d.fillTables()
	d.fillTotals()
	d.fillUsers()
	d.audited.nameCallers(d.report.SlowestRequests)
	d.report.Period = periodOf(d.timeCovered())
	d.Notation = newNotation(b.folder, d.report.Period, d.report.Sources)
	d.Names = d.nameFiles()
	d.report.Notation = d.Notation

	d.diagnose()
	d.fillFindings()
	d.fillIncidents()
	d.fillLeadership()
	d.fillEpisodes()
	d.drawTimeline()
	d.findBlindSpots(doubts)
	d.report.Summary = d.verdict()
	d.planExcerpts()
	d.redactData()
	return d.report
}

// maxIncidents is how many a report lists.
const maxIncidents = 100

func (d *draft) diagnose() {
	incidents := diagnosis.Diagnose(d.found.Catalog.Graph(), d.conditions)
	d.incidentsLeftOut = len(incidents) > maxIncidents
	slices.SortStableFunc(incidents, func(a, b diagnosis.Incident) int {
		return cmp.Or(b.Severity.Compare(a.Severity), longestFirst(a.Interval, b.Interval))
	})
	d.incidents = firstOf(incidents, maxIncidents)
	slices.SortStableFunc(d.incidents, func(a, b diagnosis.Incident) int { return cmp.Compare(a.Start, b.Start) })
}

// timeCovered spans the records in the window, and whatever began before it was logged.
func (d *draft) timeCovered() facts.Interval {
	var span facts.Interval
	for _, s := range d.report.Sources {
		span = span.Cover(intervalOf(s.Period))
	}
	for _, c := range d.conditions {
		span = span.Cover(d.shown(c.Interval))
	}
	return span.Cover(d.shown(sum(d.txnRows).span.Cover(sum(d.etcdRows).span)))
}

// shown returns the part of an interval that lies in the window.
func (d *draft) shown(in facts.Interval) facts.Interval { return d.summary.Window.Clip(in) }

// ofKinds returns the conditions of some kinds, oldest first.
func (d *draft) ofKinds(kinds ...string) []*conditions.Condition {
	return filter(d.conditions, func(c *conditions.Condition) bool { return slices.Contains(kinds, c.Kind.Name) })
}

func periodOf(in facts.Interval) Period { return Period{Start: in.From(), End: in.To()} }

func intervalOf(p Period) facts.Interval { return facts.At(p.Start).Cover(facts.At(p.End)) }

func longestFirst(a, b facts.Interval) int {
	return cmp.Or(cmp.Compare(b.Duration(), a.Duration()), cmp.Compare(a.Start, b.Start))
}
