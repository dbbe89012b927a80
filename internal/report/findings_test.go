package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestStallSeverity(t *testing.T) {
	for _, c := range []struct {
		name        string
		txns        int
		every, took float64
		want        report.Severity
	}{
		{name: "below the threshold", txns: 100, every: 1, took: 0.499, want: report.None},
		{name: "5 s", txns: 5, every: 10, took: 1, want: report.Info},
		{name: "6 s", txns: 6, every: 10, took: 1, want: report.Warning},
		{name: "6 s of which five minutes cut the last", txns: 2, every: 298, took: 3, want: report.Info},
		{name: "100 s over hours", txns: 100, every: 100, took: 1, want: report.Info},
		{name: "20 s", txns: 20, every: 10, took: 1, want: report.Warning},
		{name: "21 s", txns: 21, every: 10, took: 1, want: report.Critical},
		{name: "fifty writes behind one fsync", txns: 50, took: 2, want: report.Info},
		{name: "one txn of 5 s", txns: 1, took: 5, want: report.Info},
		{name: "one txn above 5 s", txns: 1, took: 5.001, want: report.Critical},
	} {
		logs := newLogs()
		etcd := newScript(logs, "etcd", parser.Etcd)
		for i := range c.txns {
			etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, float64(i)*c.every, c.took)
		}
		r := logs.Report()
		expect(t, c.name, r.Severity, c.want)
		if c.want >= report.Warning {
			expectAll(t, c.name+": incidents", each(r.Incidents, func(in report.Incident) report.Severity { return in.Severity }), c.want)
		}
	}
}

func TestOnlyWhatCoincidesExplainsAStall(t *testing.T) {
	logs := newLogs()
	etcd := newScript(logs, "etcd", parser.Etcd)
	etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, 0, 3)
	etcd.etcdSlow(parser.EtcdFsync, "", 1, 1.5)
	etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, 60, 2)
	newScript(logs, "scheduler", parser.Scheduler).signal(100, parser.LeaseLost, "kube-system/kube-scheduler")
	// Many later fsyncs must not blur the first.
	for i := range 4000 {
		etcd.etcdSlow(parser.EtcdFsync, "", 1e5+float64(i)*1000, 1.1)
	}
	expectAll(t, "episodes", each(logs.Report().StallEpisodes, report.Episode.Coincided), "fsync was slow (up to 1.5 s)", "")
}

func TestWebhookSeverity(t *testing.T) {
	for _, c := range []struct {
		mode   parser.FailureMode
		reason parser.WebhookReason
		times  []float64
		want   report.Severity
	}{
		{mode: parser.FailClosed, reason: parser.ReasonTimeout, times: []float64{0}, want: report.Warning},
		{mode: parser.FailClosed, reason: parser.ReasonTimeout, times: []float64{0, 30, 60, 90}, want: report.Warning},
		{mode: parser.FailClosed, reason: parser.ReasonTimeout, times: []float64{0, 100, 200, 299}, want: report.Critical},
		{mode: parser.FailClosed, reason: parser.ReasonTimeout, times: []float64{0, 400, 200}, want: report.Critical},
		{mode: parser.FailClosed, reason: parser.ReasonTimeout, times: []float64{0, 1000, 2000}, want: report.Warning},
		{mode: parser.FailClosed, reason: parser.ReasonCanceled, times: []float64{0, 100, 200, 300}, want: report.None},
		{mode: parser.FailOpen, reason: parser.ReasonTimeout, times: []float64{0}, want: report.Info},
		{mode: parser.FailOpen, reason: parser.ReasonTimeout, times: []float64{0, 100, 200, 300}, want: report.Warning},
	} {
		// Each failure is on another node.
		logs := newLogs()
		for i, second := range c.times {
			newScript(logs, fmt.Sprint("node-", i), parser.APIServer).webhook(second, "hook", c.mode, c.reason)
		}
		r := logs.Report()
		expect(t, fmt.Sprint(c), r.Severity, c.want)
		expect(t, "total", r.Totals.WebhookFailures, uint64(len(c.times)))
	}
}

func TestSummaryNamesTheWebhookThatFailedMost(t *testing.T) {
	r := reporttest.Read(t, "versions/*1.29.4*.log")
	expectText(t, r.Summary, r.WebhookFailures[0].Webhook+" failed most")
}

func TestReleasedSignalsKeepTheirFindings(t *testing.T) {
	for kind, values := range map[parser.SignalKind]map[string]string{
		parser.EtcdServerEvent: {
			"leader_elected":  "info etcd_leader",
			"leader_changed":  "info etcd_leader",
			"leader_lost":     "info etcd_leader",
			"late_heartbeat":  "info etcd_late_heartbeats",
			"slow_read_index": "info etcd_slow_operations",
			"quota_exceeded":  "critical etcd_out_of_space",
		},
		parser.EtcdClientError: {
			"canceled":          "",
			"compacted":         "",
			"no_space":          "critical etcd_out_of_space",
			"too_many_requests": "warning etcd_client_errors",
			"too_large":         "info etcd_client_errors",
		},
		parser.APIServerEvent: {
			"panic":                      "warning panic",
			"request_timeout":            "info request_timeout",
			"watch_cache_reset":          "info watch_cache_reset",
			"aggregated_api_failure":     "info aggregated_api_failure",
			"conversion_webhook_failure": "info conversion_webhook_failure",
		},
		parser.AuthenticationFailure: {
			"certificate_expired": "warning authentication_failures",
			"token_expired":       "info authentication_failures",
		},
		parser.WebhookDenial: {"hook": "info webhook_denials"},
		parser.LeaseLost:     {"kube-system/kube-scheduler": "warning lease_lost"},
	} {
		for value, want := range values {
			logs := newLogs()
			newScript(logs, "log", parser.APIServer).signal(0, kind, value)
			r := logs.Report()
			expect(t, value, strings.Join(verdicts(r), ", "), want)
			expect(t, value+" is listed", r.Events[0].Kind+" "+r.Events[0].Value+r.Events[0].Subject, string(kind)+" "+value)
		}
	}
}

func TestItTakesFiveErrorsWithoutALeaderToBeCritical(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	apiserver.signal(0, parser.EtcdClientError, "no_leader")
	expect(t, "one error", logs.Report().Severity, report.Info)
	for _, second := range []float64{100, 200, 290, 390, 480} {
		apiserver.signal(second, parser.EtcdClientError, "no_leader")
	}
	expect(t, "never five in five minutes", logs.Report().Severity, report.Info)
	apiserver.signal(481, parser.EtcdClientError, "timeout")
	expectAll(t, "the fifth, which the alert adds", verdicts(logs.Report())[:1], "critical etcd_client_errors")
}

func TestUnavailableEtcd(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	apiserver.failEtcdCalls(0, 10)
	expectAll(t, "a restart", verdicts(logs.Report()), "info etcd_unavailable", "info etcd_client_errors")

	apiserver.failEtcdCalls(1000, 1045)
	r := logs.Report()
	f := findingOf(t, r, "etcd_unavailable")
	expect(t, "severity", f.Severity, report.Critical)
	expect(t, "title", f.Title, "etcd did not answer the apiserver for 45.0 s, from 10:16:40 to 10:17:25")
	expectText(t, prose(r), "It was also seen, as no more than a note, from 10:00:00 to 10:00:10.")
	expect(t, "total", r.Totals.EtcdUnavailable, report.Seconds(secs(55)))
}

func TestCallsThatFailTogetherAreNoOutage(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	apiserver.signal(0, parser.EtcdClientError, "timeout")
	apiserver.signal(0.05, parser.EtcdClientError, "timeout")
	expect(t, "severity", logs.Report().Severity, report.Info)
}

func TestShortOutagesAddUp(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for _, second := range []float64{0, 130, 260} {
		apiserver.failEtcdCalls(second, second+10)
	}
	expect(t, "severity", findingOf(t, logs.Report(), "etcd_unavailable").Severity, report.Critical)
}

func TestLeaders(t *testing.T) {
	for _, c := range []struct {
		name       string
		play       func(a, b *script)
		elections  uint64
		leaderless float64
		title      string
	}{
		{
			name: "start-up",
			play: func(a, b *script) {
				a.start(0, "3.6.5").leader(3, "elected", "x", "2")
				b.start(0, "3.6.5").leader(3, "elected", "x", "9")
			},
		},
		{
			name: "one election seen by two",
			play: func(a, b *script) {
				a.leader(10, "lost", "x", "4").leader(10.5, "elected", "y", "5")
				b.leader(10.25, "lost", "x", "5").leader(10.5, "elected", "y", "5")
			},
			elections: 1, leaderless: 0.5, title: "info etcd had no leader for 500 ms, at 10:00:10",
		},
		{
			name: "a transfer",
			play: func(a, b *script) {
				a.leader(10, "changed", "x", "5")
				b.leader(10, "changed", "x", "5")
			},
			elections: 1, title: "info etcd elected a leader (twice), at 10:00:10",
		},
		{
			name: "flapping",
			play: func(a, _ *script) {
				a.leader(0, "changed", "x", "5").leader(60, "changed", "y", "6").leader(120, "changed", "x", "7")
			},
			elections: 3, title: "warning etcd elected a leader (3 times), from 10:00:00 to 10:02:00",
		},
		{
			name: "one member is cut off",
			play: func(a, b *script) {
				a.leader(10, "lost", "x", "4").leader(13, "elected", "x", "4")
				b.record(11)
			},
			leaderless: 3, title: "warning etcd had no leader for 3.0 s, from 10:00:10 to 10:00:13",
		},
		{
			name:      "rotations out of order",
			play:      func(a, _ *script) { a.leader(12, "elected", "y", "5").leader(10, "lost", "x", "4") },
			elections: 1, leaderless: 2, title: "warning etcd had no leader for 2.0 s, from 10:00:10 to 10:00:12",
		},
	} {
		logs := newLogs()
		c.play(newScript(logs, "a", parser.Etcd), newScript(logs, "b", parser.Etcd))
		r := logs.Report()
		var title string
		if len(r.Findings) > 0 {
			title = r.Findings[0].Severity.String() + " " + r.Findings[0].Title
		}
		expect(t, c.name, title, c.title)
		expect(t, c.name+": elections", r.Totals.Elections, c.elections)
		expect(t, c.name+": leaderless", r.Totals.Leaderless, report.Seconds(secs(c.leaderless)))
	}
}

func TestSeveralNodes(t *testing.T) {
	logs := newLogs()
	newScript(logs, "logs/a/apiserver", parser.APIServer).start(0, "v1.34.3").slowWrite(10, 2, "kubelet", "pods")
	newScript(logs, "logs/b/apiserver", parser.APIServer).start(0, "v1.34.3").webhook(5, "hook", parser.FailClosed, parser.ReasonDNS)
	newScript(logs, "logs/c/apiserver", parser.APIServer).start(100, "v1.34.3")
	etcd := newScript(logs, "logs/a/etcd", parser.Etcd).start(0, "3.6.5")
	for _, start := range []float64{10, 10.5, 11} {
		etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, start, 2)
	}
	r := logs.Report()
	expect(t, "one union", r.Totals.Stall, report.Seconds(secs(3)))
	expectAll(t, "the webhook's sources", r.Findings[0].Sources, "logs/b/apiserver")
	expectText(t, prose(r), "traces are off in b/apiserver", "traces may be off in c/apiserver", "--vmodule=trace=2")
}

func TestRestartsAndFatalRecords(t *testing.T) {
	logs := newLogs()
	scheduler := newScript(logs, "scheduler", parser.Scheduler)
	scheduler.record(0)
	scheduler.start(1, "v1.34.3")
	expectAll(t, "the head of a log", verdicts(logs.Report()))

	scheduler.signal(20, parser.LeaseLost, "kube-system/kube-scheduler")
	scheduler.unexplained(20, parser.Fatal, "server.go", "leaderelection lost")
	scheduler.start(30, "v1.34.3")
	expectAll(t, "a lost lease", verdicts(logs.Report()), "warning lease_lost", "info restarts")

	scheduler.unexplained(39, parser.Error, "cache.go", "the cache is broken")
	scheduler.unexplained(40, parser.Fatal, "server.go", "giving up")
	scheduler.start(50, "v1.34.3").start(90, "v1.34.3")
	r := logs.Report()
	expectAll(t, "a crash loop", verdicts(r), "warning lease_lost", "warning fatal_records", "warning restarts")
	expect(t, "restarts", r.Totals.Restarts, 3)
	expectText(t, prose(r), "kube-scheduler was down", "Just before that, scheduler:6: the cache is broken\nscheduler:7: giving up")
}

func TestSlowRequestsNameTheirClients(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer).start(0, "v1.34.3")
	apiserver.slowList(100, 9, "my-operator", parser.CauseResponse)
	expectText(t, prose(logs.Report()), "Clients: my-operator (once)", "went on sending the response")
}
