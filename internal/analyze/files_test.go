package analyze

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestTheJournalOfAServersSupervisorIsFound(t *testing.T) {
	const (
		rke2   = "Dec 25 10:00:01 n1 rke2[7]: "
		zap    = `{"level":"warn","ts":"2026-12-25T10:00:01Z","caller":"grpclog/grpclog.go:60","msg":"x"}` + "\n"
		logrus = `time="2026-12-25T10:00:01Z" level=info msg="Connecting to proxy"` + "\n"
	)
	for name, test := range map[string]struct {
		file, content string
		records       uint64
	}{
		"by its etcd client":      {file: "syslog", content: rke2 + zap + rke2 + logrus, records: 2},
		"by its unit":             {file: "rke2-server.log", content: rke2 + logrus, records: 1},
		"but not a worker's":      {file: "rke2-agent.log", content: rke2 + logrus},
		"nor another etcd client": {file: "syslog", content: "Dec 25 10:00:01 n1 backup[7]: " + zap},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, test.file), []byte(test.content), 0o600); err != nil {
				t.Fatal(err)
			}
			result := Run(t.Context(), Options{Input: input.Options{Paths: []string{dir}}}, func() Outputs { return Outputs{} })
			var records uint64
			for _, p := range result.Facts.Processes {
				records += p.Records
				// The apiserver has a log of its own, whose absence must still be told.
				if p.Component != parser.UnknownComponent {
					t.Errorf("the supervisor was taken for %s", p.Component)
				}
			}
			if records != test.records {
				t.Errorf("got %d records, want %d", records, test.records)
			}
		})
	}
}

// OpenShift keeps what each apiserver logged while it stopped, and nothing of its starts.
func TestTerminationLogsShowNoOutage(t *testing.T) {
	stopAt := func(clock string) string {
		return "I1225 " + clock + ".000000      12 controller.go:128] Shutting down kubernetes service endpoint reconciler\n"
	}
	dir := filepath.Join(t.TempDir(), "static-pods", "kube-apiserver")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for node, log := range map[string]string{
		"cp1": stopAt("10:00:00") + stopAt("10:04:00") + stopAt("10:08:00") + stopAt("10:30:00"),
		"cp2": stopAt("10:02:00") + stopAt("10:40:00"),
	} {
		if err := os.WriteFile(filepath.Join(dir, node+"-termination.log"), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := Run(t.Context(), Options{Input: input.Options{Paths: []string{dir}}}, func() Outputs { return Outputs{Report: report.NewBuilder()} })
	if len(result.Facts.Processes) != 2 {
		t.Fatalf("read %d logs, want 2", len(result.Facts.Processes))
	}
	if result.Findings.Severity >= report.Warning {
		t.Error(result.Findings.Summary)
	}
}
