// Package manifests tests what deploy/ ships: the alerts, the chart, the
// kustomize files and the release archives.
package manifests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/manifests/overlay"
)

// An object is one rendered Kubernetes object, with the parts that tests compare.
type object struct {
	APIVersion, Kind string
	Metadata         struct {
		Name, Namespace string
		Labels          map[string]string
	}
	Data map[string]string // of a ConfigMap
	Spec struct {
		Template json.RawMessage // of a DaemonSet, with sorted keys
		Groups   []ruleGroup     // of a PrometheusRule
	}

	text string
}

// An option is a way to install, as chart values and as kustomize components.
type option struct {
	name       string
	values     []string
	components []string
}

// options returns the default, each option alone, and all of them together.
func options() []option {
	each := []option{
		{name: "default"},
		{name: "host network", values: []string{"hostNetwork=true"}, components: []string{"host-network"}},
		{name: "root", values: []string{"runAsRoot=true"}, components: []string{"root"}},
		{name: "Docker", values: []string{"logs.dockerDir=/var/lib/docker/containers"}, components: []string{"docker-logs"}},
		{name: "host state", values: []string{"state.hostPath=/var/lib/kubelog_exporter"}, components: []string{"host-state"}},
		{name: "SELinux", values: []string{"selinux=true"}, components: []string{"selinux"}},
		{name: "OpenShift", values: []string{"openshift=true"}, components: []string{"openshift"}},
		{name: "etcd log", values: []string{"logs.etcdFile=/var/log/etcd.log"}, components: []string{"from-end", "etcd-log"}},
		{name: "audit log", values: []string{"auditLog.path=/var/log/kubernetes/audit/audit.log"}, components: []string{"audit-log"}},
		{name: "rules", values: []string{"rules[0].name=kms", "rules[0].contains=KMS"}, components: []string{"rules"}},
		{name: "report", values: []string{"report.enabled=true"}, components: []string{"report"}},
		{name: "Grafana", values: []string{"dashboards.enabled=true"}, components: []string{"grafana"}},
		{
			name:       "operator",
			values:     []string{"podMonitor.enabled=true", "prometheusRule.enabled=true"},
			components: []string{"prometheus-operator"},
		},
	}
	all := option{name: "everything"}
	for _, o := range each {
		all.values = append(all.values, o.values...)
		all.components = append(all.components, o.components...)
	}
	return append(each, all)
}

func chartDir(t *testing.T) string { return harness.Root(t, "deploy", "helm", "kubelog-exporter") }

// setFlags turns values into Helm's flags. A value is NAME=TEXT, or NAME:=JSON.
func setFlags(values ...string) []string {
	var flags []string
	for _, value := range values {
		name, text, isJSON := strings.Cut(value, ":=")
		if isJSON {
			flags = append(flags, "--set-json", name+"="+text)
		} else {
			flags = append(flags, "--set", value)
		}
	}
	return flags
}

// helm runs `helm template` or `helm lint` on the chart.
func helm(t *testing.T, command string, values ...string) harness.Result {
	t.Helper()
	args := slices.Concat(strings.Fields(command), []string{chartDir(t), "--namespace=kube-system"}, setFlags(values...))
	return harness.Run(t, harness.Command{Path: harness.Program(t, "helm"), Args: args})
}

func renderChart(t *testing.T, values ...string) []object {
	t.Helper()
	result := helm(t, "template", values...)
	if result.ExitCode != 0 {
		t.Fatalf("helm template %v: %s", values, result.Stderr)
	}
	return parseObjects(t, result.Stdout)
}

func renderKustomize(t *testing.T, components ...string) []object {
	t.Helper()
	return parseObjects(t, overlay.Build(t, components...))
}

func parseObjects(t *testing.T, stream string) []object {
	t.Helper()
	var objects []object
	for _, text := range regexp.MustCompile(`(?m)^---$`).Split(stream, -1) {
		o := object{text: text}
		harness.Must(t, yaml.Unmarshal([]byte(text), &o))
		if o.Kind != "" {
			objects = append(objects, o)
		}
	}
	return objects
}

func find(t *testing.T, objects []object, kind string) object {
	t.Helper()
	i := slices.IndexFunc(objects, func(o object) bool { return o.Kind == kind })
	if i < 0 {
		t.Fatalf("no %s was rendered", kind)
	}
	return objects[i]
}

func readYAML[T any](t *testing.T, path string) T {
	t.Helper()
	var value T
	harness.Must(t, yaml.Unmarshal(harness.ReadFile(t, path), &value))
	return value
}

// glob returns the files of the checkout that match, and there must be some.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(harness.Root(t, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func TestGeneratedFilesAreUpToDate(t *testing.T) {
	t.Parallel()
	checkout := t.TempDir()
	regenerated := filepath.Join(checkout, "deploy")
	harness.Must(t, os.CopyFS(regenerated, os.DirFS(harness.Root(t, "deploy"))))
	harness.Must(t, os.CopyFS(filepath.Join(checkout, "docs"), os.DirFS(harness.Root(t, "docs"))))
	for _, source := range []string{"dashboards", "go.mod", "go.sum", "internal", "parser"} {
		harness.Must(t, os.Symlink(harness.Root(t, source), filepath.Join(checkout, source)))
	}
	path := []string{filepath.Dir(harness.Program(t, "helm")), filepath.Dir(harness.Program(t, "kustomize")), os.Getenv("PATH")}
	harness.Output(t, "env", "PATH="+strings.Join(path, ":"), filepath.Join(regenerated, "generate.sh"))

	diff := harness.Run(t, harness.Command{Path: "diff", Args: []string{"-ru", harness.Root(t, "deploy"), regenerated}})
	if diff.ExitCode != 0 {
		t.Errorf("run `make generate-deploy`:\n%.4000s%s", diff.Stdout, diff.Stderr)
	}
}
