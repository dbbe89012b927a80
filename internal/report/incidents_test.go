package report_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func incidentPeriods(r *report.Report) []report.Period {
	return each(r.Incidents, func(in report.Incident) report.Period { return in.Period })
}

func TestFiveQuietMinutesPartIncidents(t *testing.T) {
	play := func(second float64) *report.Report {
		logs := newLogs()
		apiserver := newScript(logs, "apiserver", parser.APIServer)
		apiserver.failEtcdCalls(0, 45)
		apiserver.failEtcdCalls(second, second+45)
		return logs.Report()
	}
	expectAll(t, "a shorter gap", incidentPeriods(play(344)), period(0, 389))
	r := play(346)
	expectAll(t, "five minutes", incidentPeriods(r), period(0, 45), period(346, 391))
	expectAll(t, "the finding's times", findingOf(t, r, "etcd_unavailable").Incidents,
		report.Share{Incident: 0, Period: period(0, 45), Severity: report.Critical, Count: 9},
		report.Share{Incident: 1, Period: period(346, 391), Severity: report.Critical, Count: 9})
	expectText(t, findingOf(t, r, "etcd_client_errors").Title, "in 2 bursts")
}

func TestEverydaySlownessNeitherJoinsNorStretchesIncidents(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for second := 0.0; second < 7200; second += 100 {
		apiserver.slowWrite(second, 0.6, "kubelet", "pods")
	}
	expectAll(t, "a busy cluster", incidentPeriods(logs.Report()))
	apiserver.slowWrite(1030, 30, "kubelet", "pods")
	apiserver.slowWrite(5030, 30, "kubelet", "pods")
	expectAll(t, "two stalls", incidentPeriods(logs.Report()), period(1030, 1060), period(5030, 5060))
}

func TestStoryOfALostQuorum(t *testing.T) {
	r := reporttest.Read(t, "quorum-loss-v2/*.log*")
	causes := each(r.Incidents, func(in report.Incident) string { return string(in.Origin.Cause) + " " + in.Kinds[0] })
	// These are three faults, some seconds apart. The members that were stopped left no log.
	expectAll(t, "origins", causes, "webhook webhook_failed_closed", "disk_slow etcd_slow_disk", "unknown etcd_leader")
	in := r.Incidents[2]
	expect(t, "its finding", r.Findings[in.Origin.Finding].Kind, "etcd_leader")
	expectText(t, in.Title, "Cause unknown", "had no leader", "Then, on m0, etcd writes stalled", "Affected: ")
	expectText(t, in.NextStep, "the logs of etcd's other members")
	expectNoText(t, in.Title, "disk", "webhook")
}

func TestAKillIsOverOnceTheProgramIsBack(t *testing.T) {
	r := reporttest.Read(t, "field/killed-by-host.log")
	expect(t, "it may go on", r.Incidents[0].MayGoOn, false)
	expectText(t, prose(r), "was down because it failed or was killed")
	// Each of the two starts waited for the datastore.
	expectText(t, prose(r), "It was over at 09:40:08.")
	expectNoText(t, prose(r), "It was over at 09:00:02.")

	whole, err := os.ReadFile(reporttest.Fixtures + "field/killed-by-host.log")
	if err != nil {
		t.Fatal(err)
	}
	untilTheKill, _, _ := strings.Cut(string(whole), "Mar 11 09:40:06")
	r = newLogs().Parse(t, "k3s.log", strings.NewReader(untilTheKill)).Report()
	expect(t, "without the next start it may go on", r.Incidents[0].MayGoOn, true)
}

func TestAKMSTimeoutIsNotBlamedForALostLeader(t *testing.T) {
	const timeout = `E1225 10:06:33.000000       1 transformer.go:164] "failed to decrypt data" ` +
		`err="failed to decrypt DEK, error: rpc error: code = DeadlineExceeded desc = context deadline exceeded"` + "\n"
	logs := newLogs().ParseFiles(t, reporttest.Files(t, "quorum-loss-default/*.log*")...)
	r := parse(t, logs, "more/kube-apiserver.log", timeout).Report()
	for _, in := range r.Incidents {
		isOfKMS := in.Origin.Cause == "encryption"
		expect(t, in.Title, isOfKMS, slices.Equal(in.Kinds, []string{"kms_failed"}))
	}
	expect(t, "the KMS plugin's own incident", len(findingOf(t, r, "kms_failed").Incidents), 1)
}

func TestStoryBlamesOnlyWhatCanBeACause(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for second := 0.0; second < 3600; second += 60 {
		apiserver.signal(second, parser.AuthenticationFailure, "certificate_expired")
	}
	apiserver.slowWrite(1800, 30, "kubelet", "pods")
	apiserver.webhook(1810, "hook", parser.FailClosed, parser.ReasonDNS)
	causes := func() []string {
		return each(logs.Report().Incidents, func(in report.Incident) string { return string(in.Origin.Cause) })
	}
	expectAll(t, "three faults", causes(), "certificate", "unknown", "webhook")

	newScript(logs, "etcd", parser.Etcd).etcdSlow(parser.EtcdFsync, "", 1800, 29)
	expectAll(t, "with the disk", causes(), "certificate", "disk_slow", "webhook")
	expectText(t, logs.Report().Incidents[1].Title, "with 1 fsync of up to 29.0 s. Then, etcd writes stalled for 30.0 s")
}

func TestALastingWarningJoinsNoOutages(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for second := 0.0; second <= 7200; second += 60 {
		apiserver.signal(second, parser.AuthenticationFailure, "certificate_expired")
	}
	apiserver.failEtcdCalls(1000, 1045)
	expectAll(t, "one outage", incidentPeriods(logs.Report()), period(0, 7200), period(1000, 1045))

	apiserver.failEtcdCalls(5000, 5045)
	r := logs.Report()
	expectAll(t, "two outages", incidentPeriods(r), period(0, 7200), period(1000, 1045), period(5000, 5045))
	expectAll(t, "their severities", each(r.Incidents, func(in report.Incident) report.Severity { return in.Severity }),
		report.Warning, report.Critical, report.Critical)
	expectAll(t, "the notes of the second", r.Incidents[2].Kinds, "etcd_unavailable", "etcd_client_errors")
}

func TestAStoryBeginsBeforeTheRestartThatShowsACrash(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	etcd := newScript(logs, "etcd", parser.Etcd).start(0, "3.6.4")
	etcd.etcdSlow(parser.EtcdFsync, "", 500, 2)
	apiserver.slowWrite(600, 12, "kubelet", "pods")
	etcd.start(606, "3.6.4")
	in := logs.Report().Incidents[1]
	expect(t, "its start", in.Start, at(600))
	expectText(t, in.Title, "etcd was down because it ended with no word of why", "writes stalled for 12.0 s")
}
