package parser

import (
	"net/http"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
)

// auditLog is what a Parser keeps for audit events. They have a tally and a
// time of their own, so that they change nothing about the log that they may be part of.
type auditLog struct {
	// isAuditLog is set if the caller said so, or an event has been seen.
	isAuditLog bool
	// latest is the time of the last event that had one.
	latest time.Time
	tally  Tally
	// request and unescaped are reused.
	request   AuditedRequest
	unescaped []byte
}

// auditLine takes a line that starts with the decoded event e. More events can
// follow, where a crash tore one or the log has lost its newlines.
func (p *Parser) auditLine(e *audit.Event, line []byte) {
	for {
		rest := e.EndBeforeNext(line)
		p.auditEvent(e)
		if len(rest) == 0 {
			return
		}
		line = rest
		e.Decode(line)
	}
}

func (p *Parser) auditEvent(e *audit.Event) {
	if at := e.Time(); !at.IsZero() {
		p.audit.latest = at
	}
	p.audit.isAuditLog = true
	origin := p.auditOrigin()
	if p.isSieving() && p.isRepeatedAuditEvent(e, origin.Time) {
		return
	}
	p.countAuditEvent(origin)
	if e.Counts() {
		p.emit(p.auditedRequest(e, origin))
	}
	// The head of an over-long line is reported as such.
	if !e.Closed && !p.cut {
		p.auditFault(BadRecord)
	}
}

// legacyAuditLine reports a line in the legacy format, unless it stands among the
// apiserver's own records. An error about events that the apiserver could not log
// lists them in this form, whatever the audit log's format.
func (p *Parser) legacyAuditLine() {
	if p.current.who.component == UnknownComponent || p.current == p.streams[framing.Stdout] {
		p.auditFault(LegacyAudit)
	}
}

func (p *Parser) auditOrigin() Origin {
	return Origin{Time: p.audit.latest, Component: Audit, Emitter: p.current.who.name, Line: p.lineNo}
}

func (p *Parser) auditFault(fault Fault) { p.emit(&Malformed{Origin: p.auditOrigin(), Fault: fault}) }

func (p *Parser) countAuditEvent(origin Origin) {
	t := &p.audit.tally
	if t.Emitter != origin.Emitter || p.options.TallyBySecond && t.Time.Unix() != origin.Time.Unix() {
		p.flushAuditTally()
	}
	if t.Records[Info] == 0 {
		t.Origin = origin
		t.First = origin.Time
	}
	t.Time = origin.Time
	t.Records[Info]++
}

func (p *Parser) flushAuditTally() {
	t := &p.audit.tally
	if t.Records[Info] > 0 {
		p.emit(t)
		t.Records[Info] = 0
	}
}

// addToLine is lines.Buffer.Add, except that an audit event is never too long.
// Once it outgrows the buffer, it is shrunk to the members that are read.
func addToLine(line *lines.Buffer, data []byte) (excess []byte) {
	excess = line.Add(data)
	if len(excess) == 0 {
		return nil
	}
	start := audit.Find(line.Bytes())
	if start < 0 {
		return excess
	}
	line.Reduce(audit.NewShrinker(start))
	return line.Add(excess)
}

// holdsPartOfAuditEvent reports whether the unfinished line needs its rest. An
// apiserver always ends an event, however long it pauses in the middle.
func (p *Parser) holdsPartOfAuditEvent() bool {
	held := p.held.Bytes()
	if !audit.MayStart(held) && (!p.audit.isAuditLog || !scan.HasPrefix(held, "{")) {
		return false
	}
	var e audit.Event
	e.Decode(held)
	return !e.Closed
}

func (p *Parser) auditedRequest(e *audit.Event, origin Origin) *AuditedRequest {
	r := &p.audit.request
	*r = AuditedRequest{
		Origin:      origin,
		AuditID:     e.ID[:min(len(e.ID), scan.MaxText)],
		User:        e.User,
		Verb:        auditVerb(e.Verb),
		Resource:    Resource{Group: e.Plain(e.Group), Name: e.Plain(e.Resource)},
		Subresource: e.Plain(e.Subresource),
		Stored:      e.Stored(),
		Code:        e.Code,
		Outcome:     outcomeOfStatus(e.Code),
		Webhooks:    r.Webhooks[:0],
		Deprecated:  e.Deprecated,
	}
	if e.Deprecated {
		r.RemovedRelease = e.Plain(e.RemovedRelease)
	}
	p.readAdmission(e, r)
	readTiming(e, r)
	if p.options.Detail {
		p.readAuditDetail(e, r)
	}
	return r
}

func auditVerb(text []byte) string {
	for _, verb := range &auditVerbs {
		if verb == string(text) {
			return verb
		}
	}
	return "other"
}

func outcomeOfStatus(code int) Outcome {
	switch {
	case code < http.StatusBadRequest:
		return OutcomeOK
	case code == http.StatusUnauthorized:
		return OutcomeUnauthorized
	case code == http.StatusForbidden:
		return OutcomeForbidden
	case code == http.StatusTooManyRequests:
		return OutcomeThrottled
	case code == http.StatusGatewayTimeout:
		return OutcomeTimeout
	case code < http.StatusInternalServerError:
		return OutcomeClientError
	default:
		return OutcomeServerError
	}
}

func (p *Parser) readAdmission(e *audit.Event, r *AuditedRequest) {
	for _, webhook := range e.FailedOpen {
		r.Webhooks = append(r.Webhooks, WebhookResult{Webhook: e.Plain(webhook), Outcome: WebhookFailedOpen})
	}
	switch admission := e.Admission(); admission.Rejection {
	case audit.DeniedByPolicy:
		r.Outcome = OutcomeDenied
	case audit.DeniedByWebhook:
		r.Outcome = OutcomeDenied
		r.Webhooks = append(r.Webhooks, WebhookResult{Webhook: p.names.Get(admission.Webhook), Outcome: WebhookDenied})
	case audit.WebhookFailedClosed:
		r.Webhooks = append(r.Webhooks, WebhookResult{
			Webhook: p.names.Get(admission.Webhook),
			Outcome: WebhookFailedClosed,
			Reason:  p.webhooks.classify(admission.Error),
		})
	case audit.NotRejected:
	}
}

func readTiming(e *audit.Event, r *AuditedRequest) {
	duration, known := e.Duration()
	switch {
	case e.LongRunning():
		r.Timing = LongRunning
		return
	case !known:
		r.Timing = Untimed
		return
	}
	r.Duration = duration
	r.Timing = Timed
	if duration < audit.SlowFrom {
		return
	}
	if !e.Annotated() {
		r.Cause = CauseUnknown
		if e.LacksAnnotations() {
			r.Timing = Unannotated
		}
		return
	}
	shares := e.Shares()
	r.Timing = Annotated
	r.Cause = causeOfShares(shares, r.Verb)
	r.Held = min(shares.Queue+shares.Webhooks, duration)
	// Deleting a collection takes one write for each object, so it can be slow while no write is.
	if r.Verb != "deletecollection" {
		r.EtcdWait = shares.Writing
	}
}

// causeOfShares follows the rule for traces: the largest share, if the shares together cover half of the time.
func causeOfShares(shares audit.Shares, verb string) Cause {
	var deleting time.Duration
	if verb == "delete" || verb == "deletecollection" {
		deleting = shares.Reading + shares.Writing
		shares.Reading = 0
		shares.Writing = 0
	}
	cause := CauseOther
	var largest, sum time.Duration
	for _, share := range [...]struct {
		cause Cause
		took  time.Duration
	}{
		{cause: CauseEtcdWrite, took: shares.Writing},
		{cause: CauseStorageRead, took: shares.Reading},
		{cause: CauseStorageDelete, took: deleting},
		{cause: CauseWebhook, took: shares.Webhooks},
		{cause: CauseResponse, took: shares.Response},
		{cause: CauseQueue, took: shares.Queue},
		{cause: CauseAuthentication, took: shares.Authentication},
		{cause: CauseAuthorization, took: shares.Authorization},
	} {
		sum += share.took
		if share.took > largest {
			cause = share.cause
			largest = share.took
		}
	}
	if sum < shares.Total/2 {
		return CauseOther
	}
	return cause
}

func (p *Parser) readAuditDetail(e *audit.Event, r *AuditedRequest) {
	r.Detail = AuditDetail{
		UserAgent:    e.UserAgent,
		Address:      e.Address,
		ForwardedFor: e.ForwardedFor,
		Impersonated: e.Impersonated,
		Namespace:    e.Plain(e.Namespace),
	}
	if r.Cause != "" && r.Resource.Name == "" {
		r.Detail.Path = scan.Text(jsonscan.Unescape(&p.audit.unescaped, e.Path()))
	}
	if r.Stored {
		r.Detail.Name = jsonscan.Unescape(&p.audit.unescaped, e.Name)
	}
}
