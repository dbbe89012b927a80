package report

import (
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// verdict is the summary. It clears only the matters that the logs would have shown.
func (d *draft) verdict() string {
	var sentences []string
	if !d.report.Complete {
		sentences = append(sentences, "This report is incomplete.")
	}
	sentences = append(sentences, d.judgement())
	if most := d.mostFailingWebhook(); most != "" {
		sentences = append(sentences, most)
	}
	if n := d.report.Totals.Unexplained; n > 0 {
		sentences = append(sentences, wereCounted(n, "warning or error record")+" left unexplained.")
	}
	return strings.Join(sentences, " ")
}

// mostFailingWebhook is a sentence if several webhooks failed. Findings are by reason, so it may be in none of their titles.
func (d *draft) mostFailingWebhook() string {
	failures := filter(d.webhookRows, func(r row) bool { return r.name != other && r.value != string(parser.ReasonCanceled) })
	webhooks := regroup(failures, byName)
	if len(webhooks) < 2 || webhooks[0].count == webhooks[1].count {
		return ""
	}
	return "Of " + wording.Count(len(webhooks), "webhook") + " that failed, " + d.redactor.Webhook(webhooks[0].name) +
		" failed most (" + wording.Times(webhooks[0].count) + ")."
}

func (d *draft) judgement() string {
	switch {
	case d.report.Severity >= Warning:
		return wording.And(d.countFindings()) + "."
	case d.report.Severity == Info:
		return "No warnings in what these logs can show; " + wording.And(d.countFindings()) + "."
	case d.report.Totals.Records == 0 && d.summary.Window.IsBounded():
		return "There are no log records in the time asked for, so nothing can be said."
	case d.report.Totals.Records == 0:
		return "There are no log records, so nothing can be said."
	}
	if d.report.Totals.Unexplained > 0 {
		return "No warnings in what these logs can show."
	}
	const nothing = "No problems found in what these logs can show"
	if cleared := d.cleared(); len(cleared) > 0 {
		return nothing + ": no " + wording.Or(cleared) + "."
	}
	return nothing + "."
}

// countFindings gives "1 critical finding", "2 warnings" and "3 notes", without those of which there is none.
func (d *draft) countFindings() []string {
	var counts []string
	for _, severity := range []Severity{Critical, Warning, Info} {
		if n := len(filter(d.report.Findings, func(f Finding) bool { return f.Severity == severity })); n > 0 {
			counts = append(counts, wording.Count(n, severity.Noun()))
		}
	}
	return counts
}

func (d *draft) cleared() []string {
	var cleared []string
	if d.summary.StallObservable && d.stallsAlwaysShow() {
		cleared = append(cleared, "write stalls")
	}
	if d.isCovered(parser.Etcd) {
		cleared = append(cleared, "slow fsyncs", "leader changes")
	}
	if d.isCovered(parser.APIServer) {
		cleared = append(cleared, "webhook failures")
		_, off := d.runsWith(facts.TracesOff)
		_, unknown := d.runsWith(facts.TracesUnknown)
		if !off && !unknown {
			cleared = append(cleared, "slow requests")
		}
	}
	if d.isCovered(parser.ControllerManager) && d.isCovered(parser.Scheduler) {
		cleared = append(cleared, "lost leases")
	}
	return distinct(append(cleared, d.clearedByAuditLog()...))
}

// isCovered reports whether a component's log reaches the report's time.
func (d *draft) isCovered(component parser.Component) bool {
	logged, partial := d.isPartial(component)
	return len(d.logsOf(component)) > 0 && (!partial || logged.Near(intervalOf(d.report.Period), 0))
}
