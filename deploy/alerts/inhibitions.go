package main

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// inhibition lets an alert mute the warnings of some kinds.
type inhibition struct {
	Source string
	// Conditions narrows the source, unless it is empty.
	Conditions kinds
	Targets    kinds
	// SameNode is set if it mutes them only on its own node.
	SameNode bool
}

// inhibitions returns what each alert can lead to among the later warnings. Two alerts thus never mute each other.
// A warning on a node mutes only there, since it may stand for days.
func (g *generator) inhibitions() []inhibition {
	var all []inhibition
	alerts := g.alerts()
	for i, a := range alerts {
		var later kinds
		for _, other := range alerts[i+1:] {
			if other.Severity == catalog.Warning {
				later = append(later, other.Kinds()...)
			}
		}
		switch {
		case len(a.Others) == 0:
			all = append(all, g.inhibitionsBy(a, nil, later)...)
		case a.Severity == catalog.Critical:
			// The kinds of this alert have nothing in common.
			for _, kind := range a.Selected {
				all = append(all, g.inhibitionsBy(a, kinds{kind}, later)...)
			}
		}
	}
	return all
}

func (g *generator) inhibitionsBy(a alert, only, later kinds) []inhibition {
	causes := a.Kinds()
	if only != nil {
		causes = only
	}
	// The milder form of what the alert selects is not its effect.
	effects := g.effectsOf(causes).Among(later).without(causes.without(a.Measured))
	far := effects.where(func(effect *catalog.Kind) bool {
		isFar := slices.ContainsFunc(causes, func(cause *catalog.Kind) bool { return g.reach(cause, effect) == catalog.AnyNode })
		return a.Clusterwide || isFar && a.Severity == catalog.Critical && effect.Cause == ""
	})
	near := effects.without(far)
	if len(a.Measured) > 0 && a.Severity == catalog.Critical {
		// A page about symptoms names their cause.
		near = g.all().Among(slices.Concat(near, g.causesOf(a.Measured))).Among(later).without(far)
	}
	both := []inhibition{
		{Source: a.Name, Conditions: only, Targets: far},
		{Source: a.Name, Conditions: only, Targets: near, SameNode: true},
	}
	return slices.DeleteFunc(both, func(i inhibition) bool { return len(i.Targets) == 0 })
}
