package report_test

import (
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
	r := play(345)
	expectAll(t, "five minutes", incidentPeriods(r), period(0, 45), period(345, 390))
	expectAll(t, "the finding's times", findingOf(t, r, "etcd_unavailable").Incidents,
		report.Share{Incident: 0, Period: period(0, 45), Severity: report.Critical, Count: 1},
		report.Share{Incident: 1, Period: period(345, 390), Severity: report.Critical, Count: 1})
	expectText(t, findingOf(t, r, "etcd_client_errors").Title, "20 calls to etcd failed in 2 bursts")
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
	expect(t, "incidents", len(r.Incidents), 1)
	in := r.Incidents[0]
	expect(t, "the likely origin", in.Kinds[0], "etcd_leader")
	expect(t, "its finding", r.Findings[in.Findings[0]].Kind, "etcd_leader")
	expectText(t, in.Title, "Likely origin", "had no leader for 14.7 s. Then writes stalled for 16.4 s",
		"Affected: kube-controller-manager and kube-scheduler lost their leases")
	expectNoText(t, in.Title, "disk", "webhook")
}

func TestStoryBlamesOnlyWhatCanBeACause(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for second := 0.0; second < 3600; second += 60 {
		apiserver.signal(second, parser.AuthenticationFailure, "certificate_expired")
	}
	apiserver.slowWrite(1800, 30, "kubelet", "pods")
	apiserver.webhook(1810, "hook", parser.FailClosed, parser.ReasonDNS)
	title := logs.Report().Incidents[0].Title
	expectText(t, title, "from 10:30:00: writes stalled for 30.0 s")
	expectNoText(t, title, "certificate", "webhook")

	newScript(logs, "etcd", parser.Etcd).etcdSlow(parser.EtcdFsync, "", 1800, 29)
	expectText(t, logs.Report().Incidents[0].Title, "etcd's disk was slow (1 fsync took 29.0 s). Then writes stalled for 30.0 s")
}

func TestALastingWarningJoinsNoOutages(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for second := 0.0; second <= 7200; second += 60 {
		apiserver.signal(second, parser.AuthenticationFailure, "certificate_expired")
	}
	apiserver.failEtcdCalls(1000, 1045)
	expectAll(t, "one outage", incidentPeriods(logs.Report()), period(0, 7200))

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
	expectText(t, logs.Report().Incidents[0].Title, "from 10:10:00: etcd ended with no word of why")
}
