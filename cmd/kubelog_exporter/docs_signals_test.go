package main

import (
	"cmp"
	"fmt"
	"maps"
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
	page.feedingRules()
	page.signals()
	page.webhookReasons()
	checkGenerated(t, "signals.md", page.String()+"\n")
}

type signalsPage struct{ strings.Builder }

func (p *signalsPage) section(title, introduction string) {
	fmt.Fprintf(p, "\n## %s\n\n%s\n", title, introduction)
}

func (p *signalsPage) table(columns ...string) {
	p.WriteString("\n")
	p.row(columns...)
	p.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
}

func (p *signalsPage) row(cells ...string) { p.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (p *signalsPage) causes() {
	p.section("Causes", "These are the values of `cause`, in `kubelog_condition` and in an incident's `origin`. "+
		"Some other conditions take their cause from the error in the record.")
	p.table("Cause", "Meaning", "Conditions")
	for _, cause := range catalog.Causes() {
		var names []string
		for _, kind := range catalog.Builtin().Kinds() {
			if kind.Cause == cause.Name {
				names = append(names, code(kind.Name))
			}
		}
		p.row(code(string(cause.Name)), cause.Title, strings.Join(names, ", "))
	}
}

// conditions lists the kinds that have the same severity together, so that it is said once.
func (p *signalsPage) conditions() {
	p.section("Conditions", "These are the values of `condition`. Those that a rule finds are also the values of `problem` in "+
		"`kubelog_problems_total`, unless they have [a metric of their own](#rules-with-a-metric-of-their-own).")
	type group struct{ severity, heading string }
	groups := []group{
		{"critical at once", "Critical at once"},
		{"warning at once; critical if it goes on", "A warning at once, and critical if it goes on"},
		{"warning at once", "A warning at once"},
		{"warning if it goes on", "A warning if it goes on"},
		{"info", "A note"},
	}
	lists := map[string]string{}
	placeholders := strings.NewReplacer(": {error}", "", "{", "*", "}", "*", "(s)", "s")
	for _, kind := range catalog.Builtin().Kinds() {
		severity := severityInWords(kind)
		item := "- " + code(kind.Name) + ": " + placeholders.Replace(kind.Title)
		if slices.ContainsFunc(groups, func(g group) bool { return g.severity == severity }) {
			lists[severity] += item + "\n"
		} else {
			lists[""] += item + " (" + severity + ")\n"
		}
	}
	for _, g := range append(groups, group{heading: "A note until it reaches a threshold"}) {
		fmt.Fprintf(p, "\n### %s\n\n%s", g.heading, lists[g.severity])
	}
}

func (p *signalsPage) feedingRules() {
	var rules []string
	for _, rule := range catalog.Builtin().Rules() {
		if rule.Condition != "" && metrics.CountsAsProblem(rule) {
			rules = append(rules, fmt.Sprintf("%s (%s)", code(rule.Name), code(rule.Condition)))
		}
	}
	fmt.Fprintf(p, "\nThese further values of `problem` feed the condition in brackets: %s.\n", strings.Join(rules, ", "))
}

func (p *signalsPage) signals() {
	p.section("Rules with a metric of their own", "[Metrics](metrics.md) gives the labels' values.")
	p.table("Metric", "Rules")
	table := metrics.NewTable(catalog.Builtin())
	rules := map[string][]string{}
	for _, rule := range catalog.Builtin().Rules() {
		id, found := table.OfSignal(parser.SignalKind(rule.Signal))
		if found {
			metric := table.Metrics[id].Name
			rules[metric] = append(rules[metric], rule.Name)
		}
	}
	for _, metric := range slices.Sorted(maps.Keys(rules)) {
		p.row(code(metric), code(rules[metric]...))
	}
}

func (p *signalsPage) webhookReasons() {
	p.section("Webhook failures", "These are the values of `reason` in `kubelog_webhook_failures_total`.")
	p.table("Reason", "The call failed because", "Next step")
	for _, reason := range parser.WebhookReasons() {
		explained := catalog.Builtin().Kind(catalog.WebhookRejecting).Reason(string(reason))
		p.row(code(explained.Name), explained.Title, explained.Advice)
	}
}

func severityInWords(kind *catalog.Kind) string {
	var steps []string
	if kind.Severity.Above(catalog.Info) {
		steps = append(steps, string(kind.Severity)+" at once")
	}
	if kind.GoesOn.Above(kind.Severity) {
		steps = append(steps, string(kind.GoesOn)+" if it goes on")
	}
	noZeros := strings.NewReplacer("h0m0s", "h", "m0s", "m")
	short := func(d time.Duration) string { return noZeros.Replace(d.String()) }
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
