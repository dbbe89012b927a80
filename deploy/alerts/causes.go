package main

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// reach returns from how far one kind can be blamed for another. As in the
// report, a kind that is a cause by itself is put down to another only by a direct edge.
func (g *generator) reach(cause, effect *catalog.Kind) catalog.Reach {
	link := g.catalog.Graph().Link(cause, effect)
	switch {
	case cause == effect:
		return catalog.NoReach
	case effect.Cause != "":
		return link.Direct
	default:
		return link.Chained
	}
}

// causesOf returns the kinds that can lead to any of some effects.
func (g *generator) causesOf(effects kinds) kinds {
	return g.all().where(func(cause *catalog.Kind) bool {
		return slices.ContainsFunc(effects, func(effect *catalog.Kind) bool { return g.reach(cause, effect) != catalog.NoReach })
	})
}

// effectsOf returns the kinds to which any of some causes can lead.
func (g *generator) effectsOf(causes kinds) kinds {
	return g.all().where(func(effect *catalog.Kind) bool {
		return slices.ContainsFunc(causes, func(cause *catalog.Kind) bool { return g.reach(cause, effect) != catalog.NoReach })
	})
}

// countedRestarts returns the kinds that count what a restart on any node adds to, such as elections.
// An exporter cannot excuse those, since it does not see the other nodes' restarts.
func (g *generator) countedRestarts() kinds {
	return g.all().where(func(effect *catalog.Kind) bool {
		counts := slices.ContainsFunc(effect.Escalate, func(step catalog.Escalation) bool { return step.Count > 0 })
		return counts && slices.ContainsFunc(g.all(), func(stop *catalog.Kind) bool {
			return stop.ReportedAs == catalog.Restarts && g.catalog.Graph().Link(stop, effect).Direct == catalog.AnyNode
		})
	})
}

// suspects returns the kinds that an annotation can blame: those that can alert, and can have a cause on their own node.
func (g *generator) suspects() kinds {
	return g.all().where(func(kind *catalog.Kind) bool {
		hasCause := len(possibleCauses(kind)) > 0
		return hasCause && kind.SubjectIs != catalog.PeerSubject && slices.ContainsFunc(severitiesOf(kind), isTrouble)
	})
}

func isTrouble(severity catalog.Severity) bool { return severity.Above(catalog.Info) }

func possibleCauses(kind *catalog.Kind) []catalog.Cause {
	reasons := kind.Reasons
	if kind.CauseFromError {
		reasons = catalog.Errors()
	}
	causes := []catalog.Cause{kind.Cause}
	for _, reason := range reasons {
		causes = append(causes, reason.Cause)
	}
	return slices.DeleteFunc(causes, func(cause catalog.Cause) bool { return cause == "" })
}

// lookup is what the annotation of some kinds needs in order to find their cause.
type lookup struct {
	Cases []lookupCase
	// Tiers hold all the suspects. One comes after those that can lead to it.
	Tiers []kinds
	// Peers are the kinds whose subject is an etcd member.
	Peers kinds
	// AsksPeers is set if an etcd member that is out of reach can be the cause.
	AsksPeers bool
	Causes    []catalog.CauseInfo
	// Measured is set if the alert has no condition's labels, as it comes from a counter.
	Measured bool
}

// lookupCase is some kinds that have the same suspects.
type lookupCase struct {
	Effects kinds
	// Near can be blamed on the same node, and Far on any.
	Near, Far kinds
	// HasCause is set if the effects are a specific cause by themselves, and so their label contradicts no suspect.
	HasCause bool
}

func (g *generator) lookup(effects kinds) lookup {
	l := lookup{
		Peers:     effects.where(func(kind *catalog.Kind) bool { return kind.SubjectIs == catalog.PeerSubject }),
		AsksPeers: g.causesOf(effects).has(g.catalog.Kind(catalog.PeerUnreachable)),
		Causes:    slices.DeleteFunc(slices.Clone(catalog.Causes()), func(c catalog.CauseInfo) bool { return c.Name == catalog.UnknownCause }),
		Measured:  slices.ContainsFunc(g.alerts(), func(a alert) bool { return a.Measured.has(effects[0]) }),
	}
	var all kinds
	for _, effect := range effects {
		c := g.caseOf(effect)
		if l.Measured && g.suspects().has(effect) {
			// The condition behind the counter may have a cause of its own.
			c.Near = append(c.Near, effect)
		}
		all = slices.Concat(all, c.Near, c.Far)
		i := slices.IndexFunc(l.Cases, c.sameSuspects)
		switch {
		case len(c.Near)+len(c.Far) == 0:
		case i >= 0:
			l.Cases[i].Effects = append(l.Cases[i].Effects, effect)
		default:
			l.Cases = append(l.Cases, c)
		}
	}
	l.Tiers = g.tiersOf(g.all().Among(all))
	return l
}

func (g *generator) caseOf(effect *catalog.Kind) lookupCase {
	c := lookupCase{Effects: kinds{effect}, HasCause: effect.Cause.IsSpecific()}
	for _, suspect := range g.suspects() {
		switch g.reach(suspect, effect) {
		case catalog.NoReach:
		case catalog.AnyNode:
			c.Far = append(c.Far, suspect)
		case catalog.SameProgram, catalog.SameNode:
			c.Near = append(c.Near, suspect)
		}
	}
	return c
}

func (c lookupCase) sameSuspects(other lookupCase) bool {
	return c.HasCause == other.HasCause && slices.Equal(c.Near, other.Near) && slices.Equal(c.Far, other.Far)
}

// tiersOf peels off the kinds that none of the rest leads to, again and again.
func (g *generator) tiersOf(rest kinds) []kinds {
	// A template ranges over "args" in order only up to the tenth.
	const most = 10
	var tiers []kinds
	for len(rest) > 0 {
		tier := rest.where(func(effect *catalog.Kind) bool {
			return !slices.ContainsFunc(rest, func(cause *catalog.Kind) bool {
				return g.reach(cause, effect) != catalog.NoReach && g.reach(effect, cause) == catalog.NoReach
			})
		})
		if len(tier) == 0 || len(tiers) == most-1 {
			tier = rest
		}
		tiers = append(tiers, tier)
		rest = rest.without(tier)
	}
	return tiers
}
