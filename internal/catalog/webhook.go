package catalog

// WebhookReason is why a call of an admission webhook failed. The parser finds
// the reason, because that takes more than a list of phrases.
type WebhookReason struct {
	Name string
	// Title reads after "because".
	Title  string
	Advice string
	// Routine reasons are counted, but make no finding and no alert.
	Routine bool
}

// ExplainWebhookReason returns the reason of this name, or else "other".
func ExplainWebhookReason(name string) WebhookReason {
	for _, reason := range webhookReasons {
		if reason.Name == name {
			return reason
		}
	}
	return webhookReasons[len(webhookReasons)-1]
}

// WebhookReasons lists every reason.
func WebhookReasons() []WebhookReason { return webhookReasons }

var webhookReasons = []WebhookReason{
	{
		Name:   "invalid_response",
		Title:  "the answer was not a valid AdmissionReview",
		Advice: "Check that the path reaches the webhook's handler, and that its answer has the request's `uid`, `apiVersion` and `kind`.",
	},
	{
		Name:   "http_not_found",
		Title:  "the server did not know its path (HTTP 404)",
		Advice: "Compare the path in `clientConfig` with those that the running version of the webhook serves.",
	},
	{
		Name:   "http_error",
		Title:  "the server answered with an HTTP error",
		Advice: "The call reached a server, so read the webhook's own log, and that of any proxy or mesh sidecar in front of it.",
	},
	{
		Name:   "tunnel",
		Title:  "the tunnel from the apiserver to the cluster failed",
		Advice: "Check the konnectivity server and agents, or the SSH or k3s tunnel. The webhook itself may be fine.",
	},
	{
		Name:   "http_proxy",
		Title:  "an HTTP proxy did not pass the call on",
		Advice: "Add `.svc` and the Service and pod networks to the apiserver's `NO_PROXY`, or allow the address in the proxy.",
	},
	{
		Name:  "service_not_found",
		Title: "its Service, or that Service's port, did not exist",
		Advice: "This is normal for a moment during an install. Otherwise restore the Service, or delete the " +
			"webhook configuration that an uninstall left behind.",
	},
	{
		Name:  "no_endpoints",
		Title: "no ready pod stood behind its Service",
		Advice: "Check that the webhook's pods run and are Ready, and that the Service selects them. A webhook must " +
			"not cover its own pods.",
	},
	{
		Name:  "dns",
		Title: "its host name did not resolve",
		Advice: "The apiserver resolves names through its node, not through cluster DNS. Fix the URL, or name a " +
			"Service in `clientConfig`.",
	},
	{
		Name:   "tls_expired",
		Title:  "its certificate had expired or was not yet valid",
		Advice: "Renew the serving certificate and its CA, and have the webhook load them. Check the nodes' clocks too.",
	},
	{
		Name:   "tls_name_mismatch",
		Title:  "its certificate was for another name",
		Advice: "Issue the certificate with `SERVICE.NAMESPACE.svc`, or the URL's host, as a subject alternative name.",
	},
	{
		Name:   "tls_unknown_authority",
		Title:  "its certificate did not match the caBundle",
		Advice: "Set the webhook configuration's `caBundle` to the CA that signed the serving certificate, and check whatever injects it.",
	},
	{
		Name:   "tls_other",
		Title:  "the TLS handshake failed",
		Advice: "Check that the port serves TLS and not plain HTTP, and that it needs no client certificate that the apiserver lacks.",
	},
	{
		Name:  "connection_refused",
		Title: "nothing listened on its port",
		Advice: "Check whether the webhook's pod was starting or crashing then, and that the Service's `targetPort` " +
			"is the port it listens on.",
	},
	{
		Name:   "unreachable",
		Title:  "the network had no way to it",
		Advice: "Check the routes, the CNI and any firewall between the control-plane nodes and the webhook's pods.",
	},
	{
		Name:  "connect_timeout",
		Title: "the connection was never set up",
		Advice: "Look for a firewall or NetworkPolicy that drops traffic from the control plane to the webhook's " +
			"port, or a pod too starved to shake hands.",
	},
	{
		Name:   "timeout",
		Title:  "no answer came in time",
		Advice: "Check the webhook's CPU limit and what it waits for. If it never answers, look for a firewall that drops the traffic.",
	},
	{
		Name:    "canceled",
		Title:   "the caller went away",
		Advice:  "A client that gives up is no fault of the webhook. If many do, check how long the webhook takes.",
		Routine: true,
	},
	{
		Name:   "connection_closed",
		Title:  "the connection closed before the answer",
		Advice: "Look for restarts, out-of-memory kills and panics of the webhook's pods, and for a proxy that cuts connections.",
	},
	{
		Name:   "misconfigured",
		Title:  "its registration cannot work",
		Advice: "Correct the webhook configuration as the error says: its `clientConfig`, `admissionReviewVersions` or `sideEffects`.",
	},
	{
		Name:   "match_condition",
		Title:  "one of its matchConditions could not be evaluated",
		Advice: "Fix the CEL expression. Guard fields that can be absent with `has()`.",
	},
	{
		Name:   "other",
		Title:  "of an error of no known kind",
		Advice: "Read the error at that line, and the webhook's own log of the same time.",
	},
}
