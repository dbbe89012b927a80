package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// webhookReason is why a call failed, as it reads after "because", and what to do about it.
type webhookReason struct{ phrase, nextStep string }

var webhookReasons = map[parser.WebhookReason]webhookReason{
	parser.ReasonInvalidResponse: {
		"the answer was not a valid AdmissionReview",
		"Check that the path reaches the webhook's handler, and that its answer has the request's `uid`, `apiVersion` and `kind`.",
	},
	parser.ReasonHTTPNotFound: {
		"the server did not know its path (HTTP 404)",
		"Compare the path in `clientConfig` with those that the running version of the webhook serves.",
	},
	parser.ReasonHTTPError: {
		"the server answered with an HTTP error",
		"The call reached a server, so read the webhook's own log, and that of any proxy or mesh sidecar in front of it.",
	},
	parser.ReasonTunnel: {
		"the tunnel from the apiserver to the cluster failed",
		"Check the konnectivity server and agents, or the SSH or k3s tunnel. The webhook itself may be fine.",
	},
	parser.ReasonHTTPProxy: {
		"an HTTP proxy did not pass the call on",
		"Add `.svc` and the Service and pod networks to the apiserver's `NO_PROXY`, or allow the address in the proxy.",
	},
	parser.ReasonServiceNotFound: {
		"its Service, or that Service's port, did not exist",
		"This is normal for a moment during an install. Otherwise restore the Service, or delete the webhook configuration that an uninstall left behind.",
	},
	parser.ReasonNoEndpoints: {
		"no ready pod stood behind its Service",
		"Check that the webhook's pods run and are Ready, and that the Service selects them. A webhook must not cover its own pods.",
	},
	parser.ReasonDNS: {
		"its host name did not resolve",
		"The apiserver resolves names through its node, not through cluster DNS. Fix the URL, or name a Service in `clientConfig`.",
	},
	parser.ReasonTLSExpired: {
		"its certificate had expired or was not yet valid",
		"Renew the serving certificate and its CA, and have the webhook load them. Check the nodes' clocks too.",
	},
	parser.ReasonTLSNameMismatch: {
		"its certificate was for another name",
		"Issue the certificate with `SERVICE.NAMESPACE.svc`, or the URL's host, as a subject alternative name.",
	},
	parser.ReasonTLSUnknownAuthority: {
		"its certificate did not match the caBundle",
		"Set the webhook configuration's `caBundle` to the CA that signed the serving certificate, and check whatever injects it.",
	},
	parser.ReasonTLSOther: {
		"the TLS handshake failed",
		"Check that the port serves TLS and not plain HTTP, and that it needs no client certificate that the apiserver lacks.",
	},
	parser.ReasonConnectionRefused: {
		"nothing listened on its port",
		"Check whether the webhook's pod was starting or crashing then, and that the Service's `targetPort` is the port it listens on.",
	},
	parser.ReasonUnreachable: {
		"the network had no way to it",
		"Check the routes, the CNI and any firewall between the control-plane nodes and the webhook's pods.",
	},
	parser.ReasonConnectTimeout: {
		"the connection was never set up",
		"Look for a firewall or NetworkPolicy that drops traffic from the control plane to the webhook's port, or a pod too starved to shake hands.",
	},
	parser.ReasonTimeout: {
		"no answer came in time",
		"Check the webhook's CPU limit and what it waits for. If it never answers, look for a firewall that drops the traffic.",
	},
	parser.ReasonCanceled: {
		"the caller went away",
		"A client that gives up is no fault of the webhook. If many do, check how long the webhook takes.",
	},
	parser.ReasonConnectionClosed: {
		"the connection closed before the answer",
		"Look for restarts, out-of-memory kills and panics of the webhook's pods, and for a proxy that cuts connections.",
	},
	parser.ReasonMisconfigured: {
		"its registration cannot work",
		"Correct the webhook configuration as the error says: its `clientConfig`, `admissionReviewVersions` or `sideEffects`.",
	},
	parser.ReasonMatchCondition: {
		"one of its matchConditions could not be evaluated",
		"Fix the CEL expression. Guard fields that can be absent with `has()`.",
	},
	parser.ReasonOther: {
		"of an error of no known kind",
		"Read the error at that line, and the webhook's own log of the same time.",
	},
}

// webhookError drops the lead-in that repeats the webhook's name.
func webhookError(text string) string {
	if rest, found := strings.CutPrefix(text, `failed calling webhook "`); found {
		if _, cause, found := strings.Cut(rest, `": `); found {
			return strings.TrimPrefix(cause, "failed to call webhook: ")
		}
	}
	return text
}

// denialMessage digs the webhook's message out of the Go value that is logged.
func denialMessage(text string) string {
	_, rest, _ := strings.Cut(text, " Message:")
	quoted, _ := strconv.QuotedPrefix(rest)
	message, _ := strconv.Unquote(quoted)
	return cmp.Or(message, rest, text)
}

// lastingSeverity is one step up for something that went on for five minutes, as in the alerts.
func lastingSeverity(s *stat, atFirst Severity) Severity {
	return either(s.lasted() >= alertWindow, min(atFirst+1, Critical), atFirst)
}

func wentOn(s *stat) string {
	return either(s.lasted() >= alertWindow, "It went on for "+wording.Duration(s.lasted())+" with no pause above "+wording.Duration(s.burstGap)+".", "")
}

// findWebhookFailures makes one finding of each mode and reason: the webhooks
// of one operator fail together, and have one remedy.
func (a *analysis) findWebhookFailures() {
	for _, mode := range []parser.FailureMode{parser.FailClosed, parser.FailOpen} {
		rows := pick(a.rows[webhookTable], string(mode))
		for _, reason := range regroup(rows, byValue) {
			if reason.value != string(parser.ReasonCanceled) {
				a.reportWebhooks(mode, reason, pick(rows, string(mode), reason.value))
			}
		}
	}
}

func (a *analysis) reportWebhooks(mode parser.FailureMode, all row, webhooks []row) {
	closed := mode == parser.FailClosed
	severity := func(r row) Severity {
		atFirst := either(closed, Warning, Info)
		return either(r.name == other, atFirst, lastingSeverity(r.stat, atFirst))
	}
	// Of equals, MinFunc returns the first, which failed most often.
	worst := slices.MinFunc(webhooks, func(a, b row) int {
		return cmp.Or(cmp.Compare(severity(b), severity(a)), cmp.Compare(either(a.name == other, 1, 0), either(b.name == other, 1, 0)))
	})
	who, each := "Webhook "+worst.name, ""
	if len(webhooks) > 1 {
		each = "By webhook: " + listCounts(webhooks, rowName) + "."
		folded := slices.ContainsFunc(webhooks, func(r row) bool { return r.name == other })
		who += " and " + either(folded, "others", wording.Count(len(webhooks)-1, "other"))
	}
	reason, known := webhookReasons[parser.WebhookReason(all.value)]
	if !known {
		reason = webhookReasons[parser.ReasonOther]
	}
	a.report(all.stat, Finding{
		Kind: either(closed, "webhook_failed_closed", "webhook_failed_open"), Severity: severity(worst), Location: worst.first.location(),
		Title: fmt.Sprintf("%s failed %s because %s; %s %s", who, wording.Times(all.count), reason.phrase,
			either(all.count == 1, "that request was", "those requests were"), either(closed, "rejected", "not checked by it")),
		Evidence: []string{
			fmt.Sprintf("Failed %s (%s) %s.", either(closed, "closed", "open"), all.value, a.when(all.span)),
			each, either(worst.name == other, "", wentOn(worst.stat)), a.quote(worst.stat),
		},
		NextStep: reason.nextStep,
	})
}

func (a *analysis) findDenials() {
	rows := a.rows[denialTable]
	if all := sum(rows); all.count > 0 {
		a.report(all, Finding{
			Kind: "webhook_denials", Severity: Info,
			Title:    fmt.Sprintf("Validating webhooks denied %s %s", wording.Count(all.count, "request"), a.when(all.span)),
			Evidence: []string{"By webhook: " + listCounts(rows, rowName) + ".", a.quote(all)},
			NextStep: "A denial is a policy at work, not a failure. Look further only if these requests should have passed.",
		})
	}
}
