package parser

// Indexes into Parser.streams.
const (
	stderr = iota
	stdout
)

// stream is a sequence of lines from one writer. Streams interleave in a log,
// so each has its own unfinished line and block.
type stream struct {
	who *emitter

	// partial holds the pieces of a line that the runtime has split.
	partial  []byte
	skipping bool

	block block
	// orphanPrefix marks a block that is being skipped, and was reported.
	orphanPrefix []byte

	// inValue is set inside a multi-line klog value, whose lines are indented
	// deeper than valueIndent. wantError is set if its first line is the error
	// of an "Unhandled Error" record.
	inValue, wantError bool
	valueIndent        int
}

func (s *stream) open() bool { return s.block.open || len(s.partial) > 0 || s.skipping || s.inValue }

// use directs the lines that follow to s.
func (p *Parser) use(s *stream) {
	if s != p.current {
		p.switchTo(s)
	}
}

func (p *Parser) switchTo(s *stream) {
	if s.who != p.current.who {
		p.flushTally()
	}
	p.current, p.othersOpen = s, false
	for _, other := range p.streams {
		p.othersOpen = p.othersOpen || other != s && other.open()
	}
}

// useEmitter directs the lines that follow to the stream of a named program.
// One is made only when the program logs a record, since a journal has many
// that never do. Past maxEmitters the rest share stderr.
func (p *Parser) useEmitter(name []byte, isRecord bool, identify func() *emitter) {
	for _, s := range p.streams[stdout+1:] {
		if s.who.name == string(name[:min(len(name), maxText)]) {
			p.use(s)
			return
		}
	}
	if len(p.streams) >= maxEmitters || !isRecord {
		p.use(p.streams[stderr])
		return
	}
	s := &stream{who: identify()}
	if !s.who.named {
		s.who = newEmitter(s.who.name, p.options.Component)
	}
	p.streams = append(p.streams, s)
	p.use(s)
}

// piece takes the content of one runtime record, and joins split lines.
func (p *Parser) piece(content []byte, final bool) {
	s := p.current
	if final && len(s.partial) == 0 && !s.skipping {
		p.framedContent(content)
		return
	}
	if !s.skipping {
		room := maxLine - len(s.partial)
		s.partial = append(s.partial, content[:min(room, len(content))]...)
		if s.skipping = len(content) > room || p.cut; s.skipping {
			reported := p.cut
			p.cut = true
			p.endPartial()
			if p.cut = reported; !reported {
				p.malformed(LineTooLong)
			}
		}
	}
	if final {
		p.endPartial()
		s.skipping = false
	}
}

func (p *Parser) endPartial() {
	s := p.current
	p.framedContent(s.partial)
	s.partial = recycle(s.partial)
}

func (p *Parser) endStream() {
	p.endPartial()
	p.closeBlock()
	s := p.current
	s.skipping, s.inValue, s.orphanPrefix = false, false, nil
}

// framedContent parses a line just as the component wrote it, so an indented
// one is never the start of a record.
func (p *Parser) framedContent(line []byte) {
	if len(line) == 0 {
		return
	}
	if line[0] != ' ' && line[0] != '\t' {
		p.content(line, 0)
	} else if !p.valueLine(trimIndent(line), 1) {
		p.continueItem(line)
	}
}

// content parses a line without its framing and indentation, and reports
// whether it is part of a record.
func (p *Parser) content(line []byte, indent int) bool {
	if p.current.inValue && p.valueLine(line, indent) {
		return true
	}
	known := false
	switch line[0] {
	case 'I', 'W', 'E', 'F':
		known = p.klogRecord(line, indent)
	case 'T':
		known = p.traceLine(line)
	case '{':
		known = p.jsonRecord(line)
	case '2', 'r':
		known = p.capnslogRecord(line)
	case 'p', 'f':
		known = indent == 0 && p.crashLine(line)
	}
	return known || p.continueItem(line)
}

// valueLine consumes a line of a multi-line klog value.
func (p *Parser) valueLine(line []byte, indent int) bool {
	s := p.current
	if s.inValue = s.inValue && indent > s.valueIndent; !s.inValue {
		return false
	}
	if s.wantError {
		s.wantError = false
		p.record = record{message: line, format: klogText, wrapped: true}
		p.applyRules(&p.record)
	}
	return true
}

func startsLikeRecord(line []byte) bool {
	return klogMessageAt(line) > 0 || hasAnyPrefix(line, `{"`, "Trace[", "raft2") || isCapnslog(line)
}
