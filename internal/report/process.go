package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

type processKey struct {
	source, emitter string
	component       parser.Component
}

// process is one component in one log, through its restarts.
type process struct {
	processKey
	// folded marks the stand-in for all processes past maxProcesses.
	folded bool
	// logged spans all its records. seen and the counts are of those in the window.
	logged, seen    interval
	records, errors uint64
	// lostLease is when it last lost one.
	lostLease int64
}

func compareProcesses(a, b *process) int {
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.emitter, b.emitter), cmp.Compare(a.component, b.component))
}

func (s *Log) processOf(origin parser.Origin) *process {
	b, k := s.builder, processKey{s.name, origin.Emitter, cmp.Or(origin.Component, parser.UnknownComponent)}
	if s.process != nil && s.process.processKey == k {
		return s.process
	}
	folded := b.processes[k] == nil && len(b.processes) >= maxProcesses
	if folded {
		k.source, k.emitter, b.processesFolded = other, "", true
	}
	if b.processes[k] == nil {
		b.processes[k] = &process{processKey: k, folded: folded}
	}
	s.process = b.processes[k]
	return s.process
}

// sources describes the processes. Records from before a log's component could
// be told are added to that component's.
func (b *Builder) sources() []Source {
	tracker := b.tracker.Clone()
	tracker.Finish()
	tracked := map[processKey]tracestate.Process{}
	for _, p := range tracker.Processes() {
		tracked[processKey{p.Source, p.Emitter, p.Component}] = p.Process
	}

	sources := []Source{}
	var previous *process
	// UnknownComponent sorts after the others.
	for _, p := range slices.SortedFunc(maps.Values(b.processes), compareProcesses) {
		if p.component != parser.UnknownComponent || previous == nil || previous.source != p.source || previous.emitter != p.emitter {
			state := tracked[p.processKey]
			s := Source{
				Name: p.source, Emitter: metrics.CleanLabel(p.emitter), Component: p.component,
				Version: cmp.Or(metrics.CleanLabel(state.Version), parser.Unknown), ShowsStalls: state.ShowsStalls(),
			}
			if p.component == parser.APIServer {
				s.Traces = string(state.State())
			}
			sources, previous = append(sources, s), p
		}
		s := &sources[len(sources)-1]
		s.Records += p.records
		s.Errors += p.errors
		s.Period = periodOf(cover(s.interval(), p.seen))
	}
	return sources
}
