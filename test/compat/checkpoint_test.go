package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	checkpointFile = "checkpoint.json"
	// countsFile holds the counters and histograms that the release served when it wrote its checkpoint.
	countsFile = "counts.prom"

	webhookFailures = "kubelog_webhook_failures_total"
)

func TestCheckpointOpensWhole(t *testing.T) {
	t.Parallel()
	eachRelease(t, saveCheckpoint, checkCheckpoint)
}

func saveCheckpoint(t *testing.T, dir string) {
	stateDir := t.TempDir()
	exporter := serveLogs(t, podsDir, "--state.dir="+stateDir)
	var counts strings.Builder
	for line := range strings.Lines(get(t, exporter.URL("/metrics"))) {
		if isCount(line) && !strings.HasSuffix(line, " 0\n") {
			counts.WriteString(line)
		}
	}
	exporter.Stop(t)
	writeFile(t, filepath.Join(dir, countsFile), []byte(counts.String()))
	writeFile(t, filepath.Join(dir, checkpointFile), harness.ReadFile(t, filepath.Join(stateDir, checkpointFile)))
}

func isCount(line string) bool {
	name, _, _ := strings.Cut(strings.Replace(line, "{", " ", 1), " ")
	for _, suffix := range []string{"_total", "_count", "_sum", "_bucket"} {
		if strings.HasSuffix(name, suffix) {
			return strings.HasPrefix(name, "kubelog_")
		}
	}
	return false
}

// The exporter starts with --source.start=end, so the old counts can only come from the checkpoint, and a line that was
// logged while it was down counts only if the positions came back too.
func checkCheckpoint(t *testing.T, dir string) {
	released := harness.ParseMetrics(t, string(harness.ReadFile(t, filepath.Join(dir, countsFile))))
	stateDir := t.TempDir()
	writeFile(t, filepath.Join(stateDir, checkpointFile), harness.ReadFile(t, filepath.Join(dir, checkpointFile)))
	pods := t.TempDir()
	harness.Must(t, os.CopyFS(pods, os.DirFS(podsDir)))
	args := []string{"serve", "--source.pods-dir=" + pods, "--source.start=end", "--state.dir=" + stateDir}

	exporter := harness.StartExporter(t, args...)
	restored := exporter.Scrape(t)
	for _, sample := range released {
		if err := restored.Expect("", model.LabelSet(sample.Metric), float64(sample.Value)); err != nil {
			t.Error(err)
		}
	}
	if faults := restored.SumBy("kubelog_source_errors_total", "reason"); len(faults) > 0 {
		t.Errorf("source errors after the upgrade: %v", faults)
	}
	exporter.Kill(t)

	writeFile(t, filepath.Join(stateDir, checkpointFile), harness.ReadFile(t, filepath.Join(dir, checkpointFile)))
	at := time.Date(2026, time.December, 25, 11, 0, 0, 0, time.UTC)
	line := at.Format(time.RFC3339Nano) + " stderr F " + harness.WebhookFailure(at, "while-down.test", "open", "EOF")
	log := filepath.Join(pods, "kube-system_kube-apiserver-a_1", "kube-apiserver", "0.log")
	writeFile(t, log, append(harness.ReadFile(t, log), line...))
	exporter = harness.StartExporter(t, args...)
	harness.Must(t, exporter.Scrape(t).Expect(webhookFailures, nil, released.Sum(webhookFailures, nil)+1))
}

// serveLogs starts the exporter and waits until it has read the pod logs from their beginning to their end.
func serveLogs(t *testing.T, pods string, flags ...string) *harness.Exporter {
	t.Helper()
	args := append([]string{"serve", "--source.pods-dir=" + pods, "--source.start=beginning"}, flags...)
	exporter := harness.StartExporter(t, args...)
	analyzed := harness.ParseMetrics(t, harness.Output(t, harness.ExporterPath(t), "analyze", "--output=prom", pods))
	exporter.WaitForSum(t, "kubelog_log_lines_total", nil, analyzed.Sum("kubelog_log_lines_total", nil))
	return exporter
}
