package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (a *analysis) findLostLeases() {
	rows := a.rows[leaseTable]
	all := sum(rows)
	if all.count == 0 {
		return
	}
	f := Finding{
		Kind: "lease_lost", Severity: Warning,
		Title:    lostTheirLeases(convert(rows, rowName), "leader lease"),
		NextStep: "A holder exits when it cannot renew its lease in time. Check that it runs again, and why the apiserver or etcd did not answer it.",
	}
	if all.count > uint64(len(rows)) {
		f.Title += " " + wording.Times(all.count)
	}
	f.Title += " " + a.when(all.span)
	for _, r := range rows[:min(len(rows), maxEvidence)] {
		why := strings.TrimPrefix(r.text, "failed to renew lease "+r.name+": ")
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s%s (%s): %s", r.name, either(r.count > 1, ", "+wording.Times(r.count), ""), a.Where(r.first.location()), why))
	}
	if during := a.duringStall(all.span); during != "" {
		f.Evidence = append(f.Evidence, during)
		f.NextStep = "A holder exits when it cannot renew its lease, which is a write to etcd. Check that it runs again, and fix the stall."
	}
	a.report(all, f)
}

func (a *analysis) findFatalRecords() {
	if s := &a.fatal; s.count > 0 {
		a.report(s, Finding{
			Kind: "fatal_records", Severity: Warning,
			Title:    fmt.Sprintf("%s logged %s %s", components(s.witnesses), wording.Count(s.count, "fatal error"), a.when(s.span)),
			Evidence: []string{"The first is at " + a.Where(s.first.location()) + ", or follows within that second."},
			NextStep: "A process exits after a fatal error. Read that line, and those before it.",
		})
	}
}

func components(processes []*process) string {
	names := convert(processes, func(p *process) string {
		return either(p.component == parser.UnknownComponent, "a component", string(p.component))
	})
	slices.Sort(names)
	return wording.And(slices.Compact(names))
}

// findRestarts leaves out a start at the head of a log.
func (a *analysis) findRestarts() {
	// A process logs its flags and more before its banner.
	const longestPreamble = time.Minute
	starts := a.starts.sorted()
	slices.SortFunc(starts, chronologically)
	restarts, started := map[*process][]moment{}, map[*process]bool{}
	var processes []*process
	var all stat
	for _, m := range starts {
		ranBefore := started[m.by] || m.by.logged.Start != 0 && time.Duration(m.start-m.by.logged.Start) > longestPreamble
		started[m.by] = true
		if ranBefore && m.inWindow && !m.by.folded {
			if restarts[m.by] == nil {
				processes = append(processes, m.by)
			}
			restarts[m.by] = append(restarts[m.by], m)
			all.add(m.occurrence())
		}
	}
	if a.doc.Totals.Restarts = all.count; all.count == 0 {
		return
	}
	f := Finding{
		Kind: "restarts", Severity: Info,
		Title:    fmt.Sprintf("%s restarted %s%s", components(processes), either(all.count > uint64(len(processes)), wording.Times(all.count)+" ", ""), a.when(all.span)),
		NextStep: "If that was not an upgrade or a change of flags, read the lines before the start, and the kubelet's log for failed probes and out-of-memory kills.",
	}
	slices.SortStableFunc(processes, func(p, q *process) int { return len(restarts[q]) - len(restarts[p]) })
	for i, p := range processes {
		if crowded(restarts[p]) {
			f.Severity = Warning
		}
		if i < maxEvidence {
			when := convert(restarts[p], func(m moment) string { return a.Clock(timeOf(m.start)) })
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s started again at %s (%s).", p.component, wording.First(when, maxEvidence), a.Where(restarts[p][0].location())))
		}
	}
	a.report(&all, f)
}

// apiserverEvents each make a finding. A phrase takes the number of times.
var apiserverEvents = []explanation{
	{
		"panic", Warning, "The apiserver panicked %s",
		"Read the stack trace after that line, and look for a fix in a later patch release.",
	},
	{
		"conversion_webhook_failure", Info, "Calls to a conversion webhook failed %s",
		"Objects of that custom resource cannot be served in another version until it answers. Check the Service and `caBundle` in the CRD's `spec.conversion`.",
	},
	{
		"aggregated_api_failure", Info, "An aggregated API was found unavailable %s",
		"That can hold up discovery and the deletion of namespaces. Check `kubectl get apiservices`, and the pods behind any that is not available.",
	},
	{
		"request_timeout", Info, "The apiserver gave up on an unfinished request %s",
		"Its handler was still busy when the deadline passed or the client left. Look for slow etcd calls or webhooks at that time.",
	},
	{
		"watch_cache_reset", Info, "A watch cache was reset %s",
		"Every client that watched the resource has to list it again. This is normal when a CRD changes; otherwise look at the error and at etcd.",
	},
}

func (a *analysis) findAPIServerEvents() {
	for _, e := range apiserverEvents {
		rows := a.signals(apiserverEvent, e.value)
		all := sum(rows)
		if all.count == 0 {
			continue
		}
		subjects := slices.DeleteFunc(rows, func(r row) bool { return r.name == "" })
		a.report(all, Finding{
			Kind: e.value, Severity: max(e.severity, lastingSeverity(all, Info)),
			Title: fmt.Sprintf(e.phrase, wording.Times(all.count)) + " " + a.when(all.span),
			Evidence: []string{
				either(len(subjects) > 0, "Affected: "+listCounts(subjects, rowName)+".", ""),
				a.duringStall(all.span), wentOn(all), a.quote(all),
			},
			NextStep: e.nextStep,
		})
	}
}

var authenticationFailures = []explanation{
	{"certificate_expired", Warning, "a client certificate had expired", "Renew it. `kubeadm certs check-expiration` covers the control plane's own; check the kubelets' too."},
	{"invalid_certificate", Info, "a client certificate was not trusted", "Look for a client whose kubeconfig is of another cluster, or from before a change of CA."},
	{"token_not_yet_valid", Info, "a token was not valid yet", "Check that the clocks of the control-plane nodes and the token's issuer agree."},
	{"token_expired", Info, "a token had expired", "Look for a client that does not reload its token. The audit log has its address."},
	{"token_invalidated", Info, "a token's pod or service account was gone", "This is normal while pods are deleted. If it goes on, restart the pod that still uses the token."},
	{"backend_error", Info, "a token could not be checked", "The check was cut short, which need not be the token's fault. Look at etcd and any authentication webhook at that time."},
	{"invalid_token", Info, "a token was invalid", "Find the client in the audit log. If there are many, check that every apiserver has the same service account keys."},
	{other, Info, "of another error", "Read the error at that line. The audit log has the client's address."},
}

func (a *analysis) findAuthenticationFailures() {
	severity := func(e explanation, s *stat) Severity { return max(e.severity, lastingSeverity(s, Info)) }
	a.explain(authenticationFailure, authenticationFailures, severity, Finding{Kind: "authentication_failures"}, func(all *stat, why string) string {
		return fmt.Sprintf("%s failed authentication %s%s", wording.Count(all.count, "request"), a.when(all.span), why)
	})
}

// causes say where a request spent its time, and what to do if most did.
var causes = map[parser.Cause]struct{ phrase, nextStep string }{
	parser.CauseEtcdWrite:     {"writing to etcd", "These requests waited for etcd, so look at its disk and leader before their clients."},
	parser.CauseStorageRead:   {"reading from storage", "Reads wait whenever etcd does. If no write was slow then, look for large lists without a limit from the top clients."},
	parser.CauseWebhook:       {"calling webhooks", "The waterfalls of `--output=html` name the webhook. Narrow its rules, or give it more CPU or replicas."},
	parser.CauseStorageDelete: {"deleting from storage", "Deletes wait for etcd, and a delete of a collection for each of its objects. Look at etcd and at the clients."},
	parser.CauseResponse:      {"sending the response", "The responses were large or their clients read slowly. Have them use paging, selectors or a watch."},
	parser.CauseOther:         {"steps that the trace does not explain", "Before Kubernetes 1.26, etcd and webhook calls are traces of their own, so compare with the slow txns. Otherwise check the apiserver's CPU and memory."},
}

func (a *analysis) findSlowRequests() {
	clients := a.rows[clientTable]
	all := sum(clients)
	if all.count == 0 {
		return
	}
	byCause, slowest := regroup(clients, byValue), a.doc.SlowestRequests[0]
	a.report(all, Finding{
		Kind: "slow_requests", Severity: a.slowSeverity(all), Location: slowest.Location,
		Title: "The apiserver traced " + wording.Count(all.count, "slow request") + a.slowestTook(all),
		Evidence: []string{
			"Most of the time went on " + listCounts(byCause, func(r row) string { return causes[parser.Cause(r.value)].phrase }) + ".",
			"Clients: " + listCounts(regroup(clients, byName), rowName) + ".",
			fmt.Sprintf("The slowest was %s by %s (%s).", slowest.Title(), slowest.Request.Client, a.Where(slowest.Location)),
		},
		NextStep: causes[parser.Cause(byCause[0].value)].nextStep,
	})
}
