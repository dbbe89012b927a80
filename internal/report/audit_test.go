package report_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const shop = "system:serviceaccount:shop:"

// request logs a quick list of pods, after change has had its way with it.
func (s *script) request(second float64, user string, change func(*parser.AuditedRequest)) {
	e := &parser.AuditedRequest{
		Origin: s.record(second), User: user, Verb: "list", Resource: parser.Resource{Name: "pods"},
		Outcome: parser.OutcomeOK, Timing: parser.Timed, Duration: secs(0.01),
	}
	change(e)
	s.Observe(e)
}

func endsIn(outcome parser.Outcome) func(*parser.AuditedRequest) {
	return func(e *parser.AuditedRequest) { e.Outcome = outcome }
}

func userOf(t *testing.T, r *report.Report, name string) report.User {
	t.Helper()
	i := slices.IndexFunc(r.Users, func(u report.User) bool { return u.Name == name })
	if i < 0 {
		t.Fatalf("%s is not among the users", name)
	}
	return r.Users[i]
}

func TestAnAuditLogSaysWho(t *testing.T) {
	r := reporttest.Read(t, "audit/1.33.4/audit.log.gz")
	expectAll(t, "findings", slices.Compact(slices.Sorted(slices.Values(verdicts(r)))),
		"info audit_deprecated_api", "info audit_refused", "info audit_server_errors", "info audit_slow_requests", "info audit_throttled",
		"info audit_webhook_failed_open", "warning audit_webhook_failed_closed", "warning audit_write_stall")
	expectText(t, findingOf(t, r, "audit_throttled").Title, "5 requests of "+shop+"report-job")
	expectText(t, findingOf(t, r, "audit_deprecated_api").Title, shop+"cart-operator")
	expectText(t, prose(r), "This is an estimate", "Forbidden (403): mallory (4 times)")
	expect(t, "requests", r.Totals.AuditedRequests, 383)
	expect(t, "measured stall", r.Totals.Stall, 0)

	// These counts are the workload's own.
	alice := userOf(t, r, "alice")
	expect(t, "alice's requests", alice.Requests, 47)
	expect(t, "alice's slow requests", alice.SlowRequests, 14)
	expect(t, "alice's denials", alice.Outcomes[parser.OutcomeDenied], 9)
	expectAll(t, "alice acted as", alice.Impersonated, "mallory")
	expectAll(t, "addresses", alice.Addresses, "127.0.0.1")
	expect(t, "the node's requests", userOf(t, r, "system:node:worker-1").Requests, 6)
}

func TestMissingAnnotationsAreABlindSpot(t *testing.T) {
	r := reporttest.Read(t, "audit/1.34.3/audit.log.gz")
	expect(t, "estimate", r.Totals.EstimatedStall, 0)
	expectText(t, jsonOf(t, r), "Kubernetes v1.34.3 writes no latency annotations", "upgrade to 1.34.7")
}

func TestTracesGainTheirUsersInAnyOrder(t *testing.T) {
	files := reporttest.Files(t, "audit/1.33.4/*")
	r := newLogs().ParseFiles(t, files...).Report()
	slices.Reverse(files)
	expect(t, "in reverse", jsonOf(t, newLogs().ParseFiles(t, files...).Report()), jsonOf(t, r))

	userOfClient := map[string]string{
		"kubectl": "alice", "Helm": shop + "deployer", "cart-operator": shop + "cart-operator",
		"python-requests": shop + "report-job", "kube-apiserver": "system:apiserver", "kubelet": "system:node:worker-1",
	}
	expect(t, "slowest requests", len(r.SlowestRequests), 20)
	for _, trace := range r.SlowestRequests {
		expect(t, "the user of "+trace.AuditID, trace.Request.User, userOfClient[trace.Request.Client])
		expect(t, "its address", trace.Request.Address != "", true)
	}
	// What both logs show is one finding.
	expectNoText(t, fmt.Sprint(verdicts(r)), "audit_slow_requests", "audit_write_stall", "audit_webhook")
	expectText(t, prose(r), "Whose requests, from the audit log: ", "priority and fairness queue (4 times)")
}

func TestThrottlingIsAWarningWhenItGoesOn(t *testing.T) {
	const count = 90
	for name, test := range map[string]struct {
		apart       float64
		users       int
		subresource string
		want        []string
	}{
		"sustained":   {apart: 2, users: 1, want: []string{"warning audit_throttled"}},
		"one burst":   {apart: 0.1, users: 1, want: []string{"info audit_throttled"}},
		"a trickle":   {apart: 10, users: 1, want: []string{"info audit_throttled"}},
		"a few each":  {apart: 2, users: 10, want: []string{"info audit_throttled"}},
		"a PDB's 429": {apart: 2, users: 1, subresource: "eviction"},
	} {
		logs := newLogs()
		audit := newScript(logs, "audit.log", parser.Audit)
		for i := range count {
			audit.request(float64(i)*test.apart, fmt.Sprint("user-", i%test.users), func(e *parser.AuditedRequest) {
				e.Outcome = parser.OutcomeThrottled
				e.Subresource = test.subresource
			})
		}
		expectAll(t, name, verdicts(logs.Report()), test.want...)
	}
}

func TestFailuresAreJudgedByTheirShare(t *testing.T) {
	for failEvery, want := range map[int]string{10: "warning audit_server_errors", 25: "info audit_server_errors"} {
		logs := newLogs()
		audit := newScript(logs, "audit.log", parser.Audit)
		for i := 1; i <= 1500; i++ {
			outcome := parser.OutcomeOK
			if i%failEvery == 0 {
				outcome = parser.OutcomeTimeout
			}
			audit.request(float64(i)/5, fmt.Sprint("user-", i%3), endsIn(outcome))
		}
		expectAll(t, fmt.Sprint("one in ", failEvery), verdicts(logs.Report()), want)
	}
}

func TestAHeavyListerStandsOutAmongManyUsers(t *testing.T) {
	const users = 50_000
	logs := newLogs()
	audit := newScript(logs, "audit.log", parser.Audit)
	for i := range users {
		audit.request(float64(i)/100, fmt.Sprint("user-", i), func(e *parser.AuditedRequest) { e.Verb = "get" })
		if i > users/2 && i%500 == 0 {
			audit.request(float64(i)/100, shop+"lister", func(e *parser.AuditedRequest) { e.Duration = secs(0.4) })
		}
	}
	r := logs.Report()
	expectText(t, findingOf(t, r, "audit_heavy_lists").Title, shop+"lister made 49 lists that took 19.6 s")
	var listed uint64
	for _, user := range r.Users {
		listed += user.Requests
	}
	expect(t, "requests of all entries", listed, users+49)
	expect(t, "the limit is told", slices.Contains(blindKinds(r), "limit_reached"), true)
}

func TestRequestsWithoutDurationsAreNotCalledQuick(t *testing.T) {
	for timing, cleared := range map[parser.Timing]string{
		parser.Timed:   "No problems found in what these logs can show: no throttled requests, server errors or slow requests.",
		parser.Untimed: "No problems found in what these logs can show: no throttled requests or server errors.",
	} {
		logs := newLogs()
		newScript(logs, "audit.log", parser.Audit).request(1, "alice", func(e *parser.AuditedRequest) { e.Timing = timing })
		r := logs.Report()
		expect(t, "summary", r.Summary, cleared)
		expect(t, "blind spot", slices.Contains(blindKinds(r), "audit_durations_missing"), timing == parser.Untimed)
	}
}
