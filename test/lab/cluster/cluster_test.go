// Package cluster runs a control plane of three nodes, injects known faults, and
// checks that the report and the alerts name their cause and their node.
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// Clusters run side by side, each in its own 127.0.N.0/24.
var (
	lastSubnet atomic.Int32
	// starting lets one cluster start at a time, as that takes CPU enough to disturb the others.
	starting sync.Mutex
)

// A cluster is three nodes under light traffic. It does a kubelet's work of
// restarting programs only while the test waits in runFor or runUntil.
type cluster struct {
	t       *testing.T
	subnet  int
	logsDir string // holds NODE/pods and NODE/audit
	ca      harness.Certificate
	nodes   []*node
}

// startCluster starts a release of Kubernetes, by default the pinned one, and waits until it is at work.
func startCluster(t *testing.T, version string) *cluster {
	t.Helper()
	if os.Getenv("KUBELOG_LAB_ISOLATED") == "" {
		t.Skip("needs root and a network namespace: run `make test-lab-cluster`")
	}
	starting.Lock()
	defer starting.Unlock()

	c := &cluster{t: t, subnet: int(lastSubnet.Add(1)), ca: harness.NewCA(t)}
	c.logsDir = c.newDir()
	c.addNodes(version)
	for _, n := range c.nodes {
		n.etcd.start()
	}
	for _, n := range c.nodes {
		c.runUntil("etcd on "+n.name, n.etcdHealthy)
		n.apiserver.start()
		c.runUntil("the apiserver on "+n.name, n.apiserverReady)
	}
	// The leases go to those who start first: cp2's scheduler and cp3's controller manager.
	c.nodes[1].scheduler.start()
	c.nodes[2].controllerManager.start()
	c.runUntil("the controllers", func() error {
		return c.nodes[0].get("/api/v1/namespaces/default/serviceaccounts/default")
	})
	for _, p := range c.programs() {
		if p.process == nil {
			p.start()
		}
	}
	c.startTraffic()
	return c
}

func (c *cluster) programs() []*program {
	var programs []*program
	for _, n := range c.nodes {
		programs = append(programs, n.programs()...)
	}
	return programs
}

// address returns the IP address of a host in the cluster's subnet.
func (c *cluster) address(host int) string { return fmt.Sprintf("127.0.%d.%d", c.subnet, host) }

// newDir is t.TempDir without the test's name, which would tell the fault to whoever reads the logs.
func (c *cluster) newDir() string {
	dir, err := os.MkdirTemp("", "")
	harness.Must(c.t, err)
	c.t.Cleanup(func() { harness.Must(c.t, os.RemoveAll(dir)) })
	return dir
}

// file writes a file that lasts as long as the cluster, and returns its path.
func (c *cluster) file(name, content string) string {
	path := filepath.Join(c.newDir(), name)
	harness.Must(c.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// runUntil supervises the programs until check returns nil.
func (c *cluster) runUntil(what string, check func() error) {
	c.t.Helper()
	harness.Eventually(c.t, what, func() error {
		c.supervise()
		return check()
	})
}

// runFor supervises the programs for as long as a fault, or the calm around it, is to last.
func (c *cluster) runFor(duration time.Duration) {
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		c.supervise()
	}
}

func (c *cluster) supervise() {
	for _, p := range c.programs() {
		p.supervise()
	}
}

// waitUntilHealthy waits until every program runs and every node serves.
func (c *cluster) waitUntilHealthy() {
	c.t.Helper()
	for _, p := range c.programs() {
		c.runUntil(p.name+" to run", p.running)
	}
	for _, n := range c.nodes {
		c.runUntil("etcd on "+n.name, n.etcdHealthy)
		c.runUntil("the apiserver on "+n.name, n.apiserverReady)
	}
}

// etcdRoles returns the node of etcd's leader, and the other two.
func (c *cluster) etcdRoles() (leader *node, followers []*node) {
	c.t.Helper()
	for _, n := range c.nodes {
		response, err := harness.Get(n.etcdMetricsURL()+"/metrics", nil)
		harness.Must(c.t, err)
		if harness.ParseMetrics(c.t, response.Body).Sum("etcd_server_is_leader", nil) == 1 {
			leader = n
		} else {
			followers = append(followers, n)
		}
	}
	if len(followers) != 2 {
		c.t.Fatalf("etcd has %d followers", len(followers))
	}
	return leader, followers
}

// call sends a request that must get a 2xx status within the timeout.
func call(ctx context.Context, api *harness.APIClient, timeout time.Duration, request harness.Request) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := api.Do(ctx, request)
	return cmp.Or(err, response.Err())
}
