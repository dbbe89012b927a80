// Package lab runs a real etcd and a real kube-apiserver, injects known faults,
// and checks what the real exporter makes of their logs.
package lab

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	txnCount       = "kubelog_etcd_txn_duration_seconds_count"
	txnSeconds     = "kubelog_etcd_txn_duration_seconds_sum"
	stallSeconds   = "kubelog_etcd_write_stall_seconds_total"
	etcdSlowCount  = "kubelog_etcd_server_request_duration_seconds_count"
	slowRequests   = "kubelog_slow_requests_total"
	tracesState    = "kubelog_apiserver_traces_state"
	authentication = "kubelog_authentication_failures_total"

	// firstWithoutTraces is the first minor release that logs no traces by default.
	firstWithoutTraces = 31
)

// lab is one control-plane node and the exporter that follows its pod logs.
type lab struct {
	podsDir   string
	exporter  *harness.Exporter
	etcd      []*harness.EtcdMember
	proxy     *delayProxy
	apiserver *harness.APIServer
	logs      []*harness.PodLog
	version   string // such as v1.34.3
	minor     int
	barriers  float64
}

// jsonLogs makes the apiserver use klog's JSON format.
func jsonLogs() bool { return os.Getenv("KUBELOG_LAB_JSON") == "true" }

func formatFlags() []string {
	if jsonLogs() {
		return []string{"--logging-format=json"}
	}
	return nil
}

func startLab(t *testing.T, etcdMembers int, apiserverArgs ...string) *lab {
	t.Helper()
	apiserverArgs = append(apiserverArgs, formatFlags()...)
	l := &lab{podsDir: t.TempDir()}
	l.exporter = harness.StartExporter(t, "serve", "--source.pods-dir="+l.podsDir)
	l.etcd = harness.StartEtcd(t, harness.EtcdOptions{Members: etcdMembers, Log: l.podLog(t, "etcd")})
	l.proxy = startDelayProxy(t, l.etcd[0].Address)
	l.apiserver = harness.StartAPIServer(t, harness.APIServerOptions{
		Etcd: l.proxy.address, Log: l.podLog(t, "kube-apiserver"), Args: apiserverArgs,
	})

	var version struct {
		GitVersion string
		Minor      int `json:",string"`
	}
	harness.Must(t, json.Unmarshal([]byte(l.apiserver.MustDo(t, harness.Request{Path: "/version"}).Body), &version))
	l.version, l.minor = version.GitVersion, version.Minor
	t.Logf("kube-apiserver %s %s", l.version, strings.Join(apiserverArgs, " "))

	l.exporter.WaitForScrape(t, "both start-up banners", func(m harness.Metrics) error {
		return errors.Join(
			m.Expect("kubelog_component_info", harness.Labels{"component": "kube-apiserver", "version": harness.Value(l.version)}, 1),
			m.Expect("kubelog_component_starts_total", harness.Labels{"component": "kube-apiserver"}, 1),
			m.Expect("kubelog_component_starts_total", harness.Labels{"component": "etcd"}, 1),
		)
	})
	return l
}

func (l *lab) podLog(t *testing.T, container string) *harness.PodLog {
	log := harness.NewPodLog(t, l.podsDir, harness.PodLogOptions{Container: container})
	l.logs = append(l.logs, log)
	return log
}

// settled returns a scrape that includes everything that the apiserver logged
// for the requests that have returned. It makes the apiserver log one more
// failed authentication, and waits for that to be counted.
func (l *lab) settled(t *testing.T) harness.Metrics {
	t.Helper()
	response, err := l.apiserver.Do(t.Context(), harness.Request{Path: "/api", Token: "wrong"})
	if err != nil || response.Status != http.StatusUnauthorized {
		t.Fatalf("a wrong token gave status %d and error %v", response.Status, err)
	}
	l.barriers++
	return l.exporter.WaitForSum(t, authentication, harness.Labels{"reason": "invalid_token"}, l.barriers)
}

func (l *lab) create(t *testing.T, collection, object string) {
	t.Helper()
	l.apiserver.MustDo(t, harness.Request{Method: http.MethodPost, Path: collection, Body: object})
}

// expectEverythingRead fails if any real line was unreadable or not understood.
func (l *lab) expectEverythingRead(t *testing.T) {
	t.Helper()
	m := l.settled(t)
	for _, name := range []string{"kubelog_parse_errors_total", "kubelog_source_errors_total", "kubelog_series_overflow_total"} {
		if err := m.Expect(name, nil, 0); err != nil {
			t.Errorf("%v: %v", err, m.SumBy(name, "reason"))
		}
	}
}

// change is two scrapes.
type change struct{ before, after harness.Metrics }

func (c change) of(name string, labels harness.Labels) float64 {
	return c.after.Sum(name, labels) - c.before.Sum(name, labels)
}

// TestWithTraces shares one control plane, as starting it takes longer than most checks.
func TestWithTraces(t *testing.T) {
	t.Parallel()
	verbosity := "--vmodule=trace=2"
	if jsonLogs() {
		verbosity = "-v=2"
	}
	l := startLab(t, 1, verbosity)
	t.Run("etcd delays", l.testEtcdDelays)
	t.Run("slow webhook", l.testSlowWebhook)
	t.Run("webhook faults", l.testWebhookFaults)
	t.Run("slow WatchList", l.testSlowWatchList)
	harness.Must(t, l.settled(t).Expect(tracesState, harness.Labels{"state": "on"}, 1))
	l.expectEverythingRead(t)
}
