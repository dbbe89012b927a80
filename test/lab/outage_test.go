package lab

import (
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const unavailableSeconds = "kubelog_etcd_unavailable_seconds_total"

// TestEtcdOutagesPage runs on default flags, with no client but the kubelet's probe.
// The exporter reads the apiserver's log alone.
func TestEtcdOutagesPage(t *testing.T) {
	t.Parallel()
	t.Run("frozen", func(t *testing.T) {
		t.Parallel()
		node := startMonitoredNode(t)
		node.etcd.Pause(t)
		node.expectPage(t)
	})
	t.Run("dead", func(t *testing.T) {
		t.Parallel()
		node := startMonitoredNode(t)
		node.etcd.Kill(t)
		node.expectPage(t)
	})
	t.Run("planned restart", func(t *testing.T) {
		t.Parallel()
		// An outage can still grow until its last failure is 30 s old. Then comes one evaluation.
		const downtime, aftermath = 10 * time.Second, 40 * time.Second
		node := startMonitoredNode(t)
		stopped := time.Now()
		node.etcd.Stop(t)
		// This pause is the fault. etcd takes about a second of the downtime to start.
		time.Sleep(time.Until(stopped.Add(downtime - time.Second)))
		node.etcd.Restart(t)
		t.Logf("etcd was down for %.1f s", time.Since(stopped).Seconds())

		node.monitor.waitUntilScraped(t, time.Now().Add(aftermath))
		t.Logf("unavailable for %.1f s", node.exporter.Scrape(t).Sum(unavailableSeconds, nil))
		if alerts := node.monitor.pagedSoFar(t); len(alerts) > 0 {
			t.Errorf("a planned restart fired %v", alerts)
		}
	})
}

type monitoredNode struct {
	etcd     *harness.EtcdMember
	exporter *harness.Exporter
	monitor  monitor
}

func startMonitoredNode(t *testing.T) monitoredNode {
	podsDir := t.TempDir()
	exporter := harness.StartExporter(t, "serve", "--source.pods-dir="+podsDir)
	node := monitoredNode{
		etcd:     harness.StartEtcd(t, harness.EtcdOptions{})[0],
		exporter: exporter,
		monitor:  startMonitor(t, exporter),
	}
	apiserver := harness.StartAPIServer(t, harness.APIServerOptions{
		Etcd: node.etcd.Address,
		Log:  harness.NewPodLog(t, podsDir, harness.PodLogOptions{Container: "kube-apiserver"}),
		Args: formatFlags(),
	})
	// kubeadm's static pod has this readiness probe.
	keepSending(t, apiserver, time.Second, func(int) harness.Request { return harness.Request{Path: "/readyz"} })
	node.monitor.waitUntilScraped(t, time.Now())
	if alerts := node.monitor.pagedSoFar(t); len(alerts) > 0 {
		t.Fatalf("a healthy start fired %v", alerts)
	}
	return node
}

// expectPage is for an outage that has just begun.
func (n monitoredNode) expectPage(t *testing.T) {
	t.Helper()
	const promised = 75 * time.Second
	began := time.Now()
	alerts := n.monitor.waitForAlert(t, `alertstate="firing", severity="critical"`)
	took := time.Since(began)
	t.Logf("%v fired after %.0f s", alerts.SumBy("ALERTS", "alertname"), took.Seconds())
	if len(alerts.Select("ALERTS", harness.Labels{"alertname": "KubelogEtcdUnavailable"})) != len(alerts) {
		t.Errorf("want only KubelogEtcdUnavailable to page: %v", alerts)
	}
	if took > promised {
		t.Errorf("the page came after %s, want at most %s", took, promised)
	}
}
