package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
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
		sentences = append(sentences, "No rule explains "+wording.Count(n, "warning or error record")+".")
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
		return d.worstIncidents()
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

// worstIncidents gives the cause of the worst, the latest among equals, with the worst that it led to. It only names the causes of the others.
func (d *draft) worstIncidents() string {
	incidents := filter(d.report.Incidents, func(in Incident) bool { return in.Severity >= Warning })
	slices.Reverse(incidents)
	slices.SortStableFunc(incidents, func(a, b Incident) int { return cmp.Compare(b.Severity, a.Severity) })
	if len(incidents) == 0 {
		return wording.And(d.countFindings()) + "."
	}
	worst := incidents[0]
	text := asSentence(worst.Origin.withSubject()) + "."
	effect := cmp.Or(worst.worst(Followed).Clause, worst.worst(Affected).Clause)
	switch {
	case worst.Origin.Cause == catalog.UnknownCause:
		text = worst.Cause[0]
	case effect != "":
		text += " Then, " + effect + "."
	}
	if len(incidents) > 1 {
		others := distinct(convert(incidents[1:], func(in Incident) string { return in.Origin.withSubject() }))
		text += " " + wording.Count(len(incidents)-1, "other incident") + ": " + wording.First(others, maxNamed) + "."
	}
	return text
}

// withSubject gives "stopped program on cp1 (etcd)".
func (o Origin) withSubject() string {
	if o.Subject == "" || o.Subject == o.Node || o.Cause == catalog.UnknownCause {
		return o.name()
	}
	return o.name() + " (" + o.Subject + ")"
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
