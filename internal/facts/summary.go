package facts

import (
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Summary describes the logs so far. Its processes are copies, and its intervals
// are valid until the next event.
func (r *Reader) Summary() *Summary {
	r.NameNodes()
	slices.Sort(r.savedSlowTxns)
	s := &Summary{
		Window:          r.window,
		Manifests:       r.manifests,
		Stall:           r.stall.periods(),
		Unavailable:     r.unavailable.periods(),
		AuditStall:      r.auditStall.periods(),
		ProcessesFolded: len(r.folded) > 0,
		RunsDropped:     r.runsDropped,
	}
	for _, source := range r.allSources() {
		s.Processes = append(s.Processes, source.describeProcesses()...)
	}
	slices.SortFunc(s.Processes, CompareProcesses)
	r.sumUp(s, r.allSources())
	s.Measured = []Measured{
		{Metric: metrics.WriteStall, Periods: &s.Stall},
		{Metric: metrics.EtcdUnavailable, Periods: &s.Unavailable},
		{Metric: metrics.AuditWriteStall, Periods: &s.AuditStall},
	}
	return s
}

// sumUp fills in what follows from the summary's processes, which are those of the sources.
func (r *Reader) sumUp(s *Summary, sources []*Source) {
	var running []*Process
	for _, p := range s.Processes {
		s.Logged = s.Logged.Cover(p.Logged)
		s.InWindow = s.InWindow || p.Records > 0
		if !p.Folded && p.Component != parser.UnknownComponent && r.window.Locate(p.Since) != After {
			running = append(running, p)
		}
	}
	s.Traces = worstTraces(running)
	s.AuditLatency = auditLatency(s.Processes)
	s.StallObservable = slices.ContainsFunc(running, func(p *Process) bool { return p.ShowsStalls(&p.Run) })
	if r.mode == Saved && s.Stall.Total > 0 {
		s.StallObservable = true
	}
	s.Gauges = r.gauges(s, running, sources)
}

// gaugesByNode returns nil unless the logs name several nodes.
func (r *Reader) gaugesByNode(whole *Summary) map[string][]metrics.Sample {
	processes := map[string][]*Process{}
	for _, p := range whole.Processes {
		processes[p.Node] = append(processes[p.Node], p)
	}
	named := len(processes)
	if processes[""] != nil {
		named--
	}
	if named < 2 {
		return nil
	}
	gauges := map[string][]metrics.Sample{}
	for node, own := range processes {
		sources := slices.DeleteFunc(r.allSources(), func(s *Source) bool {
			return !slices.ContainsFunc(s.processes, func(p *Process) bool { return p.Node == node })
		})
		part := &Summary{Processes: own}
		r.sumUp(part, sources)
		gauges[node] = part.Gauges
	}
	return gauges
}

func (r *Reader) allSources() []*Source {
	return slices.AppendSeq(slices.Collect(maps.Values(r.sources)), maps.Values(r.folded))
}

// describeProcesses returns none while the log cannot be read.
func (s *Source) describeProcesses() []*Process {
	if !s.status.Reading {
		return nil
	}
	var described []*Process
	for _, p := range s.processes {
		// Reader.Source makes a process for an apiserver before its first line. In a
		// journal the lines name an emitter, and so go to another process.
		isEmpty := p.Since.IsZero() && p.Records == 0 && len(p.ended) == 0
		if !isEmpty || s.awaitsFirstLine() {
			described = append(described, s.reader.describe(p))
		}
	}
	return described
}

// awaitsFirstLine reports whether the source has only the process that Reader.Source
// made. In a live log audit events do not count, since they can come long
// before the apiserver's own next line.
func (s *Source) awaitsFirstLine() bool {
	if s.reader.mode == Live && len(s.processes) == 2 {
		return s.processes[1].Component == parser.Audit
	}
	return len(s.processes) == 1
}

func (r *Reader) describe(p *Process) *Process {
	described := *p
	described.ended = nil
	// The log may end, or the banner be lost, after a verbosity flag.
	if !p.Flagged.IsZero() && r.window.Locate(p.Flagged) != After {
		described.LogsTxns = true
	}
	if r.mode == Live || p.Folded {
		return &described
	}
	parts := slices.Clone(p.ended)
	if len(parts) == 0 || !described.Since.IsZero() || described.HasBanner() {
		parts = append(parts, described.Run)
	}
	described.Runs = joinRuns(parts)
	if p.Component == parser.APIServer {
		judgeRuns(described.Runs, r.savedSlowTxns)
		r.applyFlags(&described)
	}
	described.Run = described.Runs[0]
	for _, run := range described.Runs {
		if r.window.Locate(run.Since) != After {
			described.Run = run
		}
	}
	return &described
}
