package parser

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// WebhookReason is why a webhook call failed.
type WebhookReason string

// The reasons, in the order in which they are tried. docs/signals.md says what each means.
const (
	ReasonInvalidResponse     WebhookReason = "invalid_response"
	ReasonHTTPNotFound        WebhookReason = "http_not_found"
	ReasonHTTPError           WebhookReason = "http_error"
	ReasonTunnel              WebhookReason = "tunnel"
	ReasonHTTPProxy           WebhookReason = "http_proxy"
	ReasonServiceNotFound     WebhookReason = "service_not_found"
	ReasonNoEndpoints         WebhookReason = "no_endpoints"
	ReasonDNS                 WebhookReason = "dns"
	ReasonTLSExpired          WebhookReason = "tls_expired"
	ReasonTLSNameMismatch     WebhookReason = "tls_name_mismatch"
	ReasonTLSUnknownAuthority WebhookReason = "tls_unknown_authority"
	ReasonTLSOther            WebhookReason = "tls_other"
	ReasonConnectionRefused   WebhookReason = "connection_refused"
	ReasonUnreachable         WebhookReason = "unreachable"
	ReasonConnectTimeout      WebhookReason = "connect_timeout"
	ReasonTimeout             WebhookReason = "timeout"
	ReasonCanceled            WebhookReason = "canceled"
	ReasonConnectionClosed    WebhookReason = "connection_closed"
	ReasonMisconfigured       WebhookReason = "misconfigured"
	ReasonMatchCondition      WebhookReason = "match_condition"
	ReasonOther               WebhookReason = "other"
)

// WebhookReasons lists every reason.
func WebhookReasons() []WebhookReason {
	var reasons []WebhookReason
	for _, w := range reasonRows {
		reasons = append(reasons, w.reason)
	}
	return append(reasons, ReasonMatchCondition, ReasonOther)
}

// reasonRow lists the phrases that give an error one reason. They are looked
// for in the result of wordingOf. An error with no `Post "URL"` part may be the
// webhook's own response body, so the loose phrases count only after such a part.
type reasonRow struct {
	reason WebhookReason
	// Phrases for errors without that part, with it, and for both.
	response, transport, either []string
	// fits is a further test for errors with that part.
	fits func(wording string) bool
}

var reasonRows = []reasonRow{
	{
		reason: ReasonInvalidResponse,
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
	{reason: ReasonHTTPNotFound, response: []string{"could not find the requested resource", "404 page not found", "404 not found"}},
	{
		reason: ReasonHTTPError,
		response: []string{
			"an error on the server", "the server is currently unable", "the server rejected", "the server responded with",
			"the server has ", "the server does not allow", "the server was unable", "the server reported",
			"request was in an unknown format",
		},
		transport: []string{"stopped after 10 redirects", "missing location header"},
	},
	{
		reason: ReasonTunnel,
		either: []string{"no agent available", "no ssh tunnels", "proxy error from ", "failed to find session"},
		transport: []string{
			" read unix", " write unix", " dial unix", " ssh: ", " tunnel ", " tunnel:", " tunnels ", " konnectivity ", " konnectivity:",
			"/konnectivity", "no backend available", "dialing proxy", "via proxy", " rpc error: ", " grpc: ", "dial timeout, backstop",
			"remotedialer",
		},
	},
	{reason: ReasonHTTPProxy, either: []string{"proxyconnect", "socks connect"}, fits: isStatusPhrase},
	{reason: ReasonServiceNotFound, either: []string{`service "" not found`, `services "" not found`, "no service port"}},
	{
		reason:    ReasonNoEndpoints,
		either:    []string{"no endpoints available", `endpoints "" not found`},
		transport: []string{" no endpoint", " endpointslice", " no ready endpoint"},
	},
	{
		reason:    ReasonDNS,
		either:    []string{"no such host", "server misbehaving", ": lookup "},
		transport: []string{" lookup ", "name resolution", "service not known"},
	},
	{
		reason:    ReasonTLSExpired,
		either:    []string{"certificate has expired"},
		transport: []string{"not yet valid", "expired certificate", "certificate is expired"},
	},
	{
		reason: ReasonTLSNameMismatch,
		either: []string{
			"certificate is valid for", "certificate is not valid for",
			"legacy common name", "cannot validate certificate for",
		},
	},
	{
		reason: ReasonTLSUnknownAuthority,
		either: []string{
			"unknown authority", "root certificates", "as pem block",
			"load system roots", "certificate is not trusted",
		},
	},
	{reason: ReasonTLSOther, either: []string{" tls: ", " x509: ", "http response to https client"}},
	{reason: ReasonConnectionRefused, either: []string{"connection refused"}, transport: []string{"actively refused"}},
	{
		reason: ReasonUnreachable,
		either: []string{"no route to host", "network is unreachable"},
		transport: []string{
			"unreachable", " is down", "not permitted",
			"not allowed", "permission denied", "cannot assign requested address",
		},
	},
	{reason: ReasonConnectTimeout, either: []string{"handshake timeout", "while waiting for connection"}, fits: isDialTimeout},
	{
		reason:    ReasonTimeout,
		either:    []string{"context deadline", "client.timeout", "i/o timeout"},
		transport: []string{"deadline", "timeout", "timed out"},
	},
	{reason: ReasonCanceled, either: []string{"context canceled"}, transport: []string{"canceled", "cancelled"}},
	{
		reason: ReasonConnectionClosed,
		either: []string{"connection reset", "stream error", "broken pipe", " http2: "},
		transport: []string{
			" eof", "closed", "connection broken", "connection lost",
			"connection abort", "connection error", "goaway",
		},
	},
	{
		reason: ReasonMisconfigured,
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

func (r *reasonRow) matches(wording string, transport bool) bool {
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
func reasonOfCause(cause []byte, transport bool) WebhookReason {
	wording := wordingOf(cause)
	for i := range reasonRows {
		if reasonRows[i].matches(wording, transport) {
			return reasonRows[i].reason
		}
	}
	switch {
	case !transport:
		return ReasonHTTPError
	case isCapitalizedPhrase(cause):
		return ReasonHTTPProxy
	default:
		return ReasonOther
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
