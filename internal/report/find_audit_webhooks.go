package report

import (
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// whoseRequests is a sentence for a finding from the apiserver's log, if the audit log has the same failures.
func (d *diagnosis) whoseRequests(mode parser.FailureMode, webhooks []row) string {
	outcome := parser.WebhookFailedOpen
	if mode == parser.FailClosed {
		outcome = parser.WebhookFailedClosed
	}
	audited := filter(ofKind(d.auditRows.webhooks, string(outcome)), func(r row) bool { return isAmong(r.group, webhooks) })
	if len(audited) == 0 {
		return ""
	}
	return "Whose requests, from the audit log: " + listUsers(audited) + "."
}

func isAmong(webhook string, rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.name == webhook })
}

// findAuditedWebhooks is for failures that only the audit log shows.
func (d *diagnosis) findAuditedWebhooks(failureMode parser.FailureMode, outcome parser.WebhookOutcome) {
	rows := filter(ofKind(d.auditRows.webhooks, string(outcome)), func(r row) bool { return !isRoutineReason(r.value) })
	logged := ofKind(d.webhookRows, string(failureMode))
	if !slices.ContainsFunc(rows, func(r row) bool { return !isAmong(r.group, logged) }) {
		return
	}
	all := d.audited.webhookTracks[outcome]
	mode := describeMode(failureMode)
	webhooks := regroup(rows, func(k key) key { return key{name: k.group} })
	named := nameAmong(webhooks[0], webhooks)
	f := &draft{
		Finding: Finding{
			Kind:     "audit_" + mode.kind,
			Severity: mode.atFirst,
			Title: fmt.Sprintf("Webhook %s failed %s %s; requests of %s were %s",
				named, mode.adverb, wording.Times(all.count), nameUsers(rows), mode.outcome),
			Evidence: []string{
				"Whose requests: " + listUsers(rows) + ".",
				"By webhook: " + listCounts(webhooks, rowName) + ", " + d.whenIn(&all.stat) + ".",
				wentOn(&all.stat),
			},
			NextStep: "Add the apiserver's own log of the same time, which says why each call failed.",
		},
		rank:      catalog.RankDependency,
		laneLabel: "Audited webhook failed " + mode.adverb,
		cells:     all.series.cells,
	}
	if reasons := regroup(rows, byValue); reasons[0].value != "" {
		title := func(r row) string { return catalog.ExplainWebhookReason(r.value).Title }
		f.Evidence = append(f.Evidence, "It failed because "+listCounts(reasons, title)+".")
		f.NextStep = catalog.ExplainWebhookReason(reasons[0].value).Advice
	}
	f.spells = d.spellsOf(&all.stat, func(b burst) (Severity, string) {
		clause := fmt.Sprintf("webhook %s failed %s, and %s %s", named, mode.adverb, wereCounted(b.count, "request"), mode.outcome)
		if b.goesOn() {
			return mode.goingOn, clause
		}
		return mode.atFirst, clause
	})
	d.add(&all.stat, f)
}
