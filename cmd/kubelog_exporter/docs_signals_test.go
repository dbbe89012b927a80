package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestDocsOfSignals(t *testing.T) {
	var page signalsPage
	page.problems()
	page.signals()
	page.webhookReasons()
	checkGenerated(t, "signals.md", page.String()+"\n")
}

type signalsPage struct{ strings.Builder }

func (p *signalsPage) section(title, introduction string, columns ...string) {
	fmt.Fprintf(p, "\n## %s\n\n%s\n\n", title, introduction)
	p.row(columns...)
	p.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
}

func (p *signalsPage) row(cells ...string) { p.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (p *signalsPage) problems() {
	p.section("Problems", "Each counts in `kubelog_problems_total`, with its name as the label `problem`.",
		"Name", "Severity", "What happened", "Next step")
	for _, rule := range catalog.Builtin().Rules() {
		if metrics.CountsAsProblem(rule) {
			p.row(anchored(rule.Name), severityInWords(&rule.Explanation), titleInWords(&rule.Explanation), rule.Advice)
		}
	}
}

func (p *signalsPage) signals() {
	table := metrics.NewTable(catalog.Builtin())
	p.section("Signals with a metric of their own", "A value is that of the metric's one label.",
		"Name", "Metric and value", "Severity", "What happened", "Next step")
	for _, rule := range catalog.Builtin().Rules() {
		id, found := table.OfSignal(parser.SignalKind(rule.Signal))
		if !found {
			continue
		}
		metric := table.Metrics[id].Name
		if len(rule.Reasons) == 0 {
			series := strings.TrimSuffix(code(metric, rule.Value), ", ``")
			p.row(anchored(rule.Name), series, severityInWords(&rule.Explanation), titleInWords(&rule.Explanation), rule.Advice)
		}
		for i := range rule.Reasons {
			reason := &rule.Reasons[i]
			if rule.Explain(reason.Name) != &reason.Explanation {
				continue
			}
			happened := reason.Why
			if reason.Severity != catalog.Routine {
				happened = "A " + strings.ReplaceAll(rule.Title, "(s)", "") + " because " + reason.Title + "."
			}
			p.row(code(rule.Name), code(metric, reason.Name), severityInWords(&reason.Explanation), happened, reason.Advice)
		}
	}
}

func (p *signalsPage) webhookReasons() {
	p.section("Webhook failures", "These are the values of `reason` in `kubelog_webhook_failures_total`.",
		"Reason", "The call failed because", "Next step")
	for _, reason := range parser.WebhookReasons() {
		explained := catalog.ExplainWebhookReason(string(reason))
		p.row(code(explained.Name), explained.Title, explained.Advice)
	}
}

func anchored(name string) string { return `<a id="` + name + `"></a>` + code(name) }

func titleInWords(e *catalog.Explanation) string { return e.TitleFor("*component*", "*subject*") + "." }

func severityInWords(e *catalog.Explanation) string {
	steps := []string{string(e.Severity)}
	if e.GoesOn.Above(e.Severity) {
		steps = append(steps, fmt.Sprintf("%s after %s", e.GoesOn, wording.Duration(catalog.GoesOnAfter)))
	}
	for _, step := range e.Escalate {
		if step.After > 0 {
			steps = append(steps, fmt.Sprintf("%s after %s", step.To, wording.Duration(step.After)))
		}
		if step.Count > 0 {
			steps = append(steps, fmt.Sprintf("%s at %d in %s", step.To, step.Count, wording.Duration(catalog.AlertWindow)))
		}
	}
	return strings.Join(steps, "; ")
}
