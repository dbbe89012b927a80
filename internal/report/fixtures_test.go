package report

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func expectGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	if must(t, err); got != string(want) {
		t.Errorf("the report differs from %s; if that is meant, run this test with -update:\n%s", path, got)
	}
}

func TestFirstScreenTellsTheIncident(t *testing.T) {
	text := textOf(t, fixtureReport(t, "quorum-loss-default/*.log*"))
	lines := strings.Split(text, "\n")
	expectText(t, strings.Join(lines[:24], "\n"),
		"CRITICAL etcd writes stalled for 24.1 s in 3 episodes, the longest (17.4 s) from 10:06:34",
		"CRITICAL etcd lost its leader and had none for 15.4 s from 10:06:36",
		"WARNING etcd's disk was slow: 3 fsyncs took up to 1.2 s",
		"WARNING kube-controller-manager and kube-scheduler lost their leader leases at 10:06:44",
		"WARNING Webhook pods-m-fail.lab.test failed 10 times because nothing listened on its port; those requests were rejected",
		"traces are off", "--vmodule=trace=2")
	expectText(t, strings.Join(lines[:30], "\n"),
		"10:06:16 for 3.7 s: fsync was slow", "10:06:25 for 3.1 s: etcd elected a leader", "10:06:34 for 17.4 s: there was no leader")
	expectGolden(t, "quorum-loss-default.txt", text)
}

func TestTotalsWithTraces(t *testing.T) {
	r := fixtureReport(t, "quorum-loss-v2/*.log*")
	got := r.doc.Totals
	expectAll(t, "traces, txns, errors, requests, applies, fsyncs, webhooks, leases, elections",
		[]uint64{got.Traces, got.Txns, got.TxnErrors, got.EtcdSlowRequests, got.EtcdSlowApplies, got.EtcdSlowFsyncs, got.WebhookFailures, got.LeasesLost, got.Elections},
		48, 10, 5, 69, 60, 2, 10, 2, 1)
	expect(t, "txn seconds", got.TxnSeconds, 53.437)
	expect(t, "stall", time.Duration(got.Stall).Round(100*time.Millisecond), 25*time.Second)
	expectAll(t, "blind spots", blindKinds(r))
	expectText(t, textOf(t, r), "16.4 s 10:09:07 get configmaps by lab-noquorum-get (storage_read) audit id 4dfab7fd-3b31-4d5e-ac17-71170b00d474, kube-apiserver.log.gz:")
}

func TestFixturesFitTheScreen(t *testing.T) {
	for _, path := range append(fixtureFiles(t, "versions/*.log"), fixtures+"quorum-loss-v2/*.log*") {
		for line := range strings.Lines(textOf(t, fixtureReport(t, strings.TrimPrefix(path, fixtures)))) {
			if width(line) > screenWidth+1 {
				t.Errorf("%s: a line is too long: %s", path, line)
			}
		}
	}
}

func TestOrderOfFilesAndEarlierReportsChangeNothing(t *testing.T) {
	paths := fixtureFiles(t, "*/*.log*")
	want := everyOutput(t, readFiles(t, NewBuilder(Options{}), paths...).Report())
	b := NewBuilder(Options{})
	early := readFiles(t, b, paths[len(paths)-1]).Report()
	before := everyOutput(t, early)
	for _, path := range slices.Backward(paths[:len(paths)-1]) {
		readFiles(t, b, path).Report()
	}
	expect(t, "the same report", everyOutput(t, b.Report()) == want, true)
	expect(t, "an early report stays as it was", everyOutput(t, early) == before, true)
}

func TestWindow(t *testing.T) {
	clock := func(minute, second int) time.Time { return time.Date(2026, 12, 25, 10, minute, second, 0, time.UTC) }
	within := func(since, until time.Time) *Report {
		return readFiles(t, NewBuilder(Options{since, until}), fixtureFiles(t, "quorum-loss-default/*.log*")...).Report()
	}

	disk := within(clock(6, 15), clock(6, 22))
	expectAll(t, "the slow disk", verdicts(disk)[:2], "warning etcd_slow_disk", "info etcd_write_stall")
	expectText(t, textOf(t, disk), "since 2026-12-25 10:06:15 and until 2026-12-25 10:06:22", "kube-apiserver v1.34.3 traces off")
	expect(t, "webhook failures", disk.doc.Totals.WebhookFailures, 0)

	// The leader was lost before this window, and found after it.
	expectText(t, textOf(t, within(clock(6, 40), clock(6, 50))), "had none for at least 10.0 s from 10:06:40")

	empty := within(clock(30, 0), time.Time{})
	expect(t, "summary", empty.doc.Summary, "There are no log records in the time asked for, so nothing can be said.")
	expect(t, "worst", empty.Worst(), None)
}
