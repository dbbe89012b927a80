package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
)

const (
	// coincidence is how much later than its effect a cause may be logged.
	coincidence = 10 * time.Second
	// aftermath is how long after trouble ends its effects may still begin.
	aftermath = 10 * time.Second
	// shortestBlamed is how long a note must last to explain anything.
	shortestBlamed = 5 * time.Second
	// longStanding is how long trouble has been there before something new is no longer put down to it.
	longStanding = 15 * time.Minute
)

// causes holds, for each condition that another one explains, that other one.
type causes map[*conditions.Condition]*conditions.Condition

func (c causes) rootOf(condition *conditions.Condition) *conditions.Condition {
	for c[condition] != nil {
		condition = c[condition]
	}
	return condition
}

// findCauses goes from the latest condition to the earliest. So of two that can each cause the other, the earlier is the cause.
func findCauses(graph *catalog.Graph, all []*conditions.Condition) causes {
	suspects := slices.DeleteFunc(slices.Clone(all), func(c *conditions.Condition) bool { return !mayBeBlamed(c) })
	found := causes{}
	for _, effect := range slices.Backward(all) {
		onset := onsetOf(effect)
		var candidates []*conditions.Condition
		for _, suspect := range suspects {
			if suspect.Near(onset, IncidentGap) && canCause(graph, suspect, effect) && wasUnderWay(suspect, onset) && found.rootOf(suspect) != effect {
				candidates = append(candidates, suspect)
			}
		}
		if len(candidates) > 0 {
			found[effect] = slices.MinFunc(candidates, func(a, b *conditions.Condition) int { return likelierFirst(a, b, effect) })
		}
	}
	return found
}

// mayBeBlamed leaves out the notes, unless they are planned stops, or have a cause and lasted.
func mayBeBlamed(c *conditions.Condition) bool {
	isLastingNote := c.Cause() != "" && !c.Excused && c.Duration() >= shortestBlamed
	return c.IsTrouble() || c.Cause() == catalog.PlannedRestart || isLastingNote
}

// canCause reports whether the catalog leads from one condition to another, where they are.
func canCause(graph *catalog.Graph, cause, effect *conditions.Condition) bool {
	reach := graph.Reach(cause.Kind, effect.Kind)
	if cause == effect || reach == catalog.NoReach || contradicts(cause, effect) {
		return false
	}
	// A program that is down explains what follows, however it stopped.
	isNote := !cause.IsTrouble() && cause.Kind.ReportedAs != catalog.Restarts
	// The components of k3s are one program, with one log.
	sameProgram := cause.Component == effect.Component && identity.MayBeSame(cause.Node, effect.Node) || cause.Marks[0].Source == effect.Marks[0].Source
	switch {
	case cause.Kind.ReportedAs == catalog.Restarts && effect.Kind.Name == catalog.PeerUnreachable && isOfOneLog(cause, effect):
		// A member that probes its peers is not the one that is down.
		return false
	case isNote:
		// A note explains only what it does directly to its own program.
		direct := graph.Link(cause.Kind, effect.Kind).Direct
		return sameProgram && (direct == catalog.SameProgram || direct != catalog.NoReach && effect.Exit)
	case effect.PeerNode != "":
		return identity.MayBeSame(cause.Site(), effect.PeerNode) || identity.MayBeSame(cause.Node, effect.Node) && cause.PeerNode == ""
	case reach == catalog.AnyNode:
		return true
	case reach == catalog.SameProgram:
		return sameProgram
	default:
		return identity.MayBeSame(cause.Node, effect.Node)
	}
}

func isOfOneLog(a, b *conditions.Condition) bool {
	return a.Node == b.Node && a.Marks[0].Source == b.Marks[0].Source
}

// contradicts reports whether an effect's own error names another cause.
func contradicts(cause, effect *conditions.Condition) bool {
	return effect.Reason.Cause.IsSpecific() && effect.Reason.Cause != cause.Cause()
}

// wasUnderWay reports whether a cause showed when an effect set in. Trouble that takes
// time, as a slow disk does, must have taken it just then. Any other must be new.
func wasUnderWay(cause *conditions.Condition, onset facts.Interval) bool {
	reaches := func(in facts.Interval, lead time.Duration) bool {
		return facts.Interval{Start: in.Start - int64(lead+coincidence), End: in.End + int64(aftermath)}.Near(onset, 0)
	}
	if !slices.ContainsFunc(cause.Marks, func(mark *conditions.Mark) bool { return mark.Time > 0 }) {
		return reaches(cause.Interval, cause.Marks[0].Lead) && time.Duration(onset.Start-cause.Start) <= longStanding
	}
	return slices.ContainsFunc(cause.Marks, func(mark *conditions.Mark) bool { return reaches(mark.Whole(), mark.Lead) })
}

// onsetOf returns the time in which a condition's cause must be sought: when its longest event began, or else until it got bad.
func onsetOf(c *conditions.Condition) facts.Interval {
	longest := slices.MaxFunc(c.Marks, func(a, b *conditions.Mark) int { return cmp.Compare(a.Longest, b.Longest) })
	if longest.Longest > 0 {
		whole := longest.Whole()
		return facts.Interval{Start: whole.Start - int64(longest.Lead), End: whole.End - int64(longest.Longest)}
	}
	onset := facts.Interval{Start: c.Start - int64(c.Marks[0].Lead), End: c.Start}
	if len(c.Spells) > 0 {
		onset.End = min(c.Spells[0].Start, c.Start+int64(IncidentGap))
	}
	return onset
}

// likelierFirst orders the candidates for the cause of an effect.
func likelierFirst(a, b, effect *conditions.Condition) int {
	isPlanned := func(c *conditions.Condition) bool { return c.Cause() == catalog.PlannedRestart }
	isLocal := func(c *conditions.Condition) bool { return c.Node == effect.Site() }
	distance := func(c *conditions.Condition) time.Duration { return time.Duration(effect.Start - c.Start).Abs() }
	return cmp.Or(
		sorting.TrueFirst(isPlanned(a) == effect.Excused, isPlanned(b) == effect.Excused),
		sorting.TrueFirst(a.Severity == catalog.Critical, b.Severity == catalog.Critical),
		sorting.TrueFirst(a.Cause() != "", b.Cause() != ""),
		sorting.TrueFirst(isLocal(a), isLocal(b)),
		sorting.TrueFirst(a.Kind.Cause != "", b.Kind.Cause != ""),
		cmp.Compare(distance(a), distance(b)),
	)
}
