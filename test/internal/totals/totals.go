// Package totals compares a scrape with the right totals of a saved log, which
// come from a separate reading of it.
package totals

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// Totals are sums over the labels of a metric. A nil one is not checked.
type Totals struct {
	Traces           *float64           `json:"traces"`
	RequestsByVerb   map[string]float64 `json:"slow_requests"`
	Txns             *float64           `json:"txn_count"`
	TxnErrors        *float64           `json:"txn_errors"`
	TxnSeconds       *float64           `json:"txn_sum_seconds"`
	TxnsOverASecond  *float64           `json:"txn_over_1s"`
	StallSeconds     *float64           `json:"write_stall_seconds"`
	FailuresByMode   map[string]float64 `json:"webhook_failures_by_mode"`
	FailuresByReason map[string]float64 `json:"webhook_failures_by_reason"`
	Denials          *float64           `json:"webhook_denials"`
	EtcdRequests     *float64           `json:"etcd_slow_requests"`
	EtcdApplies      *float64           `json:"etcd_slow_applies"`
	EtcdFsyncs       *float64           `json:"etcd_slow_fsyncs"`
	LeasesLost       *float64           `json:"leases_lost"`
}

// Check describes every total that the scrape gets wrong, and any parse error.
// Counts must be exact, sums hold to 0.01 s and the stall to 2%.
func (want Totals) Check(m harness.Metrics) error {
	var errs []error
	near := func(what string, got float64, want *float64, tolerance float64) {
		if want != nil && (math.IsNaN(got) || math.Abs(got-*want) > tolerance) {
			errs = append(errs, fmt.Errorf("%s = %g, want %g", what, got, *want))
		}
	}
	count := func(name string, labels harness.Labels, want *float64) {
		near(name+labels.String(), m.Sum(name, labels), want, 0)
	}
	countBy := func(name string, label model.LabelName, want map[string]float64) {
		if got := m.SumBy(name, label); want != nil && !maps.Equal(got, want) {
			errs = append(errs, fmt.Errorf("%s by %s = %v, want %v", name, label, got, want))
		}
	}
	const txn = "kubelog_etcd_txn_duration_seconds"
	count("kubelog_traces_total", nil, want.Traces)
	countBy("kubelog_slow_request_duration_seconds_count", "verb", want.RequestsByVerb)
	count(txn+"_count", nil, want.Txns)
	count(txn+"_count", harness.Labels{"result": "error"}, want.TxnErrors)
	near("seconds in txns", m.Sum(txn+"_sum", nil), want.TxnSeconds, 0.01)
	near("txns above 1 s", m.Sum(txn+"_count", nil)-m.Sum(txn+"_bucket", harness.Labels{"le": "1"}), want.TxnsOverASecond, 0)
	if stall := want.StallSeconds; stall != nil {
		near("the stall", m.Sum("kubelog_etcd_write_stall_seconds_total", nil), stall, 0.02**stall)
	}
	countBy("kubelog_webhook_failures_total", "mode", want.FailuresByMode)
	countBy("kubelog_webhook_failures_total", "reason", want.FailuresByReason)
	count("kubelog_webhook_denials_total", nil, want.Denials)
	count("kubelog_etcd_server_request_duration_seconds_count", nil, want.EtcdRequests)
	count("kubelog_etcd_server_apply_duration_seconds_count", nil, want.EtcdApplies)
	count("kubelog_etcd_server_fsync_duration_seconds_count", nil, want.EtcdFsyncs)
	count("kubelog_leases_lost_total", nil, want.LeasesLost)
	countBy("kubelog_parse_errors_total", "reason", map[string]float64{})
	return errors.Join(errs...)
}

// Sample is a saved log, or a folder with the logs of one control plane.
type Sample struct {
	Path string
	Totals
}

// Each runs test, in parallel subtests, on each sample whose name contains one
// of parts: those in testdata, and those beside the checkout if they are there.
func Each(t *testing.T, parts []string, test func(*testing.T, Sample)) {
	t.Helper()
	t.Run("testdata", func(t *testing.T) { each(t, harness.Root(t, "testdata", "totals.json"), parts, test) })
	t.Run("shared", func(t *testing.T) { each(t, harness.Shared(t, "logs", "expected.json"), parts, test) })
}

func each(t *testing.T, list string, parts []string, test func(*testing.T, Sample)) {
	t.Parallel()
	var samples map[string]Totals
	harness.Must(t, json.Unmarshal(harness.ReadFile(t, list), &samples))
	maps.DeleteFunc(samples, func(name string, _ Totals) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	})
	if len(samples) == 0 {
		t.Fatalf("%s lists nothing like %q", list, parts)
	}
	for name, totals := range samples {
		t.Run(path.Base(name), func(t *testing.T) {
			t.Parallel()
			test(t, Sample{filepath.Join(filepath.Dir(list), name), totals})
		})
	}
}
