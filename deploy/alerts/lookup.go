package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// lookup is what the description of some kinds needs in order to find their cause.
type lookup struct {
	Cases []lookupCase
	// Shared are sets of suspects that many cases have, each with the variable that holds it.
	Shared []sharedSet
	// Tiers hold the suspects. One comes after those that can lead to it.
	Tiers []kinds
	// Peers are the kinds whose subject is an etcd member.
	Peers kinds
	// AsksPeers is set if an etcd member that is out of reach can be the cause.
	AsksPeers bool
	// Causes are those that the description can name.
	Causes []catalog.CauseInfo
	// Measured is set if the alert comes from a counter, and so has none of a condition's labels.
	Measured    bool
	Clusterwide bool
}

// lookupCase is some kinds that have the same suspects.
type lookupCase struct {
	Effects kinds
	// Own can be blamed in the same program, Near on the same node, and Far on any.
	Own, Near, Far kinds
	// HasCause is set if the effects are a specific cause by themselves, and so their label contradicts no suspect.
	HasCause bool
}

type sharedSet struct {
	Variable string
	Kinds    kinds
}

// lookupOf is for the rule that selects an alert's kinds from the gauge.
func (g *generator) lookupOf(a alert) lookup {
	var cases []lookupCase
	for _, effect := range a.Selected {
		c := g.caseOf(effect)
		i := slices.IndexFunc(cases, c.sameSuspects)
		switch {
		case len(c.suspects()) == 0:
		case i >= 0:
			cases[i].Effects = append(cases[i].Effects, effect)
		default:
			cases = append(cases, c)
		}
	}
	l := g.lookup(a.Selected, cases)
	l.Clusterwide = a.Clusterwide
	if len(a.Others) > 0 {
		// A user's rule can have any cause.
		l.Causes = catalog.Causes()
	}
	if len(cases) > 2 {
		stall := g.caseOf(g.catalog.Kind(catalog.WriteStall))
		outage := g.caseOf(g.catalog.Kind(catalog.EtcdUnavailable))
		l.Shared = []sharedSet{{"$stallFar", stall.Far}, {"$outageFar", outage.Far}, {"$outageNear", outage.Near}}
	}
	return l
}

// lookupOfMeasure is for a rule that counts a kind for itself.
func (g *generator) lookupOfMeasure(name string) lookup {
	effect := g.kinds(name)
	c := g.caseOf(effect[0])
	// The condition behind the counter may have a cause of its own.
	c.Near = c.Near.And(effect.Among(g.suspects()))
	l := g.lookup(effect, []lookupCase{c})
	l.Measured = true
	return l
}

func (g *generator) lookup(effects kinds, cases []lookupCase) lookup {
	var suspects kinds
	for _, c := range cases {
		suspects = suspects.And(c.suspects())
	}
	l := lookup{
		Cases:     cases,
		Tiers:     g.tiersOf(g.all().Among(suspects)),
		Peers:     effects.where(func(kind *catalog.Kind) bool { return kind.SubjectIs == catalog.PeerSubject }),
		AsksPeers: suspects.has(g.catalog.Kind(catalog.MemberCutOff)),
	}
	for _, info := range catalog.Causes() {
		hasIt := func(kind *catalog.Kind) bool { return slices.Contains(possibleCauses(kind), info.Name) }
		if slices.ContainsFunc(effects.And(suspects), hasIt) {
			l.Causes = append(l.Causes, info)
		}
	}
	return l
}

// Pattern returns a template's expression for a set of suspects, which uses the shared sets that it holds.
func (l lookup) Pattern(suspects kinds) string {
	var parts []string
	for _, set := range l.Shared {
		if len(set.Kinds) > 0 && len(set.Kinds.without(suspects)) == 0 {
			parts = append(parts, set.Variable)
			suspects = suspects.without(set.Kinds)
		}
	}
	switch {
	case len(parts) == 0:
		return fmt.Sprintf("%q", suspects)
	case len(suspects) > 0:
		parts = append(parts, fmt.Sprintf("%q", suspects))
	}
	return "print " + strings.Join(parts, ` "|" `)
}

func (g *generator) caseOf(effect *catalog.Kind) lookupCase {
	c := lookupCase{Effects: kinds{effect}, HasCause: effect.Cause.IsSpecific()}
	for _, suspect := range g.suspects() {
		reach := g.reach(suspect, effect)
		switch {
		case reach == catalog.NoReach:
		case reach == catalog.AnyNode:
			c.Far = append(c.Far, suspect)
		case reach == catalog.SameProgram && subjectIsProgram(suspect) && subjectIsProgram(effect):
			c.Own = append(c.Own, suspect)
		default:
			c.Near = append(c.Near, suspect)
		}
	}
	return c
}

func (c lookupCase) suspects() kinds { return slices.Concat(c.Own, c.Near, c.Far) }

func (c lookupCase) sameSuspects(other lookupCase) bool {
	return c.HasCause == other.HasCause && slices.Equal(c.Own, other.Own) && slices.Equal(c.Near, other.Near) && slices.Equal(c.Far, other.Far)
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

// tiersOf peels off the kinds that none of the rest leads to, again and again.
func (g *generator) tiersOf(rest kinds) []kinds {
	// A template ranges over "args" in order only up to the tenth.
	const most = 10
	var tiers []kinds
	for len(rest) > 0 {
		tier := rest.where(func(effect *catalog.Kind) bool {
			return !slices.ContainsFunc(rest, func(cause *catalog.Kind) bool {
				// A symptom can stop a program, which is a cause again. Such a step would close a circle.
				closesCircle := cause.Cause == "" && !isTrouble(cause.Severity) && effect.Cause != ""
				return !closesCircle && g.reach(cause, effect) != catalog.NoReach && g.reach(effect, cause) == catalog.NoReach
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
