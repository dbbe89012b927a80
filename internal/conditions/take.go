package conditions

import (
	"cmp"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// DatastoreReason is that of a stall that kine, not etcd or the apiserver, timed.
const DatastoreReason = "datastore"

// Take implements facts.Sink.
func (t *Tracker) Take(f *facts.Fact) {
	if f.Process == nil || t.isLongPast(f) {
		return
	}
	for _, write := range f.SlowWrites {
		stall := &sighting{kind: catalog.WriteStall, Interval: write}
		if f.Rule != nil {
			stall.reason = DatastoreReason
		}
		t.sight(f, stall)
	}
	switch e := f.Event.(type) {
	case *parser.Tally:
		now := facts.At(f.Time)
		w := t.writerOf(f.Process)
		if t.mode == facts.Live && !now.IsZero() {
			w.setClock(now.End, t.arrival)
		}
		w.Logged = w.Logged.Cover(facts.At(e.First)).Cover(now)
	case *parser.Start:
		t.sight(f, &sighting{kind: catalog.Starting, Interval: facts.At(f.Time), role: startRole})
	case *parser.Trace:
		t.takeTrace(f, e)
	case *parser.EtcdSlow:
		t.takeEtcdSlow(f, e)
	case *parser.WebhookFailure:
		t.takeWebhookFailure(f, e)
	case *parser.Match:
		t.takeMatch(f, e)
	case *parser.Unexplained:
		t.takeUnexplained(f, e)
	case *parser.EtcdSize:
		t.takeEtcdSize(f, e)
	case *parser.AuditedRequest:
		t.takeAudited(f, e)
	}
}

func (t *Tracker) takeTrace(f *facts.Fact, e *parser.Trace) {
	if e.Request == nil {
		return
	}
	span := facts.Lasting(e.Start, e.Duration)
	t.sight(f, &sighting{kind: catalog.SlowRequests, Interval: span})
	if e.Request.Cause == parser.CauseWebhook {
		t.sight(f, &sighting{kind: catalog.SlowWebhook, subject: e.Request.Webhook, Interval: span})
	}
}

func (t *Tracker) takeEtcdSlow(f *facts.Fact, e *parser.EtcdSlow) {
	span := facts.Lasting(e.Start, e.Duration)
	switch {
	case e.Kind == parser.EtcdFsync:
		t.sight(f, &sighting{kind: catalog.SlowDisk, Interval: span})
	case e.Duration < facts.StallThreshold:
		// etcd warns from 100 ms, which a healthy member often takes.
	case e.Kind == parser.EtcdApply && f.Process.LogsTxns:
		// From etcd 3.5 the request has a line of its own.
	case len(f.SlowWrites) == 0:
		t.sight(f, &sighting{kind: catalog.SlowEtcdOperations, Interval: span})
	}
}

func (t *Tracker) takeWebhookFailure(f *facts.Fact, e *parser.WebhookFailure) {
	s := &sighting{kind: catalog.WebhookSkipped, subject: e.Webhook, reason: string(e.Reason), Interval: facts.At(f.Time)}
	// Where traces are on, they tell of the same wait.
	if e.Reason.IsWait() && !f.Process.LogsTxns {
		t.sight(f, &sighting{kind: catalog.WebhookWaits, subject: e.Webhook, Interval: s.Interval})
	}
	if e.Mode == parser.FailClosed {
		s.kind = catalog.WebhookRejecting
	}
	// A caller that leaves is no failure of the webhook.
	if e.Reason != parser.ReasonCanceled {
		t.sight(f, s)
	}
}

func (t *Tracker) takeMatch(f *facts.Fact, e *parser.Match) {
	rule := f.Rule
	if rule == nil {
		return
	}
	now := facts.At(f.Time)
	if !f.Unavailable.IsZero() {
		t.sight(f, &sighting{kind: catalog.EtcdUnavailable, reason: catalog.ErrorIn(e.Text), Interval: f.Unavailable})
	}
	if rule.Means == catalog.Stopping {
		t.sight(f, &sighting{kind: catalog.Starting, Interval: now, role: stopRole})
	}
	for _, ended := range rule.Ends {
		t.sight(f, &sighting{kind: ended, subject: t.subjectFor(ended, e), Interval: now, role: recoveryRole})
	}

	kind := t.rules.Kind(rule.Feeds(e.Value))
	if kind == nil {
		return
	}
	s := &sighting{kind: kind.Name, subject: t.subjectFor(kind.Name, e), Interval: facts.Lasting(f.Time.Add(-e.Took), e.Took)}
	switch {
	case kind.CauseFromError:
		s.reason = catalog.ErrorIn(e.Text)
	case len(kind.Reasons) > 0:
		s.reason = e.Value
	}
	if rule.Means == catalog.Exit {
		s.role = exitRole
	}
	t.sight(f, s)
}

// subjectFor keeps apart only the subjects that a kind's title names. Others, such as a raft term, would cut its trouble to pieces.
func (t *Tracker) subjectFor(kind string, e *parser.Match) string {
	switch {
	case !t.rules.Kind(kind).NamesSubject():
		return ""
	case e.Rule.Value == "" && len(e.Rule.Reasons) == 0:
		// The value of such a signal is its subject.
		return cmp.Or(e.Subject, e.Value)
	default:
		return e.Subject
	}
}

func (t *Tracker) takeUnexplained(f *facts.Fact, e *parser.Unexplained) {
	s := &sighting{kind: catalog.UnexplainedRecords, subject: e.Caller, reason: catalog.ErrorIn(string(e.Text)), Interval: facts.At(f.Time)}
	switch {
	case e.Severity == parser.Fatal:
		s.kind = catalog.FatalRecords
		s.subject = ""
		s.role = exitRole
	case s.reason != "":
		s.reason = failureReason
	}
	t.sight(f, s)
}

func (t *Tracker) takeAudited(f *facts.Fact, e *parser.AuditedRequest) {
	now := facts.At(f.Time)
	requests := t.seriesOf(f.Process, &sighting{kind: catalog.AuditedRequests, Interval: now})
	if requests != nil {
		// These are only counted, so none is quoted.
		var added Events
		added.setOne(now)
		t.add(requests, &added)
	}
	t.load.Take(f, e)
	if f.Position != facts.After {
		t.objects.Take(f, e)
	}
	if !f.AuditStall.IsZero() {
		t.sight(f, &sighting{kind: catalog.AuditWriteStall, Interval: f.AuditStall})
	}
	if e.Cause != "" {
		t.sight(f, &sighting{kind: catalog.AuditSlowRequests, Interval: facts.Lasting(f.Time.Add(-e.Duration), e.Duration)})
	}
	switch {
	case e.WasThrottled():
		t.sight(f, &sighting{kind: catalog.AuditThrottled, subject: cmp.Or(e.User, facts.Unauthenticated), Interval: now})
	case (e.Outcome == parser.OutcomeServerError || e.Outcome == parser.OutcomeTimeout) && e.Resource.Name != "":
		// A probe of /readyz, which names no resource, gets a 500 during every start.
		t.sight(f, &sighting{kind: catalog.AuditServerErrors, Interval: now})
	}
	for _, result := range e.Webhooks {
		s := &sighting{kind: catalog.AuditWebhookSkipped, subject: result.Webhook, reason: string(result.Reason), Interval: now}
		if result.Outcome == parser.WebhookFailedClosed {
			s.kind = catalog.AuditWebhookRejecting
		}
		if result.Outcome != parser.WebhookDenied && result.Reason != parser.ReasonCanceled {
			t.sight(f, s)
		}
	}
}
