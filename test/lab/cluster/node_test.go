package cluster

import (
	"cmp"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A node runs the four programs as kubeadm sets them up, with traces, an audit log and encrypted Secrets.
type node struct {
	cluster *cluster
	name    string
	ip      string
	// group is the group id of its processes. All connections on loopback come
	// from one address, so this is how the firewall knows the node's own.
	group   uint32
	api     *harness.APIClient
	dataDir string // etcd's

	etcd, apiserver, controllerManager, scheduler *program
}

// keyPair is the paths of a certificate and its key.
type keyPair struct{ cert, key string }

func (c *cluster) addNodes(version string) {
	var peers []string
	for i := 1; i <= 3; i++ {
		n := &node{cluster: c, name: fmt.Sprint("cp", i), ip: c.address(i), group: uint32(60000 + 10*c.subnet + i)}
		n.dataDir = filepath.Join(c.newDir(), "etcd")
		n.api = harness.NewAPIClient(c.t, n.ip+":6443", c.ca)
		c.nodes = append(c.nodes, n)
		peers = append(peers, fmt.Sprintf("%s=https://%s:2380", n.name, n.ip))
	}
	serviceAccounts := c.save(c.ca.Issue(c.t))
	for _, n := range c.nodes {
		n.etcd = &program{name: "etcd", node: n, manifest: manifest{harness.Program(c.t, "etcd"), n.etcdArgs(peers)}}
		n.apiserver = n.kubernetesProgram("kube-apiserver", version, n.apiserverArgs(serviceAccounts))
		n.controllerManager = n.kubernetesProgram("kube-controller-manager", version, n.controllerManagerArgs(serviceAccounts))
		n.scheduler = n.kubernetesProgram("kube-scheduler", version, n.clientArgs("system:kube-scheduler"))
	}
}

func (n *node) kubernetesProgram(name, version string, args []string) *program {
	return &program{name: name, node: n, manifest: manifest{harness.KubernetesProgram(n.cluster.t, name, version), args}}
}

func (n *node) programs() []*program {
	return []*program{n.etcd, n.apiserver, n.controllerManager, n.scheduler}
}

func (n *node) podsDir() string { return filepath.Join(n.cluster.logsDir, n.name, "pods") }

func (n *node) auditLog() string {
	return filepath.Join(n.cluster.logsDir, n.name, "audit", "audit.log")
}

func (n *node) etcdMetricsURL() string { return "http://" + n.ip + ":2381" }

func (n *node) etcdHealthy() error {
	response, err := harness.Get(n.etcdMetricsURL()+"/health", nil)
	return cmp.Or(err, response.Err())
}

func (n *node) apiserverReady() error { return n.get("/readyz") }

func (n *node) get(path string) error {
	return call(n.cluster.t.Context(), n.api, 5*time.Second, harness.Request{Path: path})
}

func (n *node) etcdArgs(peers []string) []string {
	c := n.cluster
	own, ca := n.certificate(n.name), c.save(c.ca).cert
	return []string{
		"--name=" + n.name,
		"--data-dir=" + n.dataDir,
		"--listen-client-urls=https://" + n.ip + ":2379",
		"--advertise-client-urls=https://" + n.ip + ":2379",
		"--listen-peer-urls=https://" + n.ip + ":2380",
		"--initial-advertise-peer-urls=https://" + n.ip + ":2380",
		"--listen-metrics-urls=" + n.etcdMetricsURL(),
		"--initial-cluster=" + strings.Join(peers, ","),
		"--client-cert-auth=true",
		"--trusted-ca-file=" + ca,
		"--cert-file=" + own.cert,
		"--key-file=" + own.key,
		"--peer-client-cert-auth=true",
		"--peer-trusted-ca-file=" + ca,
		"--peer-cert-file=" + own.cert,
		"--peer-key-file=" + own.key,
	}
}

func (n *node) apiserverArgs(serviceAccounts keyPair) []string {
	c := n.cluster
	serving, etcdClient, ca := n.certificate("kube-apiserver"), n.certificate("kube-apiserver-etcd-client"), c.save(c.ca).cert
	return []string{
		"--etcd-servers=https://" + n.ip + ":2379",
		"--etcd-cafile=" + ca,
		"--etcd-certfile=" + etcdClient.cert,
		"--etcd-keyfile=" + etcdClient.key,
		"--bind-address=" + n.ip,
		"--advertise-address=" + n.ip,
		"--endpoint-reconciler-type=none", // An endpoint cannot be on loopback.
		"--tls-cert-file=" + serving.cert,
		"--tls-private-key-file=" + serving.key,
		"--client-ca-file=" + ca,
		"--token-auth-file=" + c.file("tokens.csv", tokenFile()),
		"--authorization-mode=Node,RBAC",
		"--service-account-key-file=" + serviceAccounts.cert,
		"--service-account-signing-key-file=" + serviceAccounts.key,
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-cluster-ip-range=10.96.0.0/16",
		"--encryption-provider-config=" + c.encryptionConfig("the cluster's key"),
		"--audit-policy-file=" + harness.Root(c.t, "deploy", "audit-policy.yaml"),
		"--audit-log-path=" + n.auditLog(),
		"--vmodule=trace=2",
	}
}

func (n *node) controllerManagerArgs(serviceAccounts keyPair) []string {
	c := n.cluster
	return append(n.clientArgs("system:kube-controller-manager"),
		"--use-service-account-credentials=true",
		"--service-account-private-key-file="+serviceAccounts.key,
		"--root-ca-file="+c.save(c.ca).cert,
		"--flex-volume-plugin-dir="+c.newDir(),
	)
}

// clientArgs makes a program a client of its own node's apiserver.
func (n *node) clientArgs(user string) []string {
	return []string{"--kubeconfig=" + n.kubeconfig(n.certificate(user)), "--leader-elect=true", "--secure-port=0"}
}

func (n *node) kubeconfig(user keyPair) string {
	c := n.cluster
	return c.file("kubeconfig", fmt.Sprintf(`
apiVersion: v1
kind: Config
current-context: lab
contexts: [{name: lab, context: {cluster: lab, user: lab}}]
clusters: [{name: lab, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: lab, user: {client-certificate: %q, client-key: %q}}]
`, n.api.URL, c.save(c.ca).cert, user.cert, user.key))
}

// certificate returns one for a user or a server on this node.
func (n *node) certificate(name string, edits ...func(*x509.Certificate)) keyPair {
	c := n.cluster
	edits = append(edits, func(template *x509.Certificate) {
		template.Subject = pkix.Name{CommonName: name}
		template.IPAddresses = append(template.IPAddresses, net.ParseIP(n.ip))
	})
	return c.save(c.ca.Issue(c.t, edits...))
}

func (c *cluster) save(certificate harness.Certificate) keyPair {
	return keyPair{c.file("tls.crt", certificate.CertPEM), c.file("tls.key", certificate.KeyPEM)}
}

// encryptionConfig returns the path of a file that encrypts Secrets with a key of up to 32 bytes.
func (c *cluster) encryptionConfig(key string) string {
	return c.file("encryption.yaml", fmt.Sprintf(`
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets]
    providers: [{secretbox: {keys: [{name: key1, secret: %s}]}}, {identity: {}}]
`, base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%32s", key))))
}
