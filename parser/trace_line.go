package parser

import (
	"bytes"
	"time"
)

// item is a step or a nested span.
type item struct {
	role   role
	isSpan bool
	failed bool
	// parent indexes block.items, and is -1 under the root. storage indexes
	// block.storages for a span that writes, and is -1 otherwise.
	parent, storage int
	depth           int
	duration        time.Duration
	// clock is the local time of day of a step's end or a span's start, or -1.
	clock time.Duration
	// start and end are measured from the start of the root.
	start, end time.Duration
	// placed is set if the line itself gave start and end.
	placed       bool
	name, detail string
}

// cutHeaderTail splits ` (START) (total time: TOTAL):` off a header. All
// before it may be a client's, so it is read from the right.
func cutHeaderTail(line []byte) (rest, start, total []byte, ok bool) {
	if !hasSuffix(line, "):") {
		return nil, nil, nil, false
	}
	const label = ") (total time:"
	rest, total, _ = cutLastByte(line[:len(line)-2], ' ')
	if len(rest) < len(label) || string(rest[len(rest)-len(label):]) != label {
		return nil, nil, nil, false
	}
	rest = rest[:len(rest)-len(label)]
	if at := len(rest) - len("(02-Jan-2006 15:04:05.000"); at > 0 && rest[at] == '(' {
		return rest[:at-1], rest[at+1:], total, true
	}
	rest, start, ok = cutLastByte(rest, '(')
	return trimEnd(rest), start, total, ok
}

func (p *Parser) parseHeader(line []byte) bool {
	rest, started, total, ok := cutHeaderTail(line)
	if !ok {
		return false
	}
	b := &p.current.block
	p.parseRoot(rest, false)
	if b.root.total, b.root.hasTotal = parseDuration(total, maxTraceDuration); !b.root.hasTotal {
		b.root.total, b.faults = 0, append(b.faults, BadDuration)
	}
	var start instant
	if goTime, old := cutPrefix(started, "started: "); old {
		start, ok = parseStamp(goTime)
	} else if start, ok = p.clock.parseTraceStart(started); ok {
		if b.whole {
			p.clock.learnZone(start+b.root.total, b.logged)
			b.zone = p.clock.zone
		}
		start -= b.zone
	}
	if ok {
		b.root.start, p.clock.anchor = start, start
	}
	return true
}

// cutItemTail splits ` DURATION (hh:mm:ss.mmm)` off a step or a span.
func cutItemTail(line []byte) (rest, duration []byte, clock time.Duration, ok bool) {
	at := len(line) - len(" (15:04:05.000)")
	if at < 0 || line[at] != ' ' || line[at+1] != '(' || line[len(line)-1] != ')' {
		return nil, nil, 0, false
	}
	clock, ok = parseTraceClock([traceClockLen]byte(line[at+2:]))
	rest, duration, found := cutLastByte(line[:at], ' ')
	return rest, duration, clock, ok && found
}

// parseLine parses what follows the prefix of a line, and reports whether it was complete.
func (p *Parser) parseLine(indented []byte) bool {
	b := &p.current.block
	line := trimIndent(indented)
	if len(line) > 1 && line[0] == '[' && line[1] != '"' {
		return p.parseTimedLine(line)
	}
	closes := 0
	for len(line) > 0 && line[len(line)-1] == ']' {
		line, closes = line[:len(line)-1], closes+1
	}
	line, duration, clock, ok := cutItemTail(line)
	if !ok || !p.addItem(indented, line, duration, clock, false) {
		return false
	}
	b.spans = b.spans[:max(0, len(b.spans)-closes)]
	if len(b.spans) > maxDepth {
		p.abandonBlock(TraceTooDeep)
	}
	return true
}

// parseTimedLine parses `[SINCE_START] [DURATION] TEXT`: the END line, or any
// step before Kubernetes 1.19.
func (p *Parser) parseTimedLine(line []byte) bool {
	b := &p.current.block
	if hasSuffix(line, "] END") {
		p.totalFromEnd(line)
		p.closeBlock()
		return true
	}
	sinceStart, rest, _ := cut(line[1:], "] [")
	duration, name, complete := cut(rest, "] ")
	if !complete {
		return false
	}
	step := p.newItem(name, false)
	var durationOK, endOK bool
	step.duration, durationOK = parseDuration(duration, step.role.limit())
	step.end, endOK = parseDuration(sinceStart, maxTraceDuration)
	if !durationOK || !endOK {
		b.faults = append(b.faults, BadDuration)
		return true
	}
	step.start, step.placed = step.end-step.duration, true
	b.items = append(b.items, step)
	return true
}

// totalFromEnd stands in for a header that was cut. It truncates as the header does.
func (p *Parser) totalFromEnd(line []byte) {
	if r := &p.current.block.root; !r.hasTotal {
		total, ok := parseDuration(between(line, "[", "]"), maxTraceDuration)
		if ok {
			r.total, r.hasTotal = total.Truncate(time.Millisecond), true
		}
	}
}

// parseCutLine keeps what a line showed before it was cut. A step's duration
// is certain only if no field that a client could write comes before it.
func (p *Parser) parseCutLine(indented []byte) {
	b := &p.current.block
	line := trimIndent(indented)
	if hasPrefix(line, `["`) {
		p.addItem(indented, line, nil, -1, true)
		return
	}
	if hasPrefix(line, "[") {
		p.totalFromEnd(line)
		return
	}
	quoted, _ := cutPrefix(line, `---"`)
	name, rest, _ := cutQuoted(quoted)
	rest, _ = cutPrefix(rest, " err:<nil>")
	duration, _, _ := cutByte(trimIndent(rest), ' ')
	if _, ok := parseDuration(duration, maxTraceDuration); ok && hasSuffix(duration, "ms") {
		p.addItem(indented, line[:len(line)-len(rest)], duration, -1, true)
	} else if !hasPrefix(line, `---"`) || hasAnyPrefix(name, "Txn", "Transaction c") {
		b.faults = append(b.faults, IncompleteTrace)
	}
}

// addItem takes `---"STEP" FIELDS` or `["SPAN" FIELDS`, and reports whether it was either.
func (p *Parser) addItem(indented, line, duration []byte, clock time.Duration, isCut bool) bool {
	b := &p.current.block
	quoted, isSpan := cutPrefix(line, `["`)
	if !isSpan {
		var isStep bool
		if quoted, isStep = cutPrefix(line, `---"`); !isStep {
			return false
		}
	}
	// Brackets give the nesting, because flattening loses the indentation.
	// Cutting loses the brackets.
	if b.hasCut {
		b.spans = b.spans[:min(len(b.spans), len(indented)-len(trimIndent(indented)), maxDepth)]
	}
	name, fields, _ := cutQuoted(quoted)
	fields = trimIndent(fields)
	it := p.newItem(name, isSpan)
	it.clock = clock
	if isSpan {
		// The duration of a nested span runs until the root was printed, so it is of no use.
		if it.role == createSpan || it.role == updateSpan {
			it.storage = len(b.storages)
			b.storages = append(b.storages, storage{it.role, p.storageResource(fields, isCut)})
		}
		b.spans, b.spanCount = append(b.spans, len(b.items)), b.spanCount+1
	} else {
		var ok bool
		if it.duration, ok = parseDuration(duration, it.role.limit()); !ok {
			b.faults = append(b.faults, BadDuration)
			return true
		}
		it.failed = hasSuffix(name, " failed") || it.role == txnStep && hasSuffix(name, " finished") && len(fields) > 0 && string(fields) != "err:<nil>"
	}
	if p.options.Detail {
		it.detail = itemDetail(&it, fields)
	}
	b.items = append(b.items, it)
	return true
}

func (p *Parser) newItem(name []byte, isSpan bool) item {
	b := &p.current.block
	it := item{isSpan: isSpan, parent: -1, storage: -1, clock: -1, depth: len(b.spans)}
	if it.depth > 0 {
		it.parent = b.spans[it.depth-1]
	}
	if isSpan {
		it.role = roleOfSpan(name)
	} else {
		it.role = roleOfStep(name)
	}
	if p.options.Detail {
		it.name = p.names.get(name)
	}
	return it
}

func itemDetail(it *item, fields []byte) string {
	if it.role == webhookSpan {
		return text(between(fields, ",webhook:", ","))
	}
	if at := bytes.Index(fields, []byte("err:")); it.failed && at >= 0 {
		return text(fields[at+len("err:"):])
	}
	return ""
}
