package manifests

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestDistArchiveRunsTheDemoOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	platform := runtime.GOOS + "_" + runtime.GOARCH
	harness.Output(t, harness.Program(t, "make"), "-C", harness.Root(t), "dist", "DIST="+dist, "DIST_PLATFORMS="+platform)
	check := harness.Run(t, harness.Command{Path: "sha256sum", Args: []string{"--check", "--strict", "sha256sums.txt"}, Dir: dist})
	if check.ExitCode != 0 {
		t.Fatalf("sha256sum: %s%s", check.Stdout, check.Stderr)
	}

	// Taking the version from the chart shows that the Makefile has the same one.
	version := readYAML[struct{ AppVersion string }](t, filepath.Join(chartDir(t), "Chart.yaml")).AppVersion
	name := "kubelog_exporter-" + version + "." + runtime.GOOS + "-" + runtime.GOARCH
	elsewhere := t.TempDir()
	harness.Output(t, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"), "-C", elsewhere)
	unpacked := filepath.Join(elsewhere, name)
	for _, file := range []string{"deploy/install.yaml", "deploy/prometheus/rules.yaml", "dashboards/overview.json", "docs/runbook.md"} {
		_, err := os.Stat(filepath.Join(unpacked, file))
		harness.Must(t, err)
	}

	// Both reach the dashboards outside their own directories.
	for _, manifests := range []string{
		harness.Output(t, harness.Program(t, "kustomize"), "build", filepath.Join(unpacked, "deploy/kustomize/overlays/example")),
		harness.Output(t, harness.Program(t, "helm"), "template", filepath.Join(unpacked, "deploy/helm/kubelog-exporter"),
			"--set=dashboards.enabled=true"),
	} {
		if !strings.Contains(manifests, "Kubelog / Overview") {
			t.Error("the manifests of the archive lack the dashboards")
		}
	}

	binary := filepath.Join(unpacked, "kubelog_exporter")
	said := harness.Run(t, harness.Command{Path: binary, Args: []string{"--version"}})
	if !strings.Contains(said.Stdout+said.Stderr, "version "+version) {
		t.Errorf("--version does not say %s: %+v", version, said)
	}
	demo := harness.LaunchExporter(t, harness.Command{Path: binary, Args: []string{"demo"}, Dir: elsewhere})
	demo.WaitReady(t)
	demo.WaitForScrape(t, "the demo's first stall", func(m harness.Metrics) error {
		if m.Sum("kubelog_etcd_write_stall_seconds_total", nil) == 0 {
			return errors.New("no stall yet")
		}
		return nil
	})
	status := demo.Stop(t)
	if status != 0 {
		t.Errorf("exit status %d after SIGTERM", status)
	}
}
