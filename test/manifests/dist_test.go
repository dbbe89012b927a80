package manifests

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestDistArchiveRunsTheDemoOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	platform := runtime.GOOS + "_" + runtime.GOARCH
	harness.Output(t, harness.Program(t, "make"), "-C", harness.Root(t), "dist", "chart", "DIST="+dist, "DIST_PLATFORMS="+platform)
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
	for _, file := range []string{"deploy/install.yaml", "deploy/prometheus/rules.yaml", "dashboards/overview.json", "docs/runbook.md", "completions/_kubelog_exporter"} {
		_, err := os.Stat(filepath.Join(unpacked, file))
		harness.Must(t, err)
	}

	// All reach the dashboards outside their own directories.
	for _, manifests := range []string{
		harness.Output(t, harness.Program(t, "kustomize"), "build", filepath.Join(unpacked, "deploy/kustomize/overlays/example")),
		harness.Output(t, harness.Program(t, "helm"), "template", filepath.Join(unpacked, "deploy/helm/kubelog-exporter"),
			"--set=dashboards.enabled=true"),
		harness.Output(t, harness.Program(t, "helm"), "template", filepath.Join(dist, "kubelog-exporter-"+version+".tgz"),
			"--set=dashboards.enabled=true"),
	} {
		if !strings.Contains(manifests, "Kubelog / Overview") {
			t.Error("the manifests of the archive lack the dashboards")
		}
	}

	checkReadme(t, unpacked)
	checkManPage(t, unpacked, version)
	checkCompletion(t, unpacked)

	binary := filepath.Join(unpacked, "kubelog_exporter")
	said := harness.Run(t, harness.Command{Path: filepath.Join(unpacked, "kubectl-kubelog"), Args: []string{"--version"}})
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

func checkReadme(t *testing.T, unpacked string) {
	readme := string(harness.ReadFile(t, filepath.Join(unpacked, "README.md")))
	if strings.Contains(readme, "make ") || strings.Contains(readme, "testdata") {
		t.Errorf("the README needs the checkout:\n%s", readme)
	}
	for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(readme, -1) {
		_, err := os.Stat(filepath.Join(unpacked, link[1]))
		harness.Must(t, err)
	}
}

func checkManPage(t *testing.T, unpacked, version string) {
	page := harness.Run(t, harness.Command{
		Path: harness.Program(t, "groff"), Args: []string{"-man", "-Tascii", "-ww", "-P-cbou", "kubelog_exporter.1"}, Dir: unpacked,
	})
	text := strings.Join(strings.Fields(page.Stdout), " ")
	if page.Stderr != "" || !strings.HasPrefix(text, "KUBELOG_EXPORTER(1) User Commands KUBELOG_EXPORTER(1) NAME kubelog_exporter") ||
		!strings.Contains(text, "--fail-on=SEVERITY") || !strings.Contains(text, "kubelog_exporter "+version) {
		t.Errorf("the man page is not sound: %s\n%s", page.Stderr, page.Stdout)
	}
}

func checkCompletion(t *testing.T, unpacked string) {
	const pressTab = `cd "$1" && . completions/kubelog_exporter && COMP_WORDS=(./kubelog_exporter "${@:2}") && COMP_CWORD=$(($# - 1)) &&
		_kubelog_exporter_bash_autocomplete && echo "${COMPREPLY[@]}"`
	for typed, want := range map[string]string{"ana": "analyze", "analyze --fail": "--fail-on", "analyze --output h": "html"} {
		got := harness.Output(t, "bash", append([]string{"-c", pressTab, "bash", unpacked}, strings.Fields(typed)...)...)
		if strings.TrimSpace(got) != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
}
