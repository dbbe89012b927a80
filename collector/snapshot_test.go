package collector_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// restoredInto passes a collector's counts through JSON into a new one, an hour later.
func restoredInto(t testing.TB, from *bench, options collector.Options) *bench {
	t.Helper()
	type saved struct {
		collector.Snapshot
		facts.State
	}
	data, err := json.Marshal(saved{Snapshot: from.counts.Snapshot(), State: from.State()})
	if err != nil {
		t.Fatal(err)
	}
	var loaded saved
	if err := errors.Join(json.Unmarshal(data, &loaded), loaded.Check()); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	to := newBench(options)
	to.now = from.now.Add(time.Hour)
	to.counts.Restore(loaded.Snapshot)
	to.Restore(&loaded.State)
	return to
}

func restored(t testing.TB, from *bench, sources ...string) *bench {
	t.Helper()
	to := restoredInto(t, from, collector.Options{})
	for _, name := range sources {
		to.Source(name, identity.OfPath(name))
	}
	return to
}

// The protobuf form has the created times and the native buckets too.
func expectSameScrape(t testing.TB, got, want *bench) {
	t.Helper()
	if exposition(t, got, expfmt.TypeProtoDelim) != exposition(t, want, expfmt.TypeProtoDelim) {
		t.Errorf("the scrapes differ:\n got %v\nwant %v", scrapeOf(t, got), scrapeOf(t, want))
	}
}

func TestRestoreGivesTheSameScrape(t *testing.T) {
	b := newBench(collector.Options{})
	b.read(t, "quorum-loss-v2/etcd.log")
	b.read(t, "versions/*vmodule.log")
	again := restored(t, b, "etcd.log", "kube-apiserver-1.34.3-vmodule.log")
	expectSameScrape(t, again, b)

	// The stall intervals came along, so the apiserver's view of the same txns adds little.
	b.now = again.now
	b.read(t, "quorum-loss-v2/kube-*")
	again.read(t, "quorum-loss-v2/kube-*")
	expectSameScrape(t, again, b)
}

func TestRestoredLogCountsOnlyOnceItIsRead(t *testing.T) {
	b := newBench(collector.Options{})
	b.read(t, "quorum-loss-v2/*")
	restored(t, b).expectTraces(t, "", 0)
	restored(t, b, "kube-apiserver.log.gz").expectTraces(t, "on", 1)
}

func TestResetKeepsTheStallIntervals(t *testing.T) {
	b := newBench(collector.Options{})
	b.read(t, "quorum-loss-default/*")
	b.counts.Reset()
	b.ResetTotals()
	if _, series := scrapeOf(t, b).sum("webhook_failures_total", ""); series != 0 {
		t.Errorf("%d series are left", series)
	}
	b.read(t, "quorum-loss-default/etcd.log")
	scrapeOf(t, b).expect(t, scrape{"etcd_write_stall_seconds_total": 0, "etcd_server_fsync_duration_seconds_count": 3})
}

func TestLowerCapsFoldRestoredSeries(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("a", parser.APIServer)
	for i := range 10 {
		b.now = b.now.Add(time.Minute)
		source.Observe(failure(fmt.Sprint(i)))
		source.Observe(&parser.Trace{Duration: time.Second, Request: &parser.Request{Verb: "get", Resource: parser.Resource{Name: fmt.Sprint(i)}}})
	}
	s := scrapeOf(t, restoredInto(t, b, collector.Options{MaxSeries: 2}))
	s.expect(t, scrape{
		failures("9"): 1, failures("8"): 1, failures("other"): 8,
		`slow_request_duration_seconds_count{group="other",resource="other",verb="get"}`: 8,
	})
	if total, series := s.sum("webhook_failures_total", ""); total != 10 || series != 3 {
		t.Errorf("%d series add up to %v", series, total)
	}
}

func TestARestoredEmailAddressIsNoClient(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("a", parser.APIServer)
	for _, client := range []string{"someone@example.com", parser.Unknown, "kubectl"} {
		source.Observe(&parser.Trace{Duration: time.Second, Request: &parser.Request{Verb: "get", Client: client, Cause: parser.CauseOther}})
	}
	s := scrapeOf(t, restored(t, b))
	s.expect(t, scrape{`slow_requests_total{cause="other",client="unknown"}`: 2, `slow_requests_total{cause="other",client="kubectl"}`: 1})
	if _, series := s.sum("slow_requests_total", "@"); series != 0 {
		t.Error("the address is in the scrape")
	}
}

// FuzzRestoreAfterAnyLog checks that whatever a log holds can be scraped, saved and restored.
func FuzzRestoreAfterAnyLog(f *testing.F) {
	f.Add("W1225 10:00:01.000000       1 a.go:1] Context canceled when calling webhook \xff\nI1225 10:00:01.000000       1 a.go:1] Version: v\x00\n")
	f.Add("I1225 10:00:01.000000       1 a.go:1] Trace[1]: \"Create etcd3\" audit-id:\xfe,key:/pods/a,type:a (25-Dec-2026 10:00:00.000) (total time: 600ms):\n" +
		"Trace[1]: ---\"Txn call succeeded\" 600ms (10:00:00.600)\n")
	f.Fuzz(func(t *testing.T, log string) {
		b := newBench(collector.Options{})
		p := parser.New(parser.Options{Component: parser.APIServer, Date: b.now}, b.Source("apiserver", parser.APIServer).Observe)
		_, _ = p.Write([]byte(log))
		p.Close()
		expectSameScrape(t, restored(t, b, "apiserver"), b)
	})
}
