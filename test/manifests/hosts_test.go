package manifests

import (
	"fmt"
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

// journal is a directory of real journal files.
type journal struct {
	dir   string
	files int
}

// logFailure adds a file with a failed call of a webhook, as a unit logged it.
func (j *journal) logFailure(t *testing.T, unit, webhook string) {
	t.Helper()
	j.files++
	now := time.Now()
	entry := fmt.Sprintf("__REALTIME_TIMESTAMP=%d\n__MONOTONIC_TIMESTAMP=%d\n_BOOT_ID=%s\n"+
		"_HOSTNAME=node\n_SYSTEMD_UNIT=%s.service\nSYSLOG_IDENTIFIER=%[4]s\n_PID=7\nMESSAGE=%s\n",
		now.UnixMicro(), j.files, strings.Repeat("ab", 16), unit, harness.WebhookFailure(now, webhook, "closed", "context deadline exceeded"))
	name := fmt.Sprintf("%d.journal", j.files)
	written := filepath.Join(t.TempDir(), name)
	harness.Output(t, harness.Program(t, "/lib/systemd/systemd-journal-remote"), "--output="+written, harness.TempFile(t, "export", entry))
	harness.Must(t, os.Rename(written, filepath.Join(j.dir, name)))
}

// unitCommand returns the script of a setting, as systemd would hand it to bash.
func unitCommand(t *testing.T, setting string, env ...string) harness.Command {
	t.Helper()
	match := regexp.MustCompile(`(?s)\n` + setting + `=-?/bin/bash (-\w+) '(.*?)'`).FindSubmatch(harness.ReadFile(t, harness.Root(t, systemdUnit)))
	if match == nil {
		t.Fatalf("the unit has no %s", setting)
	}
	script := strings.NewReplacer("$$", "$", "\\\n", " ").Replace(string(match[2]))
	return harness.Command{Path: "/bin/bash", Args: []string{string(match[1]), script}, Env: env}
}

func TestTheUnitKeepsItsPlaceInTheJournal(t *testing.T) {
	t.Parallel()
	harness.Program(t, "journalctl")
	j := &journal{dir: t.TempDir()}
	programs, state := t.TempDir(), t.TempDir()
	harness.Must(t, os.Symlink(harness.ExporterPath(t), filepath.Join(programs, "kubelog_exporter")))
	start := func() (exporter harness.Exporter, stop func()) {
		runtime := "RUNTIME_DIRECTORY=" + t.TempDir()
		exporter.Address = harness.FreeAddress(t)
		exporter.Process = harness.Start(t, unitCommand(t, "ExecStart", runtime,
			"PATH="+programs+":"+os.Getenv("PATH"),
			"STATE_DIRECTORY="+state,
			"UNITS=--unit=k3s --directory="+j.dir,
			"FLAGS=--web.zero-first-hold=0s --web.listen-address="+exporter.Address))
		exporter.WaitReady(t)
		return exporter, func() {
			harness.Run(t, unitCommand(t, "ExecStop", runtime, fmt.Sprint("MAINPID=", exporter.Pid())))
			status := exporter.Wait(t)
			if status != 0 {
				t.Errorf("exit status %d: %s", status, exporter.Output(t))
			}
		}
	}
	const failures = "kubelog_webhook_failures_total"

	j.logFailure(t, "k3s", "before.example.com")
	exporter, stop := start()
	exporter.Eventually(t, "the first cursor", func() error {
		_, err := os.Stat(filepath.Join(state, "journal-cursor"))
		return err
	})
	j.logFailure(t, "k3s", "running.example.com")
	exporter.WaitForSum(t, failures, harness.Labels{"webhook": "running.example.com"}, 1)
	stop()

	j.logFailure(t, "other", "other.example.com")
	j.logFailure(t, "k3s", "stopped.example.com")
	exporter, stop = start()
	defer stop()
	counts := exporter.WaitForSum(t, failures, harness.Labels{"webhook": "stopped.example.com"}, 1)
	harness.Must(t, counts.Expect(failures, nil, 2))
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
