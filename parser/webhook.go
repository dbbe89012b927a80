package parser

import "bytes"

// webhookCallFailed reads "Failed calling webhook, failing MODE NAME: ERROR".
func webhookCallFailed(p *Parser, r *record) {
	if mode, name, cause, ok := cutWebhookFailure(r); ok {
		p.webhookFailure(mode, name, p.webhookReason(cause), cause)
	}
}

// webhookFailedBy reads a line of the same shape whose prefix gives the reason.
func webhookFailedBy(reason WebhookReason) func(*Parser, *record) {
	return func(p *Parser, r *record) {
		if mode, name, cause, ok := cutWebhookFailure(r); ok {
			p.webhookFailure(mode, name, reason, cause)
		}
	}
}

// webhookCanceled reads the line that stands in for "failing open" when the caller went away.
func webhookCanceled(p *Parser, r *record) {
	_, name, _ := cut(trimEnd(r.message), " webhook ")
	if _, isCut := trimPagerMark(name); isCut || p.cut {
		name = nil
	}
	if !r.wrapped {
		p.webhookFailure(FailOpen, name, ReasonCanceled, r.message)
	}
}

// cutWebhookFailure returns no name if the line was cut before its end.
func cutWebhookFailure(r *record) (mode FailureMode, name, cause []byte, ok bool) {
	_, rest, _ := cut(r.message, ", failing ")
	mode = FailOpen
	if rest, ok = cutPrefix(rest, "open "); !ok {
		mode = FailClosed
		rest, ok = cutPrefix(rest, "closed ")
	}
	name, cause, complete := cutByte(rest, ':')
	if !complete {
		name = nil
	}
	return mode, name, trimEnd(trimIndent(cause)), ok && !r.wrapped
}

func (p *Parser) webhookFailure(mode FailureMode, name []byte, reason WebhookReason, cause []byte) {
	p.current.who.infer(APIServer)
	p.emit(&WebhookFailure{Origin: p.origin(), Webhook: orUnknown(p.names.get(name)), Mode: mode, Reason: reason, Error: text(cause)})
}

// webhookReason classifies the error of a call.
func (p *Parser) webhookReason(err []byte) WebhookReason {
	cause, transport, ok := webhookCause(err)
	if !ok {
		return ReasonOther
	}
	p.attribute = appendWording(recycle(p.attribute), cause[:min(len(cause), 4*maxText)])
	return reasonOfWording(p.attribute, transport)
}

// webhookCause drops the webhook's name and URL, which can hold any word; the
// URL always holds "timeout". It reports whether the error comes from the HTTP
// transport, and is not ok if the line ends before the cause.
func webhookCause(err []byte) (cause []byte, transport, ok bool) {
	const named, called, post = `failed calling webhook "`, "failed to call webhook: ", "Post "
	if rest, found := cutPrefix(err, named); found {
		_, rest, _ = cutQuoted(rest)
		if err, ok = cutPrefix(rest, ": "); !ok {
			return nil, false, false
		}
	}
	err, _ = cutPrefix(err, called)
	if rest, found := cutPrefix(err, post+`"`); found {
		_, rest, _ = cutQuoted(rest)
		cause, ok = cutPrefix(rest, ": ")
		return cause, true, ok
	}
	if hasPrefix(err, post+"http") {
		_, cause, ok = cut(err, ": ")
		return cause, true, ok
	}
	stub, _ := trimPagerMark(err)
	for _, lead := range [...]string{named, called, post} {
		if bytes.HasPrefix([]byte(lead), stub) {
			return nil, false, false
		}
	}
	return err, false, true
}

// appendWording appends a space and then cause in lower case, with nothing
// inside its quotes, where the names of services and response bodies are.
func appendWording(dst, cause []byte) []byte {
	dst = append(dst, ' ')
	for len(cause) > 0 {
		c := cause[0]
		cause = cause[1:]
		switch {
		case c == '"':
			dst = append(dst, '"')
			_, cause, _ = cutQuoted(cause)
		case c-'A' < 26:
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}
