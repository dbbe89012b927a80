package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// describeSources adds the records from before a log's component could be told to that component's.
func describeSources(summary *facts.Summary) []Source {
	processes := slices.Clone(summary.Processes)
	slices.SortStableFunc(processes, func(a, b *facts.Process) int {
		isKnown := sorting.TrueFirst(a.Component != parser.UnknownComponent, b.Component != parser.UnknownComponent)
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Emitter, b.Emitter), isKnown)
	})
	sources := []Source{}
	var previous *facts.Process
	for _, p := range processes {
		sharesLog := previous != nil && previous.Source == p.Source && previous.Emitter == p.Emitter
		if p.Component != parser.UnknownComponent || !sharesLog {
			sources = append(sources, describeSource(p))
		}
		previous = p
		s := &sources[len(sources)-1]
		s.Records += p.Records
		s.Errors += p.Errors
		s.Period = periodOf(intervalOf(s.Period).Cover(p.Seen))
	}
	return sources
}

func describeSource(p *facts.Process) Source {
	s := Source{
		Name:        clean(p.Source, longestPath),
		Emitter:     metrics.CleanLabel(p.Emitter),
		Component:   p.Component,
		Node:        p.Node,
		Versions:    []string{},
		Version:     cmp.Or(metrics.CleanLabel(p.Version), parser.Unknown),
		ShowsStalls: p.ShowsStalls(&p.Run),
	}
	for _, run := range p.Runs {
		if run.HasBanner() {
			s.Versions = append(s.Versions, metrics.CleanLabel(run.Version))
		}
	}
	s.Versions = slices.Compact(s.Versions)
	if p.Component == parser.APIServer {
		s.Traces = string(p.Traces())
	}
	return s
}

// logsOf returns the processes of a component that logged anything, in the window or not.
func (d *draft) logsOf(component parser.Component) []*facts.Process {
	return filter(d.summary.Processes, func(p *facts.Process) bool {
		return p.Component == component && (p.Records > 0 || !p.Logged.IsZero()) && !identity.OnlyStartsPods(p.Emitter)
	})
}
