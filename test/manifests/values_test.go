package manifests

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A chartValue is a setting that has no kustomize component, and its effect.
type chartValue struct {
	name   string
	values []string
	kind   string   // of the object that it changes; a DaemonSet by default
	want   []string // parts of that object, as JSON with sorted keys
}

func chartValues() []chartValue {
	digest := "sha256:" + strings.Repeat("ab", 32)
	return []chartValue{
		{
			name:   "nameOverride",
			values: []string{"nameOverride=part"},
			want:   []string{`"name":"release-name-part"`, `"matchLabels":{"app.kubernetes.io/name":"release-name-part"}`},
		},
		{
			name:   "fullnameOverride",
			values: []string{"fullnameOverride=whole", "nameOverride=part"},
			want:   []string{`"serviceAccountName":"whole"`, `"matchLabels":{"app.kubernetes.io/name":"whole"}`},
		},
		{
			name:   "commonLabels",
			values: []string{`commonLabels:={"team": "a", "app.kubernetes.io/name": "no"}`},
			want: []string{
				`"team":"a"},"name":"kubelog-exporter"`,
				`"labels":{"app.kubernetes.io/name":"kubelog-exporter","team":"a"}`,
				`"matchLabels":{"app.kubernetes.io/name":"kubelog-exporter"}`,
			},
		},
		{
			name:   "nodeSelector",
			values: []string{"nodeSelector.pool=control", "affinity=null"},
			want:   []string{`"nodeSelector":{"pool":"control"}`, `"spec":{"automountServiceAccountToken"`},
		},
		{
			name:   "image.digest",
			values: []string{"image.tag=v1", "image.digest=" + digest},
			want:   []string{`"image":"localhost/kubelog_exporter:v1@` + digest + `"`},
		},
		{
			name:   "global.imageRegistry in place of another",
			values: []string{"global.imageRegistry=mirror.example.com", "image.repository=old.example.com:5000/team/exporter"},
			want:   []string{`"image":"mirror.example.com/team/exporter:`},
		},
		{
			name:   "global.imageRegistry where there was none",
			values: []string{"global.imageRegistry=mirror.example.com", "image.repository=team/exporter"},
			want:   []string{`"image":"mirror.example.com/team/exporter:`},
		},
		{
			name:   "extraEnv",
			values: []string{"hostNetwork=true", `extraEnv:=[{"name": "GOMEMLIMIT", "value": "64MiB"}]`},
			want:   []string{`{"name":"NODE_IP"`, `{"name":"GOMEMLIMIT","value":"64MiB"}`},
		},
		{
			name: "extraVolumes",
			values: []string{
				`extraVolumes:=[{"name": "tmp", "emptyDir": {}}]`,
				`extraVolumeMounts:=[{"name": "tmp", "mountPath": "/tmp"}]`,
			},
			want: []string{`{"emptyDir":{},"name":"tmp"}`, `{"mountPath":"/tmp","name":"tmp"}`},
		},
		{
			name:   "podSecurityContext",
			values: []string{`podSecurityContext:={"runAsUser": 0, "runAsGroup": 1000680000}`},
			want:   []string{`{"runAsGroup":1000680000,"runAsNonRoot":false,"runAsUser":0,"seccompProfile":{"type":"RuntimeDefault"}}`},
		},
		{
			name:   "securityContext",
			values: []string{"securityContext.readOnlyRootFilesystem=false"},
			want:   []string{`{"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"readOnlyRootFilesystem":false}`},
		},
		{
			name:   "updateStrategy",
			values: []string{"updateStrategy.type=OnDelete"},
			want:   []string{`"updateStrategy":{"type":"OnDelete"}`},
		},
		{
			name:   "Talos",
			values: []string{"auditLog.path=/var/log/audit/kube/kube-apiserver.log", "auditLog.runAsUser=65534", "auditLog.userNames=true"},
			want: []string{
				`"--source.start=end","--source.file=audit=/host/audit/kube-apiserver.log","--audit.user-names"`,
				`"path":"/var/log/audit/kube"`,
				`"runAsGroup":0,"runAsNonRoot":true,"runAsUser":65534`,
				`"capabilities":{"drop":["ALL"]}`,
			},
		},
		{
			name:   "root and another user's audit log",
			values: []string{"auditLog.path=/var/log/audit/kube/kube-apiserver.log", "auditLog.runAsUser=65534", "runAsRoot=true"},
			want:   []string{`"runAsUser":0`, `"capabilities":{"add":["DAC_OVERRIDE"],"drop":["ALL"]}`},
		},
		{
			name:   "a start of one's own",
			values: []string{"logs.etcdFile=/var/log/etcd.log", "extraArgs={--source.start=beginning}"},
			want:   []string{`kubelog_exporter","--source.file=etcd=/host/etcd/etcd.log","--source.start=beginning"]`},
		},
		{
			name:   "serviceMonitor",
			values: []string{"serviceMonitor.enabled=true", "serviceMonitor.labels.release=stack", "fullnameOverride=whole"},
			kind:   "ServiceMonitor",
			want: []string{
				`"release":"stack"`,
				`"endpoints":[{"interval":"15s","port":"metrics"`,
				`"replacement":"kubelog-exporter","targetLabel":"job"`,
				`"replacement":"whole","targetLabel":"exporter"`,
			},
		},
		{
			name:   "a monitor in another namespace",
			values: []string{"podMonitor.enabled=true", "podMonitor.namespace=monitoring"},
			kind:   "PodMonitor",
			want:   []string{`"namespace":"monitoring"`, `"namespaceSelector":{"matchNames":["kube-system"]}`},
		},
		{
			name:   "a ServiceMonitor in another namespace than its Service",
			values: []string{"serviceMonitor.enabled=true", "serviceMonitor.namespace=monitoring"},
			kind:   "Service",
			want:   []string{`"namespace":"kube-system"`},
		},
		{
			name:   "rules in another namespace, with more labels",
			values: []string{`prometheusRule:={"enabled": true, "namespace": "monitoring", "additionalRuleLabels": {"team": "a", "severity": "no"}}`},
			kind:   "PrometheusRule",
			want:   []string{`"namespace":"monitoring"`, `"severity":"critical","team":"a"}`, `"severity":"warning","team":"a"}`},
		},
		{
			name:   "serviceAccount.name",
			values: []string{"serviceAccount.name=whole"},
			kind:   "ServiceAccount",
			want:   []string{`"name":"whole"`},
		},
		{
			name:   "an account of one's own",
			values: []string{"serviceAccount.create=false", "serviceAccount.name=whole"},
			want:   []string{`"serviceAccountName":"whole"`},
		},
		{
			name:   "an account of one's own on OpenShift",
			values: []string{"serviceAccount.create=false", "serviceAccount.name=whole", "openshift=true"},
			kind:   "RoleBinding",
			want:   []string{`{"kind":"ServiceAccount","name":"whole"`},
		},
		{
			name:   "networkPolicy",
			values: []string{"networkPolicy.enabled=true", "networkPolicy.from[0].podSelector.matchLabels.app=prometheus"},
			kind:   "NetworkPolicy",
			want:   []string{`"ingress":[{"from":[{"podSelector":{"matchLabels":{"app":"prometheus"}}}],"ports":[{"port":"metrics"}]}]`},
		},
	}
}

func TestChartValuesTakeEffect(t *testing.T) {
	t.Parallel()
	for _, v := range chartValues() {
		t.Run(v.name, func(t *testing.T) {
			kind := v.kind
			if kind == "" {
				kind = "DaemonSet"
			}
			got, err := yaml.YAMLToJSON([]byte(find(t, renderChart(t, v.values...), kind).text))
			harness.Must(t, err)
			for _, want := range v.want {
				if !strings.Contains(string(got), want) {
					t.Errorf("the %s lacks %s:\n%s", kind, want, got)
				}
			}
		})
	}
}

func TestChartLeavesTheAccountToItsUser(t *testing.T) {
	t.Parallel()
	objects := renderChart(t, "serviceAccount.create=false")
	pod := string(find(t, objects, "DaemonSet").Spec.Template)
	if len(objects) != 1 || !strings.Contains(pod, `"serviceAccountName":"default"`) {
		t.Errorf("want only a DaemonSet that uses the default account, got %d objects and the pod %s", len(objects), pod)
	}
}
