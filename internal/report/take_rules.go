package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxSubjects is how many subjects a rule keeps apart, unless it makes one of the released signals.
const maxSubjects = 50

// problemEvent is the kind of an EventRow that sums up a rule's matches.
const problemEvent = "problem"

// ruleKey names the matches of a rule that mean the same. value is empty unless the rule has reasons or a value.
type ruleKey struct {
	rule      *catalog.Rule
	value     string
	component parser.Component
}

// ruleTrack follows those matches.
type ruleTrack struct {
	ruleKey
	*catalog.Explanation
	*track
	// subjects has a row for each subject, keyed as its EventRow is.
	subjects table
}

func (b *Builder) ruleTrackOf(k ruleKey) *ruleTrack {
	t := b.ruleTracks[k]
	if t == nil {
		explanation := k.rule.Explain(k.value)
		t = &ruleTrack{ruleKey: k, Explanation: explanation, track: newTrack(explanation.Gap, coarseSeries)}
		t.subjects.limit = maxSubjects
		if k.rule.Signal != "" {
			t.subjects.limit = maxRows
		}
		b.ruleTracks[k] = t
	}
	return t
}

func (b *Builder) takeSignal(f *facts.Fact, e *parser.Match, o occurrence) {
	event := key{kind: string(e.Signal()), value: e.Value, name: e.Subject}
	switch e.Signal() {
	case parser.WebhookDenial, parser.LeaseLost:
		// Their value is a name from the log.
		event = key{kind: string(e.Signal()), name: e.Value}
		o.text = cmp.Or(e.Detail, e.Text)
	case parser.EtcdServerEvent:
		// Its subject is a raft term.
		event.name = ""
		b.noteLeaderSignal(f, e, o)
	default:
	}
	if e.Signal() == parser.LeaseLost {
		b.noteLostLease(f, e.Value, o)
	}
	b.countRule(f, ruleKey{rule: f.Rule, value: event.value, component: o.by.component}, event, o)
}

func (b *Builder) takeMatch(f *facts.Fact, e *parser.Match, o occurrence) {
	if f.Rule == nil {
		return
	}
	o.text = e.Text
	if e.Signal() != "" {
		b.takeSignal(f, e, o)
		return
	}
	switch f.Rule.Means {
	case catalog.Stopping:
		b.noteStopping(f, o)
	case catalog.SupervisorStarting:
		o.by.startingSince = o.span
	case catalog.DatastoreReady:
		o.by.endStartUp(o.span)
	case catalog.EtcdMemberName:
		o.by.memberName = metrics.CleanLabel(e.Subject)
	case catalog.EtcdMemberID:
		o.by.memberID = metrics.CleanLabel(e.Subject)
	case catalog.EtcdHasNoLeader:
		b.noteNoLeader(f, o)
	case catalog.Exit:
		if o.by.isLeaving(o.span) {
			return
		}
		b.noteExit(f, o)
	default:
	}
	if f.Rule.Severity == catalog.Routine {
		return
	}
	if took, ok := durationOf(f.Rule, e); ok {
		o.took = took
	}
	event := key{kind: problemEvent, value: f.Rule.Name, name: e.Subject}
	if event.name == "" && !f.Rule.Builtin {
		event.name = strings.TrimSpace(strings.Join(e.Labels, " "))
	}
	b.countRule(f, ruleKey{rule: f.Rule, component: o.by.component}, event, o)
}

// durationOf returns what a match observes, if the name of its metric says that this is a time.
func durationOf(rule *catalog.Rule, e *parser.Match) (took time.Duration, ok bool) {
	const longestBelievable = 365 * 24 * 3600
	ok = e.HasAmount && strings.HasSuffix(rule.Metric.Name, "_seconds") && e.Amount >= 0 && e.Amount < longestBelievable
	return time.Duration(e.Amount * float64(time.Second)), ok
}

func (b *Builder) countRule(f *facts.Fact, k ruleKey, event key, o occurrence) {
	if f.Position != facts.Inside {
		return
	}
	t := b.ruleTrackOf(k)
	t.subjects.add(event, o)
	t.add(o)
	if t.Severity != catalog.Routine && t.Means != catalog.Exit {
		o.by.lastWords.add(o, k.rule.Name, []byte(o.text))
	}
}

// webhookKey names the failures that have one remedy.
type webhookKey struct {
	mode   parser.FailureMode
	reason parser.WebhookReason
}

func (b *Builder) countWebhookFailure(e *parser.WebhookFailure, o occurrence) {
	o.text = cmp.Or(e.Detail, e.Error)
	b.webhooks.add(key{name: e.Webhook, kind: string(e.Mode), value: string(e.Reason)}, o)

	k := webhookKey{mode: e.Mode, reason: e.Reason}
	t := b.webhookTracks[k]
	if t == nil {
		t = newTrack(catalog.BurstGap, coarseSeries)
		b.webhookTracks[k] = t
	}
	t.addCaptioned(o, func() string { return e.Webhook + ": " + o.text })
}
