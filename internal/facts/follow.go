package facts

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Learn takes an event from before the point where counting began. It tells the
// process's version and traces state, and makes no fact.
func (s *Source) Learn(event parser.Event) {
	s.follow(event, event.From(), Before)
}

// Recall is for the lines of a live log just before the point where counting
// began. The events that read gives to Observe make facts that count in no metric.
func (s *Source) Recall(read func()) {
	s.reader.recalling = true
	read()
	s.reader.recalling = false
	for _, p := range s.processes {
		// The next failure would count the time since a recalled one.
		p.EtcdFailures = etcdFailures{WebhookWaited: p.EtcdFailures.WebhookWaited}
	}
}

// follow takes what an event says about the runs of its process, and returns that process.
func (s *Source) follow(event parser.Event, origin *parser.Origin, position Position) *Process {
	component := cmp.Or(origin.Component, parser.UnknownComponent)
	p := s.processOf(component, origin.Emitter)
	s.infer(component)

	switch e := event.(type) {
	case *parser.Trace:
		p.LogsTxns = true
	case *parser.Tally:
		isFirst := p.Since.IsZero()
		p.countRecords(e, s.reader.window, position)
		if isFirst {
			// Whatever was suspected of a process that had logged nothing may predate it.
			p.Suspected = time.Time{}
			p.Silent = false
			s.reader.suspect(p)
		}
	case *parser.TxnLogging:
		// A flag belongs to the banner that follows it. etcd's format shows in every record.
		if component == parser.Etcd {
			p.LogsTxns = true
		} else {
			p.Flagged = e.Time
		}
	case *parser.AuditedRequest:
		if position != After {
			s.reader.noteLatency(p, e)
		}
	case *parser.EtcdSize:
		if position != After {
			p.Database.note(e, s.reader.mode)
		}
	case *parser.Start:
		s.startRun(p, e)
	}
	return p
}

func (s *Source) startRun(p *Process, banner *parser.Start) {
	if p.Folded {
		return
	}
	logsTxns := p.takeFlag(banner.Time)
	switch p.Component {
	case parser.Etcd:
		logsTxns = p.LogsTxns
	case parser.APIServer:
		// The flags come first, when nothing may yet have said whose they are.
		if unnamed := s.findProcess(parser.UnknownComponent, p.Emitter); unnamed != nil {
			flaggedUnnamed := unnamed.takeFlag(banner.Time)
			logsTxns = logsTxns || flaggedUnnamed
		}
	default:
	}
	s.reader.endRun(p)
	p.Run = Run{
		Version:  cmp.Or(banner.Version, parser.Unknown),
		Since:    banner.Time,
		Last:     banner.Time,
		File:     s.file,
		Line:     banner.Line,
		LogsTxns: logsTxns,
	}
	s.reader.suspect(p)
}

// endRun puts the run being read aside. Of a live log only the current one is kept.
func (r *Reader) endRun(p *Process) {
	if r.mode == Live || p.Folded {
		return
	}
	p.ended = append(p.ended, p.Run)
	p.Run = Run{}
	if p.Component == parser.Etcd {
		// A parser reports etcd's log format only once, so it must carry over to the next file.
		p.LogsTxns = p.ended[len(p.ended)-1].LogsTxns
	}
	r.runCount++
	if r.runCount > MaxRuns {
		r.dropRuns()
	}
}

// dropRuns makes room by forgetting the older half of the runs of the process that has most.
func (r *Reader) dropRuns() {
	var most *Process
	for _, source := range r.sources {
		for _, p := range source.processes {
			if most == nil || len(p.ended) > len(most.ended) {
				most = p
			}
		}
	}
	// Runs after the window explain nothing in it, so they go first.
	isAfter := func(run Run) bool { return r.window.Locate(run.Since) == After }
	before := len(most.ended)
	runs := joinRuns(most.ended)
	if firstAfter := slices.IndexFunc(runs, isAfter); firstAfter >= 0 {
		runs = runs[:firstAfter+1]
	}
	if keep := before / 2; len(runs) > keep {
		runs = runs[len(runs)-keep:]
		r.runsDropped = true
	}
	most.ended = slices.Clone(runs)
	r.runCount -= before - len(runs)
}
