package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestDocsOfSignals(t *testing.T) {
	var page signalsPage
	page.causes()
	page.conditions()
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

func (p *signalsPage) causes() {
	p.section("Causes", "These are the values of `cause`, in `kubelog_condition` and in an incident's `origin`.", "Cause", "Meaning")
	for _, cause := range catalog.Causes() {
		p.row(code(string(cause.Name)), cause.Title)
	}
}

func (p *signalsPage) conditions() {
	p.section("Conditions", "These are the values of `condition`. One that a rule of the same name finds also counts in "+
		"`kubelog_problems_total`, unless the next table has it. `rules list` prints each with its advice and what it can cause.",
		"Name", "Severity", "Cause", "What happened")
	placeholders := strings.NewReplacer(": {error}", "", "{", "*", "}", "*", "(s)", "s")
	for _, kind := range catalog.Builtin().Kinds() {
		cause := string(kind.Cause)
		if kind.CauseFromError {
			cause = "by its error"
		}
		p.row(`<a id="`+kind.Name+`"></a>`+code(kind.Name), severityInWords(kind), cause, placeholders.Replace(kind.Title))
	}
}

func (p *signalsPage) signals() {
	table := metrics.NewTable(catalog.Builtin())
	p.section("Rules with a metric of their own", "A value is that of the metric's one label.", "Rule", "Metric", "Values")
	for _, rule := range catalog.Builtin().Rules() {
		id, found := table.OfSignal(parser.SignalKind(rule.Signal))
		if !found {
			continue
		}
		values := []string{rule.Value}
		for _, reason := range rule.Reasons {
			values = append(values, reason.Name)
		}
		slices.Sort(values)
		values = slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
		p.row(code(rule.Name), code(table.Metrics[id].Name), strings.TrimSuffix(code(values...), "``"))
	}
}

func (p *signalsPage) webhookReasons() {
	p.section("Webhook failures", "These are the values of `reason` in `kubelog_webhook_failures_total`.",
		"Reason", "The call failed because", "Next step")
	for _, reason := range parser.WebhookReasons() {
		explained := catalog.Builtin().Kind(catalog.WebhookRejecting).Reason(string(reason))
		p.row(code(explained.Name), explained.Title, explained.Advice)
	}
}

func severityInWords(kind *catalog.Kind) string {
	var steps []string
	if kind.Severity != catalog.Info {
		steps = append(steps, string(kind.Severity))
	}
	if kind.GoesOn.Above(kind.Severity) {
		steps = append(steps, string(kind.GoesOn)+" if it goes on")
	}
	short := func(d time.Duration) string { return strings.Replace(d.String(), "m0s", "m", 1) }
	for _, step := range kind.Escalate {
		switch {
		case step.After > 0:
			steps = append(steps, fmt.Sprintf("%s after %s", step.To, short(step.After)))
		case step.Longest > 0:
			steps = append(steps, fmt.Sprintf("%s if one takes %s", step.To, short(step.Longest)))
		case step.Time > 0:
			steps = append(steps, fmt.Sprintf("%s at %s in %s", step.To, short(step.Time), short(step.Window())))
		default:
			steps = append(steps, fmt.Sprintf("%s at %d in %s", step.To, step.Count, short(step.Window())))
		}
	}
	return cmp.Or(strings.Join(steps, "; "), string(catalog.Info))
}
