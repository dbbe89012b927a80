package audit

import (
	"cmp"
	"net/http"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// longestRequest is far more than kube-apiserver allows a request that is not
// long-running. A longer time comes from a clock that was set meanwhile.
const longestRequest = 24 * time.Hour

// Counts reports whether this is the one event that stands for its request. A
// long-running request counts when it starts, because it may never end in the log.
func (e *Event) Counts() bool {
	if !e.Closed && !e.hasStatus {
		return false
	}
	switch string(e.stage) {
	case "RequestReceived":
		return false
	case "ResponseStarted":
		// A request that is refused before or by authentication has no other stage.
		return e.startsEarly() || e.Code == http.StatusUnauthorized || e.Code == http.StatusBadRequest
	case "ResponseComplete", "Panic":
		return !e.startsEarly()
	default:
		// An export may have left the stage out.
		return e.Closed && len(e.Verb) > 0
	}
}

// startsEarly is kube-apiserver's own test for the requests that get a ResponseStarted event.
func (e *Event) startsEarly() bool {
	switch string(e.Subresource) {
	case "exec", "attach", "log", "portforward", "proxy":
		return true
	}
	if len(e.Resource) == 0 && scan.HasPrefix(e.uri, "/debug/pprof/") {
		return true
	}
	return string(e.Verb) == "watch" || string(e.Verb) == "proxy"
}

// LongRunning reports whether the client decides how long the request lasts.
// That includes an upgraded connection to an aggregated API, such as a console.
func (e *Event) LongRunning() bool {
	return e.startsEarly() || e.Code == http.StatusSwitchingProtocols
}

// Stored reports whether the request succeeded in a write to etcd.
func (e *Event) Stored() bool {
	return e.Code >= http.StatusOK && e.Code < http.StatusMultipleChoices && e.asksToStore()
}

// asksToStore is false for a read, a dry run, and the resources that are only questions, such as a TokenReview.
func (e *Event) asksToStore() bool {
	switch string(e.Verb) {
	case "create", "update", "patch", "delete", "deletecollection":
	default:
		return false
	}
	switch string(e.Group) {
	case "authentication.k8s.io", "authorization.k8s.io":
		return false
	}
	_, query, _ := scan.CutByte(e.uri, '?')
	return len(e.Resource) > 0 && string(e.Subresource) != "token" && !scan.Contains(query, "dryRun=All")
}

// Time returns when the event was logged, or zero.
func (e *Event) Time() time.Time {
	return cmp.Or(e.staged, e.received).Time()
}

// Duration returns how long the request took, if the event says so.
func (e *Event) Duration() (duration time.Duration, known bool) {
	if e.staged != clock.Never && e.received != clock.Never {
		duration = e.staged.Sub(e.received)
		if duration >= 0 && duration <= longestRequest {
			return duration, true
		}
	}
	return e.latency.total, e.latency.total > 0
}

// Path returns the request's URL without its query.
func (e *Event) Path() []byte {
	path, _, _ := scan.CutByte(e.uri, '?')
	return path
}

// Rejection is what admission had against a request.
type Rejection uint8

// The kinds of rejection. Built-in admission, such as a quota, is NotRejected.
const (
	NotRejected Rejection = iota
	DeniedByWebhook
	DeniedByPolicy
	WebhookFailedClosed
)

// Admission is what a status message says about admission. Its slices are
// plain text, and valid until the next call of a method of the Event.
type Admission struct {
	Rejection Rejection
	Webhook   []byte
	// Error is why the call of a webhook that failed closed went wrong. It is
	// for classifying, and must not be kept.
	Error []byte
}

// Admission reads the status message, which Kubernetes logs from 1.24. It
// matches from the start, since the rest of a denial is the webhook's own text.
func (e *Event) Admission() Admission {
	if e.Code < http.StatusBadRequest || len(e.message) == 0 {
		return Admission{}
	}
	message := jsonscan.Unescape(&e.unescaped, e.message)
	if rest, found := scan.CutPrefix(message, `admission webhook "`); found {
		webhook, rest, _ := scan.CutQuoted(rest)
		if scan.HasPrefix(rest, " denied the request") {
			return Admission{Rejection: DeniedByWebhook, Webhook: webhook}
		}
	}
	if rest, found := scan.CutPrefix(message, `Internal error occurred: failed calling webhook "`); found {
		webhook, rest, closed := scan.CutQuoted(rest)
		if closed {
			return Admission{Rejection: WebhookFailedClosed, Webhook: webhook, Error: scan.TrimPrefix(rest, ": ")}
		}
	}
	if isPolicyDenial(message) {
		return Admission{Rejection: DeniedByPolicy}
	}
	return Admission{}
}

// isPolicyDenial recognizes a ValidatingAdmissionPolicy's message, and that of a
// MutatingAdmissionPolicy, which calls itself just "policy".
func isPolicyDenial(message []byte) bool {
	if _, reason, found := scan.Cut(message, " is forbidden: "); found {
		message = reason
	}
	return scan.HasAnyPrefix(message, "ValidatingAdmissionPolicy '", "policy '") && scan.Contains(message, "' denied request: ")
}
