package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// analysis is the making of one Report. It changes nothing that its Builder has counted.
type analysis struct {
	*Builder
	Notation
	doc    Report
	rows   [tableCount][]row
	folded bool
	// drawn is the Builder's lanes, with those that only an analysis can fill.
	drawn [laneCount]series

	leadership leadership
	// worstStall is the five minutes with the most stall.
	worstStall      interval
	stallsForgotten bool
}

// Report describes the events so far. The Builder can go on afterwards.
func (b *Builder) Report() *Report {
	a := &analysis{Builder: b, drawn: b.lanes}
	d := &a.doc
	*d = Report{
		SchemaVersion: schemaVersion, Complete: b.problemCount == 0,
		Since: b.window.Since.UTC(), Until: b.window.Until.UTC(),
		Sources: b.sources(), Findings: []Finding{}, BlindSpots: []BlindSpot{},
		SlowestRequests: b.slowestRequests.sorted(), SlowestOther: b.slowestTraces.sorted(),
	}
	a.fillTables()
	a.Notation = newNotation(b.folder, d.Period, d.Sources)
	a.followLeaders()
	a.findEpisodes()

	// Among findings of one severity, causes come before their effects.
	for _, find := range []func(){
		a.findOutOfSpace, a.findStalls, a.findLeaderTrouble, a.findSlowDisk, a.findEtcdErrors, a.findLostLeases,
		a.findWebhookFailures, a.findFatalRecords, a.findRestarts, a.findAPIServerEvents, a.findAuthenticationFailures,
		a.findSlowRequests, a.findSlowEtcd, a.findLateHeartbeats, a.findDenials,
	} {
		find()
	}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	if len(d.Findings) > 0 {
		d.Severity = d.Findings[0].Severity
	}
	a.findBlindSpots()
	d.Summary = a.summary()
	axis := a.eventful()
	d.Timeline, d.Axis, d.CloseUp, d.Notation = a.timeline(axis), periodOf(axis), a.closeUp(axis), a.Notation
	return new(*d)
}

func (a *analysis) fillTables() {
	d, rows := &a.doc, &a.rows
	var all [tableCount]*stat
	span := a.fsyncs.span
	for i := range a.tables {
		var folded bool
		rows[i], folded = a.tables[i].rows()
		all[i], a.folded = sum(rows[i]), a.folded || folded
		if i != faultTable {
			span = cover(span, all[i].span)
		}
	}
	d.Txns = convert(rows[txnTable], func(r row) TxnRow { return TxnRow{r.value, r.resource(), r.failed, r.timing()} })
	d.EtcdOperations = convert(rows[etcdTable], func(r row) EtcdRow { return EtcdRow{r.kind, r.value, r.resource(), r.timing()} })
	d.WebhookFailures = convert(rows[webhookTable], func(r row) WebhookRow { return WebhookRow{r.name, r.kind, r.value, r.tally()} })
	d.SlowRequests = convert(rows[requestTable], func(r row) RequestRow { return RequestRow{r.value, r.resource(), r.timing()} })
	d.Clients = convert(rows[clientTable], func(r row) ClientRow { return ClientRow{r.name, r.value, r.timing()} })
	d.Events = convert(slices.Concat(rows[leaseTable], rows[signalTable], rows[denialTable]),
		func(r row) EventRow { return EventRow{r.kind, r.value, r.name, r.tally()} })

	d.Totals = Totals{
		Traces: a.traces, SlowRequests: all[requestTable].count,
		Txns: all[txnTable].count, TxnErrors: all[txnTable].failed, TxnSeconds: all[txnTable].timing().Total,
		StallObservable:  a.stalling.count > 0,
		EtcdSlowRequests: sum(pick(rows[etcdTable], EtcdRequest)).count,
		EtcdSlowApplies:  sum(pick(rows[etcdTable], EtcdApply)).count,
		EtcdSlowFsyncs:   a.fsyncs.count,
		WebhookFailures:  all[webhookTable].count, WebhookDenials: all[denialTable].count,
		LeasesLost: all[leaseTable].count, ParseErrors: all[faultTable].count, SkippedFiles: a.skipped,
	}
	for _, s := range d.Sources {
		span = cover(span, s.interval())
		d.Totals.Records += s.Records
		d.Totals.StallObservable = d.Totals.StallObservable || s.ShowsStalls && s.Records > 0
	}
	d.Period = periodOf(span)
}

// convert never returns nil, which JSON would give as null.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

// report adds a finding about the occurrences in s.
func (a *analysis) report(s *stat, f Finding) {
	f.Count, f.Period, f.Sources = s.count, periodOf(s.span), sourceNames(s.witnesses)
	f.Location = cmp.Or(f.Location, s.first.location())
	f.Evidence = slices.DeleteFunc(append([]string{}, f.Evidence...), func(line string) bool { return line == "" })
	// With one log of each component, file and line already name the source.
	if slices.ContainsFunc(s.witnesses, func(p *process) bool { return len(a.logsOf(p.component)) > 1 }) {
		f.Evidence = append(f.Evidence, "Seen in "+a.witnesses(s.witnesses)+".")
	}
	a.doc.Findings = append(a.doc.Findings, f)
}

func sourceNames(processes []*process) []string {
	return slices.Compact(convert(processes, func(p *process) string { return p.source }))
}

// logsOf returns the sources that have records of a component in the window.
func (a *analysis) logsOf(component parser.Component) []Source {
	var logs []Source
	for _, s := range a.doc.Sources {
		if s.Component == component && s.Records > 0 {
			logs = append(logs, s)
		}
	}
	return logs
}
