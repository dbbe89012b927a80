package collector_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

var update = flag.Bool("update", false, "rewrite the golden scrape")

func TestGoldenScrape(t *testing.T) {
	const golden = "testdata/scrape.txt"
	b := newBench(collector.Options{})
	b.read(t, "quorum-loss-v2/*")
	b.read(t, "rules.txt")
	got := exposition(t, b, expfmt.TypeOpenMetrics)
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got != string(want) {
		t.Errorf("the scrape differs from %s (%v); run `make generate` and review the change", golden, err)
	}
	if problems, err := testutil.CollectAndLint(b); err != nil || len(problems) > 0 {
		t.Errorf("promlint: %v %v", problems, err)
	}
}

func TestTotalsOfTheFixtures(t *testing.T) {
	var totals map[string]struct {
		Traces   float64
		Requests map[string]float64 `json:"slow_requests"`
		Txns     float64            `json:"txn_count"`
		Errors   float64            `json:"txn_errors"`
		Sum      float64            `json:"txn_sum_seconds"`
		Over1s   float64            `json:"txn_over_1s"`
		Stall    *float64           `json:"write_stall_seconds"`
		Modes    map[string]float64 `json:"webhook_failures_by_mode"`
		Reasons  map[string]float64 `json:"webhook_failures_by_reason"`
		Denials  float64            `json:"webhook_denials"`
		Etcd     float64            `json:"etcd_slow_requests"`
		Applies  float64            `json:"etcd_slow_applies"`
		Fsyncs   float64            `json:"etcd_slow_fsyncs"`
		Leases   float64            `json:"leases_lost"`
	}
	data, err := os.ReadFile("../testdata/totals.json")
	if err != nil || json.Unmarshal(data, &totals) != nil || len(totals) == 0 {
		t.Fatalf("cannot read the totals: %v", err)
	}
	for name, want := range totals {
		t.Run(name, func(t *testing.T) {
			b := newBench(collector.Options{})
			if strings.HasSuffix(name, ".log") {
				b.read(t, name)
			} else {
				b.read(t, name+"/*")
			}
			s := scrapeOf(t, b)
			check := func(name, label string, want float64) {
				if got, _ := s.sum(name, label); math.Abs(got-want) > 0.005 {
					t.Errorf("%s{%s} is %v, want %v", name, label, got, want)
				}
			}
			checkBy := func(name, label string, want map[string]float64) {
				var all float64
				for value, n := range want {
					check(name, fmt.Sprintf("%s=%q", label, value), n)
					all += n
				}
				check(name, "", all)
			}
			check("traces_total", "", want.Traces)
			checkBy("slow_request_duration_seconds_count", "verb", want.Requests)
			check("etcd_txn_duration_seconds_count", "", want.Txns)
			check("etcd_txn_duration_seconds_count", `result="error"`, want.Errors)
			check("etcd_txn_duration_seconds_sum", "", want.Sum)
			check("etcd_txn_duration_seconds_bucket", `le="1"`, want.Txns-want.Over1s)
			if want.Stall != nil {
				check("etcd_write_stall_seconds_total", "", *want.Stall)
			}
			checkBy("webhook_failures_total", "mode", want.Modes)
			checkBy("webhook_failures_total", "reason", want.Reasons)
			check("webhook_denials_total", "", want.Denials)
			check("etcd_server_request_duration_seconds_count", "", want.Etcd)
			check("etcd_server_apply_duration_seconds_count", "", want.Applies)
			check("etcd_server_fsync_duration_seconds_count", "", want.Fsyncs)
			check("leases_lost_total", "", want.Leases)
			check("parse_errors_total", "", 0)
		})
	}
}

// TestHistogramMatchesClientGolang compares both kinds of bucket with the library's own.
func TestHistogramMatchesClientGolang(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("etcd", parser.Etcd)
	twin := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "twin", Buckets: []float64{.1, .25, .5, 1, 2.5, 5, 10, 30, 60}, NativeHistogramBucketFactor: 1.1,
	})
	random := rand.New(rand.NewPCG(1, 1))
	durations := []time.Duration{0, 1, 500 * time.Millisecond, time.Second, time.Second + 1, time.Hour}
	for range 300 {
		durations = append(durations, time.Duration(math.Exp(17+9*random.Float64())))
	}
	for _, d := range durations {
		source.Observe(&parser.EtcdSlow{Kind: parser.EtcdFsync, Duration: d})
		twin.Observe(d.Seconds())
	}
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(b, twin)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	buckets := func(name string) string {
		h := families[slices.IndexFunc(families, func(f *dto.MetricFamily) bool { return f.GetName() == name })].Metric[0].Histogram
		text := fmt.Sprint(h.GetSchema(), h.GetSampleCount(), h.GetSampleSum(), h.GetZeroCount())
		for _, bucket := range h.Bucket {
			text += fmt.Sprint(" ", bucket.GetUpperBound(), "=", bucket.GetCumulativeCount())
		}
		var index int32
		var count int64
		deltas := h.PositiveDelta
		for _, span := range h.PositiveSpan {
			index += span.GetOffset()
			for range span.GetLength() {
				count += deltas[0]
				deltas = deltas[1:]
				if count > 0 {
					text += fmt.Sprint(" ", index, ":", count)
				}
				index++
			}
		}
		return text
	}
	if got, want := buckets("kubelog_etcd_server_fsync_duration_seconds"), buckets("twin"); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestCapsKeepTotalsRight(t *testing.T) {
	b := newBench(collector.Options{MaxSeries: 3, MaxClients: 2})
	source := b.Source("a", parser.APIServer)
	for i := range 10 {
		source.Observe(failure(fmt.Sprint(i)))
		source.Observe(&parser.Trace{Request: &parser.Request{Verb: "get", Client: fmt.Sprint(i), Cause: parser.CauseWebhook}})
	}
	b.now = b.now.Add(23 * time.Hour)
	source.Observe(failure("0"))
	scrapeOf(t, b).expect(t, scrape{
		failures("0"): 2, failures("2"): 1, failures("other"): 7,
		`slow_requests_total{cause="webhook",client="other"}`:            8,
		`series_overflow_total{metric="kubelog_webhook_failures_total"}`: 7,
		`series_overflow_total{metric="kubelog_slow_requests_total"}`:    8,
	})

	b.now = b.now.Add(2 * time.Hour)
	source.Observe(failure("new"))
	s := scrapeOf(t, b)
	s.expect(t, scrape{failures("0"): 2, failures("new"): 1, failures("other"): 7})
	if _, series := s.sum("webhook_failures_total", ""); series != 3 {
		t.Errorf("the idle series made no room: %d are left", series)
	}
}

func TestLabelsAreCleaned(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("a", parser.APIServer)
	const dirty = "a\xff\x00\x1b[1m\u202e\n"
	source.Observe(failure(dirty))
	source.Observe(failure(strings.Repeat("é", 200)))
	source.Observe(&parser.Start{Origin: parser.Origin{Component: parser.APIServer, Time: b.now}, Version: dirty})
	source.Observe(&parser.Trace{AuditID: []byte(dirty), Request: &parser.Request{Verb: "get"}})
	scrapeOf(t, b).expect(t, scrape{
		failures("a���[1m��"): 1, failures(strings.Repeat("é", 126)): 1,
		`component_info{component="kube-apiserver",version="a���[1m��"}`: 1,
	})
	if text := exposition(t, b, expfmt.TypeOpenMetrics); strings.ContainsAny(text, "\x00\x1b\u202e") || strings.Contains(text, "# {") {
		t.Errorf("an audit id that is not text became an exemplar")
	}
}

func TestZeroFirst(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("a", parser.APIServer)
	source.Observe(failure("a"))
	source.Observe(&parser.Trace{Txns: []parser.Txn{{Operation: parser.OpCreate, Start: b.now, Duration: time.Second}}})
	const txns = `etcd_txn_duration_seconds_count{group="",operation="create",resource="",result="ok"}`
	b.now = b.now.Add(59 * time.Second)
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{failures("a"): 0, txns: 0, "etcd_write_stall_seconds_total": 1})
	scrapeOf(t, b).expect(t, scrape{failures("a"): 1, txns: 1})
	b.now = b.now.Add(time.Second)
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{failures("a"): 1, txns: 1})
}

func TestZeroIsHeldUntilAScrapeHasSeenIt(t *testing.T) {
	b := newBench(collector.Options{})
	source := b.Source("a", parser.APIServer)
	source.Observe(failure("old"))
	b.now = b.now.Add(time.Hour)
	source.Observe(failure("missed"))
	b.now = b.now.Add(5 * time.Minute)
	scrapeOf(t, b).expect(t, scrape{failures("missed"): 1})
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{failures("old"): 1, failures("missed"): 0})
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{failures("missed"): 1})

	// Prometheus has seen this count, so a restart must not take it back.
	again := restored(t, b)
	again.now = b.now.Add(time.Second)
	scrapeOf(t, again.held(time.Minute)).expect(t, scrape{failures("missed"): 1})
}

func TestTooLateIsCounted(t *testing.T) {
	b := newBench(collector.Options{})
	source, start := b.Source("a", parser.Etcd), b.now.Add(-48*time.Hour)
	for i := range 4098 {
		source.Observe(slowTxn(start.Add(time.Duration(i%4097) * 2 * time.Second)))
	}
	scrapeOf(t, b).expect(t, scrape{"etcd_write_stall_seconds_total": 4097, `parse_errors_total{component="etcd",reason="too_late"}`: 1})
}
