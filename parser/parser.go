// Package parser turns the logs of Kubernetes control-plane components into
// typed events.
//
// It works in layers, each a package under internal: lines, framing (CRI,
// Docker, journald, kubectl or none), records (klog text and JSON, zap,
// capnslog) and traces. This package passes the input through them, applies the
// rules, and makes the events.
//
// It does no I/O and reads no clock, so the same bytes always give the same
// events, however they are split into writes. Only the way in which records
// are grouped into Tally events depends on that.
package parser

import (
	"bytes"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// Limits that keep a parser's memory bounded.
const (
	maxEmitters = 64
	// maxUnsettled is how long one stream may hold back the position of the
	// others with a line or block that it never finishes.
	maxUnsettled = 4 << 20
	// maxUnsettledAudit takes its place while the line is an audit event, whose bodies can be whole lists.
	maxUnsettledAudit = 256 << 20
)

// Options describe a log. The zero value is usable.
type Options struct {
	// Component wrote the log. If it is empty or UnknownComponent, it is
	// inferred from the content.
	Component Component
	// Date is when the log was last written; see Parser.SetDate.
	Date time.Time
	// Framed says that a container runtime wrote the log. A line that is
	// neither framed nor a record is then malformed, and Flush does nothing.
	Framed bool
	// Detail is for reports. It fills in AuditedRequest.Detail and Request.Address, and keeps the text that Trace.FillDetail reads.
	Detail bool
	// TallyBySecond keeps each Tally within one second of the log's time.
	TallyBySecond bool
	// Catalog holds the rules. Nil is the built-in catalog.
	Catalog *catalog.Catalog
	// Exports, if set, reads the lines that belong to an export. Each parser needs its own.
	Exports Unwrapper
}

// Parser reads one log. It is not safe for concurrent use.
type Parser struct {
	options Options
	emit    func(Event)

	// The line being read. lineNo is its number, and frameTime the stamp of its
	// frame. cut is set while it is only the head of an over-long line.
	held       lines.Buffer
	cleaned    []byte
	lineNo     int64
	frameTime  []byte
	cut        bool
	sawNewline bool
	unsettled  int64

	// The layers.
	frames    framing.Reader
	exported  exported
	record    record.Record
	clock     clock.Clock
	traces    trace.Context
	webhooks  webhookClassifier
	names     intern.Table
	texts     intern.Table
	resources resource.Namer
	audit     auditLog

	// streams holds stderr, which also takes unframed lines, then stdout, then
	// one for each emitter that the framing names.
	streams []*stream
	current *stream
	// othersOpen is whether a stream other than current is in mid-record.
	othersOpen bool

	sieve  sieving
	rules  ruleState
	echoes []echo
	// clientLogs is set once the etcd client has logged a failed call.
	clientLogs bool

	// tally counts the records since the last Tally event. There are some if tallyOpen is set.
	tally     Tally
	tallyOpen bool
	// The memory of frequent events is reused.
	trace   Trace
	failure WebhookFailure
	slow    EtcdSlow

	// unrecognized.Total holds the lines before uncountedLineNo.
	unrecognized    Unrecognized
	uncountedLineNo int64

	syslogStamp [clock.KlogSecondLen]byte
	// withoutSkim lets tests compare the fast path with the plain one.
	withoutSkim bool
}

// New returns a parser that calls emit for each event, from within Write,
// Flush and Close.
func New(options Options, emit func(Event)) *Parser {
	if options.Component == "" {
		options.Component = UnknownComponent
	}
	p := &Parser{options: options, emit: emit, lineNo: 1, uncountedLineNo: 1}
	p.traces = trace.Context{
		Clock:     &p.clock,
		Names:     &p.names,
		Resources: &p.resources,
		KeepText:  options.Detail,
		OnTrace:   p.emitTrace,
		OnSkip:    p.malformed,
	}
	if options.Component == Audit {
		// Audit events are known by their content. Any other record in the file is not theirs.
		p.audit.isAuditLog = true
		p.options.Component = UnknownComponent
	}
	who := newEmitter("", p.options.Component)
	p.addStream(who) // stderr
	p.addStream(who) // stdout
	p.current = p.streams[framing.Stderr]
	p.record.Event.Names = &p.names
	p.held.Limit = p.batchLimit
	p.exported.take = p.entry
	p.SetDate(options.Date)
	p.SetCatalog(options.Catalog)
	if options.Framed {
		p.frames.Kind = framing.Runtime
	}
	return p
}

// SetDate says when the log was last written. A klog header has no year: where
// neither the framing nor an earlier trace gives one, it is the latest that
// does not put the record after this date.
func (p *Parser) SetDate(date time.Time) { p.clock.Date = clock.InstantOf(date) }

// NextFile restarts the line numbers, for a log that goes on in another file.
// An unfinished line or block carries over.
func (p *Parser) NextFile() { p.SetLine(1) }

// SetLine gives the next line this number, for a log that is only a part of its file.
func (p *Parser) SetLine(number int64) {
	p.countLinesRead()
	p.lineNo = number
	p.uncountedLineNo = number
}

// Write parses the next bytes of the log. It keeps no reference to data, and
// never fails.
func (p *Parser) Write(data []byte) (int, error) {
	size := len(data)
	isClean := p.options.Framed || !scan.HasEscape(data)
	for len(data) > 0 {
		if isClean && !p.held.Open() && !p.withoutSkim {
			data = data[p.skim(data):]
		}
		end := bytes.IndexByte(data, '\n')
		if end < 0 {
			p.hold(data)
			p.unsettled += int64(len(data))
			break
		}
		switch {
		case p.held.Open() || end > lines.Max:
			p.hold(data[:end])
			p.endHeldLine()
		case isClean:
			p.line(data[:end])
		default:
			p.line(p.clean(data[:end]))
		}
		p.sawNewline = true
		p.endLine(end + 1)
		data = data[end+1:]
	}
	p.flushTally()
	p.flushAuditTally()
	return size, nil
}

// endLine moves past a line, of which size bytes came in this Write.
func (p *Parser) endLine(size int) {
	p.lineNo++
	p.unsettled += int64(size)
	if !p.othersOpen && !p.current.open() || p.isUnsettledTooLong() {
		p.unsettled = 0
	}
}

func (p *Parser) isUnsettledTooLong() bool {
	if p.unsettled <= maxUnsettled {
		return false
	}
	inAuditEvent := slices.ContainsFunc(p.streams, func(s *stream) bool { return s.partial.Reducing() })
	return !inAuditEvent || p.unsettled > maxUnsettledAudit
}

// Unsettled returns how many of the bytes written so far follow the last
// record boundary at which no line or block was open. To take over, a new
// parser reads them again with its events discarded, then calls Restore.
func (p *Parser) Unsettled() int64 { return p.unsettled }

// Flush is for a source that has gone idle. If it is unframed, its last line
// and an open block count now. In a framed log, time never closes anything.
func (p *Parser) Flush() {
	if p.isUnframed() && !p.holdsPartOfAuditEvent() {
		p.finish()
	}
}

// Close ends the log of one container or file: whatever is open counts with
// what it showed. The parser can then read the next log of the same source.
func (p *Parser) Close() {
	p.finish()
	p.NextFile()
	p.sawNewline = false
	p.echoes = nil
	p.clientLogs = false
}

func (p *Parser) finish() {
	if p.held.Open() {
		if p.mayBeFlattened() {
			p.splitHeldLine()
		}
		p.endHeldLine()
	}
	for _, s := range p.streams {
		p.current = s
		p.endStream()
	}
	p.current = p.streams[framing.Stderr]
	p.othersOpen = false
	p.unsettled = 0
	p.flushTally()
	p.flushAuditTally()
}

// origin is that of the record being parsed.
func (p *Parser) origin() Origin {
	return Origin{Time: p.clock.Now().Time(), Component: p.tally.Component, Emitter: p.current.who.name, Line: p.lineNo}
}

func (p *Parser) malformed(fault Fault) {
	who := p.current.who
	origin := p.origin()
	origin.Component = who.component
	if who.component == UnknownComponent && who.etcd {
		origin.Component = Etcd
	}
	p.emit(&Malformed{Origin: origin, Fault: fault})
}
