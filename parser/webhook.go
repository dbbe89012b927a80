package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// webhookCallFailed reads "Failed calling webhook, failing MODE NAME: ERROR".
func webhookCallFailed(p *Parser, r *record.Record) {
	if mode, name, cause, ok := cutWebhookFailure(r); ok {
		p.webhookFailure(mode, name, p.webhooks.classify(cause), cause)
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
	p.failure = WebhookFailure{
		Origin:  p.origin(),
		Webhook: orUnknown(p.names.Get(name)),
		Mode:    mode,
		Reason:  reason,
		Error:   err,
		Detail:  failureDetail(err),
	}
	p.emit(&p.failure)
}
