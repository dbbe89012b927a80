// Package node runs the shipped manifests and the built image on a real kubelet
// and containerd. run.sh prepares the VM; `make test-node` calls it.
package node

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/manifests/overlay"
)

const (
	daemonSet    = "daemonset/kubelog-exporter"
	exporterPods = "--selector=app.kubernetes.io/name=kubelog-exporter"
	timeout      = "--timeout=5m"
	// exporterPid is a shell expression. The pause containers run no "serve".
	exporterPid = "$(ps -o pid,args | awk '$2 == \"/kubelog_exporter\" && $3 == \"serve\" { print $1 }')"
)

func TestDaemonSetOnARealNode(t *testing.T) {
	dir := os.Getenv("KUBELOG_NODE_DIR")
	if dir == "" {
		t.Skip("needs root and a VM: run `make test-node`")
	}
	c := startCluster(t, dir)
	log := &apiserverLog{cluster: c}
	// Each step starts from where the last one left the node.
	step := func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.Log(c.kubectl(t, "describe", "pods", exporterPods))
			t.Fatal(c.shell(t, "ls -l "+apiserverDir+"; tail -n 30 /var/log/pods/*kubelog-exporter*/*/*.log; true"))
		}
	}

	step("a node with no role gets no pod", func(t *testing.T) {
		c.shell(t, "cp /etc/kubernetes/kube-apiserver.yaml /tmp && mv /tmp/kube-apiserver.yaml /etc/kubernetes/manifests")
		log.waitForPod(t, apiserverDir+"/0.log")
		(&apiserverLog{cluster: c}).writeBatch(t) // An old incident, which must not count.

		c.kubectl(t, "apply", "--filename", harness.Root(t, "deploy", "install.yaml"))
		c.kubectl(t, "wait", daemonSet, "--for=jsonpath={.status.observedGeneration}=1", timeout)
		if got := c.kubectl(t, "get", daemonSet, "--output=jsonpath={.status.desiredNumberScheduled}"); got != "0" {
			t.Errorf("%s pods are wanted", got)
		}
	})
	step("Ready on a tainted control-plane node, without root", func(t *testing.T) {
		c.kubectl(t, "label", "node", nodeName, "node-role.kubernetes.io/control-plane=")
		c.kubectl(t, "wait", daemonSet, "--for=jsonpath={.status.numberReady}=1", timeout)
		if taints := c.kubectl(t, "get", "node", nodeName, "--output=jsonpath={.spec.taints}"); !strings.Contains(taints, "node-role.kubernetes.io/control-plane") {
			t.Errorf("the node's taints are %s", taints)
		}
		c.checkProcess(t, "Uid:\t65532\t", "Gid:\t0\t", "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2", "overlay / overlay ro,", " /var/log/pods ext4 ro,")
		t.Log(c.kubectl(t, "get", "node", nodeName, "--output=jsonpath={.status.nodeInfo.kubeletVersion} {.status.nodeInfo.containerRuntimeVersion}"))
	})
	prometheus := c.startPrometheus(t)
	step("the shipped scrape config finds the pod and names the node", func(t *testing.T) {
		prometheus.WaitForQuery(t, `up{job="kubelog-exporter", instance="`+nodeName+`"}`, 1)
	})
	step("counts are exact across rotations", func(t *testing.T) {
		for range 6 { // More than the kubelet keeps, so it also compresses and deletes.
			log.untilRotation(t, log.writeBatch)
		}
		log.writeAcrossRotation(t)
		c.waitForCounts(t, log)
	})
	step("the shipped alerts fire", func(t *testing.T) {
		for _, alert := range []string{"KubelogEtcdWriteStall", "KubelogEtcdUnavailable", "KubelogWebhookFailedClosed"} {
			prometheus.WaitForQuery(t, `group(ALERTS{alertstate="firing", alertname="`+alert+`"})`, 1)
		}
	})
	step("the runbook's commands name the failing webhook", func(t *testing.T) {
		log.writeBatch(t) // The kubelet serves only the newest file.
		if output := c.followRunbook(t); !strings.Contains(output, "policy.example.com") {
			t.Error(output)
		}
	})
	step("the emptyDir carries the counts over a kill", func(t *testing.T) {
		log.writeBatch(t)
		c.shell(t, "kill -KILL "+exporterPid)
		log.untilRotation(t, log.writeBatch)
		c.kubectl(t, "wait", "pod", exporterPods, "--for=jsonpath={.status.containerStatuses[0].restartCount}=1", timeout)
		c.waitForCounts(t, log)
	})
	step("a restarted apiserver is followed", func(t *testing.T) {
		log.writeBatch(t)
		_ = post("/exit", "") // It exits without an answer.
		log.waitForPod(t, apiserverDir+"/1.log")
		log.writeBatch(t)
		c.waitForCounts(t, log)
	})
	step("kubectl kubelog reads both runs through the kubelet", c.checkKubelog)
	step("host network and host state carry the counts over a new pod", func(t *testing.T) {
		c.kubectl(t, "apply", "--filename", harness.TempFile(t, "install.yaml", overlay.Build(t, "host-network", "host-state")))
		c.kubectl(t, "rollout", "status", daemonSet, timeout)
		c.checkProcess(t, "Uid:\t0\t", "CapEff:\t0000000000000000")
		if ip := c.exporterIP(t); ip != nodeIP {
			t.Errorf("the pod's address is %s", ip)
		}
		*log = apiserverLog{cluster: c} // The emptyDir is gone.
		log.writeBatch(t)
		c.waitForCounts(t, log)

		c.kubectl(t, "label", "node", nodeName, "node-role.kubernetes.io/control-plane-")
		c.kubectl(t, "wait", "pod", exporterPods, "--for=delete", timeout)
		log.untilRotation(t, log.writeBatch)
		c.kubectl(t, "label", "node", nodeName, "node-role.kubernetes.io/master=true")
		c.waitForCounts(t, log)
	})
}

// checkProcess looks for each text in what the node's kernel says of the exporter.
func (c *cluster) checkProcess(t *testing.T, want ...string) {
	t.Helper()
	got := c.shell(t, "(cd /proc/"+exporterPid+" && cat status mounts)")
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("the process lacks %q:\n%s", text, got)
		}
	}
}

func (c *cluster) exporterIP(t *testing.T) string {
	t.Helper()
	return c.kubectl(t, "get", "pods", exporterPods, "--output=jsonpath={.items[*].status.podIP}")
}

func (c *cluster) waitForCounts(t *testing.T, log *apiserverLog) {
	t.Helper()
	c.kubectl(t, "wait", daemonSet, "--for=jsonpath={.status.numberReady}=1", timeout)
	url := "http://" + c.exporterIP(t) + ":10142/metrics"
	c.vm.Eventually(t, "the counts to equal what was written", func() error {
		response, err := harness.Get(url, nil)
		if err := cmp.Or(err, response.Err()); err != nil {
			return err
		}
		return log.check(harness.ParseMetrics(t, response.Body))
	})
	t.Logf("counted exactly %g txns, %g webhook failures and %g other lines", log.txns, log.failures, log.filler)
}

// startPrometheus runs the shipped files, changed only to find the cluster from outside
// and to evaluate often.
func (c *cluster) startPrometheus(t *testing.T) *harness.Prometheus {
	t.Helper()
	config := strings.NewReplacer(
		"  - rules.yaml", "  - "+harness.Root(t, "deploy", "prometheus", "rules.yaml"),
		"\n      - role: pod\n", fmt.Sprintf("\n      - role: pod\n        kubeconfig_file: %q\n", c.kubeconfig),
	).Replace(string(harness.ReadFile(t, harness.Root(t, "deploy", "prometheus", "scrape-config.yaml"))))
	// This release is too old to log the port that it picked, as StartPrometheus needs.
	address := harness.FreeAddress(t)
	process := harness.Start(t, harness.Command{Path: "prometheus", Args: []string{
		"--config.file=" + harness.TempFile(t, "prometheus.yml", "global: {evaluation_interval: 5s}\n"+config),
		"--storage.tsdb.path=" + t.TempDir(),
		"--web.listen-address=" + address,
	}})
	process.WaitForOutput(t, "Server is ready")
	return &harness.Prometheus{Process: process, URL: "http://" + address}
}
