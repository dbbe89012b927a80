// Package parser turns the logs of Kubernetes control-plane components into
// typed events.
//
// It works in layers: lines, framing (CRI, Docker, journald, kubectl or none),
// records (klog text and JSON, zap, capnslog), trace blocks and rule tables. It
// does no I/O and reads no clock, so the same bytes always give the same
// events, however they are split into writes. Only the way in which records
// are grouped into Tally events depends on that.
package parser

import (
	"bytes"
	"time"
)

// Limits that keep a parser's memory bounded.
const (
	maxLine     = 1 << 20
	maxBlock    = 1 << 20
	maxDepth    = 64
	maxEmitters = 64
	maxText     = 1024
	// maxUnsettled is how long one stream may hold back the position of the
	// others with a line or block that it never finishes.
	maxUnsettled = 4 << 20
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
	// Detail is for reports. It fills in Trace.Steps and Request.URL, and ends
	// each Tally within one second of the log's time.
	Detail bool
}

// Parser reads one log. It is not safe for concurrent use.
type Parser struct {
	options Options
	emit    func(Event)

	lines     lineBuffer
	lineNo    int64
	unsettled int64
	// cut is set while the head of an over-long line is parsed, whose end
	// must not be trusted.
	cut     bool
	framing framing

	// streams holds stderr, which also takes unframed lines, then stdout, then
	// one for each emitter that the framing names.
	streams []*stream
	current *stream
	// othersOpen is whether a stream other than current is in mid-record.
	othersOpen bool

	clock  clock
	tally  Tally
	record record
	echoes []echo
	// clientLogs is set once the etcd client has logged a failed call.
	clientLogs bool
	names      interner
	// resources holds recent answers of Parser.resource.
	resources [128]Resource
	trace     traceBuilder
	// reasons remembers how recent webhook errors were classified.
	reasons map[string]WebhookReason
	slow    EtcdSlow

	// Reused buffers, one for each layer that rewrites text.
	plain, unframed, message, attribute []byte
}

// New returns a parser that calls emit for each event, from within Write,
// Flush and Close.
func New(options Options, emit func(Event)) *Parser {
	if options.Component == "" {
		options.Component = UnknownComponent
	}
	who := newEmitter("", options.Component)
	p := &Parser{options: options, emit: emit, streams: []*stream{{who: who}, {who: who}}}
	p.current = p.streams[stderr]
	p.SetDate(options.Date)
	if options.Framed {
		p.framing = runtimeFraming
	}
	return p
}

// SetDate says when the log was last written. A klog header has no year: where
// neither the framing nor an earlier trace gives one, it is the latest that
// does not put the record after this date.
func (p *Parser) SetDate(date time.Time) { p.clock.date = instantOf(date) }

// NextFile restarts the line numbers, for a log that goes on in another file.
// An unfinished line or block carries over.
func (p *Parser) NextFile() { p.lineNo = 0 }

// Write parses the next bytes of the log. It keeps no reference to data, and
// never fails.
func (p *Parser) Write(data []byte) (int, error) {
	size := len(data)
	mayHaveColour := !p.options.Framed && bytes.IndexByte(data, escape) >= 0
	for len(data) > 0 {
		if !mayHaveColour && !p.lines.holding() {
			data = data[p.skim(data):]
		}
		end := bytes.IndexByte(data, '\n')
		if end < 0 {
			p.hold(data)
			p.unsettled += int64(len(data))
			break
		}
		if p.lines.holding() || end > maxLine {
			p.hold(data[:end])
			p.endHeldLine()
		} else {
			p.line(data[:end], mayHaveColour)
		}
		p.lines.sawNewline = true
		p.endLine(end + 1)
		data = data[end+1:]
	}
	p.flushTally()
	return size, nil
}

// endLine moves past a line, of which size bytes came in this Write.
func (p *Parser) endLine(size int) {
	p.lineNo++
	p.unsettled += int64(size)
	if !p.othersOpen && !p.current.open() || p.unsettled > maxUnsettled {
		p.unsettled = 0
	}
}

// Unsettled returns how many of the bytes written so far follow the last
// record boundary at which no line or block was open. To take over, a new
// parser reads them again with its events discarded, then calls Restore.
func (p *Parser) Unsettled() int64 { return p.unsettled }

// Flush is for a source that has gone idle. If it is unframed, its last line
// and an open block count now. In a framed log, time never closes anything.
func (p *Parser) Flush() {
	if p.framing == noFraming && !startsLikeFrame(p.lines.held) {
		p.finish()
	}
}

// Close ends the log of one container or file: whatever is open counts with
// what it showed. The parser can then read the next log of the same source.
func (p *Parser) Close() {
	p.finish()
	p.lineNo, p.lines, p.echoes, p.clientLogs = 0, lineBuffer{}, nil, false
}

func (p *Parser) finish() {
	if p.lines.holding() {
		if p.mayBeFlattened() {
			p.splitFlattened()
		}
		p.endHeldLine()
	}
	for _, s := range p.streams {
		p.current = s
		p.endStream()
	}
	p.current, p.othersOpen, p.unsettled = p.streams[stderr], false, 0
	p.flushTally()
}

// origin is that of the record being parsed.
func (p *Parser) origin() Origin {
	return Origin{Time: timeOf(p.clock.now()), Component: p.tally.Component, Emitter: p.current.who.name, Line: p.lineNo + 1}
}

func (p *Parser) malformed(fault Fault) {
	who := p.current.who
	component := who.component
	if component == UnknownComponent && who.etcd {
		component = Etcd
	}
	p.emit(&Malformed{Origin{Time: timeOf(p.clock.now()), Component: component, Emitter: who.name, Line: p.lineNo + 1}, fault})
}

// count adds a record to the tally and makes its stamp the current time.
func (p *Parser) count(component Component, severity Severity, format stampFormat, stamp []byte) {
	t := &p.tally
	if t.Component != component || p.options.Detail && !p.clock.sameSecond(format, stamp) {
		p.flushTally()
		t.Component = component
	}
	p.clock.set(format, stamp)
	if t.Line == 0 {
		t.Line, t.Emitter, t.First = p.lineNo+1, p.current.who.name, timeOf(p.clock.now())
	}
	t.Records[severity]++
}

func (p *Parser) flushTally() {
	if p.tally.Line == 0 {
		return
	}
	p.tally.Time = timeOf(p.clock.now())
	p.emit(&p.tally)
	p.tally = Tally{Origin: Origin{Component: p.tally.Component}}
}
