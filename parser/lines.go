package parser

import "bytes"

// lineBuffer holds a line whose end has not arrived.
type lineBuffer struct {
	held []byte
	// skipping is set once the head of an over-long line has been parsed.
	skipping   bool
	sawNewline bool
}

func (b *lineBuffer) holding() bool { return len(b.held) > 0 || b.skipping }

// hold adds to the unfinished line, and deals with it when it outgrows maxLine.
func (p *Parser) hold(data []byte) {
	b := &p.lines
	for !b.skipping && len(data) > 0 {
		if len(b.held) == maxLine && p.mayBeFlattened() {
			p.splitFlattened()
		}
		room := min(maxLine-len(b.held), len(data))
		if room == 0 {
			p.cut = true
			p.line(b.held, !p.options.Framed)
			p.cut = false
			p.malformed(LineTooLong)
			b.held, b.skipping = nil, true
			return
		}
		b.held, data = append(b.held, data[:room]...), data[room:]
	}
}

func (p *Parser) endHeldLine() {
	b := &p.lines
	if !b.skipping {
		p.line(b.held, !p.options.Framed)
	}
	b.held, b.skipping = recycle(b.held), false
}

// mayBeFlattened reports whether the held line is a whole log that has had its
// newlines turned into spaces, as happens in tickets and shell variables.
func (p *Parser) mayBeFlattened() bool {
	return !p.lines.sawNewline && p.framing == noFraming && !startsLikeFrame(p.lines.held)
}

// splitFlattened parses the held line piece by piece, and keeps the last
// piece, which may be unfinished.
func (p *Parser) splitFlattened() {
	rest := p.parsePieces(p.lines.held)
	p.lines.held = p.lines.held[:copy(p.lines.held, rest)]
}

func (p *Parser) parsePieces(text []byte) (last []byte) {
	for {
		end := pieceEnd(text)
		if end < 0 {
			return text
		}
		p.line(text[:end], true)
		text = text[end+1:]
	}
}

// pieceEnd returns the index of the first space that was once a newline, or -1.
func pieceEnd(text []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(text[i:], ' ')
		if n < 0 {
			return -1
		}
		i += n
		next := text[i+1:]
		// A block's first line has its "Trace[" after a klog header, not after
		// a newline; the lines that close a span end in ")]" or "]]".
		afterHeader := i > 1 && text[i-1] == ']' && isDigit(text[i-2])
		if klogMessageAt(next) > 0 || hasPrefix(next, `{"level":"`) || hasPrefix(next, `{"ts":`) ||
			tracePrefixLen(next) > 0 && !afterHeader {
			return i
		}
	}
}

// isFlattenedLine knows a flattened log that was given a newline afterwards,
// by an editor or by a title above it. klog pads the PID of a header and no
// client can change that, so a real line never passes, whatever it holds.
func isFlattenedLine(line []byte) bool {
	const paddedPID, enoughPieces = 7, 8
	if klogMessageAt(line) == 0 {
		return false
	}
	if width := bytes.IndexByte(line[klogStampLen+1:], ' '); width <= 0 || width >= paddedPID {
		return false
	}
	for range enoughPieces {
		end := pieceEnd(line)
		if end < 0 {
			return false
		}
		line = line[end+1:]
	}
	return true
}

const escape = 0x1b

// stripColour appends line to dst without its terminal control sequences.
func stripColour(dst, line []byte) []byte {
	for {
		before, sequence, found := bytes.Cut(line, []byte{escape, '['})
		dst = append(dst, before...)
		if !found {
			return dst
		}
		n := 0
		for n < len(sequence) && (isDigit(sequence[n]) || sequence[n] == ';' || sequence[n] == ':' || sequence[n] == '?') {
			n++
		}
		if n < len(sequence) && isLetter(sequence[n]) {
			n++
		}
		line = sequence[n:]
	}
}
