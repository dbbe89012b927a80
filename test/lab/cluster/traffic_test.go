package cluster

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// Each user's token is its name.
const (
	deployer = "system:serviceaccount:shop:deployer"
	operator = "platform-admin"
	workers  = 3
)

const (
	configMaps  = "/api/v1/namespaces/shop/configmaps"
	secrets     = "/api/v1/namespaces/shop/secrets"
	deployments = "/apis/apps/v1/namespaces/shop/deployments"
	nodeLeases  = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
)

func tokenFile() string {
	lines := []string{
		harness.AdminToken + ",admin,1,system:masters",
		fmt.Sprintf("%s,%[1]s,2,system:masters", operator),
		fmt.Sprintf("%s,%[1]s,3,system:serviceaccounts", deployer),
	}
	for i := range workers {
		lines = append(lines, fmt.Sprintf("%s,%[1]s,%d,system:nodes", "system:node:"+workerName(i), 10+i))
	}
	return strings.Join(lines, "\n")
}

func workerName(i int) string { return fmt.Sprint("worker-", i+1) }

// startTraffic gives every apiserver about two requests a second, and the controllers and the scheduler some work.
func (c *cluster) startTraffic() {
	c.createShop()
	for i := range workers {
		c.startWorker(workerName(i))
	}
	for _, n := range c.nodes {
		c.create(configMaps, fmt.Sprintf(`{"metadata": {"name": %q}}`, n.name))
		c.every(time.Second, func(ctx context.Context, _ int) {
			_ = call(ctx, n.api, 15*time.Second, harness.Request{Path: "/readyz", UserAgent: "kube-probe/1.34"})
		})
		c.every(time.Second, func(ctx context.Context, round int) {
			_ = call(ctx, n.api, time.Minute, asDeployer(patch(configMaps+"/"+n.name, fmt.Sprintf(`{"data": {"round": "%d"}}`, round))))
		})
		c.every(2*time.Second, func(ctx context.Context, _ int) {
			_ = call(ctx, n.api, time.Minute, asDeployer(harness.Request{Path: secrets + "/database"}))
		})
	}
	c.every(10*time.Second, func(ctx context.Context, round int) {
		c.balance(ctx, round, asDeployer(patch(deployments+"/web", fmt.Sprintf(`{"spec": {"replicas": %d}}`, 1+round%2))))
	})
}

func (c *cluster) createShop() {
	c.create("/api/v1/namespaces", `{"metadata": {"name": "shop"}}`)
	c.create("/apis/rbac.authorization.k8s.io/v1/namespaces/shop/rolebindings", fmt.Sprintf(`{"metadata": {"name": "deployer"},
		"roleRef": {"kind": "ClusterRole", "name": "cluster-admin"}, "subjects": [{"kind": "User", "name": %q}]}`, deployer))
	c.create(secrets, `{"metadata": {"name": "database"}, "stringData": {"host": "db.example.com"}}`)
	c.runUntil("the shop's service account", func() error { return c.nodes[0].get("/api/v1/namespaces/shop/serviceaccounts/default") })
	// With no grace period, a pod is deleted without a kubelet's word.
	c.create(deployments, `{"metadata": {"name": "web"}, "spec": {"selector": {"matchLabels": {"app": "web"}}, "template": {
		"metadata": {"labels": {"app": "web"}},
		"spec": {"terminationGracePeriodSeconds": 0, "containers": [{"name": "web", "image": "web"}]}}}}`)
}

// startWorker registers a Node and renews its lease, which is all that the control plane sees of an idle kubelet.
func (c *cluster) startWorker(name string) {
	c.create("/api/v1/nodes", fmt.Sprintf(`{"metadata": {"name": %q},
		"status": {"capacity": {"pods": "110"}, "conditions": [{"type": "Ready", "status": "True"}]}}`, name))
	c.create(nodeLeases, fmt.Sprintf(`{"metadata": {"name": %q}, "spec": {"holderIdentity": %[1]q, "leaseDurationSeconds": 40}}`, name))
	c.every(10*time.Second, func(ctx context.Context, round int) {
		now := time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
		renewal := patch(nodeLeases+"/"+name, fmt.Sprintf(`{"spec": {"renewTime": %q}}`, now))
		renewal.Token, renewal.UserAgent = "system:node:"+name, "kubelet/v1.33.4"
		c.balance(ctx, round, renewal)
	})
}

func patch(path, body string) harness.Request {
	return harness.Request{Method: http.MethodPatch, Path: path, Body: body, ContentType: "application/merge-patch+json"}
}

func asDeployer(request harness.Request) harness.Request {
	request.Token, request.UserAgent = deployer, "deployer/v2.1"
	return request
}

// balance sends a request to one node after another until it succeeds, as a client behind a load balancer does.
func (c *cluster) balance(ctx context.Context, first int, request harness.Request) {
	for i := range c.nodes {
		if call(ctx, c.nodes[(first+i)%len(c.nodes)].api, 10*time.Second, request) == nil {
			return
		}
	}
}

// every is a client that acts at most once in each period until the test ends. The logs tell how it fared.
func (c *cluster) every(period time.Duration, act func(ctx context.Context, round int)) {
	ctx := c.t.Context()
	var client sync.WaitGroup
	c.t.Cleanup(client.Wait)
	client.Go(func() {
		pace := time.NewTicker(period)
		defer pace.Stop()
		for round := 0; ctx.Err() == nil; round++ {
			act(ctx, round)
			select {
			case <-pace.C:
			case <-ctx.Done():
			}
		}
	})
}

func (c *cluster) create(collection, object string) {
	c.t.Helper()
	c.operate(harness.Request{Method: http.MethodPost, Path: collection, Body: object})
}

// operate sends a request of the cluster's operator, which must succeed.
func (c *cluster) operate(request harness.Request) {
	c.t.Helper()
	request.Token, request.UserAgent = operator, "kubectl/v1.34.3"
	c.nodes[0].api.MustDo(c.t, request)
}
