package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/webhook"
)

// WebhookReason is why a webhook call failed.
type WebhookReason string

// The reasons why a webhook call fails, in the order in which they are tried.
// docs/signals.md says what each means.
const (
	ReasonInvalidResponse     = WebhookReason(webhook.InvalidResponse)
	ReasonHTTPNotFound        = WebhookReason(webhook.HTTPNotFound)
	ReasonHTTPError           = WebhookReason(webhook.HTTPError)
	ReasonTunnel              = WebhookReason(webhook.Tunnel)
	ReasonHTTPProxy           = WebhookReason(webhook.HTTPProxy)
	ReasonServiceNotFound     = WebhookReason(webhook.ServiceNotFound)
	ReasonNoEndpoints         = WebhookReason(webhook.NoEndpoints)
	ReasonDNS                 = WebhookReason(webhook.DNS)
	ReasonTLSExpired          = WebhookReason(webhook.TLSExpired)
	ReasonTLSNameMismatch     = WebhookReason(webhook.TLSNameMismatch)
	ReasonTLSUnknownAuthority = WebhookReason(webhook.TLSUnknownAuthority)
	ReasonTLSOther            = WebhookReason(webhook.TLSOther)
	ReasonConnectionRefused   = WebhookReason(webhook.ConnectionRefused)
	ReasonUnreachable         = WebhookReason(webhook.Unreachable)
	ReasonConnectTimeout      = WebhookReason(webhook.ConnectTimeout)
	ReasonTimeout             = WebhookReason(webhook.Timeout)
	ReasonCanceled            = WebhookReason(webhook.Canceled)
	ReasonConnectionClosed    = WebhookReason(webhook.ConnectionClosed)
	ReasonMisconfigured       = WebhookReason(webhook.Misconfigured)
	ReasonMatchCondition      = WebhookReason(webhook.MatchCondition)
	ReasonOther               = WebhookReason(webhook.Other)
)

// WebhookReasons lists every reason.
func WebhookReasons() []WebhookReason {
	var reasons []WebhookReason
	for _, reason := range webhook.Reasons() {
		reasons = append(reasons, WebhookReason(reason))
	}
	return reasons
}

// webhookCallFailed reads "Failed calling webhook, failing MODE NAME: ERROR".
func webhookCallFailed(p *Parser, r *record.Record) {
	if mode, name, cause, ok := cutWebhookFailure(r); ok {
		p.webhookFailure(mode, name, WebhookReason(p.webhooks.Classify(cause)), cause)
	}
}

// webhookFailedBy reads a line of the same shape whose prefix gives the reason.
func webhookFailedBy(reason WebhookReason) func(*Parser, *record.Record) {
	return func(p *Parser, r *record.Record) {
		if mode, name, cause, ok := cutWebhookFailure(r); ok {
			p.webhookFailure(mode, name, reason, cause)
		}
	}
}

// webhookCanceled reads the line that stands in for "failing open" when the caller went away.
func webhookCanceled(p *Parser, r *record.Record) {
	_, name, _ := scan.Cut(scan.TrimEnd(r.Message), " webhook ")
	if _, isCut := scan.TrimPagerMark(name); isCut || r.Cut {
		name = nil
	}
	if !r.Wrapped {
		p.webhookFailure(FailOpen, name, ReasonCanceled, r.Message)
	}
}

// cutWebhookFailure returns no name if the line was cut before its end.
func cutWebhookFailure(r *record.Record) (mode FailureMode, name, cause []byte, ok bool) {
	_, rest, _ := scan.Cut(r.Message, ", failing ")
	word, rest, _ := scan.CutByte(rest, ' ')
	switch string(word) {
	case "open":
		mode = FailOpen
	case "closed":
		mode = FailClosed
	default:
		return "", nil, nil, false
	}
	name, cause, complete := scan.CutByte(rest, ':')
	if !complete {
		name = nil
	}
	return mode, name, scan.TrimEnd(scan.TrimIndent(cause)), !r.Wrapped
}

func (p *Parser) webhookFailure(mode FailureMode, name []byte, reason WebhookReason, cause []byte) {
	p.current.who.infer(APIServer)
	err := p.texts.Get(cause)
	p.emit(&WebhookFailure{
		Origin:  p.origin(),
		Webhook: orUnknown(p.names.Get(name)),
		Mode:    mode,
		Reason:  reason,
		Error:   err,
		Detail:  failureDetail(err),
	})
}
