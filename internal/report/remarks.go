package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const deniedOutcome = string(parser.WebhookDenied)

// remarks are notes on the audit log's tables. They are no trouble at any one time, so they are no conditions.
func (d *draft) remarks() []Finding {
	return slices.Concat(d.remarkOnHeavyLists(), d.remarkOnRefusals(), d.remarkOnDeprecatedCalls())
}

// remark completes a note about some rows.
func (d *draft) remark(rows []row, f Finding) []Finding {
	all := sum(rows)
	f.Severity = Info
	f.Count = all.count
	f.Period = periodOf(all.span)
	f.Location = all.first.location
	f.Sources = []string{all.first.location.File}
	f.Incidents = []Share{}
	f.Evidence = slices.DeleteFunc(f.Evidence, func(sentence string) bool { return sentence == "" })
	return []Finding{f}
}

// nameUsers gives "alice and 2 more", the most frequent first.
func (d *draft) nameUsers(rows []row) string {
	return wording.First(convert(mostFrequentFirst(regroup(rows, byUser)), func(r row) string { return d.redactor.User(r.name) }), 1)
}

// describeOrigins is a sentence that helps to find the program behind a user.
func (d *draft) describeOrigins(user string) string {
	own := filter(d.auditRows.origins, func(r row) bool { return r.name == user })
	agents := convert(ofKind(own, agentOrigin), func(r row) string { return d.redactor.Client(r.group) })
	addresses := convert(ofKind(own, addressOrigin), func(r row) string { return d.redactor.Address(r.group) })
	if user == other || len(agents) == 0 || len(addresses) == 0 {
		return ""
	}
	return d.redactor.User(user) + " called as " + wording.First(agents, 2) + " from " + wording.First(addresses, 2) + "."
}

// remarkOnHeavyLists names a user whose lists took more time than those of all others together.
func (d *draft) remarkOnHeavyLists() []Finding {
	const (
		fewest   = 5
		shortest = 2 * time.Second
	)
	lists := ofValue(d.auditRows.activities, "list")
	listers := filter(namedUsers(lists), func(r row) bool { return r.name != facts.APIServerUser })
	if len(listers) == 0 {
		return nil
	}
	top := listers[0]
	took := time.Duration(top.micros) * time.Microsecond
	share := 100 * top.micros / max(sum(lists).micros, 1)
	if top.count < fewest || took < shortest || share <= 50 {
		return nil
	}
	own := filter(lists, func(r row) bool { return r.name == top.name })
	return d.remark(own, Finding{
		Kind: "audit_heavy_lists",
		Title: fmt.Sprintf("%s made %s that took %s, %d%% of the time spent on lists",
			d.redactor.User(top.name), wording.Count(top.count, "list"), wording.Duration(took), share),
		Evidence: []string{
			listed("It listed ", own, d.groupOf),
			fmt.Sprintf("The slowest took %s (%s).", wording.Duration(top.slowest.took), d.shownPlace(top.slowest.location)),
			d.describeOrigins(top.name),
		},
		NextStep: "Unless etcd was slow for everyone then, have that client list with a limit and selectors, or use an informer.",
	})
}

func (d *draft) remarkOnRefusals() []Finding {
	forbidden := ofValue(d.auditRows.outcomes, string(parser.OutcomeForbidden))
	unauthorized := ofValue(d.auditRows.outcomes, string(parser.OutcomeUnauthorized))
	denied := ofValue(d.auditRows.outcomes, string(parser.OutcomeDenied))
	refused := slices.Concat(forbidden, unauthorized, denied)
	if len(refused) == 0 {
		return nil
	}
	return d.remark(refused, Finding{
		Kind:  "audit_refused",
		Title: fmt.Sprintf("The apiserver refused %s of %s", wording.Count(sum(refused).count, "request"), d.nameUsers(refused)),
		Evidence: []string{
			d.users("Forbidden (403): ", forbidden),
			d.users("Not authenticated (401): ", unauthorized),
			d.users("Denied by an admission webhook or policy: ", denied),
			d.describeOrigins(regroup(refused, byUser)[0].name),
		},
		NextStep: "A few are normal. If a workload is refused again and again, check its token, its RBAC roles and the policy that denies it.",
	})
}

// remarkOnDeprecatedCalls leaves out the apiserver's own calls, and the APIs that are to stay.
func (d *draft) remarkOnDeprecatedCalls() []Finding {
	calls := filter(d.auditRows.deprecated, func(r row) bool { return r.value != "" && r.name != facts.APIServerUser })
	if len(calls) == 0 {
		return nil
	}
	evidence := convert(firstOf(calls, maxEvidence), func(r row) string {
		return fmt.Sprintf("%s called %s %s, in a version that Kubernetes %s removes (%s).",
			d.redactor.User(r.name), d.groupOf(r), wording.Times(r.count), r.value, d.shownPlace(r.first.location))
	})
	return d.remark(calls, Finding{
		Kind:     "audit_deprecated_api",
		Title:    "An API that is about to be removed is still called by " + d.nameUsers(calls),
		Evidence: append(evidence, d.describeOrigins(calls[0].name)),
		NextStep: "Move those clients to the API's current version before you upgrade to that release.",
	})
}
