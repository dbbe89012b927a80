package harness

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"testing"
)

// APIServerOptions configures a server. The zero value has default flags and an etcd of its own.
type APIServerOptions struct {
	// Version is an installed release, for a test that needs just that one.
	Version string

	Etcd string    // host:port of an etcd, or of a proxy in front of one
	Log  io.Writer // also receives the output
	Args []string
	Env  []string
}

// APIServer is a real kube-apiserver with no nodes or controllers, and a client
// that is its administrator.
type APIServer struct {
	*Process
	*APIClient

	ca Certificate
}

// StartAPIServer starts a server and waits until its first namespaces exist.
func StartAPIServer(t testing.TB, options APIServerOptions) *APIServer {
	t.Helper()
	path := KubernetesProgram(t, "kube-apiserver", cmp.Or(options.Version, os.Getenv("KUBELOG_KUBERNETES_VERSION")))
	if options.Etcd == "" {
		options.Etcd = StartEtcd(t, EtcdOptions{})[0].Address
	}
	ca := NewCA(t)
	serving := ca.Issue(t)
	cert, key := TempFile(t, "tls.crt", serving.CertPEM), TempFile(t, "tls.key", serving.KeyPEM)
	address := FreeAddress(t)
	host, port, err := net.SplitHostPort(address)
	Must(t, err)
	// A webhook's Service has a name that is not loopback, and its calls must not leave for a proxy.
	env := append([]string{"NO_PROXY=*"}, options.Env...)
	s := &APIServer{
		Process: Start(t, Command{Path: path, Tee: options.Log, Env: env, Args: append([]string{
			"--etcd-servers=http://" + options.Etcd,
			"--bind-address=" + host,
			"--advertise-address=" + host,
			"--secure-port=" + port,
			"--endpoint-reconciler-type=none",
			"--tls-cert-file=" + cert,
			"--tls-private-key-file=" + key,
			"--token-auth-file=" + TempFile(t, "tokens.csv", AdminToken+",admin,1,system:masters\n"),
			"--authorization-mode=RBAC",
			"--service-account-key-file=" + cert,
			"--service-account-signing-key-file=" + key,
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-cluster-ip-range=10.96.0.0/16",
			"--enable-aggregator-routing=true",
		}, options.Args...)}),
		APIClient: NewAPIClient(t, address, ca),
		ca:        ca,
	}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"} {
		s.Eventually(t, "kube-apiserver to serve "+path, func() error {
			response, err := s.Do(t.Context(), Request{Path: path})
			return cmp.Or(err, response.Err())
		})
	}
	return s
}

// Kubeconfig returns the path of a file with which other programs act as the administrator.
func (s *APIServer) Kubeconfig(t testing.TB) string {
	t.Helper()
	return TempFile(t, "kubeconfig", fmt.Sprintf(`
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
`, s.URL, TempFile(t, "ca.crt", s.ca.CertPEM), AdminToken))
}
