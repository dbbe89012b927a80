package cli

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A clone holds only what is committed, so this finds an embedded file that is ignored or was never added.
func TestDemoOfAnInstalledClone(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(harness.Root(t, ".git")); err != nil {
		t.Skip("the checkout is not a git repository")
	}
	clone, bin, temporary := t.TempDir(), t.TempDir(), t.TempDir()
	harness.Output(t, harness.Program(t, "git"), "clone", "--quiet", "file://"+harness.Root(t), clone)
	// These settings are those of `make build`, whose compiled packages are then reused.
	install := harness.Run(t, harness.Command{
		Path: harness.Program(t, "go"), Args: []string{"install", "-trimpath", "./cmd/kubelog_exporter"},
		Dir: clone, Env: []string{"GOBIN=" + bin, "CGO_ENABLED=0"},
	})
	if install.ExitCode != 0 {
		t.Fatalf("go install: %s", install.Stderr)
	}
	harness.Must(t, os.RemoveAll(clone))

	address := harness.FreeAddress(t)
	e := harness.LaunchExporter(t, harness.Command{
		Path: filepath.Join(bin, "kubelog_exporter"), Args: []string{"demo", "--web.listen-address=" + address},
		Dir: t.TempDir(), Env: []string{"TMPDIR=" + temporary},
	})
	mustContain(t, e.Output(t), e.URL("/metrics"), e.URL("/report"))
	m := e.WaitForScrape(t, "txns and a slow disk", func(m harness.Metrics) error {
		if m.Sum("kubelog_etcd_txn_duration_seconds_count", nil) == 0 || m.Sum("kubelog_condition", harness.Labels{"cause": "disk_slow"}) == 0 {
			return errors.New("not both yet")
		}
		return nil
	})
	harness.Must(t, errors.Join(m.Expect("kubelog_parse_errors_total", nil, 0), m.Expect(sourceErrors, nil, 0), m.Expect(sourceFiles, nil, 12)))
	mustContain(t, get(t, e.URL("/"), http.StatusOK), `href="/report"`)
	mustContain(t, get(t, e.URL("/report"), http.StatusOK), "<html", "Slow disk on cp3")

	mustStop(t, e)
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v behind (%v)", left, err)
	}
}
