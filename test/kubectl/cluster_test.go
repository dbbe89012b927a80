// Package kubectl runs `kubectl kubelog` with a real kubectl against a real
// apiserver, whose nodes serve recorded logs.
package kubectl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const pods = "/api/v1/namespaces/kube-system/pods"

// A cluster is an apiserver, and a user who has the rights that the docs ask for and no more.
type cluster struct {
	*harness.APIServer
	kubeconfig string
	env        []string
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{APIServer: harness.StartAPIServer(t, harness.APIServerOptions{
		Args: []string{"--kubelet-preferred-address-types=InternalIP", "--disable-admission-plugins=ServiceAccount"},
	})}
	role := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(harness.ReadFile(t, harness.Root(t, "docs", "cluster.md")))[1]
	const rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/"
	c.MustDo(t, harness.Request{Method: http.MethodPost, Path: rbac + "roles", ContentType: "application/yaml", Body: string(role)})
	c.post(t, rbac+"rolebindings",
		`{"metadata":{"name":"reader"},"roleRef":{"kind":"Role","name":"kubelog"},"subjects":[{"kind":"User","name":"reader"}]}`)
	c.post(t, rbac+"roles", `{"metadata":{"name":"lister"},"rules":[{"apiGroups":[""],"resources":["pods"],"verbs":["get","list"]}]}`)
	c.post(t, rbac+"rolebindings",
		`{"metadata":{"name":"lister"},"roleRef":{"kind":"Role","name":"lister"},"subjects":[{"kind":"User","name":"lister"}]}`)
	c.kubeconfig = c.kubeconfigOf(t, "reader")

	plugins := t.TempDir()
	harness.Must(t, os.Symlink(harness.ExporterPath(t), filepath.Join(plugins, "kubectl-kubelog")))
	path := plugins + ":" + filepath.Dir(harness.Program(t, "kubectl"))
	c.env = []string{"PATH=" + path, "HOME=" + t.TempDir(), "KUBECONFIG=" + c.kubeconfig}
	return c
}

// kubeconfigOf has the administrator act as another user.
func (c *cluster) kubeconfigOf(t *testing.T, user string) string {
	t.Helper()
	admin := string(harness.ReadFile(t, c.Kubeconfig(t)))
	return harness.TempFile(t, "kubeconfig", strings.Replace(admin, "{token:", "{as: "+user+", token:", 1))
}

func (c *cluster) post(t *testing.T, path, body string) {
	t.Helper()
	c.MustDo(t, harness.Request{Method: http.MethodPost, Path: path, Body: body})
}

// join gives the cluster these nodes and their static pods.
func (c *cluster) join(t *testing.T, nodes map[string]*node) (leave func()) {
	t.Helper()
	for _, n := range nodes {
		c.post(t, "/api/v1/nodes", fmt.Sprintf(`{"metadata":{"name":%q},"status":{
			"addresses":[{"type":"InternalIP","address":"127.0.0.1"}],"daemonEndpoints":{"kubeletEndpoint":{"Port":%d}}}}`, n.name, n.startKubelet(t)))
		for name, container := range n.containers {
			command, err := json.Marshal(container.command)
			harness.Must(t, err)
			pod := name + "-" + n.name
			c.post(t, pods, fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"nodeName":%q,"containers":[
				{"name":%q,"image":"localhost/%[3]s:v1.34.3","command":%s,"env":[{"name":"KEY","value":"SECRET1"}]}]}}`, pod, n.name, name, command))
			c.MustDo(t, harness.Request{
				Method: http.MethodPatch, Path: pods + "/" + pod + "/status", ContentType: "application/merge-patch+json",
				Body: fmt.Sprintf(`{"status":{"containerStatuses":[{"name":%q,%s}]}}`, name, container.status()),
			})
		}
	}
	return func() {
		c.MustDo(t, harness.Request{Method: http.MethodDelete, Path: pods + "?gracePeriodSeconds=0"})
		c.MustDo(t, harness.Request{Method: http.MethodDelete, Path: "/api/v1/nodes"})
	}
}

// kubelog runs `kubectl kubelog`.
func (c *cluster) kubelog(t *testing.T, args ...string) harness.Result {
	t.Helper()
	return harness.Run(t, harness.Command{Path: harness.Program(t, "kubectl"), Args: append([]string{"kubelog"}, args...), Env: c.env})
}

// output is that of a run that must succeed and say nothing else.
func (c *cluster) output(t *testing.T, args ...string) string {
	t.Helper()
	result := c.kubelog(t, args...)
	if result.ExitCode != 0 || result.Stderr != "" {
		t.Fatalf("kubectl kubelog %v: exit status %d\n%s", args, result.ExitCode, result.Stderr)
	}
	return result.Stdout
}
