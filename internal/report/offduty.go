package report

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// A process is off duty while it is not meant to serve, and failures to reach etcd are then
// expected. RKE2 calls etcd while it still pulls its image, and a node that shuts down stops
// etcd and the apiserver at once.

// maxStartUps is how many of a process's start-ups are kept.
const maxStartUps = 64

// endStartUp takes a supervisor's first connection to its datastore. A start-up that went on for long is trouble.
func (p *process) endStartUp(at facts.Interval) {
	if follows(at, p.startingSince, catalog.GoesOnAfter) && len(p.startUps) < maxStartUps {
		p.startUps = append(p.startUps, p.startingSince.Cover(at))
	}
	p.startingSince = facts.Interval{}
}

// isOffDuty reports whether every apiserver that logged in a span was off duty all through it.
func (d *diagnosis) isOffDuty(span facts.Interval) bool {
	found := false
	for _, p := range d.processes {
		if p.component != parser.APIServer || !near(p.of.Logged, span, 0) {
			continue
		}
		if !p.wasStarting(span) && !d.wasStopping(p, span) {
			return false
		}
		found = true
	}
	return found
}

func (p *process) wasStarting(span facts.Interval) bool {
	return slices.ContainsFunc(p.startUps, func(startUp facts.Interval) bool { return within(span, startUp, 0) })
}

// wasStopping asks that no new run had begun by the end of the span.
func (d *diagnosis) wasStopping(p *process, span facts.Interval) bool {
	return slices.ContainsFunc(d.exits, func(e ending) bool {
		shutdown := facts.Lasting(e.span.From(), longestShutdown)
		if e.by != p || e.manner != endedOnRequest || !within(span, shutdown, coincidence) {
			return false
		}
		return !d.startedDuring(p, e.span.Cover(span))
	})
}

func (d *diagnosis) startedDuring(p *process, span facts.Interval) bool {
	startsThen := func(run facts.Run) bool { return near(facts.At(run.Since), span, 0) }
	return slices.ContainsFunc(d.summary.Processes, func(described *facts.Process) bool {
		return keyOf(described) == p.processKey && slices.ContainsFunc(described.Restarts(), startsThen)
	})
}
