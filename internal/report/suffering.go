package report

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxNamed is how many users or nodes a sentence about an incident names.
const maxNamed = 3

// whoseRequests is a sentence if the logs say whose requests failed or were slow in an incident.
func (d *draft) whoseRequests(in *diagnosis.Incident) string {
	has := func(kinds ...string) bool {
		return slices.ContainsFunc(in.Conditions, func(c *conditions.Condition) bool { return slices.Contains(kinds, c.Kind.Name) })
	}
	// A row sums up the whole report, so only the moments that it keeps can place it in an incident.
	names := func(rows []row, show func(string) string) string {
		rows = filter(rows, func(r row) bool {
			last := facts.Interval{Start: r.span.End, End: r.span.End}
			isThen := in.Near(r.first.span, 0) || in.Near(r.slowest.span, 0) || in.Near(last, 0)
			return isThen && r.name != other && r.name != in.Origin.Condition.Subject
		})
		return wording.First(convert(mostFrequentFirst(regroup(rows, byUser)), func(r row) string { return show(r.name) }), maxNamed)
	}
	var audited []row
	if has(catalog.AuditServerErrors) {
		audited = d.audited.failed.rows()
	}
	if has(catalog.AuditSlowRequests, catalog.SlowRequests, catalog.ClientLoad) {
		audited = append(audited, d.auditRows.slow...)
	}
	if users := names(audited, d.redactor.User); users != "" {
		return "Users: " + users + "."
	}
	if clients := names(d.clientRows, d.redactor.Client); clients != "" && has(catalog.SlowRequests) {
		return "Clients: " + clients + "."
	}
	return ""
}

// otherNodes says what is known of the nodes that an incident spared. Only one that logged in its time can be cleared.
func (d *draft) otherNodes(in *diagnosis.Incident) string {
	if len(in.Nodes) == 0 || in.Origin.Cause.Info().Clusterwide {
		return ""
	}
	others := filter(d.summary.Processes, func(p *facts.Process) bool { return p.Node != "" && !slices.Contains(in.Nodes, p.Node) })
	var calm, silent []string
	for _, node := range slices.Sorted(slices.Values(distinct(convert(others, func(p *facts.Process) string { return p.Node })))) {
		hasTrouble := slices.ContainsFunc(d.conditions, func(c *conditions.Condition) bool {
			return c.Site() == node && c.IsTrouble() && c.Near(in.Interval, 0)
		})
		hasLogged := slices.ContainsFunc(others, func(p *facts.Process) bool {
			isWitness := p.Component == parser.APIServer || p.Component == parser.Etcd || p.Component == parser.Audit
			return p.Node == node && isWitness && p.Logged.Near(in.Interval, 0)
		})
		switch {
		case hasTrouble:
		case hasLogged:
			calm = append(calm, d.redactor.Node(node))
		default:
			silent = append(silent, d.redactor.Node(node))
		}
	}
	switch {
	case len(others) == 0 && len(in.Nodes) == 1:
		return "No other node's logs were read."
	case len(calm) > 0 && len(silent) > 0:
		return "The logs of " + wording.First(calm, maxNamed) + " show no warning then, and those of " +
			wording.First(silent, maxNamed) + " have no record of that time."
	case len(calm) > 0:
		return "The logs of " + wording.First(calm, maxNamed) + " show no warning in that time."
	case len(silent) > 0:
		return "The logs of " + wording.First(silent, maxNamed) + " have no record of that time."
	default:
		return ""
	}
}
