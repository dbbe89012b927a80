package report_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestHealthyLogsClearOnlyWhatTheyShow(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver.log", parser.APIServer).start(0, "v1.34.3")
	apiserver.signal(5, parser.EtcdClientError, "compacted")
	apiserver.webhook(6, "hook", parser.FailClosed, parser.ReasonCanceled)
	r := logs.Report()
	expect(t, "without traces", r.Summary, "No problems found in what these logs can show: no webhook failures.")
	expectAll(t, "blind spots", blindKinds(r), "traces_unknown", "stalls_not_observable", "missing_logs")

	apiserver.Observe(&parser.TxnLogging{Origin: apiserver.record(7)})
	etcd := newScript(logs, "etcd.log", parser.Etcd).start(0, "3.6.5").leader(1, "elected", "x", "2")
	etcd.etcdSlow(parser.EtcdApply, parser.OpRange, 30, 0.15)
	newScript(logs, "kcm.log", parser.ControllerManager).start(2, "v1.34.3")
	newScript(logs, "scheduler.log", parser.Scheduler).start(2, "v1.34.3")
	expect(t, "with every log", prose(logs.Report()),
		"No problems found in what these logs can show: "+
			"no write stalls, slow fsyncs, leader changes, webhook failures, slow requests or lost leases.")
}

func TestBlindSpots(t *testing.T) {
	logs := newLogs()
	expect(t, "no input", logs.Report().Summary, "There are no log records, so nothing can be said.")

	etcd := newScript(logs, "etcd.log", parser.Etcd).start(0, "3.4.13")
	etcd.Observe(&parser.Malformed{Origin: etcd.record(1), Fault: parser.BadDuration})
	kcm := newScript(logs, "kcm.log", parser.ControllerManager)
	kcm.record(3600)
	kcm.Observe(&parser.Tally{Origin: parser.Origin{Component: parser.ControllerManager}, Records: [4]uint64{2}})
	logs.Skipped(3, []string{"notes.txt"})
	logs.Unrecognized("kcm.log", 90, 100, "what is this", 4)
	logs.Problem("x.gz: unexpected EOF")
	r := logs.Report()
	expectAll(t, "kinds", blindKinds(r), "input_problem", "stalls_not_observable", "partial_log", "missing_logs",
		"parse_errors", "undated_records", "unrecognized_lines", "skipped_files")
	expect(t, "complete", r.Complete, false)
	expect(t, "summary", r.Summary,
		"This report is incomplete. No problems found in what these logs can show: no slow fsyncs or leader changes.")
	expectText(t, prose(r), "x.gz: unexpected EOF", "bad duration (once). The first is at etcd.log:2",
		"Skipped 3 files that are not control-plane logs, such as notes.txt.", "90 of the 100 lines", "kcm.log:4: what is this",
		"no records of kube-apiserver or kube-scheduler", "etcd has records only from 10:00:00 to 10:00:01")
}

func TestTheJournalOfRKE2DoesNotStandForItsApiserver(t *testing.T) {
	journalOf := func(program string) string {
		return "Dec 25 10:00:00 cp1 " + program + `[7]: time="2026-12-25T10:00:00Z" level=info msg="Starting ` + program + ` v1.33.5 (0123abcd)"` + "\n"
	}
	r := parse(t, newLogs(), "journal.log", journalOf("rke2")).Report()
	expectText(t, prose(r), "no records of kube-apiserver", "Add /var/log/pods")
	expectNoText(t, prose(r), "no webhook failures", "traces may be off")
	expectNoText(t, prose(parse(t, newLogs(), "journal.log", journalOf("k3s")).Report()), "no records of kube-apiserver")
}

func TestTheBlindFirstRunOfARestartedApiserver(t *testing.T) {
	play := func(logs *reporttest.Logs) *report.Report {
		apiserver := newScript(logs, "apiserver", parser.APIServer).start(0, "v1.34.3")
		apiserver.record(3000)
		apiserver.Observe(&parser.TxnLogging{Origin: apiserver.record(7200)})
		apiserver.start(7200, "v1.34.3").record(8000)
		return logs.Report()
	}
	early := play(newWindow(0, 3600))
	expect(t, "traces until 11:00", early.Sources[0].Traces, "unknown")
	expect(t, "observable until 11:00", early.Totals.StallObservable, false)
	expectNoText(t, early.Summary, "write stalls", "slow requests")

	whole := play(newLogs())
	expectText(t, prose(whole), "traces may be off while it ran from 10:00:00 to 12:00:00",
		"For part of the time, write stalls cannot be seen")

	late := play(newWindow(7300, 9000))
	expectText(t, late.Summary, "no write stalls")
	expectAll(t, "blind spots from 12:01", blindKinds(late), "missing_logs")
}

func TestARunThatFailedToStartHidesNothing(t *testing.T) {
	logs := newLogs()
	newScript(logs, "apiserver", parser.APIServer).start(0, "v1.34.3").start(4, "v1.34.3").slowWrite(100, 0.1, "kubelet", "pods")
	expectAll(t, "blind spots", blindKinds(logs.Report()), "missing_logs")
}

// A pasted snippet, or a log whose component cannot be told, still shows what it holds.
func TestUnknownComponent(t *testing.T) {
	logs := newLogs()
	log := newScript(logs, "stdin", parser.UnknownComponent)
	log.slowWrite(0, 6, "kubectl", "pods")
	r := logs.Report()
	expect(t, "worst", r.Severity, report.Critical)
	expect(t, "stalls said to be invisible", slices.Contains(blindKinds(r), "stalls_not_observable"), false)

	log.component = parser.APIServer
	log.record(7)
	sources := each(logs.Report().Sources, func(s report.Source) string { return fmt.Sprint(s.Component, " ", s.Records) })
	expectAll(t, "sources", sources, "kube-apiserver 2")
}
