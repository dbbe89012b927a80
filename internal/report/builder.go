package report

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/redact"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How many of each thing a Builder keeps.
const (
	maxRequests     = 20
	maxOtherTraces  = 10
	maxProblems     = 20
	maxLeaderEvents = 8192
	maxLostLeases   = 8192
	maxEndings      = 1024
)

// Builder is the facts.Sink that makes a Report. It is not safe for concurrent use.
type Builder struct {
	summary *facts.Summary
	// redactor is nil unless the report is to be redacted.
	redactor *redact.Redactor

	processes map[*facts.Process]*process
	// lastProcess logged the last fact, and most likely logs the next.
	lastProcess *process
	// rawFile is the file of the last fact, and file is its clean name.
	rawFile, file string
	// folder is the longest that holds every file.
	folder string

	txns, etcdOperations, requests, clients, webhooks, faults table
	// traces counts every trace, and requestTrack follows those of API requests.
	traces                              uint64
	slowestRequests, slowestOtherTraces best[Trace]
	requestTrack                        *track
	// slowWrites are the writes behind stalls. datastoreWrite is set if a rule found some of them.
	slowWrites     *track
	datastoreWrite *catalog.Rule
	fsyncs         *track
	// slowEtcdReads holds etcd's slow requests other than txns, and slowEtcdApplies its slow applies.
	slowEtcdReads, slowEtcdApplies *track
	webhookTracks                  map[webhookKey]*track
	ruleTracks                     map[ruleKey]*ruleTrack
	fatalRecords                   *track
	patterns                       patterns
	audited                        audited

	// Leader events and endings outside the window explain what happens inside it.
	leaderEvents best[*leaderEvent]
	endings      best[ending]
	lostLeases   best[lostLease]

	problems                       best[problem]
	problemCount, skipped          uint64
	skippedNames                   []string
	unrecognized                   best[unrecognized]
	undatedCounted, undatedLeftOut uint64
}

// NewBuilder returns an empty builder.
func NewBuilder() *Builder {
	return &Builder{
		summary:            &facts.Summary{},
		processes:          map[*facts.Process]*process{},
		txns:               table{limit: maxRows},
		etcdOperations:     table{limit: maxRows},
		requests:           table{limit: maxRows},
		clients:            table{limit: maxRows},
		webhooks:           table{limit: maxRows, burstGap: catalog.BurstGap},
		faults:             table{limit: maxRows},
		slowestRequests:    best[Trace]{limit: maxRequests, compare: slowestTraceFirst},
		slowestOtherTraces: best[Trace]{limit: maxOtherTraces, compare: slowestTraceFirst},
		requestTrack:       newTrack(slowWorkGap, coarseSeries),
		slowWrites:         newTrack(slowWorkGap, coarseSeries),
		fsyncs:             newTrack(slowWorkGap, fineSeries),
		slowEtcdReads:      newTrack(slowWorkGap, coarseSeries),
		slowEtcdApplies:    newTrack(slowWorkGap, coarseSeries),
		webhookTracks:      map[webhookKey]*track{},
		ruleTracks:         map[ruleKey]*ruleTrack{},
		fatalRecords:       newTrack(catalog.BurstGap, coarseSeries),
		patterns:           newPatterns(),
		audited:            newAudited(),
		leaderEvents:       best[*leaderEvent]{limit: maxLeaderEvents, compare: compareLeaderEvents},
		endings:            best[ending]{limit: maxEndings, compare: compareEndings},
		lostLeases:         best[lostLease]{limit: maxLostLeases, compare: compareLostLeases},
		unrecognized:       best[unrecognized]{limit: maxEvidence, compare: mostUnrecognizedFirst},
		problems:           best[problem]{limit: maxProblems, compare: compareProblems},
	}
}

// Conclude implements facts.Sink.
func (b *Builder) Conclude(summary *facts.Summary) { b.summary = summary }

// Take implements facts.Sink.
func (b *Builder) Take(f *facts.Fact) {
	if f.Event == nil {
		return
	}
	if f.File != b.rawFile {
		b.beginFile(f.File)
	}
	o := occurrence{span: facts.At(f.Time), location: Location{File: b.file, Line: f.Line}, by: b.processOf(f.Process)}
	b.takeSlowWrites(f, o)

	switch e := f.Event.(type) {
	case *parser.Match:
		b.takeMatch(f, e, o)
	case *parser.Unexplained:
		b.takeUnexplained(f, e, o)
	case *parser.AuditedRequest:
		b.audited.take(f, e, o)
	case *parser.Start:
		b.takeStart(f, o)
	case *parser.Tally:
		b.takeTally(f, e, o)
	default:
		if f.Position == facts.Inside {
			b.count(f.Event, o)
		}
	}
}

// count takes the events that mean nothing outside the window.
func (b *Builder) count(event parser.Event, o occurrence) {
	switch e := event.(type) {
	case *parser.Trace:
		b.countTrace(e, o)
	case *parser.EtcdSlow:
		b.countEtcdSlow(e, o)
	case *parser.WebhookFailure:
		b.countWebhookFailure(e, o)
	case *parser.Malformed:
		b.faults.add(key{value: string(e.Fault)}, o)
	}
}

func (b *Builder) beginFile(file string) {
	isFirst := b.file == ""
	b.rawFile = file
	b.file = clean(file, longestPath)
	if isFirst {
		b.folder = b.file
	}
	b.folder = commonFolder(b.folder, b.file)
	for _, t := range b.tables() {
		t.endFile()
	}
}

func (b *Builder) tables() []*table {
	tables := []*table{&b.txns, &b.etcdOperations, &b.requests, &b.clients, &b.webhooks, &b.faults}
	for _, t := range b.ruleTracks {
		tables = append(tables, &t.subjects)
	}
	return append(tables, b.audited.tables()...)
}

func (b *Builder) takeTally(f *facts.Fact, e *parser.Tally, o occurrence) {
	if !o.span.IsZero() {
		return
	}
	for _, n := range e.Records {
		if f.Position == facts.Inside {
			b.undatedCounted += n
		} else {
			b.undatedLeftOut += n
		}
	}
}

func (b *Builder) takeStart(f *facts.Fact, o occurrence) {
	b.noteLastProblem(f, o)
	o.by.beginRun()
	if f.Component == parser.Etcd {
		b.noteLeaderEvent(f, o, leaderEvent{kind: memberStarted})
	}
}
