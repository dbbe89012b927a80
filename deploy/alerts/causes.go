package main

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// reach returns from how far an alert can blame one kind for another.
func (g *generator) reach(cause, effect *catalog.Kind) catalog.Reach {
	declared := g.catalog.Graph().Reach(cause, effect)
	switch {
	case cause == effect:
		return catalog.NoReach
	case effect.Cause == "" && cause.CauseFromError && isTrouble(cause.Severity):
		return max(declared, g.reachThroughStops(cause, effect))
	default:
		return declared
	}
}

// reachThroughStops follows a failure that takes its cause from its error, such as a failed
// write, on through the program that it stops. The report makes those two steps one after the other.
func (g *generator) reachThroughStops(failure, effect *catalog.Kind) catalog.Reach {
	graph := g.catalog.Graph()
	reach := catalog.NoReach
	for _, edge := range graph.Edges {
		if edge.From == failure.Name && edge.Reach != catalog.SameProgram {
			reach = max(reach, graph.Link(g.catalog.Kind(edge.To), effect).Chained)
		}
	}
	return reach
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

// clusterwideCauses returns a regular expression of the causes that do not lie on the node that shows them.
func clusterwideCauses() string {
	var names []string
	for _, info := range catalog.Causes() {
		if info.Clusterwide {
			names = append(names, string(info.Name))
		}
	}
	return strings.Join(names, "|")
}
