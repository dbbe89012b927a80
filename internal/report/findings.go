package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// findingKey is what the conditions of one finding have in common: one title and one next step.
type findingKey struct {
	kind      *catalog.Kind
	component parser.Component
	requests  conditions.Requests
	// reason is empty if it changes neither.
	reason string
}

func keyOfFinding(c *conditions.Condition) findingKey {
	k := findingKey{kind: c.Kind, requests: c.Requests}
	if c.Kind.NamesComponent() {
		k.component = c.Component
	}
	// The restarts of a crash loop end in many ways, and are one finding.
	isCrash := c.Kind.ReportedAs == catalog.Restarts && c.Cause() != catalog.PlannedRestart
	if !isCrash && (c.Reason.Title != "" || c.Reason.Cause != "") {
		k.reason = c.Reason.Name
	}
	return k
}

// byFinding groups conditions, and keeps their order.
func byFinding(all []*conditions.Condition) [][]*conditions.Condition {
	var groups [][]*conditions.Condition
	places := map[findingKey]int{}
	for _, c := range all {
		i, found := places[keyOfFinding(c)]
		if !found {
			i = len(groups)
			places[keyOfFinding(c)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// fillFindings lists them worst first. Among those of one severity, origins come before what followed from them.
func (d *draft) fillFindings() {
	isOrigin := map[findingKey]bool{}
	for _, incident := range d.incidents {
		isOrigin[keyOfFinding(incident.Origin.Condition)] = true
	}
	all := slices.Clone(d.conditions)
	slices.SortStableFunc(all, diagnosis.MostHarmFirst)
	groups := byFinding(all)
	slices.SortStableFunc(groups, func(a, b []*conditions.Condition) int {
		return cmp.Or(b[0].Severity.Compare(a[0].Severity), sorting.TrueFirst(isOrigin[keyOfFinding(a[0])], isOrigin[keyOfFinding(b[0])]))
	})
	d.findingOf = map[*conditions.Condition]int{}
	d.report.Findings = []Finding{}
	for i, group := range groups {
		for _, c := range group {
			d.findingOf[c] = i
		}
		d.report.Findings = append(d.report.Findings, d.describeFinding(group))
	}
	d.report.Findings = append(d.report.Findings, d.remarks()...)
	if len(d.report.Findings) > 0 {
		d.report.Severity = d.report.Findings[0].Severity
	}
}

// describeFinding takes conditions that come worst first. Where some are more than notes, its words are about those.
func (d *draft) describeFinding(group []*conditions.Condition) Finding {
	lead := group[0]
	told := filter(group, func(c *conditions.Condition) bool { return c.IsTrouble() == lead.IsTrouble() })
	var sources []string
	for _, c := range group {
		for _, mark := range c.Marks {
			if !slices.Contains(sources, mark.Source) {
				sources = append(sources, mark.Source)
			}
		}
	}
	slices.Sort(sources)
	return Finding{
		Kind:      cmp.Or(lead.Kind.ReportedAs, lead.Kind.Name),
		Severity:  severityOf(lead.Severity),
		Title:     asSentence(d.tell(told, d.whenAll(told))),
		Evidence:  d.evidence(told, group[len(told):]),
		NextStep:  adviceOf(lead),
		Count:     max(conditions.Count(group...), 1),
		Period:    periodOf(d.shown(spanOf(group))),
		Incidents: []Share{},
		Sources:   convert(firstOf(sources, maxSources), func(name string) string { return clean(name, longestPath) }),
		Location:  locationOf(proofOf(lead).Quote()),
	}
}

// maxSources is how many a finding lists.
const maxSources = 20

func adviceOf(c *conditions.Condition) string {
	advice := cmp.Or(c.Kind.Advice, "Read the log around that line.")
	return clean(cmp.Or(c.Reason.Advice, advice), longestPath)
}

func severityOf(s catalog.Severity) Severity {
	switch s {
	case catalog.Critical:
		return Critical
	case catalog.Warning:
		return Warning
	default:
		return Info
	}
}

func locationOf(q conditions.Quote) Location {
	return Location{File: clean(q.File, longestPath), Line: q.Line}
}
