// Package tracestate works out what the logs are able to show: whether each
// apiserver logs traces, and whether a write stall would be seen at all.
package tracestate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// State is whether an apiserver process logs traces.
type State string

// On sticks until the process restarts.
const (
	On      State = "on"
	Off     State = "off"
	Unknown State = "unknown"
)

// Remedy goes with everything that says Off.
const Remedy = "From Kubernetes 1.31 kube-apiserver logs traces only with --vmodule=trace=2, or with -v=2 if it logs JSON."

const (
	// grace is how long a trace may take to follow etcd's own line.
	grace = 10 * time.Second
	// flagLead is how long the flag dump may precede the banner.
	flagLead = time.Minute
)

// Tracker follows the processes behind a set of logs. The zero value is ready
// to use. Its fields are exported only to be saved.
type Tracker struct {
	Sources map[string]*Source `json:"sources,omitempty"`
	// SlowTxns holds the starts of the three latest slow txns in etcd's own log, oldest first.
	SlowTxns [3]time.Time `json:"slow_txns,omitzero"`

	// traced logged the latest trace, in the log tracedIn.
	traced   *Process
	tracedIn string
}

// Source is one log, which may hold several processes.
type Source struct {
	Processes []*Process `json:"processes,omitempty"`
	// unread is set while the log cannot be read, and after a restore until it is.
	unread bool
}

// Process is the latest run of one component in a log.
type Process struct {
	Component parser.Component `json:"component"`
	Emitter   string           `json:"emitter,omitempty"`
	Version   string           `json:"version,omitempty"`
	// Since is the time of its banner, or else of its first record.
	Since time.Time `json:"since,omitzero"`
	// LogsTxns is set once it has shown that it logs slow txns.
	LogsTxns bool `json:"logs_txns,omitzero"`
	// Flagged is the time of a verbosity flag whose banner has not come yet.
	Flagged time.Time `json:"flagged,omitzero"`
	// Suspected is when, by the wall clock, etcd had logged three slow txns
	// that this process had not. Silent is set if it had still not after the grace.
	Suspected time.Time `json:"suspected,omitzero"`
	Silent    bool      `json:"silent,omitzero"`
}

// State is meaningful for an apiserver.
func (p *Process) State() State {
	switch {
	case p.LogsTxns || olderThan(p.Version, 1, 31):
		return On
	case p.Silent:
		return Off
	default:
		return Unknown
	}
}

// ShowsStalls reports whether a slow txn would appear in this process's log.
func (p *Process) ShowsStalls() bool {
	return p.Component == parser.APIServer && p.State() == On ||
		p.Component == parser.Etcd && p.LogsTxns && !olderThan(p.Version, 3, 5)
}

// olderThan is false for a version that is not MAJOR.MINOR..., or is a development build's v0.0.0.
func olderThan(version string, major, minor int) bool {
	rest, found := strings.CutPrefix(strings.TrimPrefix(version, "v"), strconv.Itoa(major)+".")
	digits, _, _ := strings.Cut(rest, ".")
	n, err := strconv.Atoi(digits)
	return found && err == nil && n < minor
}

func (t *Tracker) source(name string) *Source {
	s := t.Sources[name]
	if s == nil {
		if t.Sources == nil {
			t.Sources = map[string]*Source{}
		}
		s = &Source{}
		t.Sources[name] = s
	}
	return s
}

func (s *Source) process(component parser.Component, emitter string) *Process {
	for _, p := range s.Processes {
		if p.Component == component && p.Emitter == emitter {
			return p
		}
	}
	p := &Process{Component: component, Emitter: emitter}
	s.Processes = append(s.Processes, p)
	return p
}

// Observe takes the next event of the named log. now is the wall clock.
func (t *Tracker) Observe(source string, event parser.Event, now time.Time) {
	switch e := event.(type) {
	case *parser.Tally:
		if p := t.source(source).process(e.Component, e.Emitter); p.Since.IsZero() {
			p.Since, p.Suspected, p.Silent = e.First, time.Time{}, false
			t.suspect(p, now)
		}
	case *parser.Trace:
		// Traces come in runs, and only the first tells anything.
		if p := t.traced; p == nil || !p.LogsTxns || t.tracedIn != source || p.Component != e.Component || p.Emitter != e.Emitter {
			t.traced, t.tracedIn = t.source(source).process(e.Component, e.Emitter), source
			t.traced.LogsTxns = true
		}
	case *parser.TxnLogging:
		p := t.source(source).process(e.Component, e.Emitter)
		p.LogsTxns, p.Flagged = true, e.Time
	case *parser.Start:
		t.start(t.source(source), e, now)
	case *parser.EtcdSlow:
		for txn := range stall.Of(e) {
			t.slowTxn(time.Unix(0, txn.Start).UTC(), now)
		}
	}
}

func (t *Tracker) start(s *Source, e *parser.Start, now time.Time) {
	p := s.process(e.Component, e.Emitter)
	// The flags come first, when nothing may yet have said whose they are.
	flagged := func(p *Process) bool { return !p.Flagged.IsZero() && e.Time.Sub(p.Flagged).Abs() <= flagLead }
	unnamed := s.process(parser.UnknownComponent, e.Emitter)
	logsTxns := flagged(p) || flagged(unnamed) || e.Component == parser.Etcd && p.LogsTxns
	*p = Process{Component: e.Component, Emitter: e.Emitter, Version: e.Version, Since: e.Time, LogsTxns: logsTxns}
	if e.Component == parser.APIServer {
		unnamed.Flagged = time.Time{}
	}
	t.suspect(p, now)
}

func (t *Tracker) slowTxn(start, now time.Time) {
	if !start.After(t.SlowTxns[0]) {
		return
	}
	t.SlowTxns[0] = start
	slices.SortFunc(t.SlowTxns[:], time.Time.Compare)
	for _, s := range t.Sources {
		for _, p := range s.Processes {
			t.suspect(p, now)
		}
	}
}

func (t *Tracker) suspect(p *Process, now time.Time) {
	if oldest := t.SlowTxns[0]; p.Component == parser.APIServer && p.Suspected.IsZero() && !oldest.IsZero() && !oldest.Before(p.Since) {
		p.Suspected = now
	}
}

// Reading says whether the named log can be read, and whose it is known to be.
// A log that is being read counts even before its first line.
func (t *Tracker) Reading(source string, component parser.Component, reading bool) {
	s := t.source(source)
	s.unread = !reading
	if reading && component == parser.APIServer && len(s.Processes) == 0 {
		s.process(component, "")
	}
}

// ReadToEnd says that the named log had no more lines at this time of the wall
// clock. It reports whether that turned an apiserver's state to Off.
func (t *Tracker) ReadToEnd(source string, now time.Time) (turnedOff bool) {
	for _, p := range t.source(source).Processes {
		if p.State() == Unknown && !p.Suspected.IsZero() && now.Sub(p.Suspected) >= grace {
			p.Silent, turnedOff = true, true
		}
	}
	return turnedOff
}

// Finish says that every log has been read whole.
func (t *Tracker) Finish() {
	for _, s := range t.Sources {
		for _, p := range s.Processes {
			p.Silent = !p.Suspected.IsZero()
		}
	}
}

// Forget drops a log whose processes have ended.
func (t *Tracker) Forget(source string) {
	delete(t.Sources, source)
	t.traced = nil
}

// Clone returns a deep copy, without the nulls that saved JSON could hold.
func (t *Tracker) Clone() Tracker {
	clone := Tracker{SlowTxns: t.SlowTxns}
	for name, s := range t.Sources {
		if s == nil {
			continue
		}
		for _, p := range s.Processes {
			if p != nil {
				*clone.source(name).process(p.Component, p.Emitter) = *p
			}
		}
	}
	return clone
}

// Restored makes no log count until it is read again.
func (t *Tracker) Restored() {
	for _, s := range t.Sources {
		s.unread = true
	}
}

// Running is a process and the name of its log.
type Running struct {
	Source string
	Process
}

// Processes returns the known components in the logs that are being read, in a fixed order.
func (t *Tracker) Processes() []Running {
	var all []Running
	for name, s := range t.Sources {
		for _, p := range s.Processes {
			// In a journal, the place held for an apiserver before its first line stays empty.
			placeholder := p.Since.IsZero() && len(s.Processes) > 1
			if !s.unread && !placeholder && p.Component != parser.UnknownComponent {
				all = append(all, Running{name, *p})
			}
		}
	}
	slices.SortFunc(all, func(a, b Running) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Emitter, b.Emitter), cmp.Compare(a.Component, b.Component))
	})
	return all
}

// Summary gives the worst state of any apiserver among processes, which is
// empty if there is none, and whether any of them would show a stall.
func Summary(processes []Running) (traces State, stallObservable bool) {
	rank := func(s State) int { return slices.Index([]State{On, Unknown, Off}, s) }
	for _, p := range processes {
		stallObservable = stallObservable || p.ShowsStalls()
		if p.Component == parser.APIServer && rank(p.State()) > rank(traces) {
			traces = p.State()
		}
	}
	return traces, stallObservable
}
