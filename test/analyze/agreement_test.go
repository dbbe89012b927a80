package analyze

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// TestOutputsAgree gives random logs and windows to the report, prom, openmetrics and serve.
func TestOutputsAgree(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			dir := writeRandomLogs(t, random)
			whole := agreedTotals(t, dir)
			for _, name := range []string{"etcd_write_stall_seconds_total", "etcd_unavailable_seconds_total", "unexplained_records_total"} {
				if whole.Sum("kubelog_"+name, nil) == 0 {
					t.Errorf("the logs do not move %s, so nothing is compared", name)
				}
			}

			exporter := harness.StartExporter(t, "serve", "--source.file="+filepath.Join(dir, "*.log"))
			exporter.WaitForScrape(t, "the totals of analyze", func(served harness.Metrics) error { return sameCounts(whole, served) })

			// Three windows cut the logs anywhere, in the middle of a stall too, and must add up to the whole.
			first := logsBegin().Add(logsLast/8 + time.Duration(random.Int64N(int64(logsLast/4)))).Truncate(time.Second)
			second := first.Add(logsLast/8 + time.Duration(random.Int64N(int64(logsLast/4)))).Truncate(time.Second)
			parts := slices.Concat(
				agreedTotals(t, dir, until(first)),
				agreedTotals(t, dir, since(first), until(second)),
				agreedTotals(t, dir, since(second)),
			)
			harness.Must(t, sameCounts(whole, parts))
		})
	}
}

func since(t time.Time) string { return "--since=" + t.Format(time.RFC3339) }

func until(t time.Time) string { return "--until=" + t.Add(-time.Nanosecond).Format(time.RFC3339Nano) }

func logsBegin() time.Time { return time.Date(2025, time.March, 3, 10, 0, 0, 0, time.UTC) }

const logsLast = 20 * time.Minute

// writeRandomLogs returns a directory with the logs of an apiserver and an etcd.
func writeRandomLogs(t *testing.T, random *rand.Rand) string {
	var apiserver, etcd strings.Builder
	// A runtime's frame gives each line its year.
	write := func(log *strings.Builder, at time.Time, text string) {
		for line := range strings.Lines(text) {
			log.WriteString(at.Format(time.RFC3339Nano) + " stderr F " + line)
		}
	}
	for at := logsBegin(); at.Before(logsBegin().Add(logsLast)); at = at.Add(time.Duration(1+random.IntN(4000)) * time.Millisecond) {
		slow := harness.SlowWrite{End: at, Duration: time.Duration(300+random.IntN(6000)) * time.Millisecond, Client: fmt.Sprint("client-", random.IntN(3))}
		switch random.IntN(12) {
		case 0:
			write(&apiserver, at, slow.Trace())
		case 1:
			slow.Err = "etcdserver: request timed out"
			write(&apiserver, at, slow.Trace())
			write(&etcd, at, slow.RequestStats())
		case 2:
			write(&etcd, at, slow.RequestStats())
		case 3:
			write(&etcd, at, harness.EtcdWarning(at, "slow fdatasync", `"took":"1.5s"`))
		case 4:
			write(&apiserver, at, harness.WebhookFailure(at, fmt.Sprint("hook-", random.IntN(3)), "closed", "EOF"))
		case 5:
			write(&apiserver, at, harness.EtcdWarning(at, "retrying of unary invoker failed", `"error":"rpc error: code = Unavailable desc = etcdserver: no leader"`))
		case 6:
			write(&apiserver, at, harness.KlogLine('E', at, "novel.go:1", fmt.Sprint("the flux capacitor failed ", random.IntN(100), " times")))
		case 7:
			write(&apiserver, at, harness.APIServerStart(at, "v1.34.3"))
		default:
			write(&apiserver, at, harness.KlogLine('I', at, "quiet.go:1", "all is well"))
		}
	}
	dir := t.TempDir()
	harness.Must(t, os.WriteFile(filepath.Join(dir, "kube-apiserver.log"), []byte(apiserver.String()), 0o600))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "etcd.log"), []byte(etcd.String()), 0o600))
	return dir
}

// agreedTotals returns --output=prom, once it has checked the other outputs of analyze against it.
func agreedTotals(t *testing.T, dir string, window ...string) harness.Metrics {
	t.Helper()
	output := func(format string) string {
		return harness.Output(t, harness.ExporterPath(t), slices.Concat([]string{"analyze", "--output=" + format, dir}, window)...)
	}
	totals := harness.ParseMetrics(t, output("prom"))
	if err := sameCounts(totals, lastSamples(t, output("openmetrics"))); err != nil {
		t.Errorf("openmetrics %v: %v", window, err)
	}
	if err := reportAgrees(output("json"), totals); err != nil {
		t.Errorf("the report %v: %v", window, err)
	}
	return totals
}

// lastSamples returns the value with which each series of a backfill ends.
func lastSamples(t *testing.T, openMetrics string) harness.Metrics {
	last := map[string]string{}
	for line := range strings.Lines(openMetrics) {
		end := strings.LastIndex(line, "} ")
		if end >= 0 && !strings.HasPrefix(line, "#") {
			series := strings.Replace(line[:end+1], `job="kubelog-exporter",instance="saved-logs"`, "", 1)
			last[strings.Replace(series, "{,", "{", 1)] = strings.Fields(line[end+1:])[0]
		}
	}
	var text strings.Builder
	for series, value := range last {
		text.WriteString(series + " " + value + "\n")
	}
	return harness.ParseMetrics(t, text.String())
}

// countsOf adds up each counter, and the count and sum of each histogram, by its labels.
func countsOf(m harness.Metrics) map[string]float64 {
	counts := map[string]float64{}
	for _, sample := range m {
		name := string(sample.Metric[model.MetricNameLabel])
		isCount := strings.HasSuffix(name, "_total") || strings.HasSuffix(name, "_count") || strings.HasSuffix(name, "_sum")
		// Every window reads every byte.
		if isCount && strings.HasPrefix(name, "kubelog_") && name != "kubelog_source_read_bytes_total" {
			counts[sample.Metric.String()] += float64(sample.Value)
		}
	}
	return counts
}

func sameCounts(want, got harness.Metrics) error {
	difference := countsOf(want)
	for series, value := range countsOf(got) {
		difference[series] -= value
	}
	var errs []error
	for series, missing := range difference {
		if math.Abs(missing) > 1e-4 {
			errs = append(errs, fmt.Errorf("%s is off by %g", series, -missing))
		}
	}
	return errors.Join(errs...)
}

func reportAgrees(document string, m harness.Metrics) error {
	var report struct {
		Totals struct {
			Records         float64 `json:"records"`
			Traces          float64 `json:"traces"`
			SlowRequests    float64 `json:"slow_requests"`
			Txns            float64 `json:"txns"`
			TxnErrors       float64 `json:"txn_errors"`
			TxnSeconds      float64 `json:"txn_seconds"`
			Stall           float64 `json:"write_stall_seconds"`
			StallObservable bool    `json:"stall_observable"`
			EtcdRequests    float64 `json:"etcd_slow_requests"`
			Fsyncs          float64 `json:"etcd_slow_fsyncs"`
			WebhookFailures float64 `json:"webhook_failures"`
			ParseErrors     float64 `json:"parse_errors"`
		}
		Unexplained []struct{ Count float64 }
	}
	if err := json.Unmarshal([]byte(document), &report); err != nil {
		return err
	}
	totals := report.Totals
	var unexplained, observable float64
	for _, pattern := range report.Unexplained {
		unexplained += pattern.Count
	}
	if totals.StallObservable {
		observable = 1
	}
	expect := func(name string, labels harness.Labels, want float64) error {
		return m.ExpectNear("kubelog_"+name, labels, want, 1e-3)
	}
	return errors.Join(
		expect("log_lines_total", nil, totals.Records),
		expect("traces_total", nil, totals.Traces),
		expect("slow_requests_total", nil, totals.SlowRequests),
		expect("etcd_txn_duration_seconds_count", nil, totals.Txns),
		expect("etcd_txn_duration_seconds_count", harness.Labels{"result": "error"}, totals.TxnErrors),
		expect("etcd_txn_duration_seconds_sum", nil, totals.TxnSeconds),
		expect("etcd_write_stall_seconds_total", nil, totals.Stall),
		expect("etcd_stall_observable", nil, observable),
		expect("etcd_server_request_duration_seconds_count", nil, totals.EtcdRequests),
		expect("etcd_server_fsync_duration_seconds_count", nil, totals.Fsyncs),
		expect("webhook_failures_total", nil, totals.WebhookFailures),
		expect("parse_errors_total", nil, totals.ParseErrors),
		expect("unexplained_records_total", nil, unexplained),
	)
}
