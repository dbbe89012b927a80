package report

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/redact"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How many of each thing a Builder keeps.
const (
	maxRequests    = 20
	maxOtherTraces = 10
	maxProblems    = 20
)

// Builder is the facts.Sink that makes a Report. It is not safe for concurrent use.
type Builder struct {
	summary *facts.Summary
	// redactor is nil unless the report is to be redacted.
	redactor *redact.Redactor

	found conditions.Found

	// rawFile is the file of the last fact, and file is its clean name.
	rawFile, file string
	// folder is the longest that holds every file.
	folder string
	// files is keyed by clean name, and use is that of file.
	files map[string]*fileUse
	use   *fileUse
	// excerpter is that of the last Report.
	excerpter *Excerpter

	txns, etcdOperations, requests, clients, webhooks, events, patterns, faults table
	traces, fsyncs                                                              uint64
	slowestRequests, slowestOtherTraces                                         best[Trace]
	audited                                                                     audited
	reigns                                                                      map[reign]reignSeen
	changes                                                                     activity.Changes
	// masked is room for the pattern of an unexplained record.
	masked []byte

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
		txns:               table{limit: maxRows},
		etcdOperations:     table{limit: maxRows},
		requests:           table{limit: maxRows},
		clients:            table{limit: maxRows},
		webhooks:           table{limit: maxRows},
		faults:             table{limit: maxRows},
		slowestRequests:    best[Trace]{limit: maxRequests, compare: slowestTraceFirst},
		slowestOtherTraces: best[Trace]{limit: maxOtherTraces, compare: slowestTraceFirst},
		patterns:           table{limit: maxRows},
		events:             table{limit: maxUserRows},
		files:              map[string]*fileUse{},
		reigns:             map[reign]reignSeen{},
		audited:            newAudited(),
		unrecognized:       best[unrecognized]{limit: maxEvidence, compare: mostUnrecognizedFirst},
		problems:           best[problem]{limit: maxProblems, compare: compareProblems},
	}
}

// Conclude implements facts.Sink.
func (b *Builder) Conclude(summary *facts.Summary) { b.summary = summary }

// SetConditions gives the trouble that the same logs show.
func (b *Builder) SetConditions(found conditions.Found) { b.found = found }

// Take implements facts.Sink.
func (b *Builder) Take(f *facts.Fact) {
	if f.Event == nil {
		return
	}
	if f.File != b.rawFile || b.use == nil {
		b.beginFile(f.File)
	}
	b.use.take(f)
	o := &occurrence{span: facts.At(f.Time), location: Location{File: b.file, Line: f.Line}}
	if tally, isTally := f.Event.(*parser.Tally); isTally {
		b.takeTally(f, tally, o)
	}
	if request, isAudited := f.Event.(*parser.AuditedRequest); isAudited {
		// A change before the window can have set off what is in it.
		b.changes.Take(f, request)
	}
	if f.Position != facts.Inside {
		return
	}
	switch e := f.Event.(type) {
	case *parser.Match:
		b.countMatch(e, o)
	case *parser.Unexplained:
		b.countUnexplained(e, o)
	case *parser.AuditedRequest:
		b.audited.take(f, e, o)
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
	b.use = b.useOf(b.file)
	if isFirst {
		b.folder = b.file
	}
	b.folder = commonFolder(b.folder, b.file)
	for _, t := range b.tables() {
		t.endFile()
	}
}

func (b *Builder) tables() []*table {
	tables := []*table{&b.txns, &b.etcdOperations, &b.requests, &b.clients, &b.webhooks, &b.events, &b.patterns, &b.faults}
	return append(tables, b.audited.tables()...)
}

func (b *Builder) takeTally(f *facts.Fact, e *parser.Tally, o *occurrence) {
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
