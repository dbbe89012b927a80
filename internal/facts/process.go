package facts

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The most processes and runs that a Reader of saved logs keeps.
const (
	MaxProcesses = 2000
	MaxRuns      = 8192
)

// maxLiveProcesses is the most processes that are kept of one live log.
const maxLiveProcesses = 256

// longestPreamble is how long a process may log its flags and more before its banner.
const longestPreamble = time.Minute

// Process is one component in one log, through its restarts. Its JSON is part of the checkpoint.
type Process struct {
	// Source names the log, and is metrics.Other for the processes past MaxProcesses.
	Source    string           `json:"-"`
	Component parser.Component `json:"component"`
	Emitter   string           `json:"emitter,omitempty"`
	// Node is empty if nothing says. Another log may tell it, so it is settled only by Reader.NameNodes.
	Node string `json:"-"`
	// Writer holds the Member of an etcd process, once one of its records has shown that.
	identity.Writer
	// IsExcerpt is that of its log's identity.Place. Like Node, it is set by Reader.NameNodes.
	IsExcerpt bool `json:"-"`
	// Folded marks a stand-in for the processes past MaxProcesses. It has no runs.
	Folded bool `json:"-"`

	// Run is the one being read. In a Summary it is the latest that began before the window ended.
	Run
	// Runs is filled in the Summary of saved logs. It holds every run, oldest first, whatever the window.
	Runs []Run `json:"-"`

	// Logged covers all its records. Seen and the counts are of those in the window.
	Logged, Seen    Interval `json:"-"`
	Records, Errors uint64   `json:"-"`

	// Flagged is the time of a verbosity flag whose banner has not come yet.
	Flagged time.Time `json:"flagged,omitzero"`
	// EtcdFailures is what the process has lately logged of failing to reach etcd.
	EtcdFailures etcdFailures `json:"etcd_failures,omitzero"`
	// Database is set for etcd.
	Database Database `json:"database,omitzero"`
	// Latency is set for an audit log.
	Latency latencyEvidence `json:"audit_latency,omitzero"`

	// ended holds the runs, and the parts of runs in other files, that were read before Run.
	ended []Run
}

// CompareProcesses orders processes by source, emitter and component.
func CompareProcesses(a, b *Process) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Emitter, b.Emitter), cmp.Compare(a.Component, b.Component))
}

// ShowsStalls reports whether a slow write would appear in the log of one of the process's runs.
func (p *Process) ShowsStalls(run *Run) bool {
	switch p.Component {
	case parser.APIServer:
		return run.Traces() == TracesOn
	case parser.Etcd:
		return run.LogsTxns && !run.IsOlderThan(3, 5)
	default:
		return false
	}
}

// RunsIn returns the runs that were under way at some time in the window.
func (p *Process) RunsIn(window Window) []Run {
	var runs []Run
	for i, run := range p.Runs {
		replacedBefore := i+1 < len(p.Runs) && window.Locate(p.Runs[i+1].Since) == Before
		if !replacedBefore && window.Locate(run.Since) != After {
			runs = append(runs, run)
		}
	}
	return runs
}

func (p *Process) countRecords(tally *parser.Tally, window Window, position Position) {
	if p.Since.IsZero() {
		p.Since = tally.First
	}
	if tally.Time.After(p.Last) {
		p.Last = tally.Time
	}
	if !p.Folded {
		p.Learn(tally.Writer)
	}
	span := At(tally.First).Cover(At(tally.Time))
	p.Logged = p.Logged.Cover(span)
	if position != Inside {
		return
	}
	p.Seen = p.Seen.Cover(window.Clip(span))
	p.Records += tally.Count()
	p.Errors += tally.Records[parser.Error] + tally.Records[parser.Fatal]
}

// takeFlag reports whether a verbosity flag belongs to a banner of this time, and forgets the flag.
func (p *Process) takeFlag(banner time.Time) bool {
	flagged := !p.Flagged.IsZero() && banner.Sub(p.Flagged).Abs() <= longestPreamble
	p.Flagged = time.Time{}
	return flagged
}

// joinRuns puts the runs in order. Files can be read in any order, so a part
// with no banner is only now known to belong to the run before it.
func joinRuns(parts []Run) []Run {
	slices.SortStableFunc(parts, func(a, b Run) int { return a.Since.Compare(b.Since) })
	var runs []Run
	for _, part := range parts {
		if part.HasBanner() || len(runs) == 0 {
			runs = append(runs, part)
			continue
		}
		run := &runs[len(runs)-1]
		run.LogsTxns = run.LogsTxns || part.LogsTxns
		if run.Since.IsZero() {
			run.Since = part.Since
		}
		if part.Last.After(run.Last) {
			run.Last = part.Last
		}
	}
	if len(runs) > 1 && runs[0].isPreambleOf(&runs[1]) {
		return runs[1:]
	}
	return runs
}

// isPreambleOf reports whether the records at the head of a log are only what the next run logged before its banner.
func (r *Run) isPreambleOf(next *Run) bool {
	return !r.HasBanner() && (r.Since.IsZero() || next.Since.Sub(r.Since) <= longestPreamble)
}
