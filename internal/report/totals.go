package report

import "github.com/kubelogexporter/kubelog_exporter/parser"

func (d *diagnosis) fillTables() {
	r := d.report
	r.Txns = convert(d.txnRows, func(t row) TxnRow {
		return TxnRow{Operation: t.value, GroupResource: t.resource(), Errors: t.failed, Timing: t.timing()}
	})
	r.EtcdOperations = convert(d.etcdRows, func(e row) EtcdRow {
		return EtcdRow{Kind: e.kind, Operation: e.value, GroupResource: e.resource(), Timing: e.timing()}
	})
	r.WebhookFailures = convert(d.webhookRows, func(w row) WebhookRow {
		return WebhookRow{Webhook: w.name, Mode: w.kind, Reason: w.value, Tally: w.tally()}
	})
	r.SlowRequests = convert(d.requests.rows(), func(q row) RequestRow {
		return RequestRow{Verb: q.value, GroupResource: q.resource(), Timing: q.timing()}
	})
	r.Clients = convert(d.clientRows, func(c row) ClientRow {
		return ClientRow{Client: c.name, Cause: c.value, Timing: c.timing()}
	})
	r.Events = convert(mostFrequentFirst(subjectsOf(d.rules)), func(e row) EventRow {
		return EventRow{Kind: e.kind, Value: e.value, Subject: e.name, Tally: e.tally()}
	})
	r.Unexplained = convert(d.patterns.sorted(), func(p *pattern) Unexplained {
		return Unexplained{Component: p.component, Severity: p.level.String(), Caller: p.caller, Pattern: p.masked, Tally: p.tally()}
	})
}

// subjectsOf returns a row for each kind, value and subject among the tracks.
func subjectsOf(tracks []*ruleTrack) []row {
	var rows []row
	for _, t := range tracks {
		rows = append(rows, t.subjects.rows()...)
	}
	return regroup(rows, byWholeKey)
}

// fillTotals leaves those of stalls, leaders and restarts to the code that works them out.
func (d *diagnosis) fillTotals() {
	txns := sum(d.txnRows)
	totals := Totals{
		Traces:           d.traces,
		SlowRequests:     d.requestTrack.count,
		Txns:             txns.count,
		TxnErrors:        txns.failed,
		TxnSeconds:       txns.timing().Total,
		StallObservable:  d.summary.StallObservable,
		Stall:            Seconds(d.summary.Stall.Total),
		EtcdUnavailable:  Seconds(d.summary.Unavailable.Total),
		EtcdSlowRequests: sum(ofKind(d.etcdRows, EtcdRequest)).count,
		EtcdSlowApplies:  sum(ofKind(d.etcdRows, EtcdApply)).count,
		EtcdSlowFsyncs:   d.fsyncs.count,
		WebhookFailures:  sum(d.webhookRows).count,
		WebhookDenials:   sumTracks(d.signalTracks(parser.WebhookDenial)).count,
		LeasesLost:       sumTracks(d.signalTracks(parser.LeaseLost)).count,
		Unexplained:      d.patterns.count,
		ParseErrors:      sum(d.faultRows).count,
		SkippedFiles:     d.skipped,
	}
	for _, s := range d.report.Sources {
		totals.Records += s.Records
	}
	d.report.Totals = totals
}

func (d *diagnosis) signalTracks(kind parser.SignalKind) []*ruleTrack {
	return filter(d.rules, func(t *ruleTrack) bool { return t.rule.Signal == string(kind) })
}

func sumTracks(tracks []*ruleTrack) *stat {
	var all stat
	for _, t := range tracks {
		all.merge(&t.stat)
	}
	return &all
}

func cellsOf(tracks []*ruleTrack) []cell {
	var cells []cell
	for _, t := range tracks {
		cells = append(cells, t.series.cells...)
	}
	return cells
}
