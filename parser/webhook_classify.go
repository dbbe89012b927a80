package parser

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// webhookClassifier remembers its answers, because a broken webhook fails in the same
// words many times and the table is long. BenchmarkClassify measures the gain.
// The zero value is ready.
type webhookClassifier struct {
	transportErrors, otherErrors recentReasons
}

// classify returns the reason for the error of a call.
func (c *webhookClassifier) classify(err []byte) WebhookReason {
	isCut := false
	// An HTML body ends as a pager's mark does.
	if !scan.HasSuffix(err, "html>") {
		err, isCut = scan.TrimPagerMark(err)
	}
	cause, transport, ok := cutCause(err)
	if !ok {
		return ReasonOther
	}
	answers := &c.otherErrors
	if transport {
		answers = &c.transportErrors
	}
	reason := answers.reasonOf(cause[:min(len(cause), scan.MaxText)], transport)
	// These are what is left when nothing more exact fits, which the rest of a cut line might have.
	vague := reason == ReasonTLSOther || reason == ReasonCanceled || reason == ReasonHTTPError && !scan.Contains(cause, "on the server")
	if isCut && vague {
		return ReasonOther
	}
	return reason
}

// recentReasons holds the reasons of recent causes. It is emptied when it is full.
type recentReasons map[string]WebhookReason

func (m *recentReasons) reasonOf(cause []byte, transport bool) WebhookReason {
	const mostRemembered = 128
	if reason, known := (*m)[string(cause)]; known {
		return reason
	}
	if *m == nil || len(*m) == mostRemembered {
		*m = recentReasons{}
	}
	reason := reasonOfCause(cause, transport)
	(*m)[string(cause)] = reason
	return reason
}

// cutCause drops the webhook's name and URL, which can hold any word; the
// URL always holds "timeout". It reports whether the error comes from the HTTP
// transport, and is not ok if the line ends before the cause.
func cutCause(err []byte) (cause []byte, transport, ok bool) {
	const (
		named  = `failed calling webhook "`
		called = "failed to call webhook: "
		post   = "Post "
	)
	if scan.HasAnyPrefix(err, named, `failed calling admission webhook "`) {
		_, rest, _ := scan.CutByte(err, '"')
		_, rest, _ = scan.CutQuoted(rest)
		err, ok = scan.CutPrefix(rest, ": ")
		if !ok {
			return nil, false, false
		}
	}
	err = scan.TrimPrefix(err, called)
	if rest, found := scan.CutPrefix(err, post+`"`); found {
		_, rest, _ = scan.CutQuoted(rest)
		cause, ok = scan.CutPrefix(rest, ": ")
		return cause, true, ok
	}
	if scan.HasPrefix(err, post+"http") {
		_, cause, ok = scan.Cut(err, ": ")
		return cause, true, ok
	}
	if _, original, found := scan.Cut(err, "reading response body"); found && !scan.Contains(err[:len(err)-len(original)], `"`) {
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
			_, cause, _ = scan.CutQuoted(cause)
		case scan.IsUpper(c):
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return string(dst)
}
