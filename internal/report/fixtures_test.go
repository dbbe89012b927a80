package report_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestTotalsWithTraces(t *testing.T) {
	r := reporttest.Read(t, "quorum-loss-v2/*.log*")
	got := r.Totals
	expectAll(t, "traces, txns, errors", []uint64{got.Traces, got.Txns, got.TxnErrors}, 48, 10, 5)
	expectAll(t, "requests, applies, fsyncs", []uint64{got.EtcdSlowRequests, got.EtcdSlowApplies, got.EtcdSlowFsyncs}, 69, 60, 2)
	expectAll(t, "webhooks, leases, elections", []uint64{got.WebhookFailures, got.LeasesLost, got.Elections}, 10, 2, 1)
	expect(t, "txn seconds", got.TxnSeconds, 53.437)
	expect(t, "stall", time.Duration(got.Stall).Round(100*time.Millisecond), 25*time.Second)
	expectAll(t, "blind spots", blindKinds(r))
	expect(t, "the slowest request", r.SlowestRequests[0].AuditID, "4dfab7fd-3b31-4d5e-ac17-71170b00d474")
	expect(t, "it has steps", len(r.SlowestRequests[0].Steps) > 0, true)
}

func TestOrderOfFilesChangesNothing(t *testing.T) {
	names := slices.Concat(reporttest.Files(t, "quorum-loss-*/*.log*"), reporttest.Files(t, "versions/*.log"))
	want := jsonOf(t, newLogs().ParseFiles(t, names...).Report())
	slices.Reverse(names)
	expect(t, "the same report", jsonOf(t, newLogs().ParseFiles(t, names...).Report()) == want, true)
}

func quorumLossBetween(t *testing.T, since, until string) *report.Report {
	t.Helper()
	clock := func(text string) time.Time {
		parsed, err := time.Parse(time.DateTime, "2026-12-25 "+text)
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	logs := reporttest.New(facts.Options{Window: facts.Window{Since: clock(since), Until: clock(until)}})
	return logs.ParseFiles(t, reporttest.Files(t, "quorum-loss-v2/*.log*")...).Report()
}

func TestAWindowInsideAStallShowsIt(t *testing.T) {
	r := quorumLossBetween(t, "10:09:08", "10:09:12")
	expect(t, "stall", r.Totals.Stall, report.Seconds(4*time.Second))
	stall := findingOf(t, r, "etcd_write_stall")
	expect(t, "severity", stall.Severity, report.Critical)
	expect(t, "title", stall.Title,
		"On m0, etcd writes stalled for 4.0 s, from 10:09:08 to 10:09:12; this began before the window and was still going on at its end")
	expectAll(t, "quiet components are not missing", blindKinds(r))
}

func TestAWindowKeepsTheTrueTimeOfALostLeader(t *testing.T) {
	leader := findingOf(t, quorumLossBetween(t, "10:09:10", "10:09:12"), "etcd_leader")
	expect(t, "severity", leader.Severity, report.Critical)
	expectText(t, leader.Title, "had no leader for 2.0 s, from 10:09:10 to 10:09:12; this began before the window", "still going on")
}

func TestAWindowLeavesOutTheRest(t *testing.T) {
	disk := quorumLossBetween(t, "10:08:47", "10:08:55")
	expectAll(t, "the slow disk", verdicts(disk)[:1], "warning etcd_slow_disk")
	expect(t, "webhook failures", disk.Totals.WebhookFailures, 0)

	empty := quorumLossBetween(t, "10:30:00", "11:00:00")
	expect(t, "summary", empty.Summary, "There are no log records in the time asked for, so nothing can be said.")
	expect(t, "worst", empty.Severity, report.None)
}

func TestAWindowInsideAnOutageKeepsItsSeverity(t *testing.T) {
	logs := newWindow(20, 30)
	newScript(logs, "apiserver", parser.APIServer).failEtcdCalls(0, 45)
	f := findingOf(t, logs.Report(), "etcd_unavailable")
	expect(t, "severity", f.Severity, report.Critical)
	expectText(t, f.Title, "for 10.0 s")
}

func TestJSONIsDocumented(t *testing.T) {
	var docs []byte
	for _, page := range []string{"report.md", "audit.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, text...)
	}
	names := jsonNames(reflect.TypeFor[report.Report]())
	for _, l := range reporttest.Empty().Timeline {
		names = append(names, l.Kind)
	}
	for _, name := range names {
		if !strings.Contains(string(docs), "`"+name+"`") {
			t.Errorf("neither docs/report.md nor docs/audit.md mentions %s", name)
		}
	}
}

func jsonNames(of reflect.Type) []string {
	if of.Kind() == reflect.Slice || of.Kind() == reflect.Pointer {
		return jsonNames(of.Elem())
	}
	if of.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			names = append(names, jsonNames(field.Type)...)
		case name != "" && name != "-":
			names = slices.Concat(names, []string{name}, jsonNames(field.Type))
		}
	}
	return names
}
