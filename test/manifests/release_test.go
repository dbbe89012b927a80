package manifests

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A namespace is one of its own on a real apiserver, in which Helm installs releases.
type namespace struct {
	server     *harness.APIServer
	name       string
	kubeconfig string
}

func newNamespace(t *testing.T, server *harness.APIServer, name string) namespace {
	t.Helper()
	body := fmt.Sprintf(`{"metadata":{"name":%q}}`, name)
	server.MustDo(t, harness.Request{Method: http.MethodPost, Path: "/api/v1/namespaces", Body: body})
	return namespace{server: server, name: name, kubeconfig: server.Kubeconfig(t)}
}

func (n namespace) helm(t *testing.T, args ...string) string {
	t.Helper()
	return harness.Output(t, harness.Program(t, "helm"), append(args, "--kubeconfig="+n.kubeconfig, "--namespace="+n.name)...)
}

// objectsOf returns KIND/NAME for each object of a release.
func (n namespace) objectsOf(t *testing.T, release string) []string {
	t.Helper()
	var names []string
	for _, o := range parseObjects(t, n.helm(t, "get", "manifest", release)) {
		names = append(names, o.Kind+"/"+o.Metadata.Name)
	}
	return names
}

func (n namespace) expectDaemonSet(t *testing.T, name, want string) {
	t.Helper()
	got := n.server.MustDo(t, harness.Request{Path: "/apis/apps/v1/namespaces/" + n.name + "/daemonsets/" + name}).Body
	if !strings.Contains(got, want) {
		t.Errorf("DaemonSet %s lacks %s:\n%s", name, want, got)
	}
}

// With --reuse-values the templates see only the values that the released chart had.
func testUpgrade(t *testing.T, server *harness.APIServer, version string) {
	for _, mode := range []string{"reuse-values", "reset-then-reuse-values"} {
		n := newNamespace(t, server, mode+"-"+strings.ReplaceAll(version, ".", "-"))
		n.helm(t, "install", "any-name", "testdata/kubelog-exporter-"+version+".tgz", "--set=dashboards.enabled=true")
		before := n.objectsOf(t, "any-name")

		n.helm(t, "upgrade", "any-name", chartDir(t), "--"+mode)
		after := n.objectsOf(t, "any-name")
		for _, name := range before {
			if !slices.Contains(after, name) {
				t.Errorf("--%s removed %s, and left %v", mode, name, after)
			}
		}

		n.helm(t, "upgrade", "any-name", chartDir(t), "--"+mode,
			"--set=commonLabels.team=a,serviceMonitor.enabled=false,networkPolicy.enabled=true,auditLog.path=/var/log/audit/audit.log",
			"--set=serviceAccount.name=reader")
		n.expectDaemonSet(t, "kubelog-exporter", `"serviceAccountName":"reader"`)
		n.server.MustDo(t, harness.Request{Path: "/api/v1/namespaces/" + n.name + "/serviceaccounts/reader"})
		n.expectDaemonSet(t, "kubelog-exporter", "--source.file=audit=")
	}
}

func testTwoReleases(t *testing.T, server *harness.APIServer) {
	const manyObjects = "--set=dashboards.enabled=true,networkPolicy.enabled=true,rules[0].name=kms,rules[0].contains=KMS"
	n := newNamespace(t, server, "two")
	n.helm(t, "install", "first", chartDir(t), manyObjects)
	n.helm(t, "install", "second", chartDir(t), manyObjects)
	n.expectDaemonSet(t, "kubelog-exporter", `"matchLabels":{"app.kubernetes.io/name":"kubelog-exporter"}`)
	n.expectDaemonSet(t, "second-kubelog-exporter", `"matchLabels":{"app.kubernetes.io/name":"second-kubelog-exporter"}`)

	before := n.objectsOf(t, "second")
	n.helm(t, "uninstall", "first")
	n.helm(t, "upgrade", "second", chartDir(t), manyObjects)
	after := n.objectsOf(t, "second")
	if !slices.Equal(before, after) {
		t.Errorf("with the first release gone, the second was renamed from %v to %v", before, after)
	}
}

// The operator's kinds get definitions that accept any content.
func testPackagedChart(t *testing.T, server *harness.APIServer) {
	for _, kind := range []string{"PodMonitor", "PrometheusRule"} {
		plural := strings.ToLower(kind) + "s"
		server.MustDo(t, harness.Request{Method: http.MethodPost, Path: "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", Body: fmt.Sprintf(
			`{"metadata":{"name":"%[1]s.monitoring.coreos.com"},"spec":{"group":"monitoring.coreos.com","scope":"Namespaced",
			"names":{"plural":%[1]q,"kind":%[2]q},"versions":[{"name":"v1","served":true,"storage":true,
			"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}`, plural, kind)})
	}
	dist := t.TempDir()
	harness.Output(t, harness.Program(t, "make"), "-C", harness.Root(t), "chart", "DIST="+dist)
	packaged, err := filepath.Glob(filepath.Join(dist, "*.tgz"))
	harness.Must(t, err)
	command := regexp.MustCompile("(?s)helm install [^`]+").Find(harness.ReadFile(t, harness.Root(t, "docs", "deploy.md")))
	args := []string{"install", "packaged", packaged[0]}
	for _, setting := range regexp.MustCompile(`--set (\S+)`).FindAllSubmatch(command, -1) {
		args = append(args, "--set="+string(setting[1]))
	}

	n := newNamespace(t, server, "packaged")
	server.Eventually(t, "the new kinds to be known", func() error {
		dryRun := slices.Concat(args, []string{"--dry-run=server", "--kubeconfig=" + n.kubeconfig, "--namespace=" + n.name})
		result := harness.Run(t, harness.Command{Path: harness.Program(t, "helm"), Args: dryRun})
		if result.ExitCode != 0 {
			return errors.New(result.Stderr)
		}
		return nil
	})
	n.helm(t, args...)
	for _, plural := range []string{"podmonitors", "prometheusrules"} {
		path := "/apis/monitoring.coreos.com/v1/namespaces/packaged/" + plural + "/kubelog-exporter"
		got := server.MustDo(t, harness.Request{Path: path}).Body
		if !strings.Contains(got, `"release":"monitoring"`) {
			t.Errorf("%s lacks the stack's label: %s", path, got)
		}
	}
}
