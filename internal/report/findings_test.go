package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestStallSeverityFollowsTheAlerts(t *testing.T) {
	for _, c := range []struct {
		name        string
		txns        int
		every, took float64
		want        Severity
	}{
		{"below the threshold", 100, 1, 0.499, None},
		{"5 s", 5, 10, 1, Info},
		{"6 s", 6, 10, 1, Warning},
		{"6 s of which the window cuts the last", 2, 298, 3, Info},
		{"100 s over hours", 100, 100, 1, Info},
		{"20 s", 20, 10, 1, Warning},
		{"21 s", 21, 10, 1, Critical},
		{"fifty writes behind one fsync", 50, 0, 2, Info},
		{"one txn of 5 s", 1, 0, 5, Info},
		{"one txn above 5 s", 1, 0, 5.001, Critical},
	} {
		b := NewBuilder(Options{})
		etcd := newScript(b, "etcd", parser.Etcd)
		for i := range c.txns {
			etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, float64(i)*c.every, c.took)
		}
		expect(t, c.name, b.Report().Severity, c.want)
	}
}

func TestOnlyWhatCoincidesExplainsAStall(t *testing.T) {
	b := NewBuilder(Options{})
	etcd := newScript(b, "etcd", parser.Etcd)
	etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, 0, 3)
	etcd.etcdSlow(parser.EtcdFsync, "", 1, 1.5)
	etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, 60, 2)
	newScript(b, "scheduler", parser.Scheduler).signal(100, parser.LeaseLost, "kube-system/kube-scheduler")
	// So many later fsyncs make the series coarser than the gap between the stalls.
	for i := range 3 * maxCells {
		etcd.etcdSlow(parser.EtcdFsync, "", 1e5+float64(i)*1000, 1.1)
	}
	expectAll(t, "episodes", convert(b.Report().StallEpisodes, Episode.Coincided), "fsync was slow (up to 1.5 s)", "")
}

func TestWebhookSeverityFollowsTheAlerts(t *testing.T) {
	for _, c := range []struct {
		mode   parser.FailureMode
		reason parser.WebhookReason
		times  []float64
		want   Severity
	}{
		{parser.FailClosed, parser.ReasonTimeout, []float64{0}, Warning},
		{parser.FailClosed, parser.ReasonTimeout, []float64{0, 100, 200, 299}, Warning},
		{parser.FailClosed, parser.ReasonTimeout, []float64{0, 100, 200, 300}, Critical},
		{parser.FailClosed, parser.ReasonTimeout, []float64{0, 400, 200}, Critical},
		{parser.FailClosed, parser.ReasonTimeout, []float64{0, 1000, 2000}, Warning},
		{parser.FailClosed, parser.ReasonCanceled, []float64{0, 100, 200, 300}, None},
		{parser.FailOpen, parser.ReasonTimeout, []float64{0}, Info},
		{parser.FailOpen, parser.ReasonTimeout, []float64{0, 100, 200, 300}, Warning},
	} {
		// Each failure is on another node.
		b := NewBuilder(Options{})
		for i, second := range c.times {
			newScript(b, fmt.Sprint("node-", i), parser.APIServer).webhook(second, "hook", c.mode, c.reason)
		}
		r := b.Report()
		expect(t, fmt.Sprint(c), r.Severity, c.want)
		expect(t, "total", r.Totals.WebhookFailures, uint64(len(c.times)))
	}
}

func TestEveryWebhookReasonHasItsOwnWords(t *testing.T) {
	phrases, steps := map[string]bool{}, map[string]bool{}
	for _, reason := range parser.WebhookReasons() {
		words := webhookReasons[reason]
		if words.phrase == "" || words.nextStep == "" || phrases[words.phrase] || steps[words.nextStep] {
			t.Errorf("%s has no words of its own", reason)
		}
		phrases[words.phrase], steps[words.nextStep] = true, true
	}
	expect(t, "reasons", len(phrases), 21)
}

func TestEverySignalIsAFindingOrRoutine(t *testing.T) {
	want := map[string]string{
		"leader_elected": "", "leader_changed": "info etcd_leader", "leader_lost": "info etcd_leader",
		"late_heartbeat": "info etcd_late_heartbeats", "slow_read_index": "info etcd_slow_operations", "quota_exceeded": "critical etcd_out_of_space",
		"client canceled": "", "client compacted": "", "client no_space": "critical etcd_out_of_space",
		"client timeout": "critical etcd_client_errors", "client no_leader": "critical etcd_client_errors", "client too_many_requests": "warning etcd_client_errors",
		"panic": "warning panic", "certificate_expired": "warning authentication_failures",
	}
	for _, kind := range []parser.SignalKind{parser.EtcdServerEvent, parser.EtcdClientError, parser.APIServerEvent, parser.AuthenticationFailure} {
		for _, value := range kind.Values() {
			b := NewBuilder(Options{})
			newScript(b, "log", parser.APIServer).signal(0, kind, value)
			verdict, special := want[either(kind == parser.EtcdClientError, "client ", "")+value]
			if !special {
				verdict = "info " + map[parser.SignalKind]string{
					parser.EtcdClientError: "etcd_client_errors", parser.APIServerEvent: value, parser.AuthenticationFailure: "authentication_failures",
				}[kind]
			}
			r := b.Report()
			expect(t, value, strings.Join(verdicts(r), ", "), verdict)
			expect(t, value+" is listed", r.Events[0].Value, value)
		}
	}
}

func TestUnreachableEtcdIsCriticalAfterAMinute(t *testing.T) {
	b := NewBuilder(Options{})
	apiserver := newScript(b, "apiserver", parser.APIServer)
	for _, second := range []float64{0, 30, 60, 300} {
		apiserver.signal(second, parser.EtcdClientError, "unavailable")
	}
	expect(t, "a restart", b.Report().Severity, Info)
	apiserver.signal(361, parser.EtcdClientError, "unavailable")
	expect(t, "an outage", b.Report().Severity, Critical)
}

func TestLeaders(t *testing.T) {
	for _, c := range []struct {
		name       string
		play       func(a, b *script)
		elections  uint64
		leaderless float64
		title      string
	}{
		{"start-up", func(a, b *script) {
			a.start(0, "3.6.5").leader(3, "elected", "x", "2")
			b.start(0, "3.6.5").leader(3, "elected", "x", "9")
		}, 0, 0, ""},
		{"one election seen by two", func(a, b *script) {
			a.leader(10, "lost", "x", "4").leader(10.5, "elected", "y", "5")
			b.leader(10.25, "lost", "x", "5").leader(10.75, "elected", "y", "5")
		}, 1, 0.75, "info etcd elected a leader once at 10:00:10"},
		{"a transfer", func(a, b *script) {
			a.leader(10, "changed", "x", "5")
			b.leader(10, "changed", "x", "5")
		}, 1, 0, "info etcd elected a leader once at 10:00:10"},
		{"flapping", func(a, _ *script) {
			a.leader(0, "changed", "x", "5").leader(60, "changed", "y", "6").leader(120, "changed", "x", "7")
		}, 3, 0, "warning etcd elected a leader 3 times from 10:00:00 to 10:02:00"},
		{"one member is cut off", func(a, b *script) {
			a.leader(10, "lost", "x", "4").leader(13, "elected", "x", "4")
			b.record(11)
		}, 0, 3, "warning An etcd member lost its leader and had none for 3.0 s from 10:00:10"},
		{"the log ends without one", func(a, _ *script) {
			a.leader(10, "lost", "x", "4").record(40)
		}, 0, 30, "critical etcd lost its leader and had none for at least 30.0 s from 10:00:10"},
		{"downtime is not counted", func(a, _ *script) {
			a.leader(10, "lost", "x", "4").start(500, "3.6.5").leader(501, "elected", "y", "5")
		}, 0, 0, "info etcd lost its leader once at 10:00:10"},
		{"rotations out of order", func(a, _ *script) {
			a.leader(12, "elected", "y", "5").leader(10, "lost", "x", "4")
		}, 1, 2, "warning etcd lost its leader and had none for 2.0 s from 10:00:10"},
	} {
		b := NewBuilder(Options{})
		c.play(newScript(b, "a", parser.Etcd), newScript(b, "b", parser.Etcd))
		d, title := b.Report(), ""
		if len(d.Findings) > 0 {
			title = d.Findings[0].Severity.String() + " " + d.Findings[0].Title
		}
		expect(t, c.name, title, c.title)
		expect(t, c.name+": elections", d.Totals.Elections, c.elections)
		expect(t, c.name+": leaderless", d.Totals.Leaderless, Seconds(secs(c.leaderless)))
	}
}

func TestSeveralNodes(t *testing.T) {
	b := NewBuilder(Options{})
	newScript(b, "logs/a/apiserver", parser.APIServer).start(0, "v1.34.3").slowWrite(10, 2, "kubelet", "pods")
	newScript(b, "logs/b/apiserver", parser.APIServer).start(0, "v1.34.3").webhook(5, "hook", parser.FailClosed, parser.ReasonDNS)
	newScript(b, "logs/c/apiserver", parser.APIServer).start(100, "v1.34.3")
	etcd := newScript(b, "logs/a/etcd", parser.Etcd).start(0, "3.6.5")
	for _, start := range []float64{10, 10.5, 11} {
		etcd.etcdSlow(parser.EtcdRequest, parser.OpTxn, start, 2)
	}
	r := b.Report()
	expect(t, "one union", r.Totals.Stall, Seconds(secs(3)))
	expectAll(t, "the webhook's sources", r.Findings[0].Sources, "logs/b/apiserver")
	expectText(t, textOf(t, r), "traces are off in b/apiserver", "traces may be off in c/apiserver",
		"Seen in b/apiserver.", "Seen in a/apiserver and a/etcd.", "--vmodule=trace=2")
}

func TestRestartsAndFatalRecords(t *testing.T) {
	b := NewBuilder(Options{})
	scheduler := newScript(b, "scheduler", parser.Scheduler)
	fatal := func(second float64) {
		scheduler.Observe(&parser.Tally{Origin: scheduler.record(second), Records: [4]uint64{parser.Fatal: 1}})
	}
	scheduler.record(0)
	scheduler.start(1, "v1.34.3")
	expectAll(t, "the head of a log", verdicts(b.Report()))

	scheduler.signal(20, parser.LeaseLost, "kube-system/kube-scheduler")
	fatal(20)
	scheduler.start(30, "v1.34.3")
	expectAll(t, "a lost lease", verdicts(b.Report()), "warning lease_lost", "info restarts")

	fatal(40)
	scheduler.start(50, "v1.34.3").start(90, "v1.34.3")
	r := b.Report()
	expectAll(t, "a crash loop", verdicts(r), "warning lease_lost", "warning fatal_records", "warning restarts")
	expectText(t, textOf(t, r), "kube-scheduler lost its leader lease at 10:00:20", "kube-scheduler restarted 3 times from 10:00:30 to 10:01:30")
}

func TestHealthyLogsGetAFewLines(t *testing.T) {
	b := NewBuilder(Options{})
	apiserver := newScript(b, "apiserver.log", parser.APIServer).start(0, "v1.34.3")
	apiserver.signal(5, parser.EtcdClientError, "compacted")
	apiserver.webhook(6, "hook", parser.FailClosed, parser.ReasonCanceled)
	r := b.Report()
	expect(t, "without traces", r.Summary, "No problems found in what these logs can show: no webhook failures.")
	expectAll(t, "blind spots", blindKinds(r), "traces_unknown", "stalls_not_observable", "missing_logs")

	apiserver.Observe(&parser.TxnLogging{Origin: apiserver.record(7)})
	etcd := newScript(b, "etcd.log", parser.Etcd).start(0, "3.6.5").leader(1, "elected", "x", "2")
	etcd.etcdSlow(parser.EtcdApply, parser.OpRange, 30, 0.15)
	newScript(b, "kcm.log", parser.ControllerManager).start(2, "v1.34.3")
	newScript(b, "scheduler.log", parser.Scheduler).start(2, "v1.34.3")
	expect(t, "with every log", b.Report().Summary,
		"No problems found in what these logs can show: no write stalls, slow fsyncs, leader changes, webhook failures, slow requests or lost leases.")
}

func TestBlindSpots(t *testing.T) {
	b := NewBuilder(Options{})
	expect(t, "no input", b.Report().Summary, "There are no log records, so nothing can be said.")

	etcd := newScript(b, "etcd.log", parser.Etcd).start(0, "3.4.13")
	etcd.Observe(&parser.Malformed{Origin: etcd.record(1), Fault: parser.BadDuration})
	kcm := newScript(b, "kcm.log", parser.ControllerManager)
	kcm.record(3600)
	kcm.Observe(&parser.Tally{Origin: parser.Origin{Component: parser.ControllerManager}, Records: [4]uint64{2}})
	b.Skipped(3)
	b.Problem("x.gz: unexpected EOF")
	r := b.Report()
	expectAll(t, "kinds", blindKinds(r),
		"input_problem", "stalls_not_observable", "partial_log", "missing_logs", "parse_errors", "undated_records", "skipped_files")
	expect(t, "complete", r.Complete, false)
	expect(t, "summary", r.Summary, "This report is incomplete. No problems found in what these logs can show: no slow fsyncs or leader changes.")
	expectText(t, textOf(t, r), "x.gz: unexpected EOF", "bad duration (1). The first is at etcd.log:2", "Skipped 3 files",
		"no records of kube-apiserver or kube-scheduler", "etcd has records only from 10:00:00 to 10:00:01")
}

// A pasted snippet, or a log whose component cannot be told, still shows what it holds.
func TestUnknownComponent(t *testing.T) {
	b := NewBuilder(Options{})
	log := newScript(b, "stdin", parser.UnknownComponent)
	log.slowWrite(0, 6, "kubectl", "pods")
	r := b.Report()
	expect(t, "worst", r.Severity, Critical)
	expect(t, "stalls said to be invisible", slices.Contains(blindKinds(r), "stalls_not_observable"), false)

	log.component = parser.APIServer
	log.record(7)
	sources := b.Report().Sources
	expectAll(t, "sources", convert(sources, func(s Source) string { return fmt.Sprint(s.Component, " ", s.Records) }), "kube-apiserver 2")
}
