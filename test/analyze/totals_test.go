// Package analyze tests the analyze command from outside.
package analyze

import (
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"testing"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// totals are the right numbers for a log, from a separate reading of it.
type totals struct {
	Traces           float64            `json:"traces"`
	SlowRequests     map[string]float64 `json:"slow_requests"`
	Txns             float64            `json:"txn_count"`
	TxnErrors        float64            `json:"txn_errors"`
	TxnSeconds       float64            `json:"txn_sum_seconds"`
	TxnsOver1s       float64            `json:"txn_over_1s"`
	StallSeconds     *float64           `json:"write_stall_seconds"`
	FailuresByMode   map[string]float64 `json:"webhook_failures_by_mode"`
	FailuresByReason map[string]float64 `json:"webhook_failures_by_reason"`
	Denials          float64            `json:"webhook_denials"`
	EtcdRequests     float64            `json:"etcd_slow_requests"`
	EtcdApplies      float64            `json:"etcd_slow_applies"`
	EtcdFsyncs       float64            `json:"etcd_slow_fsyncs"`
	LeasesLost       float64            `json:"leases_lost"`
}

// readTotals is keyed by paths from the directory of the file.
func readTotals(t *testing.T, path string) map[string]totals {
	t.Helper()
	var all map[string]totals
	harness.Must(t, json.Unmarshal(harness.ReadFile(t, path), &all))
	if len(all) == 0 {
		t.Fatalf("%s lists no logs", path)
	}
	return all
}

func (want totals) check(t *testing.T, m harness.Metrics) {
	t.Helper()
	const txn = "kubelog_etcd_txn_duration_seconds"
	near := func(what string, got, want, tolerance float64) {
		t.Helper()
		if math.Abs(got-want) > tolerance {
			t.Errorf("%s = %v, want %v", what, got, want)
		}
	}
	for name, count := range map[string]float64{
		"kubelog_traces_total":                               want.Traces,
		txn + "_count":                                       want.Txns,
		"kubelog_webhook_denials_total":                      want.Denials,
		"kubelog_etcd_server_request_duration_seconds_count": want.EtcdRequests,
		"kubelog_etcd_server_apply_duration_seconds_count":   want.EtcdApplies,
		"kubelog_etcd_server_fsync_duration_seconds_count":   want.EtcdFsyncs,
		"kubelog_leases_lost_total":                          want.LeasesLost,
	} {
		near(name, m.Sum(name, nil), count, 0)
	}
	harness.Must(t, m.Expect("kubelog_parse_errors_total", nil, 0))
	near("failed txns", m.Sum(txn+"_count", harness.Labels{"result": "error"}), want.TxnErrors, 0)
	near("txn seconds", m.Sum(txn+"_sum", nil), want.TxnSeconds, 0.01)
	within1s := m.Sum(txn+"_bucket", harness.Labels{"le": "1"}) + m.Sum(txn+"_bucket", harness.Labels{"le": "1.0"})
	near("txns over 1 s", m.Sum(txn+"_count", nil)-within1s, want.TxnsOver1s, 0)
	if stall := want.StallSeconds; stall != nil {
		near("stall", m.Sum("kubelog_etcd_write_stall_seconds_total", nil), *stall, *stall*0.02)
	}
	for _, c := range []struct {
		name  string
		label model.LabelName
		want  map[string]float64
	}{
		{"kubelog_slow_request_duration_seconds_count", "verb", want.SlowRequests},
		{"kubelog_webhook_failures_total", "mode", want.FailuresByMode},
		{"kubelog_webhook_failures_total", "reason", want.FailuresByReason},
	} {
		if got := m.SumBy(c.name, c.label); !maps.Equal(got, c.want) {
			t.Errorf("%s by %s = %v, want %v", c.name, c.label, got, c.want)
		}
	}
}

func checkEachLog(t *testing.T, totalsFile string) {
	t.Helper()
	for name, want := range readTotals(t, totalsFile) {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(filepath.Dir(totalsFile), name)
			want.check(t, harness.ParseMetrics(t, harness.Output(t, harness.ExporterPath(t), "analyze", "--output=prom", path)))
		})
	}
}

func TestFixturesGiveTheirTotals(t *testing.T) {
	checkEachLog(t, harness.Root(t, "testdata", "totals.json"))
}

func TestSharedLogsGiveTheirTotals(t *testing.T) {
	checkEachLog(t, harness.Shared(t, "logs", "expected.json"))
}
