package facts

import (
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// State is what a Reader must carry across a restart. Its JSON is part of the checkpoint.
type State struct {
	Stall       meter                          `json:"stall"`
	Unavailable meter                          `json:"etcd_unavailable,omitzero"`
	AuditStall  meter                          `json:"audit_stall,omitzero"`
	Processes   savedProcesses                 `json:"processes"`
	LastLine    map[parser.Component]time.Time `json:"last_line,omitempty"`
}

type savedProcesses struct {
	Sources  map[string]savedSource     `json:"sources,omitempty"`
	SlowTxns [slowTxnsAsProof]time.Time `json:"slow_txns,omitzero"`
}

type savedSource struct {
	Processes []Process `json:"processes,omitempty"`
}

// IsValid reports whether a State from outside is one that a Reader could have had.
func (s *State) IsValid() bool {
	return s.Stall.isValid() && s.Unavailable.isValid() && s.AuditStall.isValid()
}

// State returns a copy of the reader's.
func (r *Reader) State() State {
	state := State{
		Stall:       r.stall.clone(),
		Unavailable: r.unavailable.clone(),
		AuditStall:  r.auditStall.clone(),
		Processes:   savedProcesses{Sources: map[string]savedSource{}, SlowTxns: r.latestSlowTxns},
		LastLine:    maps.Clone(r.lastLine),
	}
	for name, source := range r.sources {
		var saved savedSource
		for _, p := range source.processes {
			saved.Processes = append(saved.Processes, *p)
		}
		if len(saved.Processes) > 0 {
			state.Processes.Sources[name] = saved
		}
	}
	return state
}

// Restore replaces the reader's state by a copy of a valid one. The processes
// of a log count again once Source has been called with its name.
func (r *Reader) Restore(state *State) {
	r.stall = r.restoreMeter(&state.Stall)
	r.unavailable = r.restoreMeter(&state.Unavailable)
	r.auditStall = r.restoreMeter(&state.AuditStall)

	r.latestSlowTxns = state.Processes.SlowTxns
	for i, start := range r.latestSlowTxns {
		if r.isAhead(At(start).Start) {
			r.latestSlowTxns[i] = time.Time{}
		}
	}
	slices.SortFunc(r.latestSlowTxns[:], time.Time.Compare)

	clear(r.lastLine)
	for component, t := range state.LastLine {
		r.lastLine[identity.OfLabel(string(component))] = t
	}
	r.restoreProcesses(state.Processes.Sources)
}

func (r *Reader) restoreMeter(saved *meter) meter {
	m := saved.clone()
	// An earlier release kept future intervals with the others, and could be left with nothing else.
	if r.isAhead(m.Floor) {
		m.Ahead.Floor = m.Floor
		m.Ahead.Intervals = m.Intervals
		m.Floor = 0
		m.Intervals = nil
	}
	return m
}

func (r *Reader) restoreProcesses(saved map[string]savedSource) {
	for name, source := range r.sources {
		source.processes = nil
		source.current = nil
		if source.logs == 0 {
			delete(r.sources, name)
		}
	}
	for name, savedSource := range saved {
		source := r.sources[name]
		if source == nil {
			source = &Source{reader: r, name: name}
			r.sources[name] = source
		}
		for _, p := range savedSource.Processes {
			if p.Component == "" {
				continue
			}
			p.Source = name
			p.ended = slices.Clone(p.ended)
			source.processes = append(source.processes, &p)
		}
	}
}

// ResetTotals restarts the measured times at zero. It keeps their intervals, so that none is counted again.
func (r *Reader) ResetTotals() {
	r.stall.resetTotal()
	r.unavailable.resetTotal()
	r.auditStall.resetTotal()
}
