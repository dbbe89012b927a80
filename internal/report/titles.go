package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// tell puts conditions of one findingKey into a clause: where, what, why, when, and the error. They come worst first.
func (d *draft) tell(group []*conditions.Condition, when string) string {
	if nodes := d.nodesOf(group); len(nodes) > 0 {
		return "on " + wording.First(nodes, maxNamed) + ", " + d.tellWhat(group, when)
	}
	return d.tellWhat(group, when)
}

// tellWhat is tell without the nodes.
func (d *draft) tellWhat(group []*conditions.Condition, when string) string {
	lead := group[0]
	total := conditions.Total(group...)
	title := cmp.Or(lead.Kind.Title, "Records matched the rule "+lead.Kind.Name)
	title, quotesError := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(title), "."), ": {error}")
	tellsAmount := strings.Contains(title, "{count}") || strings.Contains(title, "{time}")

	subjects := d.subjectsOf(group)
	counted := uint64(len(subjects))
	if strings.Contains(title, "{count}") {
		counted = total.Count
	}

	clause := strings.NewReplacer(
		"{component}", componentName(lead.Component),
		"{subject}", wording.First(subjects, 2),
		"{count}", wording.Number(total.Count),
		"{time}", wording.Duration(d.timeOf(group, total)),
		"{longest}", wording.Duration(total.Longest),
		"(s)", pluralEnding(counted),
	).Replace(asClause(title))
	if requests := lead.Requests; requests.Verb != "" {
		clause += " (" + strings.TrimSpace(requests.Verb+" "+d.redactor.Subject(requests.Resource)) + ")"
	}
	if lead.Reason.Title != "" {
		clause += " because " + lead.Reason.Title
	}
	if !tellsAmount && total.Count > uint64(len(subjects)) {
		clause += " (" + wording.Times(total.Count) + ")"
	}
	if when != "" {
		clause += ", " + when
	}
	if lead.Kind.ReportedAs == catalog.Restarts && !latestOf(group).Recovered {
		clause += ", and the logs show no later start"
	}
	if quotesError {
		const longest = 140
		clause += ": “" + clean(d.redactor.Text(proofOf(lead).Quote().Text), longest) + "”"
	}
	return clean(clause, longestPath)
}

func latestOf(group []*conditions.Condition) *conditions.Condition {
	return slices.MaxFunc(group, func(a, b *conditions.Condition) int { return cmp.Compare(a.End, b.End) })
}

func pluralEnding(count uint64) string {
	if count == 1 {
		return ""
	}
	return "s"
}

func componentName(component parser.Component) string {
	if component == parser.UnknownComponent {
		return "a component"
	}
	return string(component)
}

// subjectsOf names each subject once.
func (d *draft) subjectsOf(group []*conditions.Condition) []string {
	return distinct(convert(group, func(c *conditions.Condition) string { return cmp.Or(d.subjectOf(c), "(not named)") }))
}

// subjectOf gives a condition's subject as the report may show it.
func (d *draft) subjectOf(c *conditions.Condition) string {
	switch {
	case c.PeerNode != "":
		return d.redactor.Node(c.PeerNode)
	case c.Kind.SubjectIs == catalog.UserSubject:
		return d.redactor.User(c.Subject)
	case c.Kind.Cause == catalog.WebhookCause:
		return d.redactor.Webhook(c.Subject)
	default:
		return d.redactor.Subject(c.Subject)
	}
}

func (d *draft) nodesOf(group []*conditions.Condition) []string {
	nodes := convert(group, func(c *conditions.Condition) string { return c.Node })
	slices.Sort(nodes)
	return convert(slices.DeleteFunc(slices.Compact(nodes), func(node string) bool { return node == "" }), d.redactor.Node)
}

func spanOf(group []*conditions.Condition) facts.Interval {
	var span facts.Interval
	for _, c := range group {
		span = span.Cover(c.Interval)
	}
	return span
}

// timeOf returns the time that the events of some conditions filled. If they took none, it is the time for which the conditions held.
func (d *draft) timeOf(group []*conditions.Condition, total conditions.Events) time.Duration {
	filled := total.Time
	if filled > 0 {
		return filled
	}
	for _, stretch := range stretchesOf(group) {
		filled += d.shown(stretch).Duration()
	}
	return filled
}

// stretchesOf returns, in order, the times in which at least one of the conditions held.
func stretchesOf(group []*conditions.Condition) []facts.Interval {
	spans := convert(group, func(c *conditions.Condition) facts.Interval { return c.Interval })
	slices.SortFunc(spans, func(a, b facts.Interval) int { return cmp.Compare(a.Start, b.Start) })
	stretches := spans[:0]
	for _, span := range spans {
		last := len(stretches) - 1
		if last >= 0 && stretches[last].Near(span, 0) {
			stretches[last] = stretches[last].Cover(span)
		} else if !span.IsZero() {
			stretches = append(stretches, span)
		}
	}
	return stretches
}

// whenAll also says whether the conditions came in separate bursts, so that their span is not taken for one outage.
func (d *draft) whenAll(group []*conditions.Condition) string {
	whole := spanOf(group)
	shown := d.shown(whole)
	when := d.when(shown)
	stretches := stretchesOf(group)
	bursts := 1
	for i := 1; i < len(stretches); i++ {
		if !stretches[i-1].Near(stretches[i], group[0].Kind.Gap) {
			bursts++
		}
	}
	if bursts > 1 && uint64(bursts) < conditions.Count(group...) {
		when = "in " + wording.Count(bursts, "burst") + " " + when
	}
	switch {
	case whole.Start < shown.Start && whole.End > shown.End:
		return when + "; this began before the window and was still going on at its end"
	case whole.Start < shown.Start:
		return when + "; this began before the window"
	case whole.End > shown.End:
		return when + "; this was still going on at the end of the window"
	default:
		return when
	}
}
