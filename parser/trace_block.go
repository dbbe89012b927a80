package parser

import (
	"bytes"
	"time"
)

// block is a trace whose lines are still arriving.
type block struct {
	open bool
	// prefix is the "Trace[ID]: " that starts each line. It is empty if a pager
	// cut the header before that.
	prefix []byte
	size   int
	// origin lacks its time, and logged is when the header was.
	origin Origin
	logged instant
	// zone is the offset of the block's clocks from UTC.
	zone time.Duration
	// whole marks a block that came in one JSON record, so that no line is cut.
	whole bool
	// hasCut marks a block in which brackets may be missing.
	hasCut bool

	// held is an item whose line did not end as it should: either a field
	// holds a newline and the rest follows, or a pager cut it.
	held       []byte
	heldHeader bool

	root      root
	items     []item
	spans     []int // the open spans, as indexes into items
	spanCount int
	faults    []Fault
	storages  []storage
}

// root is what the header and the END line say.
type root struct {
	name     string
	verb     string
	auditID  []byte
	request  Request
	storage  storage
	start    instant
	total    time.Duration
	hasTotal bool
}

// tracePrefixLen returns the length of the "Trace[ID]: " that line starts with, or 0.
func tracePrefixLen(line []byte) int {
	const longest = 32
	id, found := cutPrefix(line, "Trace[")
	if !found {
		return 0
	}
	n := 0
	for n < len(id) && n < longest && isDigit(id[n]) {
		n++
	}
	if n == 0 || !hasPrefix(id[n:], "]: ") {
		return 0
	}
	return len("Trace[") + n + len("]: ")
}

// openTrace starts a block if the record is a trace header.
func (p *Parser) openTrace(r *record) bool {
	n := tracePrefixLen(r.message)
	if r.format == klogText && r.quoted || n == 0 && !isCutTraceHeader(r) {
		return false
	}
	p.resolve(r)
	b := &p.current.block
	b.open, b.whole, b.hasCut = true, r.format == klogJSON, false
	b.prefix, b.size = append(b.prefix[:0], r.message[:n]...), len(r.message)
	b.origin = Origin{Component: p.tally.Component, Emitter: p.current.who.name, Line: p.lineNo + 1}
	b.logged = p.clock.now()
	b.zone, b.root, b.spanCount = p.clock.zone, root{auditID: b.root.auditID[:0]}, 0
	b.items, b.spans, b.storages, b.faults = b.items[:0], b.spans[:0], b.storages[:0], nil
	switch {
	case n == 0:
		b.root.name, b.root.storage.resource = Unknown, unknownResource
	case b.whole:
		p.wholeBlock(r.message[n:])
	default:
		p.blockItem(r.message[n:], true)
	}
	return true
}

func isCutTraceHeader(r *record) bool {
	return len(r.message) < len("Trace[2147483647]: >") && hasPrefix(r.message, "Trace[") && contains(r.caller, "trace.go:")
}

// wholeBlock splits a JSON message only before the block's own random id, so a
// newline from a client starts nothing.
func (p *Parser) wholeBlock(text []byte) {
	b := &p.current.block
	var buffer [48]byte
	separator := append(append(buffer[:0], '\n'), b.prefix...)
	cut := p.cut
	for header, more := true, true; more && b.open; header = false {
		var line []byte
		line, text, more = bytes.Cut(text, separator)
		p.cut = cut && !more
		if line = bytes.TrimSuffix(line, []byte("\n")); !p.continueItem(line) {
			p.blockItem(line, header)
		}
	}
	p.cut = cut
	p.closeBlock()
}

// traceLine parses a line of a block after its header.
func (p *Parser) traceLine(line []byte) bool {
	s := p.current
	b := &s.block
	n := len(b.prefix)
	if !b.open || n == 0 || !bytes.HasPrefix(line, b.prefix) {
		if n = tracePrefixLen(line); n == 0 {
			return false
		}
		if !b.open || len(b.prefix) > 0 {
			p.skipBlock(line[:n], IncompleteTrace)
			return true
		}
		b.prefix = append(b.prefix, line[:n]...)
	}
	if b.root.hasTotal && len(b.held) == 0 && hasSuffix(line, "] END") && line[n] == '[' && isDigit(line[n+1]) && !p.cut {
		p.emitBlock()
	} else if p.grow(line) {
		p.releaseHeld()
		p.blockItem(line[n:], false)
	}
	return true
}

// skipBlock reports, once, a block whose lines cannot be used.
func (p *Parser) skipBlock(prefix []byte, fault Fault) {
	if s := p.current; !bytes.Equal(prefix, s.orphanPrefix) || fault != IncompleteTrace {
		s.orphanPrefix = append(s.orphanPrefix[:0], prefix...)
		p.malformed(fault)
	}
}

// abandonBlock closes the block at a limit, and skips its remaining lines.
func (p *Parser) abandonBlock(fault Fault) {
	p.closeBlock()
	p.skipBlock(p.current.block.prefix, fault)
}

func (p *Parser) grow(line []byte) bool {
	b := &p.current.block
	if b.size += len(line) + 1; b.size > maxBlock {
		p.abandonBlock(TraceTooLong)
	}
	return b.open
}

// blockItem parses the header or one item, and holds it if it is unfinished.
func (p *Parser) blockItem(line []byte, header bool) {
	line = trimEnd(line)
	if p.cut || !p.parseItem(line, header) {
		b := &p.current.block
		b.held, b.heldHeader = append(b.held, line...), header
	}
}

func (p *Parser) parseItem(line []byte, header bool) bool {
	if header {
		return p.parseHeader(line)
	}
	return p.parseLine(line)
}

// continueItem takes a line with no prefix as the rest of a held item.
func (p *Parser) continueItem(line []byte) bool {
	b := &p.current.block
	if !b.open || len(b.held) == 0 {
		return false
	}
	if b.whole || p.grow(line) {
		held := append(append(b.held, ' '), trimEnd(line)...)
		// Only a line that ends as an item does is worth parsing the whole for.
		if b.held = nil; p.cut || !endsLikeItem(line) || !p.parseItem(held, b.heldHeader) {
			b.held = held
		}
	}
	return true
}

func endsLikeItem(line []byte) bool {
	_, _, _, isStep := cutItemTail(bytes.TrimRight(trimEnd(line), "]"))
	_, _, _, isHeader := cutHeaderTail(trimEnd(line))
	return isStep || isHeader
}

// releaseHeld makes what it can of a held item whose rest never came.
func (p *Parser) releaseHeld() {
	b := &p.current.block
	if len(b.held) == 0 {
		return
	}
	line, _ := trimPagerMark(b.held)
	b.held, b.hasCut = nil, true
	if b.heldHeader {
		p.parseRoot(line, true)
	} else {
		p.parseCutLine(line)
	}
}

// closeBlock emits the open block, if there is one.
func (p *Parser) closeBlock() {
	if p.current.block.open {
		p.emitBlock()
	}
}

func (p *Parser) emitBlock() {
	b := &p.current.block
	b.open = false
	p.releaseHeld()
	if !b.root.hasTotal && len(b.faults) == 0 {
		b.faults = append(b.faults, IncompleteTrace)
	}
	trace := p.trace.build(b, p.options.Detail)
	if trace.Request != nil || len(trace.Txns) > 0 {
		p.current.who.infer(APIServer)
		trace.Component = p.current.who.component
	}
	p.emit(trace)
	for _, fault := range b.faults {
		p.emit(&Malformed{trace.Origin, fault})
	}
	// Let go of what a rare huge block has grown.
	if len(b.items) > 1024 {
		b.items, b.storages, p.trace = nil, nil, traceBuilder{}
	}
}
