package monitoring

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// fixtureTotals is the part of a fixture's entry in testdata/totals.json that these tests use.
type fixtureTotals struct {
	Traces           float64            `json:"traces"`
	SlowRequests     map[string]float64 `json:"slow_requests"`
	Txns             float64            `json:"txn_count"`
	TxnSeconds       float64            `json:"txn_sum_seconds"`
	TxnsOver1s       float64            `json:"txn_over_1s"`
	StallSeconds     float64            `json:"write_stall_seconds"`
	FailuresByMode   map[string]float64 `json:"webhook_failures_by_mode"`
	FailuresByReason map[string]float64 `json:"webhook_failures_by_reason"`
	Denials          float64            `json:"webhook_denials"`
	EtcdSlowRequests float64            `json:"etcd_slow_requests"`
	EtcdSlowFsyncs   float64            `json:"etcd_slow_fsyncs"`
	LeasesLost       float64            `json:"leases_lost"`
}

func totalsOf(t *testing.T, fixture string) fixtureTotals {
	t.Helper()
	var all map[string]fixtureTotals
	harness.Must(t, json.Unmarshal(harness.ReadFile(t, harness.Root(t, "testdata", "totals.json")), &all))
	totals, found := all[fixture]
	if !found {
		t.Fatalf("testdata/totals.json has no %s", fixture)
	}
	return totals
}

func TestPrometheusReturnsTheTotalsOfARealLog(t *testing.T) {
	t.Parallel()
	const fixture = "versions/kube-apiserver-1.34.3-vmodule.log"
	want := totalsOf(t, fixture)
	exporter := harness.StartExporter(t, "serve", "--source.file="+harness.Root(t, "testdata", fixture), "--web.zero-first-hold=0s")
	prometheus := startPrometheus(t, &node{Exporter: exporter, name: "recorded"})

	expect := func(expression string, want, tolerance float64) {
		t.Helper()
		prometheus.Eventually(t, expression, func() error { return prometheus.Query(t, expression).ExpectNear("", nil, want, tolerance) })
	}
	const txn = "kubelog_etcd_txn_duration_seconds"
	expect("kubelog_traces_total", want.Traces, 0)
	expect(txn+"_count", want.Txns, 0)
	expect(txn+"_sum", want.TxnSeconds, 0.01)
	expect(txn+`_count - ignoring (le) `+txn+`_bucket{le=~"1(\\.0)?"}`, want.TxnsOver1s, 0)
	expect("kubelog_etcd_write_stall_seconds_total", want.StallSeconds, 0.02*want.StallSeconds)
	expect("kubelog_webhook_denials_total", want.Denials, 0)
	expect("kubelog_parse_errors_total", 0, 0)
	for selector, counts := range map[string]map[string]float64{
		"kubelog_slow_request_duration_seconds_count{verb=%q}": want.SlowRequests,
		"kubelog_webhook_failures_total{mode=%q}":              want.FailuresByMode,
		"kubelog_webhook_failures_total{reason=%q}":            want.FailuresByReason,
	} {
		for value, count := range counts {
			expect(fmt.Sprintf(selector, value), count, 0)
		}
	}

	scrape, err := harness.Get(exporter.URL("/metrics"), nil)
	harness.Must(t, err)
	lint := harness.Run(t, harness.Command{Path: harness.Program(t, "promtool"), Args: []string{"check", "metrics"}, Stdin: strings.NewReader(scrape.Body)})
	if lint.ExitCode != 0 {
		t.Errorf("promtool check metrics: %s%s", lint.Stdout, lint.Stderr)
	}
}
