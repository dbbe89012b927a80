package conditions

import (
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// inFlight is how long before a stop a request that it held up may have begun.
	inFlight = 2 * time.Second
	// settling is how long clients may take to find a program again once it is back.
	settling = 45 * time.Second
)

// excuse is a time in which some trouble is to be expected.
type excuse struct {
	facts.Interval
	kind      *catalog.Kind
	node      string
	component parser.Component
	// hides is set if the trouble is not even worth a note, as at each start.
	hides bool
	// ended is set if a record showed its end.
	ended bool
}

// excuse marks the signs that a planned stop explains, and leaves out those that a start does.
func (e *evaluation) excuse(signs []*sign) []*sign {
	excuses := e.excuses(signs)
	// Few excuses can apply to one kind, so each kind picks its own once.
	byKind := map[*catalog.Kind][]excuse{}
	var kept []*sign
	for _, s := range signs {
		own, picked := byKind[s.kind]
		if !picked {
			own = slices.DeleteFunc(slices.Clone(excuses), func(x excuse) bool { return e.rules.Graph().Link(x.kind, s.kind) == catalog.Link{} })
			byKind[s.kind] = own
		}
		i := slices.IndexFunc(own, func(x excuse) bool { return e.applies(x, s) })
		switch {
		case i < 0:
		case !own[i].hides:
			s.excused = true
		case !outlasts(s, own[i], signs):
			continue
		}
		kept = append(kept, s)
	}
	return kept
}

// outlasts reports whether a sign's trouble went on past the end of its excuse, and so was never only that.
func outlasts(s *sign, x excuse, signs []*sign) bool {
	const soonAfter = 5 * time.Second
	first := sort.Search(len(signs), func(i int) bool { return signs[i].Start > x.End })
	for _, later := range signs[first:] {
		if later.Start > x.End+int64(soonAfter) {
			break
		}
		if !x.ended && later.role == troubleRole && later.topic() == s.topic() {
			return true
		}
	}
	return false
}

// excuses returns those that hide trouble first.
func (e *evaluation) excuses(signs []*sign) []excuse {
	var excuses []excuse
	excusing := slices.DeleteFunc(slices.Clone(signs), func(s *sign) bool { return !s.kind.Excuses })
	for _, c := range e.judge(excusing) {
		// A start that never came to an end excuses nothing.
		hides := c.Kind.Severity == catalog.Routine
		if c.IsTrouble() || !hides && !c.Recovered {
			continue
		}
		x := excuse{Interval: c.Interval, kind: c.Kind, node: c.Node, component: c.Component, hides: hides, ended: c.Recovered}
		if !hides {
			x.Start = afterLastExit(c, signs)
		}
		excuses = append(excuses, x)
	}
	slices.SortStableFunc(excuses, func(a, b excuse) int { return a.kind.Severity.Compare(b.kind.Severity) })
	for _, s := range signs {
		if s.role == troubleRole && s.kind.Reason(s.reason).Cause == catalog.PlannedRestart {
			span := facts.Interval{Start: s.Start - int64(inFlight), End: s.End + int64(settling)}
			excuses = append(excuses, excuse{Interval: span, kind: s.kind, node: s.writer.Node, component: s.writer.Component})
		}
	}
	return excuses
}

// afterLastExit returns when the last of a row of starts began, since those before it failed.
// That is after the condition's end if the last failed too: k3s says that etcd is running even as it is ended.
func afterLastExit(starts *Condition, signs []*sign) int64 {
	began := starts.Start
	first := sort.Search(len(signs), func(i int) bool { return signs[i].Start > starts.Start })
	for _, s := range signs[first:] {
		if s.Start > starts.End+int64(inFlight) {
			break
		}
		if s.role == exitRole && s.writer.writerKey == starts.lastWriter {
			began = s.End + 1
		}
	}
	return began
}

// applies reports whether an excuse covers a sign. On its own node it covers all that it can lead to. On other nodes
// it covers only what it causes directly, such as a lost peer, so that a cluster which loses its quorum is not excused.
func (e *evaluation) applies(x excuse, s *sign) bool {
	isTrouble := s.role == troubleRole || s.role == exitRole
	if !isTrouble || s.Start < x.Start || s.End > x.End || s.reason == plannedReason {
		return false
	}
	link := e.rules.Graph().Link(x.kind, s.kind)
	node := s.writer.Node
	if s.kind.SubjectIs == catalog.PeerSubject {
		peer := e.peerOf(s)
		return peer != nil && identity.MayBeSame(x.node, peer.Node)
	}
	switch {
	case !identity.MayBeSame(x.node, node):
		return link.Direct == catalog.AnyNode
	case link.Chained == catalog.SameProgram:
		return x.component == s.writer.Component
	default:
		return !s.kind.Reason(s.reason).Cause.IsSpecific() && (s.kind.Cause == "" || link.Direct != catalog.NoReach)
	}
}
