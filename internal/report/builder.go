// Package report turns the events of saved logs into an incident report, and
// renders it as text, JSON or HTML.
//
// A Builder folds events into summaries of bounded size, none of which depends
// on the order in which logs are read. Log text is cleaned as it enters them,
// so nothing downstream handles a control character or invalid UTF-8.
package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How many of each thing a Builder keeps.
const (
	maxProcesses = 2000
	maxRequests  = 20
	maxTraces    = 10
	maxProblems  = 20
	maxMoments   = 8192
)

// Options narrow a report to the events from Since to Until, both included.
// A zero time is no bound.
type Options struct {
	Since, Until time.Time
}

func (o Options) holds(t time.Time) bool {
	return (o.Since.IsZero() || !t.Before(o.Since)) && (o.Until.IsZero() || !t.IsZero() && !t.After(o.Until))
}

// Builder gathers events. It is not safe for concurrent use.
type Builder struct {
	window Options

	processes map[processKey]*process
	tracker   tracestate.Tracker
	// reading is the source and file of the last event.
	reading [2]string
	// folder is the longest that holds every source and file.
	folder string

	tables [tableCount]table
	lanes  [laneCount]series
	stalls stall.Union
	// stalling sums up the txns behind stalls.
	stalling, fsyncs, fatal stat

	slowestRequests, slowestTraces best[Trace]
	// Leader events and starts outside the window explain those inside it.
	leaderEvents, starts, lostLeases best[moment]

	problems                               best[string]
	problemCount, skipped, traces, undated uint64
	processesFolded                        bool
}

// NewBuilder returns an empty builder.
func NewBuilder(options Options) *Builder {
	moments := best[moment]{limit: maxMoments, compare: compareMoments}
	return &Builder{
		window:          options,
		processes:       map[processKey]*process{},
		stalls:          stall.Union{Limit: stall.AnalyzeLimit},
		slowestRequests: best[Trace]{limit: maxRequests, compare: compareTraces},
		slowestTraces:   best[Trace]{limit: maxTraces, compare: compareTraces},
		leaderEvents:    moments, starts: moments, lostLeases: moments,
		problems: best[string]{limit: maxProblems, compare: strings.Compare},
	}
}

// Skipped counts files that were not control-plane logs.
func (b *Builder) Skipped(n int) { b.skipped += uint64(max(n, 0)) }

// Problem notes damage, or anything else that makes the report incomplete.
func (b *Builder) Problem(text string) {
	b.problemCount++
	b.problems.add(clean(text, longestPath))
}

// Log is one log, through its rotations and restarts.
type Log struct {
	builder    *Builder
	name, file string
	// process wrote the last event, and most likely the next.
	process *process
}

// Source returns the source of this name. Until SetFile, that is also its file.
func (b *Builder) Source(name string) *Log {
	name = clean(name, longestPath)
	return &Log{builder: b, name: name, file: name}
}

// SetFile names the file to which the lines of the following events refer.
func (s *Log) SetFile(path string) { s.file = clean(path, longestPath) }

// Observe takes an event from a parser that has Options.Detail set.
func (s *Log) Observe(event parser.Event) {
	b, origin := s.builder, event.From()
	b.turnTo(s)
	o := occurrence{place: place{nanos(origin.Time), s.file, origin.Line}}
	inWindow := b.window.holds(origin.Time)
	if e, ok := event.(*parser.Malformed); ok {
		// What was lost at an unknown time may have been in the window.
		if inWindow || o.start == 0 {
			b.tables[faultTable].add(key{value: string(e.Fault)}, o)
		}
		return
	}
	o.by = s.processOf(origin)
	if !o.by.folded {
		b.tracker.Observe(s.name, event, endOfTime())
	}
	b.learn(event, o, inWindow)
	if inWindow {
		b.count(event, o)
	}
}

func (b *Builder) turnTo(s *Log) {
	next := [2]string{s.name, s.file}
	if next == b.reading {
		return
	}
	if b.reading == [2]string{} {
		b.folder = s.file
	}
	b.folder = commonFolder(b.folder, s.file)
	b.reading = next
	for i := range b.tables {
		b.tables[i].endFile()
	}
}

// learn takes what matters even outside the window.
func (b *Builder) learn(event parser.Event, o occurrence, inWindow bool) {
	m := moment{place: o.place, by: o.by, inWindow: inWindow}
	switch e := event.(type) {
	case *parser.Tally:
		o.by.logged = cover(o.by.logged, interval{Start: cmp.Or(nanos(e.First), o.start), End: o.start})
	case *parser.Start:
		m.name = metrics.CleanLabel(e.Version)
		b.starts.add(m)
	case *parser.Signal:
		if e.Kind == parser.LeaseLost {
			o.by.lostLease = o.start
		} else if e.Kind == parser.EtcdServerEvent && strings.HasPrefix(e.Value, "leader_") && o.start != 0 {
			b.leaderEvents.add(leaderMoment(m, e))
		}
	}
}

func (b *Builder) count(event parser.Event, o occurrence) {
	switch e := event.(type) {
	case *parser.Tally:
		b.countRecords(e, o)
	case *parser.Trace:
		b.countTrace(e, o)
	case *parser.EtcdSlow:
		b.countEtcdSlow(e, o)
	case *parser.Signal:
		b.countSignal(e, o)
	case *parser.WebhookFailure:
		o.text, o.burstGap = webhookError(e.Error), burstGap
		b.tables[webhookTable].add(key{name: metrics.CleanLabel(e.Webhook), kind: string(e.Mode), value: string(e.Reason)}, o)
		if e.Reason == parser.ReasonCanceled {
			return
		}
		if e.Mode == parser.FailClosed {
			b.lanes[failClosedLane].add(o.span())
		} else {
			b.lanes[failOpenLane].add(o.span())
		}
	}
}

func (b *Builder) countRecords(e *parser.Tally, o occurrence) {
	p := o.by
	for _, n := range e.Records {
		p.records += n
		if o.start == 0 {
			b.undated += n
		}
	}
	p.errors += e.Records[parser.Error] + e.Records[parser.Fatal]
	first := o.start
	if b.window.holds(e.First) {
		first = cmp.Or(nanos(e.First), first)
	}
	p.seen = cover(p.seen, interval{Start: first, End: o.start})
	// Losing a lease ends with a fatal record, which is no second finding.
	if n := e.Records[parser.Fatal]; n > 0 && (p.lostLease == 0 || time.Duration(o.start-p.lostLease).Abs() > slack) {
		b.fatal.add(o)
		b.fatal.count += n - 1
	}
}

func (b *Builder) countTrace(e *parser.Trace, o occurrence) {
	b.traces++
	for _, txn := range e.Txns {
		o := o.lasting(txn.Start, txn.Duration)
		o.failed = txn.Failed
		b.tables[txnTable].add(resourceKey(txn.Resource, "", string(txn.Operation)), o)
		b.countStall(o)
	}
	o = o.lasting(e.Start, e.Duration)
	slowest := &b.slowestTraces
	if r := e.Request; r != nil {
		slowest = &b.slowestRequests
		b.tables[requestTable].add(resourceKey(r.Resource, "", r.Verb), o)
		b.tables[clientTable].add(key{name: metrics.CleanLabel(r.Client), value: string(r.Cause)}, o)
		b.lanes[requestLane].add(o.span())
	}
	if last, full := slowest.threshold(); !full || Seconds(e.Duration) >= last.Duration {
		slowest.add(newTrace(e, o))
	}
}

func (b *Builder) countEtcdSlow(e *parser.EtcdSlow, o occurrence) {
	o = o.lasting(e.Start, e.Duration)
	switch e.Kind {
	case parser.EtcdFsync:
		b.fsyncs.add(o)
		b.lanes[fsyncLane].add(o.span())
	case parser.EtcdApply:
		b.tables[etcdTable].add(resourceKey(e.Resource, EtcdApply, string(e.Operation)), o)
	case parser.EtcdRequest:
		b.tables[etcdTable].add(resourceKey(e.Resource, EtcdRequest, string(e.Operation)), o)
		if e.Operation == parser.OpTxn {
			b.countStall(o)
		}
	}
}

// countStall takes a txn, as the apiserver or etcd timed it.
func (b *Builder) countStall(txn occurrence) {
	if txn.took < stall.Threshold || txn.start == 0 {
		return
	}
	b.stalling.add(txn)
	b.lanes[txnLane].add(txn.span())
	b.stalls.Add(txn.span(), endOfTime())
}

func (b *Builder) countSignal(e *parser.Signal, o occurrence) {
	o.text, o.burstGap = e.Text, burstGap
	switch e.Kind {
	case parser.WebhookDenial:
		o.text = denialMessage(e.Text)
		b.tables[denialTable].add(key{name: metrics.CleanLabel(e.Value), kind: webhookDenial}, o)
	case parser.LeaseLost:
		lease := metrics.CleanLabel(e.Value)
		b.tables[leaseTable].add(key{name: lease, kind: leaseLost}, o)
		b.lostLeases.add(moment{place: o.place, by: o.by, inWindow: true, name: lease})
		b.lanes[leaseLane].add(o.span())
	case parser.EtcdServerEvent:
		b.tables[signalTable].add(key{kind: etcdServerEvent, value: e.Value}, o)
	case parser.EtcdClientError:
		o.burstGap = unreachableGap
		b.tables[signalTable].add(key{kind: etcdClientError, value: e.Value}, o)
		if !isRoutineEtcdError(e.Value) {
			b.lanes[etcdErrorLane].add(o.span())
		}
	case parser.APIServerEvent:
		b.tables[signalTable].add(key{name: metrics.CleanLabel(e.Subject), kind: apiserverEvent, value: e.Value}, o)
	case parser.AuthenticationFailure:
		b.tables[signalTable].add(key{kind: authenticationFailure, value: e.Value}, o)
	}
}
