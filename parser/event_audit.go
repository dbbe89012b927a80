package parser

import (
	"slices"
	"time"
)

// LegacyAudit is a line of an audit log in the text format of
// --audit-log-format=legacy, which this package does not read.
const LegacyAudit Fault = "legacy_audit_format"

// AuditedRequest is one request in an audit log, however many of its stages
// were logged. It holds nothing of the request's or the response's body.
type AuditedRequest struct {
	Origin
	// AuditID is that of the request's trace, if it has one. Like any slice, it must be copied to be kept.
	AuditID []byte
	// User is the real caller, and is empty if the request was not authenticated.
	User string
	// Verb is a verb of the API, the HTTP method in lower case, or "other".
	Verb string
	// Resource is zero for a URL that names none, such as /readyz.
	Resource    Resource
	Subresource string
	Outcome     Outcome
	// Stored says that the request wrote to etcd, which a dry run or a review does not.
	Stored bool
	// Code is the HTTP status, or 0 if the log does not give it.
	Code int

	// Timing says whether Duration holds a value, and whether the log explains it.
	Timing   Timing
	Duration time.Duration
	// Cause is empty unless the request took 500 ms or more.
	Cause Cause
	// Held is the part of a slow request's Duration that its annotations put down to a queue or to webhooks.
	Held time.Duration
	// EtcdWait estimates how long a slow request waited for one write to etcd.
	// It is the time that the latency annotations leave unexplained.
	EtcdWait time.Duration

	// Webhooks are those that failed on the request or denied it.
	Webhooks []WebhookResult
	// Deprecated says that the request called a deprecated API.
	Deprecated bool
	// RemovedRelease is the release that removes that API, if one is planned.
	RemovedRelease string

	// Detail is filled only with Options.Detail.
	Detail AuditDetail
}

// WasThrottled reports whether the apiserver had no room for the request. An
// eviction gets the same status from a PodDisruptionBudget, in every drain.
func (r *AuditedRequest) WasThrottled() bool {
	return r.Outcome == OutcomeThrottled && r.Subresource != "eviction"
}

// AuditDetail is what only a report needs of an AuditedRequest.
type AuditDetail struct {
	UserAgent string
	// Address is the other end of the connection. ForwardedFor is the client
	// that the request's headers name, which is only as good as the proxy that set them.
	Address      string
	ForwardedFor string
	// Impersonated is the user that the caller acted as.
	Impersonated string
	Namespace    string
	// Name is that of the object, if the request was Stored and the apiserver did not generate it. Keep it with scan.Text.
	Name []byte
	// Path is the URL of a slow request that names no resource, without its query.
	Path string
}

// Outcome is how a request ended.
type Outcome string

// OutcomeDenied is the decision of an admission webhook or policy, whatever its
// status. The others follow from the status: below 400, 401, 403, 429, 504, any
// other 4xx and any other 5xx.
const (
	OutcomeDenied       Outcome = "denied"
	OutcomeOK           Outcome = "ok"
	OutcomeUnauthorized Outcome = "unauthorized"
	OutcomeForbidden    Outcome = "forbidden"
	OutcomeThrottled    Outcome = "throttled"
	OutcomeTimeout      Outcome = "timeout"
	OutcomeClientError  Outcome = "client_error"
	OutcomeServerError  Outcome = "server_error"
)

// Timing is what an audit log tells of a request's duration.
type Timing int

// Only Timed, Annotated and Unannotated requests have a Duration.
const (
	// Untimed means that the log does not give the duration, as in some exports.
	Untimed Timing = iota
	// LongRunning is a request that lasts as long as its client wants, such as a watch.
	LongRunning
	// Timed is a request that is not expected to have latency annotations.
	Timed
	// Annotated is a slow request with latency annotations.
	Annotated
	// Unannotated is a slow request that should have latency annotations and has none.
	Unannotated
)

// The causes that only an audit log shows. CauseUnknown is that of a request without latency annotations.
const (
	CauseQueue          Cause = "queue"
	CauseAuthentication Cause = "authentication"
	CauseAuthorization  Cause = "authorization"
	CauseUnknown        Cause = Unknown
)

// WebhookResult is what one admission webhook did to an AuditedRequest.
type WebhookResult struct {
	Webhook string
	Outcome WebhookOutcome
	// Reason is known only for WebhookFailedClosed.
	Reason WebhookReason
}

// WebhookOutcome says whether a webhook failed or decided.
type WebhookOutcome string

// A webhook that failed open was skipped. One that failed closed had the request rejected.
const (
	WebhookFailedOpen   WebhookOutcome = "failed_open"
	WebhookFailedClosed WebhookOutcome = "failed_closed"
	WebhookDenied       WebhookOutcome = "denied"
)

// AuditVerbs returns every value of AuditedRequest.Verb.
func AuditVerbs() []string { return slices.Clone(auditVerbs[:]) }

// auditVerbs is closed, because a client can send any method to a URL that names no resource.
var auditVerbs = [...]string{
	"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "post", "put", "head", "other",
}
