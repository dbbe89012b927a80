package report

import (
	"slices"
	"testing"
	"time"
)

func TestTotalsWithTraces(t *testing.T) {
	r := fixtureReport(t, "quorum-loss-v2/*.log*")
	got := r.Totals
	expectAll(t, "traces, txns, errors, requests, applies, fsyncs, webhooks, leases, elections",
		[]uint64{got.Traces, got.Txns, got.TxnErrors, got.EtcdSlowRequests, got.EtcdSlowApplies, got.EtcdSlowFsyncs, got.WebhookFailures, got.LeasesLost, got.Elections},
		48, 10, 5, 69, 60, 2, 10, 2, 1)
	expect(t, "txn seconds", got.TxnSeconds, 53.437)
	expect(t, "stall", time.Duration(got.Stall).Round(100*time.Millisecond), 25*time.Second)
	expectAll(t, "blind spots", blindKinds(r))
	expect(t, "the slowest request", r.SlowestRequests[0].AuditID, "4dfab7fd-3b31-4d5e-ac17-71170b00d474")
}

func TestOrderOfFilesAndEarlierReportsChangeNothing(t *testing.T) {
	paths := fixtureFiles(t, "*/*.log*")
	want := textOf(t, readFiles(t, NewBuilder(Options{}), paths...).Report())
	b := NewBuilder(Options{})
	early := readFiles(t, b, paths[len(paths)-1]).Report()
	before := textOf(t, early)
	for _, path := range slices.Backward(paths[:len(paths)-1]) {
		readFiles(t, b, path).Report()
	}
	expect(t, "the same report", textOf(t, b.Report()) == want, true)
	expect(t, "an early report stays as it was", textOf(t, early) == before, true)
}

func TestWindow(t *testing.T) {
	clock := func(minute, second int) time.Time { return time.Date(2026, 12, 25, 10, minute, second, 0, time.UTC) }
	within := func(since, until time.Time) *Report {
		return readFiles(t, NewBuilder(Options{since, until}), fixtureFiles(t, "quorum-loss-default/*.log*")...).Report()
	}

	disk := within(clock(6, 15), clock(6, 22))
	expectAll(t, "the slow disk", verdicts(disk)[:2], "warning etcd_slow_disk", "info etcd_write_stall")
	expect(t, "traces", disk.Sources[1].Traces, "off")
	expect(t, "webhook failures", disk.Totals.WebhookFailures, 0)

	// The leader was lost before this window, and found after it.
	expectText(t, textOf(t, within(clock(6, 40), clock(6, 50))), "had none for at least 10.0 s from 10:06:40")

	empty := within(clock(30, 0), time.Time{})
	expect(t, "summary", empty.Summary, "There are no log records in the time asked for, so nothing can be said.")
	expect(t, "worst", empty.Severity, None)
}
