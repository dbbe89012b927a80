package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// Each function here begins a fault, and returns the function that ends it.

// freeze stops a program without ending it, so that its connections stay open.
func (p *program) freeze() (mend func()) {
	t := p.node.cluster.t
	p.process.Pause(t)
	return func() { p.process.Signal(t, syscall.SIGCONT) }
}

// misconfigure restarts a program with flags that are wrong.
func (p *program) misconfigure(flags ...string) (mend func()) {
	right, wrong := p.manifest, p.manifest
	for _, flag := range flags {
		wrong = wrong.with(flag)
	}
	p.apply(wrong)
	return func() { p.apply(right) }
}

func expired(template *x509.Certificate) { template.NotAfter = time.Now().Add(-time.Hour) }

// slowDisk delays each of etcd's flushes.
func (n *node) slowDisk(delay time.Duration) (mend func()) {
	t := n.cluster.t
	strace := harness.Start(t, harness.Command{Path: harness.Program(t, "strace"), Args: []string{
		"--follow-forks", "--trace=fdatasync",
		fmt.Sprintf("--inject=fdatasync:delay_enter=%d", delay.Microseconds()),
		"--attach=" + strconv.Itoa(n.etcd.process.Pid()),
	}})
	strace.WaitForOutput(t, "attached")
	return func() { strace.Stop(t) }
}

// damageWAL kills etcd and overwrites a piece of its write-ahead log. A copy of the file mends that.
func (n *node) damageWAL() (mend func()) {
	t := n.cluster.t
	n.etcd.kill(restartDelay)
	path := filepath.Join(n.dataDir, "member", "wal", "0000000000000000-0000000000000000.wal")
	whole := harness.ReadFile(t, path)
	damaged := slices.Clone(whole)
	copy(damaged[100_000:], strings.Repeat("damage", 100))
	harness.Must(t, os.WriteFile(path, damaged, 0o600))
	return func() {
		n.etcd.kill(restartDelay)
		harness.Must(t, os.WriteFile(path, whole, 0o600))
	}
}

// The ports of etcd.
const (
	clientPort = 2379
	peerPort   = 2380
)

// dropPackets loses a share of the packets of the node's connections, in or out, to a port.
func (n *node) dropPackets(port, percent int) (mend func()) {
	t := n.cluster.t
	nft := harness.Program(t, "nft")
	table := fmt.Sprint("node", n.group)
	harness.Output(t, nft, "--file", harness.TempFile(t, "rules.nft", fmt.Sprintf(`
table ip %[1]s {
	chain output {
		type filter hook output priority 0
		meta skgid %[2]d tcp dport %[5]d ct mark set %[2]d
		meta skgid %[2]d tcp sport %[5]d ct mark set %[2]d
		ip daddr %[3]s tcp dport %[5]d ct mark set %[2]d
	}
	chain input {
		type filter hook input priority 0
		ct mark %[2]d numgen random mod 100 <= %[4]d drop
	}
}
`, table, n.group, n.ip, percent-1, port)))
	return func() { harness.Output(t, nft, "delete", "table", "ip", table) }
}

// A webhook admits every write of a ConfigMap in the shop, until it is made to fail.
type webhook struct {
	name    string
	server  *httptest.Server
	hanging atomic.Bool
	remove  func()
}

// startWebhook registers a webhook of the kind "mutating" or "validating", with the policy "Ignore" or "Fail".
func (c *cluster) startWebhook(name, kind, failurePolicy string) *webhook {
	w := &webhook{name: name}
	w.server = httptest.NewUnstartedServer(w)
	w.server.TLS = &tls.Config{Certificates: []tls.Certificate{c.ca.Issue(c.t).TLS}}
	w.server.StartTLS()
	c.t.Cleanup(w.server.Close)

	collection := "/apis/admissionregistration.k8s.io/v1/" + kind + "webhookconfigurations"
	configuration, _, _ := strings.Cut(name, ".")
	c.create(collection, fmt.Sprintf(`{"metadata": {"name": %q}, "webhooks": [{
		"name": %q, "clientConfig": {"url": %q, "caBundle": %q}, "failurePolicy": %q, "timeoutSeconds": 5,
		"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "shop"}},
		"rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE", "UPDATE"]}],
		"sideEffects": "None", "admissionReviewVersions": ["v1"]}]}`,
		configuration, name, w.server.URL, base64.StdEncoding.EncodeToString([]byte(c.ca.CertPEM)), failurePolicy))
	w.remove = func() { c.operate(harness.Request{Method: http.MethodDelete, Path: collection + "/" + configuration}) }
	return w
}

func (w *webhook) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	var review struct{ Request struct{ UID string } }
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	if w.hanging.Load() {
		<-request.Context().Done()
		return
	}
	response.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(response, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %q, "allowed": true}}`, review.Request.UID)
}

// hang makes the webhook accept calls and never answer.
func (w *webhook) hang() (mend func()) {
	w.hanging.Store(true)
	return func() { w.hanging.Store(false) }
}

// die closes the webhook's port. The operator ends that by deleting its configuration.
func (w *webhook) die() (mend func()) {
	w.server.Close()
	return w.remove
}

// upgrade restarts every program, one at a time, into another release of Kubernetes.
func (c *cluster) upgrade(version string) {
	for _, n := range c.nodes {
		for _, p := range n.programs() {
			next := p.manifest
			if p != n.etcd {
				next.path = harness.KubernetesProgram(c.t, p.name, version)
			}
			p.apply(next)
			c.waitUntilHealthy()
			c.runFor(3 * time.Second)
		}
	}
}
