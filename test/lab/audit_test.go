package lab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	// annotatedVersion writes latency annotations, which the pinned release does not.
	annotatedVersion = "1.33.4"
	greedyUser       = "system:serviceaccount:default:greedy"
	secrets          = "/api/v1/namespaces/default/secrets"
)

// TestAuditLogSaysWho runs on default verbosity, where the apiserver logs no traces.
func TestAuditLogSaysWho(t *testing.T) {
	t.Parallel()
	auditLog := filepath.Join(t.TempDir(), "audit.log")
	proxy := startDelayProxy(t, harness.StartEtcd(t, harness.EtcdOptions{})[0].Address)
	podsDir := t.TempDir()
	apiserver := harness.StartAPIServer(t, harness.APIServerOptions{
		Version: annotatedVersion,
		Etcd:    proxy.address,
		Log:     harness.NewPodLog(t, podsDir, harness.PodLogOptions{Container: "kube-apiserver"}),
		Args:    []string{"--audit-log-path=" + auditLog, "--audit-policy-file=" + harness.Root(t, "deploy", "audit-policy.yaml")},
	})
	exporter := harness.StartExporter(t, "serve", "--source.pods-dir="+podsDir, "--source.file=audit="+auditLog, "--web.zero-first-hold=10s")
	monitor := startMonitor(t, exporter)
	token := addGreedyClient(t, apiserver)

	const pace = 250 * time.Millisecond
	proxy.delay.Store(int64(800 * time.Millisecond))
	nodes := kind{collection: "/api/v1/nodes", members: `"spec":{}`}
	keepSending(t, apiserver, pace, func(n int) harness.Request { return nodes.creation(fmt.Sprint("node-", n)) })
	for range 8 {
		keepSending(t, apiserver, pace, func(int) harness.Request { return harness.Request{Path: secrets, Token: token} })
	}

	monitor.waitForAlert(t, `alertname="KubelogEstimatedWriteStall", alertstate="firing"`)
	throttled := fmt.Sprintf(`alertname="KubelogClientThrottled", user=%q`, greedyUser)
	monitor.waitForAlert(t, throttled)
	for *full && len(monitor.Query(t, `ALERTS{alertstate="firing", `+throttled+`}`)) == 0 {
		monitor.waitForAlert(t, throttled)
		monitor.waitUntilScraped(t, time.Now())
	}

	scrape := exporter.Scrape(t)
	harness.Must(t, scrape.Expect("kubelog_traces_total", nil, 0))
	harness.Must(t, scrape.Expect(stallSeconds, nil, 0))
	harness.Must(t, scrape.Expect("kubelog_audit_latency_state", harness.Labels{"state": "annotated"}, 1))
	expectFindingAboutLists(t, auditLog)
}

// addGreedyClient returns the token of a service account that may list secrets,
// and is turned away when it has several requests open.
func addGreedyClient(t *testing.T, apiserver *harness.APIServer) string {
	create := func(collection, object string) string {
		return apiserver.MustDo(t, harness.Request{Method: http.MethodPost, Path: collection, Body: object}).Body
	}
	const accounts, flowControl = "/api/v1/namespaces/default/serviceaccounts", "/apis/flowcontrol.apiserver.k8s.io/v1"
	create(accounts, `{"metadata": {"name": "greedy"}}`)
	create("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", `{"metadata": {"name": "greedy"},
		"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
		"subjects": [{"kind": "ServiceAccount", "namespace": "default", "name": "greedy"}]}`)
	create(flowControl+"/prioritylevelconfigurations", `{"metadata": {"name": "narrow"}, "spec": {"type": "Limited",
		"limited": {"nominalConcurrencyShares": 1, "borrowingLimitPercent": 0, "limitResponse": {"type": "Reject"}}}}`)
	create(flowControl+"/flowschemas", `{"metadata": {"name": "greedy"}, "spec": {
		"matchingPrecedence": 500, "priorityLevelConfiguration": {"name": "narrow"},
		"rules": [{"subjects": [{"kind": "ServiceAccount", "serviceAccount": {"namespace": "default", "name": "greedy"}}],
			"resourceRules": [{"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"], "namespaces": ["*"]}]}]}}`)
	var issued struct{ Status struct{ Token string } }
	harness.Must(t, json.Unmarshal([]byte(create(accounts+"/greedy/token", `{"spec": {}}`)), &issued))
	return issued.Status.Token
}

func expectFindingAboutLists(t *testing.T, auditLog string) {
	var report struct {
		Findings []struct {
			Title    string
			Evidence []string
		}
	}
	output := harness.Output(t, harness.ExporterPath(t), "analyze", "--output=json", auditLog)
	harness.Must(t, json.Unmarshal([]byte(output), &report))
	for _, finding := range report.Findings {
		for _, sentence := range append(finding.Evidence, finding.Title) {
			if strings.Contains(sentence, greedyUser) && strings.Contains(sentence, "list") {
				t.Log(sentence)
				return
			}
		}
	}
	t.Errorf("no finding names the user behind the lists: %+v", report.Findings)
}
