// Package audit reads the JSON lines of kube-apiserver's audit log.
//
// It never keeps a request's or a response's body. Nor does it pass on the
// status message or the query, either of which can quote a body or a secret.
package audit

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
)

// Event is one line of an audit log. Its slices point into that line, and
// their text is still escaped. Whatever the line does not give is zero.
type Event struct {
	memory
	content
}

// content is what one line gives. It is apart from memory, so that it can be emptied in place.
type content struct {
	ID   []byte
	Verb []byte
	Sender

	// Resource is empty for a URL that names none, such as /readyz.
	Group       []byte
	Resource    []byte
	Subresource []byte
	Namespace   []byte
	Name        []byte

	Code int

	// FailedOpen lists once each webhook that failed and was skipped.
	FailedOpen [][]byte
	// RemovedRelease is the release that removes a Deprecated API, if one is planned.
	Deprecated     bool
	RemovedRelease []byte

	// Closed is false if the line ends before the event does.
	Closed bool

	stage     []byte
	uri       []byte
	hasStatus bool
	message   []byte
	received  clock.Instant
	staged    clock.Instant
	latency   latency
	// mutatorCalled is set if a mutating webhook was called, whatever came of it.
	mutatorCalled bool

	// unread is the length of the line from the event's closing brace on.
	unread int
}

// memory is what an Event keeps from one line to the next.
type memory struct {
	// Names spares the allocation of those that recur. Without it no text is made plain, and Sender stays empty.
	Names     *intern.Table
	senders   *knownSenders
	stamps    clock.Stamps
	unescaped []byte
}

// Decode replaces e by the event in line, and reports whether line is an audit
// event. A line that was cut short is read as far as it goes.
func (e *Event) Decode(line []byte) bool {
	failedOpen := e.FailedOpen[:0]
	e.content = content{}
	e.FailedOpen = failedOpen
	var kind, apiVersion []byte
	members := jsonscan.NewObject(line)
	isUsual := members.Skip(`"kind":"Event","apiVersion":"audit.k8s.io/v1"`)
	if isUsual {
		e.decodeUsualOrder(&members)
	}
	for members.NextOrEnter() {
		switch {
		case members.Kind == jsonscan.Nested:
			e.decodeObject(&members)
		case !members.Whole:
			// The start of a name or of a time is worse than none.
		case string(members.Key) == "kind":
			kind = members.Value
		case string(members.Key) == "apiVersion":
			apiVersion = members.Value
		case members.Kind != jsonscan.Literal:
			e.decodeMember(members.Key, members.Value)
		}
	}
	e.Closed = members.Closed
	e.unread = len(members.Unread())
	if isUsual {
		return true
	}
	if apiVersion == nil {
		return e.ID != nil && e.stage != nil
	}
	return scan.HasPrefix(apiVersion, "audit.k8s.io") && (kind == nil || string(kind) == "Event")
}

// decodeUsualOrder takes members for as long as they come in kube-apiserver's own
// order, which spares finding their names. The methods for nested objects start
// in the same way. BenchmarkDecode shows the gain. What is left is read in any order.
func (e *Event) decodeUsualOrder(members *jsonscan.Object) {
	members.Skip(`,"level":"Metadata"`)
	members.TakeString(`,"level":"`)
	e.ID = members.TakeString(`,"auditID":"`)
	e.stage = members.TakeString(`,"stage":"`)
	e.uri = members.TakeString(`,"requestURI":"`)
	e.Verb = members.TakeString(`,"verb":"`)
	e.decodeUsualSender(members)
	hasObject := members.Skip(`,"objectRef":{`)
	if hasObject {
		e.decodeObjectRef(members)
		members.Leave()
	}
	hasStatus := members.Skip(`,"responseStatus":{`)
	if hasStatus {
		e.decodeStatus(members)
		members.Leave()
	}
	e.received = e.parseTime(members.TakeString(`,"requestReceivedTimestamp":"`))
	e.staged = e.parseTime(members.TakeString(`,"stageTimestamp":"`))
	hasAnnotations := members.Skip(`,"annotations":{`)
	if hasAnnotations {
		e.decodeAnnotations(members)
		members.Leave()
	}
}

func (e *Event) decodeMember(key, value []byte) {
	switch string(key) {
	case "auditID":
		e.ID = value
	case "stage":
		e.stage = value
	case "requestURI":
		e.uri = value
	case "verb":
		e.Verb = value
	case "sourceIPs":
		e.decodeAddresses(value)
	case "userAgent":
		e.UserAgent = e.Plain(value)
	case "requestReceivedTimestamp":
		e.received = e.parseTime(value)
	case "stageTimestamp":
		e.staged = e.parseTime(value)
	}
}

// decodeObject reads the object that members has just entered, up to its end.
func (e *Event) decodeObject(members *jsonscan.Object) {
	switch string(members.Key) {
	case "user":
		e.User = e.decodeUser(members)
	case "impersonatedUser":
		e.Impersonated = e.decodeUser(members)
	case "objectRef":
		e.decodeObjectRef(members)
	case "responseStatus":
		e.decodeStatus(members)
	case "annotations":
		e.decodeAnnotations(members)
	}
	members.Leave()
}

func (e *Event) decodeObjectRef(members *jsonscan.Object) {
	e.Resource = members.TakeString(`"resource":"`)
	e.Namespace = members.TakeString(`,"namespace":"`)
	e.Name = members.TakeString(`,"name":"`)
	members.TakeString(`,"uid":"`)
	e.Group = members.TakeString(`,"apiGroup":"`)
	members.Skip(`,"apiVersion":"v1"`)
	members.TakeString(`,"apiVersion":"`)
	members.TakeString(`,"resourceVersion":"`)
	for members.Next() {
		if !isWholeString(members) {
			continue
		}
		switch string(members.Key) {
		case "apiGroup":
			e.Group = members.Value
		case "resource":
			e.Resource = members.Value
		case "subresource":
			e.Subresource = members.Value
		case "namespace":
			e.Namespace = members.Value
		case "name":
			e.Name = members.Value
		}
	}
}

func (e *Event) decodeStatus(members *jsonscan.Object) {
	members.Skip(`"metadata":{}`)
	e.decodeCode(members.TakeNumber(`,"code":`))
	for members.Next() {
		switch {
		case string(members.Key) == "code" && members.Whole:
			e.decodeCode(members.Value)
		case string(members.Key) == "message" && members.Kind == jsonscan.String:
			e.message = members.Value
		}
	}
}

func (e *Event) decodeCode(digits []byte) {
	if digits == nil {
		return
	}
	code, _ := scan.LeadingNumber(digits)
	e.Code = int(min(code, 999))
	e.hasStatus = true
}

func (e *Event) decodeAnnotations(members *jsonscan.Object) {
	e.decodeUsualLatencies(members)
	members.Skip(`"authorization.k8s.io/decision":"allow"`)
	members.TakeString(`,"authorization.k8s.io/reason":"`)
	for members.Next() {
		// Nearly every annotation of a busy log is the authorizer's.
		if isWholeString(members) && !scan.HasPrefix(members.Key, "authorization.k8s.io") {
			e.decodeAnnotation(members.Key, members.Value)
		}
	}
}

// decodeUsualLatencies takes the annotations that come first in a slow request's event, and the comma after each.
func (e *Event) decodeUsualLatencies(members *jsonscan.Object) {
	for {
		unread := members.Unread()
		name := members.TakeString(`"apiserver.latency.k8s.io/`)
		if name == nil {
			return
		}
		value := members.TakeString(`:"`)
		hasNext := members.Skip(",")
		if value == nil || !hasNext {
			*members = jsonscan.Resume(unread)
			return
		}
		e.decodeLatency(name, value)
	}
}

func (e *Event) decodeLatency(name, value []byte) {
	layer := e.latency.layer(name)
	if layer != nil {
		*layer, _ = clock.ParseDuration(jsonscan.Unescape(&e.unescaped, value), longestRequest)
	}
}

func (e *Event) decodeAnnotation(key, value []byte) {
	domain, name, _ := scan.CutByte(key, '/')
	// Some encoders escape a slash.
	switch string(bytes.TrimSuffix(domain, []byte(`\`))) {
	case "apiserver.latency.k8s.io":
		e.decodeLatency(name, value)
	case "failed-open.mutation.webhook.admission.k8s.io", "failed-open.validating.webhook.admission.k8s.io":
		e.addFailedOpen(value)
	case "mutation.webhook.admission.k8s.io":
		e.mutatorCalled = true
	case "k8s.io":
		e.Deprecated = e.Deprecated || string(name) == "deprecated" && string(value) == "true"
		if string(name) == "removed-release" {
			e.RemovedRelease = value
		}
	}
}

// maxFailedOpen is far more webhooks than one request meets.
const maxFailedOpen = 256

// addFailedOpen ignores a webhook that is listed already, since a mutating one may be called in two rounds.
func (e *Event) addFailedOpen(webhook []byte) {
	for _, listed := range e.FailedOpen {
		if bytes.Equal(listed, webhook) {
			return
		}
	}
	if len(e.FailedOpen) < maxFailedOpen {
		e.FailedOpen = append(e.FailedOpen, webhook)
	}
}

func isWholeString(members *jsonscan.Object) bool {
	return members.Kind == jsonscan.String && members.Whole
}

// Plain returns one of the event's slices as text that may be kept. It needs Names, and overwrites what Admission returned.
func (e *Event) Plain(escaped []byte) string {
	if len(escaped) == 0 || e.Names == nil {
		return ""
	}
	return e.Names.Get(jsonscan.Unescape(&e.unescaped, escaped))
}

// parseTime returns clock.Never for text that is no time since 1970. It
// takes the forms in which a log store may give a time back, as well as RFC 3339.
func (e *Event) parseTime(text []byte) clock.Instant {
	at, ok := e.stamps.Parse(text)
	if !ok || at <= 0 {
		return clock.Never
	}
	return at
}
