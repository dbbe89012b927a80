package lab

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// TestLostQuorumWithDefaultFlags pauses the two members that the apiserver does
// not use. The third keeps running, and so can log what it could not commit.
func TestLostQuorumWithDefaultFlags(t *testing.T) {
	t.Parallel()
	const (
		writes      = 3 // as many slow txns as it takes to conclude that traces are off
		etcdTimeout = 7 // seconds, after which etcd gives up on a write
	)
	l := startLab(t, 3)
	scheduler := harness.Start(t, harness.Command{Path: harness.Program(t, "kube-scheduler"), Tee: l.podLog(t, "kube-scheduler"), Args: []string{
		"--kubeconfig=" + l.apiserver.Kubeconfig(t), "--secure-port=0", "--leader-elect-renew-deadline=4s", "--leader-elect-retry-period=1s",
	}})
	scheduler.WaitForOutput(t, `(?i)successfully acquired lease`)

	wantState, tracedTxns := harness.Value("off"), 0.0
	if l.minor < firstWithoutTraces {
		wantState, tracedTxns = "on", writes
	}
	before, start := l.settled(t), time.Now()
	harness.Must(t, before.Expect("kubelog_etcd_stall_observable", nil, 1))
	// Only a machine so busy that etcd has stalled by itself may know already.
	if l.minor >= firstWithoutTraces && before.Sum(stallSeconds, nil) == 0 {
		harness.Must(t, before.Expect(tracesState, harness.Labels{"state": "unknown"}, 1))
	}

	for _, member := range l.etcd[1:] {
		member.Pause(t)
	}
	// Nodes have no namespace, so admission reads nothing and the txn is the first call to etcd.
	nodes := kind{collection: "/api/v1/nodes", members: `"spec":{}`}
	var requests sync.WaitGroup
	for i := range writes {
		requests.Go(func() {
			response, err := l.apiserver.Do(t.Context(), nodes.creation(fmt.Sprint("node-", i)))
			if err != nil || !strings.Contains(response.Body, "etcdserver: request timed out") {
				t.Errorf("a write without a quorum gave %s and error %v", response.Body, err)
			}
		})
	}
	requests.Wait()
	scheduler.Wait(t)
	l.rotateLogs()
	for _, member := range l.etcd[1:] {
		member.Signal(t, syscall.SIGCONT)
	}

	after := l.exporter.WaitForScrape(t, "the whole incident", func(m harness.Metrics) error {
		grown := change{before, m}
		atLeast := func(name string, labels harness.Labels, want float64) error {
			if got := grown.of(name, labels); got < want {
				return fmt.Errorf("%s%v grew by %g, want %g or more", name, labels, got, want)
			}
			return nil
		}
		return errors.Join(
			m.Expect(tracesState, harness.Labels{"state": wantState}, 1),
			m.Expect("kubelog_leases_lost_total", harness.Labels{"lease": "kube-system/kube-scheduler"}, 1),
			// etcd does not log the key of a txn that failed.
			atLeast(etcdSlowCount, harness.Labels{"operation": "txn", "resource": "unknown"}, writes),
			atLeast(stallSeconds, nil, 0.95*etcdTimeout),
			atLeast(txnCount, harness.Labels{"resource": "nodes", "result": "error"}, tracedTxns),
			atLeast("kubelog_etcd_server_events_total", harness.Labels{"event": "leader_lost"}, 1),
		)
	})
	stall := change{before, after}.of(stallSeconds, nil)
	t.Logf("stall %.3f s, traces %s", stall, wantState)
	// The slack is for a txn that was already outstanding at the start.
	if elapsed := time.Since(start).Seconds(); stall > elapsed+etcdTimeout/2 {
		t.Errorf("the stall grew by %.3f s in %.3f s: overlapping txns were added up", stall, elapsed)
	}
	if wantState == "off" {
		if txns := after.Select(txnCount, nil); len(txns) > 0 {
			t.Errorf("with no traces there are txns: %v", txns)
		}
		l.exporter.WaitForOutput(t, `--vmodule=trace=2`)
	}
	l.expectEverythingRead(t)

	if l.settled(t).Sum("kubelog_etcd_client_errors_total", harness.Labels{"reason": "timeout"}) == 0 {
		t.Error("three writes timed out, but no timeout was counted")
	}
}
