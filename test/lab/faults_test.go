package lab

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A fault is one way in which a webhook goes wrong.
type fault struct {
	name           string
	reason         harness.Value // empty if the call itself succeeds
	target         clientConfig
	timeoutSeconds int // default 30, which a busy machine does not reach
	condition      string
}

// The faults that the checks treat apart.
const (
	hungDial     = "hung-dial"
	hangUp       = "hang-up"
	badCondition = "bad-condition"
	denial       = "denial"
	badPatch     = "bad-patch"
)

func (s *webhookServers) faults() []fault {
	allow := answer(func(*admissionResponse) {})
	certificate := func(edit func(*x509.Certificate)) clientConfig {
		return s.serveTLS(allow, s.ca.Issue(s.t, edit), func(*httptest.Server) {})
	}
	return []fault{
		{name: "closed-port", reason: "connection_refused", target: at(harness.FreeAddress(s.t))},
		{name: "no-service", reason: "service_not_found", target: service("absent", 443)},
		{name: "no-port", reason: "service_not_found", target: service(emptyService, 8443)},
		{name: "no-pods", reason: "no_endpoints", target: service(emptyService, 443)},
		{name: "external-name", reason: "misconfigured", target: service(externalService, 443)},

		{name: "no-answer", reason: "timeout", timeoutSeconds: 2, target: s.serve(func(_ http.ResponseWriter, r *http.Request) {
			readReview(r)
			<-r.Context().Done()
		})},
		{name: hungDial, reason: "connect_timeout", timeoutSeconds: 2, target: at(s.fullBacklog())},
		// Nobody accepts, so the handshake lasts the 10 s that the apiserver allows it.
		{name: "hung-handshake", reason: "connect_timeout", target: at(listen(s.t).Addr().String())},
		{name: hangUp, reason: "canceled", target: s.serve(func(_ http.ResponseWriter, r *http.Request) {
			if cancel, ok := s.hangUps.Load(readReview(r).Name); ok {
				cancel.(context.CancelFunc)()
			}
			<-r.Context().Done()
		})},

		{name: "expired", reason: "tls_expired", target: certificate(func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Hour) })},
		{name: "not-yet-valid", reason: "tls_expired", target: certificate(func(c *x509.Certificate) { c.NotBefore = time.Now().Add(time.Hour) })},
		{name: "no-ip-san", reason: "tls_name_mismatch", target: certificate(func(c *x509.Certificate) { c.IPAddresses = nil })},
		{name: "wrong-san", reason: "tls_name_mismatch", target: certificate(func(c *x509.Certificate) { c.IPAddresses = []net.IP{net.IPv6loopback} })},
		{name: "other-ca", reason: "tls_unknown_authority", target: s.serveTLS(allow, harness.NewCA(s.t).Issue(s.t), func(*httptest.Server) {})},
		{name: "bad-bundle", reason: "tls_unknown_authority", target: clientConfig{URL: s.serve(allow).URL, CABundle: []byte("not PEM")}},
		{name: "client-certificate", reason: "tls_other", target: s.serveTLS(allow, s.ca.Issue(s.t), func(server *httptest.Server) {
			server.TLS.ClientAuth, server.TLS.MaxVersion = tls.RequireAnyClientCert, tls.VersionTLS12
		})},
		{name: "plain-http", reason: "tls_other", target: s.servePlain(allow)},

		{name: "http-403", reason: "http_error", target: s.serve(respond(http.StatusForbidden, "text/plain", "go away"))},
		{name: "http-404", reason: "http_not_found", target: s.serve(http.NotFound)},
		{name: "http-500", reason: "http_error", target: s.serve(respond(http.StatusInternalServerError, "text/plain", "boom"))},
		{name: "http-502", reason: "http_error", target: s.serve(respond(http.StatusBadGateway, "text/html", "<html>\n<p>bad gateway\n</html>"))},
		{name: "http-503", reason: "http_error", target: s.serve(respond(http.StatusServiceUnavailable, "text/plain", "later"))},

		{name: "garbage", reason: "invalid_response", target: s.serve(respond(http.StatusOK, "application/json", `"hello"`))},
		{name: "empty-body", reason: "invalid_response", target: s.serve(respond(http.StatusOK, "application/json", ""))},
		{name: "no-response", reason: "invalid_response", target: s.serve(respond(http.StatusOK, "application/json", `{`+reviewType+`}`))},
		{name: "wrong-uid", reason: "invalid_response", target: s.serve(answer(func(r *admissionResponse) { r.UID = "another" }))},

		{name: "eof", reason: "connection_closed", target: s.serve(abort)},
		{name: "reset", reason: "connection_closed", target: s.serve(reset)},
		{name: "stream-error", reason: "connection_closed", target: s.serveTLS(abort, s.ca.Issue(s.t), func(server *httptest.Server) { server.EnableHTTP2 = true })},

		{name: badCondition, reason: "match_condition", target: s.serve(allow), condition: "object.data.missing == 'x'"},
		{name: denial, target: s.serve(answer(func(r *admissionResponse) {
			r.Allowed = false
			r.Status.Message = `Failed calling webhook, failing closed decoy.lab.test: failed calling webhook "decoy.lab.test": connection refused`
		}))},
		// A validating webhook may return no patch at all; see hook.expected.
		{name: badPatch, reason: "invalid_response", target: s.serve(answer(func(r *admissionResponse) {
			r.PatchType, r.Patch = "JSONPatch", []byte(`[{"op":"replace","path":"/no/such/path","value":1}]`)
		}))},
	}
}

// webhookServers starts webhooks on loopback, each on its own port.
type webhookServers struct {
	t  *testing.T
	ca harness.Certificate
	// hangUps holds, by object name, the function that cancels the request for it.
	hangUps sync.Map
}

func newWebhookServers(t *testing.T) *webhookServers {
	return &webhookServers{t: t, ca: harness.NewCA(t)}
}

func (s *webhookServers) serve(handler http.HandlerFunc) clientConfig {
	return s.serveTLS(handler, s.ca.Issue(s.t), func(*httptest.Server) {})
}

func (s *webhookServers) serveTLS(handler http.HandlerFunc, certificate harness.Certificate, configure func(*httptest.Server)) clientConfig {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate.TLS}}
	configure(server)
	server.StartTLS()
	s.t.Cleanup(server.Close)
	return at(server.Listener.Addr().String())
}

func (s *webhookServers) servePlain(handler http.HandlerFunc) clientConfig {
	server := httptest.NewServer(handler)
	s.t.Cleanup(server.Close)
	return at(server.Listener.Addr().String())
}

// fullBacklog returns the address of a socket whose queue is full, so that the kernel ignores new connections.
func (s *webhookServers) fullBacklog() string {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	harness.Must(s.t, err)
	socket := os.NewFile(uintptr(fd), "socket")
	defer socket.Close()
	harness.Must(s.t, cmp.Or(syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}), syscall.Listen(fd, 0)))
	listener, err := net.FileListener(socket)
	harness.Must(s.t, err)
	s.t.Cleanup(func() { listener.Close() })
	filler, err := net.Dial("tcp", listener.Addr().String())
	harness.Must(s.t, err)
	s.t.Cleanup(func() { filler.Close() })
	return listener.Addr().String()
}

const reviewType = `"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview"`

type admissionRequest struct{ UID, Name string }

type admissionResponse struct {
	UID       string `json:"uid"`
	Allowed   bool   `json:"allowed"`
	PatchType string `json:"patchType,omitempty"`
	Patch     []byte `json:"patch,omitempty"`
	Status    struct {
		Message string `json:"message"`
	} `json:"status,omitzero"`
}

// readReview drains the body, after which the server notices a client that goes away.
func readReview(r *http.Request) admissionRequest {
	var review struct{ Request admissionRequest }
	// A review that cannot be read gets a wrong answer, which the counts then show.
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &review)
	return review.Request
}

// answer allows the request, unless edit says otherwise.
func answer(edit func(*admissionResponse)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		response := admissionResponse{UID: readReview(r).UID, Allowed: true}
		edit(&response)
		encoded, _ := json.Marshal(response) // Strings and bytes always encode.
		respond(http.StatusOK, "application/json", `{`+reviewType+`,"response":`+string(encoded)+`}`)(w, r)
	}
}

func respond(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func abort(_ http.ResponseWriter, r *http.Request) {
	readReview(r)
	panic(http.ErrAbortHandler)
}

func reset(w http.ResponseWriter, r *http.Request) {
	readReview(r)
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		tcp := conn.(*tls.Conn).NetConn().(*net.TCPConn)
		_ = tcp.SetLinger(0)
		tcp.Close()
	}
}
