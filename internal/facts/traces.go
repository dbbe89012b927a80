package facts

import (
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// An apiserver's traces are off if etcd logged slowTxnsAsProof slow txns during
// its run, and the apiserver none.
const (
	slowTxnsAsProof = 3
	// traceGrace is how long a trace may take to follow etcd's own line.
	traceGrace = 10 * time.Second
	// maxSavedSlowTxns bounds the slow txns that are kept to judge the runs in saved logs.
	maxSavedSlowTxns = 1 << 16
)

// noteEtcdSlowTxn takes the start of a slow txn in etcd's own log.
func (r *Reader) noteEtcdSlowTxn(start time.Time) {
	if r.mode == Saved {
		r.keepSlowTxn(start)
		return
	}
	// One that is dated in the future would count against every later run.
	if r.recalling || !start.After(r.latestSlowTxns[0]) || r.isAhead(start.UnixNano()) {
		return
	}
	r.latestSlowTxns[0] = start.UTC()
	slices.SortFunc(r.latestSlowTxns[:], time.Time.Compare)
	for _, source := range r.sources {
		for _, process := range source.processes {
			r.suspect(process)
		}
	}
}

// suspect starts the traceGrace of a live apiserver, if etcd's latest slow txns all fell in its run.
func (r *Reader) suspect(p *Process) {
	oldest := r.latestSlowTxns[0]
	if p.Component == parser.APIServer && p.Suspected.IsZero() && !oldest.IsZero() && !oldest.Before(p.Since) {
		p.Suspected = r.now()
	}
}

// endGrace is for a live log that was read to its end. It reports whether that turned an apiserver's traces off.
func (s *Source) endGrace() (turnedOff bool) {
	for _, p := range s.processes {
		if p.Traces() == TracesUnknown && !p.Suspected.IsZero() && s.reader.now().Sub(p.Suspected) >= traceGrace {
			p.Silent = true
			turnedOff = true
		}
	}
	return turnedOff
}

// keepSlowTxn drops every other txn when there are too many, so that those kept still cover every run.
func (r *Reader) keepSlowTxn(start time.Time) {
	if len(r.savedSlowTxns) == maxSavedSlowTxns {
		for i := range maxSavedSlowTxns / 2 {
			r.savedSlowTxns[i] = r.savedSlowTxns[2*i]
		}
		r.savedSlowTxns = r.savedSlowTxns[:maxSavedSlowTxns/2]
	}
	r.savedSlowTxns = append(r.savedSlowTxns, start.UnixNano())
}

// judgeRuns marks the runs of a saved log during which etcd logged slow txns. slowTxns must be sorted.
func judgeRuns(runs []Run, slowTxns []int64) {
	// A quiet apiserver can outlive its last record by hours, but a txn from long after it says nothing.
	const longestSilence = 24 * time.Hour
	countBefore := func(t time.Time) int {
		return sort.Search(len(slowTxns), func(i int) bool { return !time.Unix(0, slowTxns[i]).Before(t) })
	}
	for i := range runs {
		run := &runs[i]
		end := run.Last.Add(longestSilence)
		if i+1 < len(runs) {
			end = runs[i+1].Since
		}
		run.Silent = countBefore(end)-countBefore(run.Since) >= slowTxnsAsProof
	}
}

// worstTraces returns the state that hides most, of all the apiservers. It is empty if there is none.
func worstTraces(processes []*Process) TracesState {
	for _, state := range []TracesState{TracesOff, TracesUnknown, TracesOn} {
		isInState := func(p *Process) bool { return p.Component == parser.APIServer && p.Traces() == state }
		if slices.ContainsFunc(processes, isInState) {
			return state
		}
	}
	return ""
}
