package report

import (
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// apiserverUser is the name under which an apiserver calls itself.
const apiserverUser = "system:apiserver"

// findInAuditLogs must follow the findings from the other logs, to which it adds the users.
func (d *diagnosis) findInAuditLogs() {
	d.findEstimatedStall()
	d.findAuditedWebhooks(parser.FailClosed, parser.WebhookFailedClosed)
	d.findAuditedWebhooks(parser.FailOpen, parser.WebhookFailedOpen)
	d.findFailingRequests()
	d.findThrottling()
	d.findAuditedSlowRequests()
	d.findHeavyLists()
	d.findRefusals()
	d.findDeprecatedCalls()
}

func (d *diagnosis) draftsOfKind(kind string) []*draft {
	return filter(d.drafts, func(f *draft) bool { return f.Kind == kind })
}

// listUsers gives "alice (3 times) and bob (once)".
func listUsers(rows []row) string { return listCounts(regroup(rows, byUser), rowName) }

// nameUsers gives "alice and 2 others", after the most frequent.
func nameUsers(rows []row) string {
	users := mostFrequentFirst(regroup(rows, byUser))
	for _, user := range users {
		if user.name != other {
			return nameAmong(user, users)
		}
	}
	return nameAmong(users[0], users)
}

// describeOrigins is a sentence that helps to find the program behind a user.
func (d *diagnosis) describeOrigins(user string) string {
	own := filter(d.auditRows.origins, func(r row) bool { return r.name == user })
	agents := convert(ofKind(own, agentOrigin), rowGroup)
	addresses := convert(ofKind(own, addressOrigin), rowGroup)
	if user == other || len(agents) == 0 || len(addresses) == 0 {
		return ""
	}
	return user + " called as " + wording.First(agents, 2) + " from " + wording.First(addresses, 2) + "."
}

// judgeAuditWindows judges a burst as the alerts do, by the catalog.AuditWindow that ends
// at each of its events. It is notable if one is past the threshold, and a warning if that goes on.
func judgeAuditWindows(s *spell, events *series, isPast func(window facts.Interval) bool) {
	var past facts.Interval
	for _, c := range cellsDuring(events.cells, s.Interval) {
		if !isPast(facts.Interval{Start: c.span.End - int64(catalog.AuditWindow), End: c.span.End}) {
			past = facts.Interval{}
			continue
		}
		past = past.Cover(c.span)
		s.notable = true
		if past.Duration() > catalog.AuditGoesOnAfter {
			s.severity = Warning
		}
	}
}

func (d *diagnosis) findThrottling() {
	all := d.audited.throttledTrack
	if all.count == 0 {
		return
	}
	users := d.audited.throttled.rows()
	throttled := newRunningCount(&all.series)
	spells := d.spellsOf(&all.stat, func(b burst) (Severity, string) {
		return Info, wereCounted(b.count, "request") + " throttled"
	})
	for i := range spells {
		s := &spells[i]
		isHeavy := func(b burst) bool { return b.count >= catalog.ThrottledCount && near(b.Interval, s.Interval, 0) }
		heavy := filter(users, func(r row) bool { return slices.ContainsFunc(r.bursts.all, isHeavy) })
		if len(heavy) > 0 {
			s.clause += ", most of all those of " + heavy[0].name
			judgeAuditWindows(s, &all.series, func(window facts.Interval) bool { return throttled.during(window) >= catalog.ThrottledCount })
		}
	}
	top := users[0]
	sent := sum(filter(d.auditRows.outcomes, func(r row) bool { return r.name == top.name })).count
	f := &draft{
		Finding: Finding{
			Kind:     "audit_throttled",
			Severity: Info,
			Title: fmt.Sprintf("The apiserver throttled %s of %s %s",
				wording.Count(all.count, "request"), nameUsers(users), d.whenIn(&all.stat)),
			Evidence: []string{
				fmt.Sprintf("%s got a 429 for %s of its %s.",
					top.name, wording.Number(top.count), wording.Count(max(sent, top.count), "request")),
				d.describeOrigins(top.name),
			},
			NextStep: "`apiserver_flowcontrol_rejected_requests_total` names the flow schema and priority level that were full. " +
				"Slow down the client that fills them, or give it a priority level of its own. " +
				"A watch cache that is starting also answers 429.",
			Location: top.first.location,
		},
		rank:      catalog.RankClient,
		spells:    spells,
		laneLabel: "Throttled requests",
		cells:     all.series.cells,
	}
	if len(users) > 1 {
		f.Evidence = append(f.Evidence, "By user: "+listUsers(users)+".")
	}
	d.add(&all.stat, f)
}

func (d *diagnosis) findFailingRequests() {
	all := d.audited.failedTrack
	if all.count == 0 {
		return
	}
	failed := newRunningCount(&all.series)
	requests := newRunningCount(&d.audited.requests)
	spells := d.spellsOf(&all.stat, func(b burst) (Severity, string) {
		return Info, wording.Count(b.count, "request") + " ended in a server error or a timeout"
	})
	for i := range spells {
		judgeAuditWindows(&spells[i], &all.series, func(window facts.Interval) bool {
			count := failed.during(window)
			return count >= catalog.FailedCount && float64(count) > catalog.FailedShare*float64(requests.during(window))
		})
	}
	rows := d.audited.failed.rows()
	f := &draft{
		Finding: Finding{
			Kind:     "audit_server_errors",
			Severity: Info,
			Title: fmt.Sprintf("%s of %s ended in a server error or a timeout %s",
				wording.Count(all.count, "request"), nameUsers(rows), d.whenIn(&all.stat)),
			Evidence: []string{"By resource: " + listCounts(regroup(rows, byGroup), rowGroup) + "."},
			NextStep: "If one resource stands out, look at its webhooks or its aggregated API. If all failed at once, look at etcd. " +
				"A client that hangs up is logged as a timeout too.",
		},
		rank:      catalog.RankClient,
		spells:    spells,
		laneLabel: "Failed requests",
		cells:     all.series.cells,
	}
	if errors := ofValue(rows, string(parser.OutcomeServerError)); len(errors) > 0 {
		f.Evidence = append(f.Evidence, "Server errors: "+listUsers(errors)+".")
	}
	if timeouts := ofValue(rows, string(parser.OutcomeTimeout)); len(timeouts) > 0 {
		f.Evidence = append(f.Evidence, "Timed out: "+listUsers(timeouts)+".")
	}
	d.add(&all.stat, f)
}

// findRefusals is only ever a note, because the apiserver did as it was told.
func (d *diagnosis) findRefusals() {
	var refused []row
	var evidence []string
	for _, refusal := range []struct {
		outcome parser.Outcome
		words   string
	}{
		{outcome: parser.OutcomeForbidden, words: "Forbidden (403): "},
		{outcome: parser.OutcomeUnauthorized, words: "Not authenticated (401): "},
		{outcome: parser.OutcomeDenied, words: "Denied by an admission webhook or policy: "},
	} {
		if rows := ofValue(d.auditRows.outcomes, string(refusal.outcome)); len(rows) > 0 {
			refused = append(refused, rows...)
			evidence = append(evidence, refusal.words+listUsers(rows)+".")
		}
	}
	if len(refused) == 0 {
		return
	}
	all := sum(refused)
	d.add(all, &draft{
		Finding: Finding{
			Kind:     "audit_refused",
			Severity: Info,
			Title:    fmt.Sprintf("The apiserver refused %s of %s", wording.Count(all.count, "request"), nameUsers(refused)),
			Evidence: append(evidence, d.describeOrigins(regroup(refused, byUser)[0].name)),
			NextStep: "A few are normal. If a workload is refused again and again, " +
				"check its token, its RBAC roles and the policy that denies it.",
		},
		rank: catalog.RankClient,
	})
}

// findDeprecatedCalls leaves out the apiserver's own calls, and the APIs that are to stay.
func (d *diagnosis) findDeprecatedCalls() {
	calls := filter(d.auditRows.deprecated, func(r row) bool { return r.value != "" && r.name != apiserverUser })
	if len(calls) == 0 {
		return
	}
	evidence := convert(firstOf(calls, maxEvidence), func(r row) string {
		return fmt.Sprintf("%s called %s %s, in a version that Kubernetes %s removes (%s).",
			r.name, r.group, wording.Times(r.count), r.value, d.Where(r.first.location))
	})
	d.add(sum(calls), &draft{
		Finding: Finding{
			Kind:     "audit_deprecated_api",
			Severity: Info,
			Title:    "An API that is about to be removed is still called by " + nameUsers(calls),
			Evidence: append(evidence, d.describeOrigins(calls[0].name)),
			NextStep: "Move those clients to the API's current version before you upgrade to that release.",
		},
		rank: catalog.RankClient,
	})
}
