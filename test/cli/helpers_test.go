// Package cli tests the serve and demo commands from outside, as an operator runs them.
package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	failures     = "kubelog_webhook_failures_total"
	sourceErrors = "kubelog_source_errors_total"
	sourceFiles  = "kubelog_source_files"
)

// counts is a number of failures for each webhook.
type counts = map[string]float64

// failure is one failed call of the named webhook, now.
func failure(webhook string) string {
	return harness.WebhookFailure(time.Now(), webhook, "open", "context deadline exceeded")
}

// waitForFailures waits until the failures are these and no others.
func waitForFailures(t *testing.T, e *harness.Exporter, want counts) harness.Metrics {
	t.Helper()
	return e.WaitForScrape(t, "the webhook failures", func(m harness.Metrics) error {
		if got := m.SumBy(failures, "webhook"); !maps.Equal(got, want) {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}

// waitForSourceError is for a lasting fault, which is counted again and again.
func waitForSourceError(t *testing.T, e *harness.Exporter, reason string) {
	t.Helper()
	e.WaitForScrape(t, "a source error "+reason, func(m harness.Metrics) error {
		if m.SumBy(sourceErrors, "reason")[reason] == 0 {
			return errors.New("none was counted")
		}
		return nil
	})
}

func apiserverLog(t *testing.T, podsDir string) *harness.PodLog {
	t.Helper()
	return harness.NewPodLog(t, podsDir, harness.PodLogOptions{Container: "kube-apiserver"})
}

func component(name string) harness.Labels { return harness.Labels{"component": harness.Value(name)} }

func appendTo(t *testing.T, path string, text ...string) {
	t.Helper()
	harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	harness.Must(t, err)
	_, err = file.WriteString(strings.Join(text, ""))
	harness.Must(t, errors.Join(err, file.Close()))
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}

func mustStop(t *testing.T, e *harness.Exporter) {
	t.Helper()
	if status := e.Stop(t); status != 0 {
		t.Fatalf("exit status %d after SIGTERM, want 0", status)
	}
}

// mustRefuse runs the exporter, and wants an exit status and one message with all these parts.
func mustRefuse(t *testing.T, args []string, status int, parts ...string) {
	t.Helper()
	if !strings.Contains(strings.Join(args, " "), "--web.listen-address") {
		args = append(args, "--web.listen-address=127.0.0.1:0")
	}
	process := harness.Start(t, harness.Command{Path: harness.ExporterPath(t), Args: append(args, "--log.level=error")})
	if got := process.Wait(t); got != status {
		t.Errorf("exit status %d, want %d", got, status)
	}
	output := process.Output(t)
	if strings.Count(output, "\n") != 1 || !strings.HasPrefix(output, "kubelog_exporter: ") {
		t.Errorf("want one message, got:\n%s", output)
	}
	mustContain(t, output, parts...)
}
