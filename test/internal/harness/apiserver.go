package harness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
)

const adminToken = "test-token"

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
	URL string

	ca     Certificate
	client *http.Client
}

// StartAPIServer starts a server and waits until its first namespaces exist.
func StartAPIServer(t testing.TB, options APIServerOptions) *APIServer {
	t.Helper()
	path := kubernetesProgram(t, "kube-apiserver", cmp.Or(options.Version, os.Getenv("KUBELOG_KUBERNETES_VERSION")))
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
			"--token-auth-file=" + TempFile(t, "tokens.csv", adminToken+",admin,1,system:masters\n"),
			"--authorization-mode=RBAC",
			"--service-account-key-file=" + cert,
			"--service-account-signing-key-file=" + key,
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-cluster-ip-range=10.96.0.0/16",
			"--enable-aggregator-routing=true",
		}, options.Args...)}),
		URL:    "https://" + address,
		ca:     ca,
		client: &http.Client{Timeout: Patience, Transport: &http.Transport{TLSClientConfig: ca.ClientConfig(), ForceAttemptHTTP2: true}},
	}
	t.Cleanup(s.client.CloseIdleConnections)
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
`, s.URL, TempFile(t, "ca.crt", s.ca.CertPEM), adminToken))
}

// Request is a call to the Kubernetes API.
type Request struct {
	Method      string // default GET
	Path        string // with its query
	Body        string
	ContentType string // default application/json
	UserAgent   string
	Token       string // default the administrator's
}

// Do sends a request. Only a failure to get any response is an error.
func (s *APIServer) Do(ctx context.Context, r Request) (Response, error) {
	request, err := s.newRequest(ctx, r)
	if err != nil {
		return Response{}, err
	}
	return send(s.client, request)
}

// Stream sends a request, and leaves the reading of its response to the caller.
func (s *APIServer) Stream(t testing.TB, r Request) io.Reader {
	t.Helper()
	request, err := s.newRequest(t.Context(), r)
	Must(t, err)
	response, err := s.client.Do(request) //nolint:bodyclose // The test's cleanup closes it.
	Must(t, err)
	t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", r.Path, response.Status)
	}
	return response.Body
}

func (s *APIServer) newRequest(ctx context.Context, r Request) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, s.URL+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+cmp.Or(r.Token, adminToken))
	request.Header.Set("Content-Type", cmp.Or(r.ContentType, "application/json"))
	request.Header.Set("User-Agent", cmp.Or(r.UserAgent, "harness"))
	return request, nil
}

// MustDo sends a request that must succeed.
func (s *APIServer) MustDo(t testing.TB, r Request) Response {
	t.Helper()
	response, err := s.Do(t.Context(), r)
	if err := cmp.Or(err, response.Err()); err != nil {
		t.Fatalf("%s %s: %v", cmp.Or(r.Method, http.MethodGet), r.Path, err)
	}
	return response
}

// Scrape returns the apiserver's own metrics.
func (s *APIServer) Scrape(t testing.TB) Metrics {
	t.Helper()
	return ParseMetrics(t, s.MustDo(t, Request{Path: "/metrics"}).Body)
}
