package manifests

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const systemdUnit = "deploy/systemd/kubelog_exporter.service"

func TestSystemdAcceptsTheUnit(t *testing.T) {
	t.Parallel()
	analyze := harness.Program(t, "systemd-analyze")
	// An unknown setting is only a warning, so any word about the unit is a failure.
	result := harness.Run(t, harness.Command{Path: analyze, Args: []string{"verify", harness.Root(t, systemdUnit)}})
	if result.ExitCode != 0 || strings.Contains(result.Stderr, "kubelog_exporter") {
		t.Errorf("systemd-analyze verify: exit status %d\n%s", result.ExitCode, result.Stderr)
	}
	// Exposure runs from 0 to 100, and a unit with no hardening has about 96.
	harness.Output(t, analyze, "security", "--offline=true", "--threshold=20", harness.Root(t, systemdUnit))
}

// A script stands in for journalctl, since the test has no journal.
func TestTheUnitsCommandCountsTheJournal(t *testing.T) {
	t.Parallel()
	command := regexp.MustCompile(`(?s)ExecStart=/bin/bash -fc '(.*?)'`).FindSubmatch(harness.ReadFile(t, harness.Root(t, systemdUnit)))
	if command == nil {
		t.Fatal("the unit has no command")
	}
	script := strings.NewReplacer("$$", "$", "\\\n", " ").Replace(string(command[1]))

	programs := t.TempDir()
	now := time.Now()
	entry := now.Format("2006-01-02T15:04:05.000000-0700") + " node k3s[7]: " +
		harness.WebhookFailure(now, "policy.example.com", "closed", "context deadline exceeded")
	journalctl := "#!/bin/sh\ncat " + harness.TempFile(t, "journal", entry) + "\n"
	harness.Must(t, os.WriteFile(filepath.Join(programs, "journalctl"), []byte(journalctl), 0o700))
	harness.Must(t, os.Symlink(harness.ExporterPath(t), filepath.Join(programs, "kubelog_exporter")))

	address := harness.FreeAddress(t)
	process := harness.Start(t, harness.Command{
		Path: "/bin/bash",
		Args: []string{"-fc", script},
		Env: []string{
			"PATH=" + programs + ":" + os.Getenv("PATH"),
			"STATE_DIRECTORY=" + t.TempDir(),
			"FLAGS=--web.listen-address=" + address,
		},
	})
	exporter := harness.Exporter{Process: process, Address: address}
	exporter.WaitReady(t)
	exporter.WaitForSum(t, "kubelog_webhook_failures_total", harness.Labels{"reason": "timeout"}, 1)
}

func TestTheCollectorScrapesAsPrometheusDoes(t *testing.T) {
	type prometheusConfig struct {
		ScrapeConfigs []map[string]any `json:"scrape_configs"`
	}
	type collectorConfig struct {
		Receivers struct {
			Prometheus struct{ Config prometheusConfig }
		}
	}
	want := readYAML[prometheusConfig](t, harness.Root(t, "deploy/prometheus/scrape-config.yaml"))
	got := readYAML[collectorConfig](t, harness.Root(t, "deploy/opentelemetry/collector.yaml")).Receivers.Prometheus.Config
	if len(want.ScrapeConfigs) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the Collector has %v, and Prometheus %v", got, want)
	}
}
