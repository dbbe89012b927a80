package compat

import (
	"bytes"
	"errors"
	"fmt"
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
	journalFile    = "checkpoint.journal"
	rulesFlag      = "--rules.file=testdata/rules.yaml"
	apiserverLog   = "kube-system_kube-apiserver-a_1/kube-apiserver/0.log"
	// countsFile holds the counters and histograms that the release served when it wrote its checkpoint.
	countsFile = "counts.prom"

	webhookFailures = "kubelog_webhook_failures_total"
)

func TestCheckpointOpensWhole(t *testing.T) {
	t.Parallel()
	eachRelease(t, saveCheckpoint, checkCheckpoint)
}

// saveCheckpoint keeps what a killed exporter leaves: a checkpoint, and a journal that holds the apiserver's last line.
func saveCheckpoint(t *testing.T, dir string) {
	stateDir := t.TempDir()
	pods := t.TempDir()
	harness.Must(t, os.CopyFS(pods, os.DirFS(podsDir)))
	log := harness.ReadFile(t, filepath.Join(pods, apiserverLog))
	lastLine := bytes.LastIndexByte(log[:len(log)-1], '\n') + 1
	writeFile(t, filepath.Join(pods, apiserverLog), log[:lastLine])
	serveLogs(t, pods, "--state.dir="+stateDir, rulesFlag).Stop(t)

	exporter := serveLogs(t, pods, "--state.dir="+stateDir, rulesFlag)
	file, err := os.OpenFile(filepath.Join(pods, apiserverLog), os.O_WRONLY|os.O_APPEND, 0)
	harness.Must(t, err)
	_, err = file.Write(log[lastLine:])
	harness.Must(t, errors.Join(err, file.Close()))
	harness.Eventually(t, "a journal with the end of the log", func() error {
		journal, err := os.ReadFile(filepath.Join(stateDir, journalFile))
		if err == nil && !bytes.Contains(journal, fmt.Appendf(nil, `offset\":%d`, len(log))) {
			return errors.New("not yet")
		}
		return err
	})
	var counts strings.Builder
	for line := range strings.Lines(get(t, exporter.URL("/metrics"))) {
		if isCount(line) && !strings.HasSuffix(line, " 0\n") {
			counts.WriteString(line)
		}
	}
	exporter.Kill(t)
	writeFile(t, filepath.Join(dir, countsFile), []byte(counts.String()))
	copyState(t, stateDir, dir)
}

// copyState leaves out the journal if there is none, as in the first release.
func copyState(t *testing.T, from, to string) {
	t.Helper()
	writeFile(t, filepath.Join(to, checkpointFile), harness.ReadFile(t, filepath.Join(from, checkpointFile)))
	harness.Must(t, os.RemoveAll(filepath.Join(to, journalFile)))
	if journal, err := os.ReadFile(filepath.Join(from, journalFile)); err == nil {
		writeFile(t, filepath.Join(to, journalFile), journal)
	}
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
	copyState(t, dir, stateDir)
	pods := t.TempDir()
	harness.Must(t, os.CopyFS(pods, os.DirFS(podsDir)))
	args := []string{"serve", "--source.pods-dir=" + pods, "--source.start=end", "--state.dir=" + stateDir, rulesFlag}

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

	copyState(t, dir, stateDir)
	at := time.Date(2026, time.December, 25, 11, 0, 0, 0, time.UTC)
	line := at.Format(time.RFC3339Nano) + " stderr F " + harness.WebhookFailure(at, "while-down.test", "open", "EOF")
	log := filepath.Join(pods, apiserverLog)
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
