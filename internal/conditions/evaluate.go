package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// sign is a mark together with what it is a mark of.
type sign struct {
	Mark
	writer          *writer
	kind            *catalog.Kind
	subject, reason string
	role            role
	requests        Requests
	storm           *activity.Storm
	// excused is set if the sign can be no more than a note.
	excused bool
}

// evaluation is one judging of a Tracker's marks.
type evaluation struct {
	rules   *catalog.Catalog
	writers []*writer
	// members holds, by its ID, the first writer of each etcd member.
	members map[string]*writer
	// signs are in order of time.
	signs []*sign
	// requestsByNode holds the marks of all audited requests, in order and apart. Only a user's rule makes trouble of them.
	requestsByNode map[string][]Events
	// now is zero for saved logs.
	now int64
	// lastLogged is the time of the last record of all.
	lastLogged int64
}

// Found is the trouble in some logs.
type Found struct {
	// Conditions are those that touch the window, oldest first.
	Conditions []*Condition
	// Catalog declares their kinds.
	Catalog *catalog.Catalog
	// Dropped is set if a limit has cost some events.
	Dropped bool
}

// Evaluate judges all that the tracker has kept.
// now is the wall clock for live logs, and zero for saved ones. The processes must know their nodes; see facts.Reader.NameNodes.
func (t *Tracker) Evaluate(now time.Time) Found {
	e := t.newEvaluation(now)
	e.addPodSigns(t.manifests)
	e.followPrograms()
	e.amendRestarts(t.manifests)
	conditions := e.judge(e.excuse(e.signs))
	conditions = append(conditions, e.judge(e.compareNodes(conditions))...)
	conditions = judgeUnexplained(e.withoutStandIns(conditions))
	conditions = slices.DeleteFunc(conditions, func(c *Condition) bool {
		isRoutine := c.Kind.Severity == catalog.Routine && !c.IsTrouble()
		// A saved log that ends as its program does shows no downtime.
		isEndOfLog := c.Kind.ReportedAs == catalog.Restarts && !c.Recovered && !c.IsTrouble() && now.IsZero()
		return isRoutine || isEndOfLog || !slices.ContainsFunc(c.Marks, t.touchesWindow)
	})
	for _, c := range conditions {
		c.trimMarks(t.window)
	}
	slices.SortStableFunc(conditions, compare)
	return Found{Conditions: conditions, Catalog: t.rules, Dropped: t.dropped}
}

// trimMarks cuts those that the window cuts. The condition keeps its whole time and its severity.
func (c *Condition) trimMarks(window facts.Window) {
	for _, mark := range c.Marks {
		part := window.Clip(mark.Interval)
		if !part.IsZero() {
			mark.uncut = mark.Interval
			mark.Interval = part
			mark.Time = min(mark.Time, part.Duration())
		}
	}
}

func (t *Tracker) touchesWindow(mark *Mark) bool {
	return !t.window.IsBounded() || !t.window.Clip(mark.Interval).IsZero()
}

func (t *Tracker) newEvaluation(now time.Time) *evaluation {
	e := &evaluation{rules: t.rules, now: facts.At(now).End, members: map[string]*writer{}, signs: t.clientSigns()}
	e.requestsByNode = map[string][]Events{}
	for _, w := range t.writers {
		w.learnNames()
		e.writers = append(e.writers, w)
		e.lastLogged = max(e.lastLogged, w.Logged.End)
	}
	slices.SortFunc(e.writers, compareWriters)
	for _, w := range e.writers {
		first := e.members[w.Member]
		if w.Member != "" && (first == nil || w.Logged.Start < first.Logged.Start) {
			e.members[w.Member] = w
		}
	}
	for key, s := range t.series {
		e.addSeries(key, s.marks)
	}
	slices.SortFunc(e.signs, compareSigns)
	for node, requests := range e.requestsByNode {
		sortByTime(requests)
		e.requestsByNode[node] = withoutOverlap(requests)
	}
	return e
}

func (e *evaluation) addSeries(key seriesKey, marks []Events) {
	kind := e.rules.Kind(key.kind)
	if kind == nil {
		return
	}
	if kind.Name == catalog.AuditedRequests {
		e.requestsByNode[key.writer.Node] = append(e.requestsByNode[key.writer.Node], marks...)
		if kind.StaysRoutine() {
			return
		}
	}
	signs := make([]sign, len(marks))
	for i, events := range marks {
		mark := Mark{Events: events, Lead: kind.NoticedAfter, Outside: key.outside, Source: key.writer.Source}
		signs[i] = sign{Mark: mark, writer: key.writer, kind: kind, subject: key.subject, reason: key.reason, role: key.role}
		e.signs = append(e.signs, &signs[i])
	}
}

func compareWriters(a, b *writer) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Emitter, b.Emitter), cmp.Compare(a.Component, b.Component))
}

func compareSigns(a, b *sign) int {
	if order := earliestFirst(&a.Events, &b.Events); order != 0 {
		return order
	}
	if a.writer == b.writer && a.kind != b.kind {
		// One record is often a sign of several kinds.
		return cmp.Compare(a.kind.Name, b.kind.Name)
	}
	return cmp.Or(
		compareWriters(a.writer, b.writer),
		cmp.Compare(a.kind.Name, b.kind.Name),
		cmp.Compare(a.subject, b.subject),
		cmp.Compare(a.reason, b.reason),
		cmp.Compare(a.role, b.role),
	)
}

// topic is what the signs of one condition have in common.
type topic struct {
	kind          *catalog.Kind
	node, subject string
	requests      Requests
	// component is empty unless the kind tells programs apart.
	component parser.Component
}

func (s *sign) topic() topic {
	t := topic{kind: s.kind, node: s.writer.Node, subject: s.subject, requests: s.requests}
	if s.kind.NamesComponent() {
		t.component = s.writer.Component
	}
	return t
}

// judge makes conditions of signs that are in order of time.
func (e *evaluation) judge(signs []*sign) []*Condition {
	type group struct {
		topic
		excused bool
	}
	var order []group
	groups := map[group][]*sign{}
	recoveries := map[topic][]int64{}
	for _, s := range signs {
		g := group{topic: s.topic(), excused: s.excused}
		switch s.role {
		case stopRole:
		case recoveryRole:
			recoveries[g.topic] = append(recoveries[g.topic], s.Start, s.End)
		default:
			if groups[g] == nil {
				order = append(order, g)
			}
			groups[g] = append(groups[g], s)
		}
	}
	var conditions []*Condition
	for _, g := range order {
		slices.Sort(recoveries[g.topic])
		for _, r := range e.runsOf(groups[g], recoveries[g.topic]) {
			conditions = append(conditions, e.judgeRun(r)...)
		}
	}
	return conditions
}

// run is the signs of one topic with no long pause and no recovery between them.
type run struct {
	signs []*sign
	facts.Interval
	recovered bool
}

func (e *evaluation) runsOf(signs []*sign, recoveries []int64) []*run {
	gap := signs[0].kind.Gap
	var runs []*run
	var current *run
	for _, s := range signs {
		goesOn := current != nil && current.Near(s.Interval, gap) && firstBetween(recoveries, current.End, s.Start-1) == 0
		if !goesOn {
			current = &run{}
			runs = append(runs, current)
		}
		current.signs = append(current.signs, s)
		current.Interval = current.Cover(s.Interval)
	}
	for _, r := range runs {
		e.finish(r, recoveries)
	}
	return runs
}

// firstBetween returns the first of the sorted times that lies from one time to another, or 0.
func firstBetween(times []int64, from, to int64) int64 {
	i, _ := slices.BinarySearch(times, from)
	if i == len(times) || times[i] > to {
		return 0
	}
	return times[i]
}

// finish prolongs a run to its recovery, or for as long as its kind holds.
func (e *evaluation) finish(r *run, recoveries []int64) {
	last := r.signs[len(r.signs)-1]
	limit := r.End + int64(last.kind.Gap)
	end := firstBetween(recoveries, r.End, limit)
	r.recovered = end != 0
	if !r.recovered && last.kind.Holds {
		end = min(limit, e.horizon(last.writer))
	}
	if r.IsZero() || end <= r.End {
		return
	}
	rest := *last
	rest.Mark = Mark{Events: Events{Interval: facts.Interval{Start: r.End, End: end}}, Source: last.Source}
	r.signs = append(r.signs, &rest)
	r.End = end
}

// newCondition makes a condition of some of a run's signs.
func (e *evaluation) newCondition(signs []*sign) *Condition {
	lead := leadingSign(signs)
	c := &Condition{
		Kind:      lead.kind,
		Node:      lead.writer.Node,
		Component: lead.writer.Component,
		Subject:   lead.subject,
		Requests:  lead.requests,
		Storm:     lead.storm,
		Reason:    lead.kind.Reason(lead.reason),
		Severity:  catalog.Info,
		Excused:   lead.excused,
		Exit:      lead.role == exitRole,
	}
	if peer := e.peerOf(lead); peer != nil {
		c.PeerNode = peer.Node
	}
	c.Marks = make([]*Mark, 0, len(signs))
	for _, s := range signs {
		if s.End >= c.End {
			c.lastWriter = s.writer.writerKey
		}
		c.Interval = c.Cover(s.Interval)
		s.Leads = s.reason == lead.reason
		c.Marks = append(c.Marks, &s.Mark)
	}
	return c
}

// leadingSign returns the first sign of the worst reason, and of equals the most frequent.
func leadingSign(signs []*sign) *sign {
	if !slices.ContainsFunc(signs, func(s *sign) bool { return s.reason != signs[0].reason }) {
		return signs[0]
	}
	counts := map[string]uint64{}
	for _, s := range signs {
		counts[s.reason] += s.Count
	}
	lead := signs[0]
	for _, s := range signs {
		if s.reason == lead.reason {
			continue
		}
		bySeverity := s.kind.Reason(s.reason).Severity.Compare(lead.kind.Reason(lead.reason).Severity)
		if cmp.Or(bySeverity, cmp.Compare(counts[s.reason], counts[lead.reason])) > 0 {
			lead = s
		}
	}
	return lead
}

// peerOf returns the etcd member that a sign is about, if its log was read.
func (e *evaluation) peerOf(s *sign) *writer {
	if s.kind.SubjectIs != catalog.PeerSubject {
		return nil
	}
	return e.members[s.subject]
}

// withoutStandIns leaves out what a better kind shows too.
func (e *evaluation) withoutStandIns(conditions []*Condition) []*Condition {
	byKind := map[string][]*Condition{}
	for _, c := range conditions {
		byKind[c.Kind.Name] = append(byKind[c.Kind.Name], c)
	}
	return slices.DeleteFunc(conditions, func(c *Condition) bool {
		if c.Kind.StandsInFor == catalog.WriteStall && e.tracesAreOn(c.Node) {
			// Those would have shown the stall, so the writes waited for something else.
			return true
		}
		return slices.ContainsFunc(byKind[c.Kind.StandsInFor], func(better *Condition) bool {
			sameSubject := better.Subject == c.Subject || c.Subject == metrics.Other
			return sameSubject && identity.MayBeSame(better.Node, c.Node) && better.Near(c.Interval, time.Second) && !c.Severity.Above(better.Severity)
		})
	})
}

func (e *evaluation) tracesAreOn(node string) bool {
	return slices.ContainsFunc(e.writers, func(w *writer) bool {
		return w.Component == parser.APIServer && identity.MayBeSame(w.Node, node) && w.process != nil && w.process.Traces() == facts.TracesOn
	})
}
