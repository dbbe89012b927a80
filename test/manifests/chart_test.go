package manifests

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestChartAndKustomizeGiveTheSameObjects(t *testing.T) {
	t.Parallel()
	identities := func(objects []object) []string {
		var names []string
		for _, o := range objects {
			names = append(names, o.Kind+"/"+o.Metadata.Namespace+"/"+o.Metadata.Name)
		}
		return slices.Sorted(slices.Values(names))
	}
	for _, o := range options() {
		t.Run(o.name, func(t *testing.T) {
			lint := helm(t, "lint --strict", o.values...)
			if lint.ExitCode != 0 {
				t.Errorf("helm lint: %s%s", lint.Stdout, lint.Stderr)
			}
			chart := renderChart(t, o.values...)
			kustomize := renderKustomize(t, o.components...)
			if !slices.Equal(identities(chart), identities(kustomize)) {
				t.Errorf("the chart gives %v, and kustomize %v", identities(chart), identities(kustomize))
			}
			chartPod := find(t, chart, "DaemonSet").Spec.Template
			kustomizePod := find(t, kustomize, "DaemonSet").Spec.Template
			if !slices.Equal(chartPod, kustomizePod) {
				t.Errorf("the pods differ:\nchart:     %s\nkustomize: %s", chartPod, kustomizePod)
			}
		})
	}
}

func TestEveryComponentIsAnOption(t *testing.T) {
	all := options()[len(options())-1]
	for _, dir := range glob(t, "deploy/kustomize/components/*") {
		if !slices.Contains(all.components, filepath.Base(dir)) {
			t.Errorf("options() does not test %s", dir)
		}
	}
}

func TestExampleOverlayLabelsWhatTheOperatorSelects(t *testing.T) {
	example := harness.Root(t, "deploy/kustomize/overlays/example")
	objects := parseObjects(t, harness.Output(t, harness.Program(t, "kustomize"), "build", example))
	for _, kind := range []string{"PodMonitor", "PrometheusRule"} {
		if labels := find(t, objects, kind).Metadata.Labels; labels["release"] == "" {
			t.Errorf("the %s has the labels %v", kind, labels)
		}
	}
	if pod := string(find(t, objects, "DaemonSet").Spec.Template); !strings.Contains(pod, `"registry.example.com/kubelog_exporter:`) {
		t.Errorf("the image was not replaced: %s", pod)
	}
}

func TestInstallFileHasTheDocumentedDefaults(t *testing.T) {
	objects := parseObjects(t, string(harness.ReadFile(t, harness.Root(t, "deploy", "install.yaml"))))
	for _, o := range objects {
		if o.Kind != "DaemonSet" && o.Kind != "ServiceAccount" {
			t.Errorf("install.yaml holds a %s", o.Kind)
		}
	}
	pod := string(find(t, objects, "DaemonSet").Spec.Template)
	for _, want := range []string{
		`{"matchExpressions":[{"key":"node-role.kubernetes.io/control-plane","operator":"Exists"}]}`,
		`{"matchExpressions":[{"key":"node-role.kubernetes.io/master","operator":"Exists"}]}`,
		`{"matchExpressions":[{"key":"node-role.kubernetes.io/api-server","operator":"Exists"}]}`,
		`{"matchExpressions":[{"key":"node-role.kubernetes.io/etcd","operator":"Exists"}]}`,
		`"tolerations":[{"operator":"Exists"}]`,
		`"priorityClassName":"system-node-critical"`,
		`"automountServiceAccountToken":false`,
		`"runAsGroup":0,"runAsNonRoot":true,"runAsUser":65532`,
		`"readOnlyRootFilesystem":true`,
		`{"mountPath":"/var/log/pods","name":"pod-logs","readOnly":true}`,
		`{"emptyDir":{},"name":"state"}`,
		`"livenessProbe":{"failureThreshold":6,"httpGet":{"path":"/-/healthy"`,
		`"readinessProbe":{"httpGet":{"path":"/-/ready"`,
		`"limits":{"memory":`,
	} {
		if !strings.Contains(pod, want) {
			t.Errorf("the pod lacks %s", want)
		}
	}
}

func TestBothWaysShipTheSourceRulesAndDashboards(t *testing.T) {
	t.Parallel()
	wantRules := sourceRules(t)
	for i := range wantRules {
		wantRules[i].Expr = chartMark.ReplaceAllString(wantRules[i].Expr, "")
	}
	wantDashboards := map[string]string{}
	for _, path := range glob(t, "dashboards/*.json") {
		wantDashboards["kubelog-"+filepath.Base(path)] = string(harness.ReadFile(t, path))
	}
	for way, objects := range map[string][]object{
		"chart":     renderChart(t, "prometheusRule.enabled=true", "dashboards.enabled=true"),
		"kustomize": renderKustomize(t, "prometheus-operator", "grafana"),
	} {
		if got := flatten(find(t, objects, "PrometheusRule").Spec.Groups); !reflect.DeepEqual(got, wantRules) {
			t.Errorf("%s: the default rules are not those of rules.yaml:\n got %v\nwant %v", way, got, wantRules)
		}
		dashboards := map[string]string{}
		for _, o := range objects {
			if o.Metadata.Labels["grafana_dashboard"] == "1" {
				maps.Copy(dashboards, o.Data)
			}
		}
		if !maps.Equal(dashboards, wantDashboards) {
			t.Errorf("%s: the ConfigMaps %v are not dashboards/*.json", way, slices.Sorted(maps.Keys(dashboards)))
		}
	}
}

func TestAlertValuesReachTheRules(t *testing.T) {
	t.Parallel()
	groups := find(t, renderChart(t, "fullnameOverride=mine", "rules[0].name=kms", "rules[0].contains=KMS",
		`report:={"url": "http://{{ $labels.instance }}:9999/"}`, `prometheusRule:={
		"enabled": true, "runbookURL": "https://wiki.example.com/$1/kubelog",
		"disabled": ["KubelogTracesOff", "KubelogLatencyNotObservable"],
		"thresholds": {"stallWarningSeconds": 7.5, "stallCriticalSeconds": 45, "txnCriticalSeconds": 2.5,
			"etcdUnavailableErrors": 12, "lagBytes": 1073741824, "parseErrors": 99,
			"etcdDownSeconds": 40, "throttledRequests": 500, "failedShare": 0.2}}`), "PrometheusRule").Spec.Groups

	rules := map[string]rule{}
	for _, r := range flatten(groups) {
		rules[r.Alert+" "+r.Labels.Threshold] = r
		if want := "https://wiki.example.com/$1/kubelog#" + strings.ToLower(r.Alert); r.Annotations.RunbookURL != want {
			t.Errorf("runbook_url = %s, want %s", r.Annotations.RunbookURL, want)
		}
	}
	if _, kept := rules["KubelogTracesOff "]; kept || len(rules) != len(sourceRules(t))-2 {
		t.Errorf("with two alerts disabled, these are left: %v", slices.Sorted(maps.Keys(rules)))
	}
	for alert, want := range map[string]string{
		"KubelogEtcdWriteStall stallWarningSeconds":      "> 7.5\n",
		"KubelogEstimatedWriteStall stallWarningSeconds": "> 7.5\n",
		"KubelogEtcdUnavailable stallCriticalSeconds":    "> 45\n",
		"KubelogEtcdUnavailable etcdUnavailableErrors":   ">= 12\n",
		"KubelogEtcdUnavailable etcdDownSeconds":         "> 40\n",
		"KubelogClientThrottled throttledRequests":       ">= 500\n",
		"KubelogRequestsFailing failedShare":             "> 0.2\n",
		"KubelogFallingBehind ":                          "> 1073741824\n",
		"KubelogParseErrors ":                            "> 99\n",
	} {
		if !strings.Contains(rules[alert].Expr, want) {
			t.Errorf("no line of %s ends in %q:\n%s", alert, want, rules[alert].Expr)
		}
	}
	txn := rules["KubelogEtcdUnavailable txnCriticalSeconds"]
	if strings.Count(txn.Expr, `le=~"2.5(`) != 4 || !strings.Contains(txn.Annotations.Summary, " 2.5 s") {
		t.Errorf("the bound is not 2.5 throughout %+v", txn)
	}

	if want := "http://{{ $labels.instance }}:9999/report?since=1h"; txn.Annotations.ReportURL != want {
		t.Errorf("report_url = %s, want %s", txn.Annotations.ReportURL, want)
	}
	if report := txn.Annotations.Report; !strings.HasSuffix(report, "/kubelog#read-the-report") {
		t.Errorf("the way to the report has the default runbook: %s", report)
	}
	for _, want := range []string{"name=mine --field-selector", "/var/log/pods --rules.file="} {
		if !strings.Contains(txn.Annotations.Description, want) {
			t.Errorf("the first command lacks %q: %s", want, txn.Annotations.Description)
		}
	}
	if link := rules["KubelogWebhookFailedClosed "].Annotations.ReportURL; link != "" {
		t.Errorf("an alert that names no node links to %s", link)
	}

	text, err := json.Marshal(ruleFile{Groups: groups})
	harness.Must(t, err)
	harness.Output(t, harness.Program(t, "promtool"), "check", "rules", harness.TempFile(t, "rules.yaml", string(text)))
}

func TestChartRefusesBadValues(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"hostNetwrk=true":                                     "hostNetwrk",
		"image.digest=abc":                                    "digest",
		"fullnameOverride=Upper":                              "fullnameOverride",
		"auditLog.path=/audit.log":                            "/auditLog/path",
		"auditLog.path=/var/log/audit/":                       "/auditLog/path",
		"rules[0].contains=nameless":                          "/rules/0",
		"serviceMonitor.interval=60s":                         "interval",
		"serviceMonitor.enabled=true,podMonitor.enabled=true": "counted twice",
		"openshift=true,serviceAccount.create=false":          "set serviceAccount.name",
		"prometheusRule.additionalRuleLabels.my-team=a":       "my-team",
		"podMonitor.namespace=Upper":                          "/podMonitor/namespace",
		"port=80":                                             "/port",
		"state.hostPath=relative":                             "hostPath",
		"podMonitor.interval=60s":                             "interval",
		"prometheusRule.thresholds.txnCriticalSeconds=3":      "txnCriticalSeconds",
		"prometheusRule.thresholds.stallWarningSeconds=x":     "stallWarningSeconds",
		"prometheusRule.disabled={KubelogEtcdDown}":           "KubelogEtcdDown is now part of KubelogEtcdUnavailable",
		"prometheusRule.disabled={KubelogEtcd}":               `no alert named "KubelogEtcd"`,
	} {
		result := helm(t, "template", value)
		if result.ExitCode == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("--set %s: exit status %d, want an error with %q: %s", value, result.ExitCode, want, result.Stderr)
		}
	}
}
