package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// These logs are written here, after the shapes that real ones have.

// A lineAt writes one record with a given time.
type lineAt func(at time.Time) string

func klogAt(level, file, message string) lineAt {
	return func(at time.Time) string {
		return fmt.Sprintf("%s%s       1 %s:1] %s", level, at.Format("0102 15:04:05.000000"), file, message)
	}
}

func logrusAt(level, message string) lineAt {
	return func(at time.Time) string {
		return fmt.Sprintf("time=%q level=%s msg=%q", at.Format(time.RFC3339), level, message)
	}
}

func failedCallAt(cause string) lineAt {
	const format = `{"level":"warn","ts":%q,"logger":"etcd-client","msg":"retrying of unary invoker failed","error":%q}`
	return func(at time.Time) string { return fmt.Sprintf(format, at.Format(time.RFC3339Nano), cause) }
}

func (line lineAt) inJournalOf(program string) lineAt {
	return func(at time.Time) string { return at.Format(time.Stamp) + " cp1 " + program + "[1]: " + line(at) }
}

// once takes the seconds since 10:00.
func (line lineAt) once(second int) string {
	return line(time.Date(2026, 12, 25, 10, 0, second, 0, time.UTC)) + "\n"
}

func (line lineAt) every(step, from, to int) string {
	var log strings.Builder
	for second := from; second <= to; second += step {
		log.WriteString(line.once(second))
	}
	return log.String()
}

func TestWrittenLogsGetTheirVerdict(t *testing.T) {
	const apiserver, controllers, journal = "kube-apiserver.log", "kube-controller-manager.log", "journal.log"
	deadline := failedCallAt("rpc error: code = DeadlineExceeded desc = context deadline exceeded")
	refused := failedCallAt("rpc error: code = DeadlineExceeded desc = latest balancer error: connection refused")
	stop := klogAt("I", "controller.go", "Shutting down kubernetes service endpoint reconciler")
	banner := klogAt("I", "server.go", "Version: v1.34.3")
	rke2Started := logrusAt("info", "Starting rke2 v1.33.5+rke2r1 (0123abcd)").inJournalOf("rke2").once(0)
	rke2Refused := refused.inJournalOf("rke2")
	rke2Ready := logrusAt("info", "Connection to etcd is ready").inJournalOf("rke2")
	rke2Waiting := logrusAt("info", "Waiting for API server to become available").inJournalOf("rke2")
	reset := klogAt("W", "cacher.go", "Terminating all watchers from cacher widgets.example.com")
	const kubelite = "microk8s.daemon-kubelite"
	const runtimeGone = `[core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "/run/containerd.sock", }. ` +
		`Err: connection error: desc = "dial unix /run/containerd.sock: connect: connection refused"`

	for _, c := range []struct{ name, file, log, severity, mentions string }{
		{name: "two lone deadlines", file: apiserver, log: deadline.every(25, 0, 25), severity: "info"},
		{name: "three deadlines", file: apiserver, log: deadline.every(25, 0, 50), severity: "critical", mentions: "did not answer"},
		{
			name: "a node shuts down", file: apiserver, severity: "info",
			log: banner.once(0) + stop.once(100) + refused.every(2, 100, 165),
		},
		{
			name: "an outage gets the apiserver stopped", file: apiserver, severity: "critical",
			log: banner.once(0) + refused.every(2, 70, 100) + stop.once(100) + refused.every(2, 100, 120),
		},
		{
			name: "an outage soon after a restart", file: apiserver, severity: "critical",
			log: banner.once(0) + stop.once(100) + banner.once(110) + refused.every(2, 130, 180),
		},
		{
			name: "RKE2 pulls its images", file: journal, severity: "info",
			log: rke2Started + rke2Refused.every(15, 15, 120) + rke2Ready.once(125) + rke2Waiting.every(30, 130, 190),
		},
		{
			name: "RKE2's etcd never starts", file: journal, severity: "critical", mentions: "refused",
			log: rke2Started + rke2Refused.every(15, 15, 120),
		},
		{
			name: "RKE2's etcd starts after ten minutes", file: journal, severity: "critical",
			log: rke2Started + rke2Refused.every(15, 15, 600) + rke2Ready.once(605),
		},
		{
			name: "RKE2's apiserver never starts", file: journal, severity: "warning", mentions: "waiting for its control plane",
			log: rke2Started + rke2Ready.once(20) + rke2Waiting.every(30, 30, 600),
		},
		{
			name: "kube-proxy ends MicroK8s", file: journal, severity: "warning", mentions: `k3s, RKE2 or MicroK8s exited .*conntrack`,
			log: banner.inJournalOf(kubelite).once(0) + "Dec 25 10:00:02 cp1 " + kubelite + "[1]: Error: no conntrack\n" +
				klogAt("F", "daemon.go", "Proxy exited no conntrack").inJournalOf(kubelite).once(2),
		},
		{
			name: "MicroK8s without its runtime", file: journal, severity: "none",
			log: banner.inJournalOf(kubelite).once(0) + klogAt("W", "logging.go", runtimeGone).inJournalOf(kubelite).every(10, 10, 600),
		},
		{name: "CRDs change now and then", file: apiserver, log: reset.every(60, 0, 600), severity: "info"},
		{name: "a watch cache keeps failing", file: apiserver, log: reset.every(2, 0, 600), severity: "warning"},
		{
			name: "a controller manager gives up", file: controllers, severity: "warning", mentions: "controller-manager failed to start",
			log: klogAt("E", "controllermanager.go", `"Error starting controllers" err="invalid CIDR"`).once(0),
		},
		{
			name: "only a client's log of a full etcd", file: controllers, severity: "critical", mentions: "over its quota",
			log: klogAt("E", "leaderelection.go", "Failed to update lock: etcdserver: mvcc: database space exceeded").every(2, 0, 8),
		},
		{
			name: "a vendored informer", file: controllers, severity: "warning", mentions: "turned kube-controller-manager away",
			log: klogAt("E", "reflector.go", "vendor/k8s.io/client-go/informers/factory.go:150: Failed to watch *v1.Pod: Unauthorized").
				every(30, 0, 240),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			savedFiles{c.file: c.log}.enter(t)
			got := verdictOf(t, c.file)
			if got.Severity != c.severity {
				t.Errorf("the severity is %s, want %s:\n%s", got.Severity, c.severity, got.warnings())
			}
			got.wantMention(t, c.mentions)
		})
	}
}

func TestReportsSayNothingThatTheLogsBelie(t *testing.T) {
	text := analyzeWith(t, nil, enterOutage(t, "port-in-use")...).wantStatus(t, 0).out
	if strings.Contains(text, "traces may be off") {
		t.Errorf("a run that failed to start is missing its traces:\n%s", text)
	}

	combined := klogAt("I", "server.go", "Version: v1.31.4+k3s1").inJournalOf("k3s").once(0) +
		klogAt("I", "server.go", `"Starting Kubernetes Scheduler" version="v1.31.4+k3s1"`).inJournalOf("k3s").once(1)
	savedFiles{"journal.log": combined}.enter(t)
	text = analyzeWith(t, nil, "journal.log").wantStatus(t, 0).out
	if !strings.Contains(text, "no records of etcd or kube-controller-manager,") {
		t.Errorf("the scheduler of a combined log is missing:\n%s", text)
	}
}

func TestPeersThatAreDownAreTheOriginOfALostQuorum(t *testing.T) {
	text := analyzeWith(t, nil, enterOutage(t, "no-quorum")...).wantStatus(t, 0).out
	if !strings.Contains(strings.Join(strings.Fields(text), " "), "Stopped program: on cp1, etcd could not reach its peers ") {
		t.Errorf("got:\n%s", text)
	}
}
