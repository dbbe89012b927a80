package parser

import (
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

func clientError(err string) string {
	return `{"level":"warn","ts":"2026-12-25T10:00:01.0Z","logger":"etcd-client","caller":"v3/retry_interceptor.go:62",` +
		`"msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: ` + err + `"}`
}

// TestRules reads testdata/rules.txt: log lines, each group followed by its events after "=> ".
func TestRules(t *testing.T) {
	for group := range strings.SplitSeq(fixture(t, "rules.txt"), "\n\n") {
		var name string
		var lines, want []string
		for line := range strings.Lines(group) {
			line = strings.TrimSuffix(line, "\n")
			if comment, found := strings.CutPrefix(line, "# "); found {
				name = comment
			} else if event, found := strings.CutPrefix(line, "=> "); found {
				want = append(want, event)
			} else {
				lines = append(lines, line)
			}
		}
		t.Run(name, func(t *testing.T) {
			expectLines(t, parse(lines...).briefs(), want...)
			framed := mapLines(strings.Join(lines, "\n"), func(line string) string { return criPieces(line, 50) })
			expectLines(t, parseWith(Options{}, framed).briefs(), want...)
		})
	}
}

func TestAPIServerEventsNeedNotBeAnotherComponents(t *testing.T) {
	panicked := errorHeader + `"Observed a panic" panic="boom"` + "\n"
	expectLines(t, parseWith(Options{Component: ControllerManager}, panicked).briefs(), "match component_panicked")
	expectLines(t, parseWith(Options{Component: APIServer}, panicked).briefs(), "apiserver_event panic")
}

func webhookReasonOf(t *testing.T, err string) WebhookReason {
	t.Helper()
	failures := only[*WebhookFailure](parse(warnHeader + "Failed calling webhook, failing closed hook.example.com: " + err))
	if len(failures) != 1 || failures[0].Webhook != "hook.example.com" || failures[0].Mode != FailClosed {
		t.Fatalf("%s: got %+v", err, failures)
	}
	return failures[0].Reason
}

func TestReportedWebhookErrors(t *testing.T) {
	_, rows, _ := strings.Cut(fixture(t, "webhook-reasons.tsv"), "\n")
	for row := range strings.Lines(rows) {
		want, err, _ := strings.Cut(strings.TrimSpace(row), "\t")
		if got := webhookReasonOf(t, err); string(got) != want {
			t.Errorf("%s: got %s, want %s", err, got, want)
		}
	}
}

func TestWebhookReasonsGoByMeaning(t *testing.T) {
	const named = `failed calling webhook "hook.example.com": `
	// The name and the URL hold words that must decide nothing.
	const post = named + `failed to call webhook: Post "https://x509-tunnel.dns.svc:443/connection refused?timeout=10s": `
	for err, want := range map[string]WebhookReason{
		post + `no endpoints available for service "konnectivity-tunnel"`:                                      ReasonNoEndpoints,
		post + `dial tcp: lookup tunnel.svc on 10.96.0.10:53: read udp 10.0.0.1:5->10.96.0.10:53: i/o timeout`: ReasonDNS,
		post + `dial tcp: lookup a.svc on [::1]:53: read udp [::1]:5->[::1]:53: read: connection refused`:      ReasonDNS,
		post + `dial tcp [fd00::1]:443: connect: network is unreachable`:                                       ReasonUnreachable,
		post + `dial tcp 10.0.0.1:443: operation was canceled`:                                                 ReasonCanceled,
		post + `read tcp 10.0.0.1:1->10.0.0.2:443: i/o timeout`:                                                ReasonTimeout,
		post + `read tcp 10.0.0.1:1->10.0.0.2:443: read: connection timed out`:                                 ReasonTimeout,
		post + `net/http: timeout awaiting response headers`:                                                   ReasonTimeout,
		post + `http2: client connection lost`:                                                                 ReasonConnectionClosed,
		post + `http: server closed idle connection`:                                                           ReasonConnectionClosed,
		post + `write tcp 10.0.0.1:1->10.0.0.2:443: write: broken pipe`:                                        ReasonConnectionClosed,
		post + `unexpected EOF`:                                                                                            ReasonConnectionClosed,
		post + `remote error: tls: bad certificate`:                                                                        ReasonTLSOther,
		post + `tls: first record does not look like a TLS handshake`:                                                      ReasonTLSOther,
		post + `x509: certificate is valid for konnectivity.svc, not a.svc`:                                                ReasonTLSNameMismatch,
		post + `proxyconnect tcp: dial tcp 10.0.0.1:3128: connect: connection refused`:                                     ReasonHTTPProxy,
		post + `Gateway Timeout`:                                                                                           ReasonHTTPProxy,
		post + `Method Not Allowed`:                                                                                        ReasonHTTPProxy,
		post + `No SSH tunnels currently open. Were the targets able to accept an ssh-key`:                                 ReasonTunnel,
		post + `dial unix /run/konnectivity-server.socket: connect: connection refused`:                                    ReasonTunnel,
		post + `something new`:                                                                                             ReasonOther,
		named + `an error on the server ("dial tcp: connection refused") has prevented the request`:                        ReasonHTTPError,
		named + `failed to call webhook: user is not allowed after a timeout`:                                              ReasonHTTPError,
		named + `failed to call webhook: the server was unable to return a response in the time allotted`:                  ReasonHTTPError,
		named + `received undecodable patch in webhook response: invalid character 'x'`:                                    ReasonInvalidResponse,
		named + `could not create admission objects: webhook does not accept known AdmissionReview versions (v1, v1beta1)`: ReasonMisconfigured,
		named + `Webhook SideEffects is nil`:                                                                               ReasonMisconfigured,
		`failed calling webhook "hook.example.com"; no further details available`:                                          ReasonOther,
		`failed calling admission webhook "hook.example.com": Post https://a/inject: EOF`:                                  ReasonConnectionClosed,
		post + `URLBlocked`: ReasonHTTPProxy,
		named + `unexpected error when reading response body. Please retry. Original error: use of closed network connection`: ReasonConnectionClosed,
		named + `failed to call webhook: <html>no</html>`:                                                                     ReasonHTTPError,
		// Cut by a pager.
		named + `failed to call webhook: the server could not fi`:              ReasonOther,
		named + `expected response.u>`:                                         ReasonOther,
		post + `net/http: request canceled while wai>`:                         ReasonOther,
		post + `tls: failed to verify certificate: x509: certificate sig…`:     ReasonOther,
		post + `x509: certificate has expired or i>`:                           ReasonTLSExpired,
		named + `failed to call webhook: Post "https://a.svc:443/x?timeout=1>`: ReasonOther,
		named + `failed to call we>`:                                           ReasonOther,
		`failed calling webhook "hook.exam`:                                    ReasonOther,
	} {
		if got := webhookReasonOf(t, err); got != want {
			t.Errorf("%s: got %s, want %s", err, got, want)
		}
	}
}

func TestComponentOfPath(t *testing.T) {
	for path, want := range map[string]Component{
		"/var/log/pods/kube-system_etcd-manager-main-a_1/etcd-manager/0.log": Etcd,
		"/var/log/kube-apiserver.log":                                        APIServer,
		"logs/kube-scheduler-etcd-node-1.log":                                Scheduler,
		"/home/etcd/k3s.log":                                                 UnknownComponent,
		"snap.kube-controller-manager.daemon":                                ControllerManager,
	} {
		if got := identity.OfPath(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestComponentFromContent(t *testing.T) {
	for name, want := range map[string]Component{
		"etcd.log": Etcd, "kube-apiserver.log.gz": APIServer, "kube-scheduler.log": Scheduler, "kube-controller-manager.log": ControllerManager,
	} {
		events := parse(fixture(t, "quorum-loss-default/"+name)).events
		if got := events[len(events)-1].From().Component; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	// Other programs log with zap too.
	other := `{"level":"info","ts":"2026-12-25T10:00:01Z","caller":"controller/controller.go:1","msg":"reconciled"}`
	var component Component
	p := New(Options{}, func(e Event) { component = e.From().Component })
	_, _ = p.Write([]byte(other + "\n"))
	if component != UnknownComponent {
		t.Errorf("an operator's log passed for %s", component)
	}
}
