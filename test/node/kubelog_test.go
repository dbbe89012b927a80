package node

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// checkKubelog runs `kubectl kubelog` after the static pod's log was rotated and its container restarted.
// Each of the two runs has a failure of the webhook in its newest file.
func (c *cluster) checkKubelog(t *testing.T) {
	t.Helper()
	c.kubectl(t, "wait", "pod/kube-apiserver-"+nodeName, "--for=jsonpath={.status.containerStatuses[0].restartCount}=1", timeout)
	bundle := filepath.Join(t.TempDir(), "bundle.tar.gz")
	kubelog := func(args ...string) string {
		environment := []string{"KUBECONFIG=" + c.kubeconfig, "HOME=" + t.TempDir()}
		return harness.Output(t, "env", append(append(environment, "kubectl", "kubelog"), args...)...)
	}
	text := kubelog("--output=json", "--save="+bundle)
	t.Log(kubelog("analyze", bundle))
	if kubelog("analyze", "--output=json", bundle) != text {
		t.Error("the saved bundle gives another report")
	}

	var report struct {
		Sources         []struct{ Node, Component string }
		BlindSpots      []struct{ Text string }    `json:"blind_spots"`
		WebhookFailures []struct{ Webhook string } `json:"webhook_failures"`
	}
	harness.Must(t, json.Unmarshal([]byte(text), &report))
	got := fmt.Sprint(report) + harness.Output(t, "tar", "-tzf", bundle) + harness.Output(t, "tar", "-xzOf", bundle, "kubelog-cluster.json")
	for _, want := range []string{
		"{cp-1 kube-apiserver}", "{policy.example.com}", "Logs were rotated",
		"\nnodes/cp-1/kube-apiserver.log\n", "\nnodes/cp-1/kube-apiserver.previous.log\n", `"reason": "Error"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report and the bundle lack %q:\n%s", want, got)
		}
	}
}
