package node

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// These agree with the files under guest/.
const (
	nodeName = "cp-1"
	hostIP   = "192.0.2.1"
	nodeIP   = "192.0.2.2"
	podCIDR  = "198.51.100.0/24"
)

// A cluster is a real control plane with one node, which is a VM.
type cluster struct {
	kubeconfig string
	vm         *harness.Process
	serial     net.Conn
	replies    *bufio.Reader
}

// startCluster boots the tree and the kernel that run.sh has put in dir.
func startCluster(t *testing.T, dir string) *cluster {
	t.Helper()
	configureNetwork(t)
	c := &cluster{kubeconfig: filepath.Join(dir, "root/etc/kubernetes/kubeconfig")}
	c.startControlPlane(t)

	disk, socket := filepath.Join(dir, "disk.img"), filepath.Join(dir, "serial")
	harness.Output(t, "mke2fs", "-q", "-t", "ext4", "-d", filepath.Join(dir, "root"), disk, "3G")
	c.vm = harness.Start(t, harness.Command{Path: "qemu-system-x86_64", Args: []string{
		"-accel", "tcg", "-cpu", "max", "-m", "2048", "-display", "none", "-monitor", "none", "-no-reboot",
		"-kernel", filepath.Join(dir, "vmlinuz"),
		"-append", "console=ttyS0 root=/dev/nvme0n1 rootwait rw init=/init quiet panic=-1 mitigations=off",
		"-drive", "file=" + disk + ",format=raw,if=none,id=disk,cache=unsafe", "-device", "nvme,drive=disk,serial=1",
		"-netdev", "tap,id=net,ifname=tap0,script=no,downscript=no", "-device", "virtio-net-pci,netdev=net,romfile=",
		"-serial", "stdio", "-serial", "unix:" + socket + ",server=on,wait=off",
	}})
	c.vm.WaitForOutput(t, "containerd successfully booted")
	c.vm.WaitForOutput(t, "Successfully registered node")

	var err error
	c.serial, err = net.Dial("unix", socket)
	harness.Must(t, err)
	t.Cleanup(func() { c.serial.Close() })
	c.replies = bufio.NewReader(c.serial)
	return c
}

func configureNetwork(t *testing.T) {
	t.Helper()
	// The servers below are open to the network, which must be the empty one from run.sh.
	if interfaces, err := net.Interfaces(); err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 }) {
		t.Fatalf("this is not a new network namespace: %v %v", interfaces, err)
	}
	for _, args := range []string{
		"link set lo up",
		"tuntap add tap0 mode tap",
		"address add " + hostIP + "/24 dev tap0",
		"link set tap0 up",
		"route add " + podCIDR + " via " + nodeIP,
	} {
		harness.Output(t, "ip", strings.Fields(args)...)
	}
}

// startControlPlane also writes the kubeconfig, an administrator's, that every client uses.
func (c *cluster) startControlPlane(t *testing.T) {
	t.Helper()
	server := harness.StartAPIServer(t, harness.APIServerOptions{Args: []string{
		"--bind-address=0.0.0.0", "--advertise-address=" + hostIP, "--kubelet-preferred-address-types=InternalIP",
	}})
	post := func(path, body string) string {
		return server.MustDo(t, harness.Request{Method: http.MethodPost, Path: path, Body: body}).Body
	}
	post("/api/v1/namespaces/default/serviceaccounts", `{"metadata":{"name":"admin"}}`)
	post("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", `{"metadata":{"name":"admin"},
		"roleRef":{"kind":"ClusterRole","name":"cluster-admin"},
		"subjects":[{"kind":"ServiceAccount","namespace":"default","name":"admin"}]}`)
	var issued struct{ Status struct{ Token string } }
	harness.Must(t, json.Unmarshal([]byte(post("/api/v1/namespaces/default/serviceaccounts/admin/token", "{}")), &issued))

	harness.Must(t, os.WriteFile(c.kubeconfig, fmt.Appendf(nil, `
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: test, user: {token: %q}}]
`, strings.Replace(server.URL, "127.0.0.1", hostIP, 1), issued.Status.Token), 0o600))

	common := []string{"--kubeconfig=" + c.kubeconfig, "--leader-elect=false", "--secure-port=0"}
	harness.Start(t, harness.Command{Path: harness.Program(t, "kube-scheduler"), Args: common})
	harness.Start(t, harness.Command{Path: harness.Program(t, "kube-controller-manager"), Args: append(common, "--controllers=daemonset-controller")})
}

// shell runs a command on the node, and returns its output without the space around it.
func (c *cluster) shell(t *testing.T, command string) string {
	t.Helper()
	harness.Must(t, c.serial.SetDeadline(time.Now().Add(harness.Patience)))
	_, err := fmt.Fprintf(c.serial, "%s; printf '\\0%%s\\0' $?\n", command)
	harness.Must(t, err)
	var fields [2]string // the output and the exit status
	for i := range fields {
		field, err := c.replies.ReadString(0)
		harness.Must(t, err)
		fields[i] = strings.TrimSpace(strings.TrimSuffix(field, "\x00"))
	}
	if fields[1] != "0" {
		t.Fatalf("on the node, %s: exit status %s\n%s", command, fields[1], fields[0])
	}
	return fields[0]
}

// kubectl runs a command in kube-system.
func (c *cluster) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	flags := []string{"--kubeconfig=" + c.kubeconfig, "--cache-dir=" + filepath.Dir(c.kubeconfig), "--namespace=kube-system"}
	return harness.Output(t, harness.Program(t, "kubectl"), append(flags, args...)...)
}
