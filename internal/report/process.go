package report

import (
	"cmp"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// processKey identifies a process, both while logs are read and in a facts.Summary.
type processKey struct {
	source, emitter string
	component       parser.Component
}

func keyOf(p *facts.Process) processKey {
	return processKey{source: clean(p.Source, longestPath), emitter: metrics.CleanLabel(p.Emitter), component: p.Component}
}

// process is what the report remembers of a facts.Process.
type process struct {
	processKey
	of *facts.Process
	// memberName and memberID are set for an etcd member whose log gives them.
	memberName, memberID string
	// startUps are the times in which a supervisor waited for its datastore to start.
	startUps []facts.Interval
	// startingSince is set during such a time.
	startingSince facts.Interval

	// The rest is about the run that is being read.
	askedToStop, lostLease, explainedExit facts.Interval
	lastWords                             lastWords
	// noLeader is the sign of having no leader that the next such sign may prolong.
	noLeader *leaderEvent
}

func (p *process) beginRun() {
	p.askedToStop = facts.Interval{}
	p.lostLease = facts.Interval{}
	p.explainedExit = facts.Interval{}
	p.lastWords = lastWords{}
}

func compareProcesses(a, b *process) int {
	return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.emitter, b.emitter), cmp.Compare(a.component, b.component))
}

func (b *Builder) processOf(of *facts.Process) *process {
	if of == nil {
		return nil
	}
	if b.lastProcess != nil && b.lastProcess.of == of {
		return b.lastProcess
	}
	p := b.processes[of]
	if p == nil {
		p = &process{processKey: keyOf(of), of: of}
		b.processes[of] = p
	}
	b.lastProcess = p
	return p
}
