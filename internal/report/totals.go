package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (d *draft) fillTables() {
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
	events := regroup(d.eventRows, func(k key) key { return key{name: k.name, kind: k.kind, value: k.value} })
	r.Events = convert(events, func(e row) EventRow {
		return EventRow{Kind: e.kind, Value: e.value, Subject: e.name, Tally: e.tally()}
	})
	r.Unexplained = convert(d.patterns.rows(), func(p row) Unexplained {
		return Unexplained{Component: parser.Component(p.kind), Severity: p.value, Caller: p.group, Pattern: p.name, Tally: p.tally()}
	})
	fatal := parser.Fatal.String()
	slices.SortStableFunc(r.Unexplained, func(a, b Unexplained) int {
		return cmp.Or(sorting.TrueFirst(a.Severity == fatal, b.Severity == fatal), sorting.TrueFirst(a.Pattern != other, b.Pattern != other))
	})
}

// fillTotals leaves those of episodes and leaders to the code that works them out.
func (d *draft) fillTotals() {
	txns := sum(d.txnRows)
	totals := Totals{
		Traces:           d.traces,
		SlowRequests:     sum(d.clientRows).count,
		Txns:             txns.count,
		TxnErrors:        txns.failed,
		TxnSeconds:       txns.timing().Total,
		StallObservable:  d.summary.StallObservable,
		Stall:            Seconds(d.summary.Stall.Total),
		EtcdUnavailable:  Seconds(d.summary.Unavailable.Total),
		EtcdSlowRequests: sum(ofKind(d.etcdRows, EtcdRequest)).count,
		EtcdSlowApplies:  sum(ofKind(d.etcdRows, EtcdApply)).count,
		EtcdSlowFsyncs:   d.fsyncs,
		WebhookFailures:  sum(d.webhookRows).count,
		WebhookDenials:   sum(ofKind(d.eventRows, string(parser.WebhookDenial))).count,
		LeasesLost:       sum(ofKind(d.eventRows, string(parser.LeaseLost))).count,
		Restarts:         conditions.Count(d.ofKinds(catalog.EtcdStopped, catalog.APIServerStopped, catalog.ControllerStopped)...),
		ParseErrors:      sum(d.faultRows).count,
		SkippedFiles:     d.skipped,
	}
	for _, s := range d.report.Sources {
		totals.Records += s.Records
	}
	for _, pattern := range d.report.Unexplained {
		totals.Unexplained += pattern.Count
	}
	d.report.Totals = totals
}
