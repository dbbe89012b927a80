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
		stall := Sighting{Kind: catalog.WriteStall, Interval: write}
		if f.Rule != nil {
			stall.Reason = DatastoreReason
		}
		t.sight(f, stall)
	}
	now := facts.At(f.Time)
	switch e := f.Event.(type) {
	case *parser.Tally:
		w := t.writerOf(f.Process)
		if t.mode == facts.Live && !now.IsZero() {
			w.setClock(now.End, t.arrival)
		}
		w.Logged = w.Logged.Cover(facts.At(e.First)).Cover(now)
	case *parser.Start:
		t.sight(f, Sighting{Kind: catalog.Starting, Interval: now, role: startRole})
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

// sight adds a sighting that quotes the fact's record.
func (t *Tracker) sight(f *facts.Fact, s Sighting) {
	s.File = f.File
	s.Line = f.Line
	if t.mode == facts.Saved {
		// Live logs are never quoted, and the closure is an allocation.
		s.Text = func() string { return describe(f.Event) }
	}
	t.Add(f.Process, &s)
}

func (t *Tracker) takeTrace(f *facts.Fact, e *parser.Trace) {
	if e.Request == nil {
		return
	}
	span := facts.Lasting(e.Start, e.Duration)
	t.sight(f, Sighting{Kind: catalog.SlowRequests, Interval: span})
	if e.Request.Cause == parser.CauseWebhook {
		t.sight(f, Sighting{Kind: catalog.SlowWebhook, Subject: e.Request.Webhook, Interval: span})
	}
}

func (t *Tracker) takeEtcdSlow(f *facts.Fact, e *parser.EtcdSlow) {
	span := facts.Lasting(e.Start, e.Duration)
	switch {
	case e.Kind == parser.EtcdFsync:
		t.sight(f, Sighting{Kind: catalog.SlowDisk, Interval: span})
	case e.Duration < facts.StallThreshold:
		// etcd warns from 100 ms, which a healthy member often takes.
	case e.Kind == parser.EtcdApply && f.Process.LogsTxns:
		// From etcd 3.5 the request has a line of its own.
	case len(f.SlowWrites) == 0:
		t.sight(f, Sighting{Kind: catalog.SlowEtcdOperations, Interval: span})
	}
}

func (t *Tracker) takeWebhookFailure(f *facts.Fact, e *parser.WebhookFailure) {
	s := Sighting{Kind: catalog.WebhookSkipped, Subject: e.Webhook, Reason: string(e.Reason), Interval: facts.At(f.Time)}
	// Where traces are on, they tell of the same wait.
	if e.Reason.IsWait() && !f.Process.LogsTxns {
		t.sight(f, Sighting{Kind: catalog.WebhookWaits, Subject: e.Webhook, Interval: s.Interval})
	}
	if e.Mode == parser.FailClosed {
		s.Kind = catalog.WebhookRejecting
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
		t.sight(f, Sighting{Kind: catalog.EtcdUnavailable, Reason: catalog.ErrorIn(e.Text), Interval: f.Unavailable})
	}
	if rule.Means == catalog.Stopping {
		t.sight(f, Sighting{Kind: catalog.Starting, Interval: now, role: stopRole})
	}
	for _, ended := range rule.Ends {
		t.sight(f, Sighting{Kind: ended, Subject: t.subjectFor(ended, e), Interval: now, role: recoveryRole})
	}

	kind := t.rules.Kind(rule.Feeds(e.Value))
	if kind == nil {
		return
	}
	s := Sighting{Kind: kind.Name, Subject: t.subjectFor(kind.Name, e), Interval: facts.Lasting(f.Time.Add(-e.Took), e.Took)}
	switch {
	case kind.CauseFromError:
		s.Reason = catalog.ErrorIn(e.Text)
	case len(kind.Reasons) > 0:
		s.Reason = e.Value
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
	s := Sighting{Kind: catalog.UnexplainedRecords, Subject: e.Caller, Reason: catalog.ErrorIn(string(e.Text)), Interval: facts.At(f.Time)}
	switch {
	case e.Severity == parser.Fatal:
		s.Kind = catalog.FatalRecords
		s.Subject = ""
		s.role = exitRole
	case s.Reason != "":
		s.Reason = failureReason
	}
	t.sight(f, s)
}

// countRequest adds to the latest mark where it can, since a whole sighting for each request would cost a fifth of reading it.
func (t *Tracker) countRequest(f *facts.Fact, now facts.Interval) {
	w := t.writerOf(f.Process)
	key := seriesKey{writer: w, kind: catalog.AuditedRequests}
	if s := w.requests; s != nil && len(s.marks) > 0 && f.Position == facts.Inside {
		last := &s.marks[len(s.marks)-1]
		if now.Start >= last.Start && s.belongTogether(last.Interval, now) {
			last.End = max(last.End, now.End)
			last.Count++
			return
		}
	}
	t.Add(f.Process, &Sighting{Kind: key.kind, Interval: now, Text: func() string { return "" }})
	w.requests = t.series[key]
}

func (t *Tracker) takeAudited(f *facts.Fact, e *parser.AuditedRequest) {
	now := facts.At(f.Time)
	t.countRequest(f, now)
	t.load.Take(f, e)
	if f.Position != facts.After {
		t.objects.Take(f, e)
	}
	if !f.AuditStall.IsZero() {
		t.sight(f, Sighting{Kind: catalog.AuditWriteStall, Interval: f.AuditStall})
	}
	if e.Cause != "" {
		t.sight(f, Sighting{Kind: catalog.AuditSlowRequests, Interval: facts.Lasting(f.Time.Add(-e.Duration), e.Duration)})
	}
	switch {
	case e.WasThrottled():
		t.sight(f, Sighting{Kind: catalog.AuditThrottled, Subject: cmp.Or(e.User, facts.Unauthenticated), Interval: now})
	case (e.Outcome == parser.OutcomeServerError || e.Outcome == parser.OutcomeTimeout) && e.Resource.Name != "":
		// A probe of /readyz, which names no resource, gets a 500 during every start.
		t.sight(f, Sighting{Kind: catalog.AuditServerErrors, Interval: now})
	}
	for _, result := range e.Webhooks {
		s := Sighting{Kind: catalog.AuditWebhookSkipped, Subject: result.Webhook, Reason: string(result.Reason), Interval: now}
		if result.Outcome == parser.WebhookFailedClosed {
			s.Kind = catalog.AuditWebhookRejecting
		}
		if result.Outcome != parser.WebhookDenied && result.Reason != parser.ReasonCanceled {
			t.sight(f, s)
		}
	}
}
