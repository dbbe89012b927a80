package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// diagnosis is the making of one Report from what a Builder has gathered.
type diagnosis struct {
	*Builder
	Notation
	report *Report

	// The rows of the Builder's tables, heaviest first.
	txnRows, etcdRows, clientRows, webhookRows, faultRows []row
	auditRows                                             auditRows
	// rules holds the Builder's rule tracks, in a fixed order.
	rules []*ruleTrack
	// exits holds its endings, in order of time.
	exits []ending

	leadership leadership
	stalls     stalls
	drafts     []*draft
	// cutShort is set if a limit has cost a finding some of its times, or the report some incidents.
	cutShort bool
}

// Report diagnoses the logs. It must follow Conclude.
func (b *Builder) Report() *Report {
	for _, t := range b.tables() {
		t.endFile()
	}
	d := &diagnosis{
		Builder: b,
		report: &Report{
			SchemaVersion:   schemaVersion,
			Complete:        b.problemCount == 0,
			Since:           b.summary.Window.Since.UTC(),
			Until:           b.summary.Window.Until.UTC(),
			Sources:         describeSources(b.summary),
			SlowestRequests: b.slowestRequests.sorted(),
			SlowestOther:    b.slowestOtherTraces.sorted(),
		},
		txnRows:     b.txns.rows(),
		etcdRows:    b.etcdOperations.rows(),
		clientRows:  b.clients.rows(),
		webhookRows: b.webhooks.rows(),
		faultRows:   b.faults.rows(),
		auditRows:   b.audited.rows(),
		rules:       slices.SortedFunc(maps.Values(b.ruleTracks), compareRuleTracks),
		exits:       b.endings.sorted(),
	}
	slices.SortFunc(d.exits, func(a, b ending) int { return earliestFirst(a.sample, b.sample) })
	d.meetNodes()
	d.fillTables()
	d.fillTotals()
	d.fillUsers()
	d.audited.nameCallers(d.report.SlowestRequests)
	d.report.Period = periodOf(d.timeCovered())
	d.Notation = newNotation(b.folder, d.report.Period, d.report.Sources)
	d.report.Notation = d.Notation

	d.followLeaders()
	d.measureStalls()
	d.draftFindings()
	d.groupIncidents()
	d.drawTimeline()
	d.report.Findings = convert(d.drafts, func(f *draft) Finding { return f.Finding })
	d.findBlindSpots()
	d.report.Summary = d.verdict()
	d.redactData()
	return d.report
}

func compareRuleTracks(a, b *ruleTrack) int {
	return cmp.Or(cmp.Compare(a.rule.Name, b.rule.Name), cmp.Compare(a.value, b.value), cmp.Compare(a.component, b.component))
}

// draftFindings leaves the drafts worst first. Among those of one severity, causes come before their effects.
func (d *diagnosis) draftFindings() {
	d.findStalls()
	d.findLeaderTrouble()
	d.findSlowDisk()
	d.findUnavailableEtcd()
	d.findLostLeases()
	d.findWebhookFailures()
	d.findRuleMatches()
	d.findFatalRecords()
	d.findRestarts()
	d.findPersistentPatterns()
	d.findSlowRequests()
	d.findSlowEtcd()
	d.findInAuditLogs()

	slices.SortStableFunc(d.drafts, func(a, b *draft) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.order, b.order))
	})
	if len(d.drafts) > 0 {
		d.report.Severity = d.drafts[0].Severity
	}
}

// timeCovered spans the records in the window, and whatever began before it was logged.
func (d *diagnosis) timeCovered() facts.Interval {
	span := d.slowWrites.span
	for _, s := range d.report.Sources {
		span = span.Cover(intervalOf(s.Period))
	}
	for _, in := range d.summary.Unavailable.Intervals {
		span = span.Cover(in)
	}
	for _, timed := range []facts.Interval{
		d.fsyncs.span, d.requestTrack.span, sum(d.txnRows).span, sum(d.etcdRows).span, d.audited.slowTrack.span,
	} {
		span = span.Cover(d.summary.Window.Clip(timed))
	}
	return span
}
