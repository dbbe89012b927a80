package parser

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
	isCut := false
	// An HTML body ends as a pager's mark does.
	if !hasSuffix(err, "html>") {
		err, isCut = trimPagerMark(err)
	}
	cause, transport, ok := webhookCause(err)
	if !ok {
		return ReasonOther
	}
	reason := p.reasonOfCause(cause, transport)
	// These are what is left when nothing more exact fits, which the rest might have.
	if isCut && (reason == ReasonHTTPError && !contains(cause, "on the server") || reason == ReasonTLSOther || reason == ReasonCanceled) {
		return ReasonOther
	}
	return reason
}

// reasonOfCause remembers its answers. A broken webhook fails in the same
// words many times, and the table is long.
func (p *Parser) reasonOfCause(cause []byte, transport bool) WebhookReason {
	const mostRemembered = 256
	// The first byte keeps the two kinds of error apart.
	p.attribute = append(recycle(p.attribute), ':')
	if transport {
		p.attribute[0] = '>'
	}
	p.attribute = append(p.attribute, cause[:min(len(cause), maxText)]...)
	reason, known := p.reasons[string(p.attribute)]
	if !known {
		if p.reasons == nil || len(p.reasons) == mostRemembered {
			p.reasons = map[string]WebhookReason{}
		}
		if reason = reasonOfWording(wordingOf(p.attribute[1:]), transport); reason == ReasonOther && isCapitalizedPhrase(cause) {
			reason = ReasonHTTPProxy
		}
		p.reasons[string(p.attribute)] = reason
	}
	return reason
}

// webhookCause drops the webhook's name and URL, which can hold any word; the
// URL always holds "timeout". It reports whether the error comes from the HTTP
// transport, and is not ok if the line ends before the cause.
func webhookCause(err []byte) (cause []byte, transport, ok bool) {
	const named, called, post = `failed calling webhook "`, "failed to call webhook: ", "Post "
	if hasAnyPrefix(err, named, `failed calling admission webhook "`) {
		_, rest, _ := cutByte(err, '"')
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
	if _, original, found := cut(err, "reading response body"); found && !contains(err[:len(err)-len(original)], `"`) {
		return err, true, true
	}
	// A line that stops inside the apiserver's own wording was cut, and is no response body.
	for _, wording := range [...]string{
		named, called, post, "the server could not find the requested resource", "received invalid webhook response",
		"could not get REST client", "could not create admission objects", "couldn't get version/kind", "0-length response",
	} {
		if len(err) < len(wording) && string(err) == wording[:len(err)] {
			return nil, false, false
		}
	}
	return err, false, true
}

// wordingOf returns a space and then cause in lower case, with nothing
// inside its quotes, where the names of services and response bodies are.
func wordingOf(cause []byte) string {
	dst := append(make([]byte, 0, 1+len(cause)), ' ')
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
	return string(dst)
}
