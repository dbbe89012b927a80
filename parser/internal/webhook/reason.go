package webhook

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Reason is why a webhook call failed.
type Reason string

// The reasons, in the order in which they are tried.
const (
	InvalidResponse     Reason = "invalid_response"
	HTTPNotFound        Reason = "http_not_found"
	HTTPError           Reason = "http_error"
	Tunnel              Reason = "tunnel"
	HTTPProxy           Reason = "http_proxy"
	ServiceNotFound     Reason = "service_not_found"
	NoEndpoints         Reason = "no_endpoints"
	DNS                 Reason = "dns"
	TLSExpired          Reason = "tls_expired"
	TLSNameMismatch     Reason = "tls_name_mismatch"
	TLSUnknownAuthority Reason = "tls_unknown_authority"
	TLSOther            Reason = "tls_other"
	ConnectionRefused   Reason = "connection_refused"
	Unreachable         Reason = "unreachable"
	ConnectTimeout      Reason = "connect_timeout"
	Timeout             Reason = "timeout"
	Canceled            Reason = "canceled"
	ConnectionClosed    Reason = "connection_closed"
	Misconfigured       Reason = "misconfigured"
	MatchCondition      Reason = "match_condition"
	Other               Reason = "other"
)

// Reasons lists every reason.
func Reasons() []Reason {
	var reasons []Reason
	for _, w := range rows {
		reasons = append(reasons, w.reason)
	}
	return append(reasons, MatchCondition, Other)
}

// row gives a reason to errors, as wordingOf leaves them. An
// error with no `Post "URL"` part may be the webhook's own response body, so
// the loose phrases count only after such a part.
type row struct {
	reason Reason
	// Phrases for errors without that part, with it, and for both.
	response, transport, either []string
	// fits is a further test for errors with that part.
	fits func(wording string) bool
}

var rows = []row{
	{
		reason: InvalidResponse,
		response: []string{
			"invalid webhook response", "undecodable patch", "response was absent", "expected response.uid",
			"expected webhook response", "webhook returned response", "may not return response", "unsupported patch type",
			"0-length response", "couldn't get version/kind", "json parse error", "json: cannot unmarshal",
			"invalid character '", "unexpected end of json", "unknown conversion", "is registered for version",
			"'kind' is missing", "'apiversion' is missing", "illegal base64", "admissionreview.response", "error found in #",
			"serializer for ", "unexpected response type", "into an object", "into *v1", "yaml: line ", "mime: ",
		},
		transport: []string{"malformed http", "malformed mime header"},
	},
	{reason: HTTPNotFound, response: []string{"could not find the requested resource", "404 page not found", "404 not found"}},
	{
		reason: HTTPError,
		response: []string{
			"an error on the server", "the server is currently unable", "the server rejected", "the server responded with",
			"the server has ", "the server does not allow", "the server was unable", "the server reported",
			"request was in an unknown format",
		},
		transport: []string{"stopped after 10 redirects", "missing location header"},
	},
	{
		reason: Tunnel,
		either: []string{"no agent available", "no ssh tunnels", "proxy error from ", "failed to find session"},
		transport: []string{
			" read unix", " write unix", " dial unix", " ssh: ", " tunnel ", " tunnel:", " tunnels ", " konnectivity ", " konnectivity:",
			"/konnectivity", "no backend available", "dialing proxy", "via proxy", " rpc error: ", " grpc: ", "dial timeout, backstop",
			"remotedialer",
		},
	},
	{reason: HTTPProxy, either: []string{"proxyconnect", "socks connect"}, fits: isStatusPhrase},
	{reason: ServiceNotFound, either: []string{`service "" not found`, `services "" not found`, "no service port"}},
	{
		reason:    NoEndpoints,
		either:    []string{"no endpoints available", `endpoints "" not found`},
		transport: []string{" no endpoint", " endpointslice", " no ready endpoint"},
	},
	{
		reason:    DNS,
		either:    []string{"no such host", "server misbehaving", ": lookup "},
		transport: []string{" lookup ", "name resolution", "service not known"},
	},
	{
		reason:    TLSExpired,
		either:    []string{"certificate has expired"},
		transport: []string{"not yet valid", "expired certificate", "certificate is expired"},
	},
	{
		reason: TLSNameMismatch,
		either: []string{
			"certificate is valid for", "certificate is not valid for",
			"legacy common name", "cannot validate certificate for",
		},
	},
	{
		reason: TLSUnknownAuthority,
		either: []string{
			"unknown authority", "root certificates", "as pem block",
			"load system roots", "certificate is not trusted",
		},
	},
	{reason: TLSOther, either: []string{" tls: ", " x509: ", "http response to https client"}},
	{reason: ConnectionRefused, either: []string{"connection refused"}, transport: []string{"actively refused"}},
	{
		reason: Unreachable,
		either: []string{"no route to host", "network is unreachable"},
		transport: []string{
			"unreachable", " is down", "not permitted",
			"not allowed", "permission denied", "cannot assign requested address",
		},
	},
	{reason: ConnectTimeout, either: []string{"handshake timeout", "while waiting for connection"}, fits: isDialTimeout},
	{
		reason:    Timeout,
		either:    []string{"context deadline", "client.timeout", "i/o timeout"},
		transport: []string{"deadline", "timeout", "timed out"},
	},
	{reason: Canceled, either: []string{"context canceled"}, transport: []string{"canceled", "cancelled"}},
	{
		reason: ConnectionClosed,
		either: []string{"connection reset", "stream error", "broken pipe", " http2: "},
		transport: []string{
			" eof", "closed", "connection broken", "connection lost",
			"connection abort", "connection error", "goaway",
		},
	},
	{
		reason: Misconfigured,
		either: []string{
			"unsupported service type", "could not create admission objects", "could not get rest client", "sideeffects is nil",
			"webhook does not accept", "webhook configuration must have", "unparsable url", "does not support dry run",
		},
		transport: []string{
			"unsupported protocol scheme", "no host in request url", "invalid port",
			"missing port", "invalid url", "clusterip",
		},
	},
}

func (r *row) matches(wording string, transport bool) bool {
	found := func(phrase string) bool { return strings.Contains(wording, phrase) }
	switch {
	case slices.ContainsFunc(r.either, found):
		return true
	case transport:
		return slices.ContainsFunc(r.transport, found) || r.fits != nil && r.fits(wording)
	default:
		return slices.ContainsFunc(r.response, found)
	}
}

// reasonOfCause takes what cutCause returns.
func reasonOfCause(cause []byte, transport bool) Reason {
	wording := wordingOf(cause)
	for i := range rows {
		if rows[i].matches(wording, transport) {
			return rows[i].reason
		}
	}
	switch {
	case !transport:
		return HTTPError
	case isCapitalizedPhrase(cause):
		return HTTPProxy
	default:
		return Other
	}
}

func isDialTimeout(wording string) bool {
	return (strings.Contains(wording, " dial ") || strings.Contains(wording, " connect: ")) &&
		(strings.Contains(wording, "timeout") || strings.Contains(wording, "timed out") || strings.Contains(wording, "deadline"))
}

// isStatusPhrase recognizes a proxy's answer to CONNECT, which Go reports as the
// bare reason phrase.
func isStatusPhrase(wording string) bool {
	switch strings.TrimLeft(wording, " 0123456789") {
	case "bad request", "unauthorized", "payment required", "forbidden", "not found", "method not allowed", "not acceptable",
		"proxy authentication required", "request timeout", "request time-out", "conflict", "gone", "misdirected request",
		"too many requests", "internal server error", "not implemented", "bad gateway", "service unavailable",
		"service temporarily unavailable", "gateway timeout", "gateway time-out", "http version not supported", "loop detected",
		"network authentication required", "found", "moved permanently", "moved temporarily", "temporary redirect",
		"unknown status code", "cannotconnect", "notresolvable", "authenticationrequired", "access denied", "proxy error":
		return true
	}
	return false
}

// isCapitalizedPhrase recognizes a status phrase of a proxy's own invention. Go's
// errors start in lower case, and nearly all hold a colon.
func isCapitalizedPhrase(cause []byte) bool {
	return len(cause) > 0 && len(cause) <= 40 && scan.IsUpper(cause[0]) &&
		!slices.ContainsFunc(cause, func(c byte) bool { return !scan.IsLetter(c) && c != ' ' && c != '-' })
}
