package parser

import "bytes"

// framing is what wraps each line that the component wrote.
type framing uint8

const (
	noFraming      framing = iota
	runtimeFraming         // CRI or Docker JSON, which leave no line unframed
	viewerFraming          // journalctl or kubectl, which do
)

// line parses one physical line.
func (p *Parser) line(line []byte, mayHaveColour bool) {
	if mayHaveColour && bytes.IndexByte(line, escape) >= 0 {
		p.plain = stripColour(recycle(p.plain), line)
		line = p.plain
	}
	if !p.criRecord(line) {
		p.otherLine(line)
	}
	p.clock.frame = nil
}

// otherLine parses a line that is not a plain CRI record. Such lines come from
// people as well as from programs, so it forgives indentation and a BOM.
func (p *Parser) otherLine(whole []byte) {
	whole, _ = cutPrefix(trimEnd(whole), "\uFEFF")
	// A crash, or truncation under a writer that does not append, leaves a hole before the next line.
	for len(whole) > 0 && whole[0] == 0 {
		whole = whole[1:]
	}
	// A quotation in Markdown, or the bullets of `minikube logs`.
	if hasAnyPrefix(whole, "> ", "* ") && len(whole) > 2 {
		whole = whole[2:]
	}
	line := trimIndent(whole)
	if len(line) == 0 || p.current.inValue && p.framing == noFraming && p.valueLine(line, len(whole)-len(line)) {
		return
	}
	if p.criRecord(line) || p.dockerRecord(line) || p.journalRecord(line) || p.kubectlLine(line) {
		return
	}
	if isFlattenedLine(line) {
		// The pieces must not overwrite the buffer that line may lie in.
		p.plain = nil
		line = p.parsePieces(line)
		whole = line
	}
	known := p.content(line, len(whole)-len(line))
	switch {
	case known && p.framing == runtimeFraming && !p.options.Framed:
		p.framing = noFraming
	case !known && p.framing == runtimeFraming && !hasPrefix(line, "```"):
		p.malformed(BadFrame)
	case !known:
		p.journalBanner(line)
	}
}

// startsLikeFrame reports whether an unfinished first line is going to be framed.
func startsLikeFrame(line []byte) bool {
	const example = "2026-12-25T"
	for i, c := range line[:min(len(line), len(example))] {
		if c != example[i] && (!isDigit(c) || !isDigit(example[i])) {
			return hasPrefix(line, `{"log":`)
		}
	}
	return len(line) > 0
}

const usualTimestampLen = len("2026-12-25T10:06:34.123456789Z")

// hasUsualTimestamp is the case of timestampLen that nine in ten of containerd's lines are.
func hasUsualTimestamp(line []byte) bool {
	return len(line) > usualTimestampLen && line[29] == 'Z' && line[30] == ' ' && line[28] > ' ' && line[19] == '.' && startsWithDate(line)
}

func startsWithDate(line []byte) bool {
	return line[13] == ':' && line[10] == 'T' && line[4] == '-' && isDigit(line[0])
}

// timestampLen returns the length of the RFC 3339 time that is the first word of line, or 0.
func timestampLen(line []byte) int {
	const shortest, longest = len("2026-12-25T10:06:34Z"), len("2026-12-25T10:06:34.123456789+01:00")
	if hasUsualTimestamp(line) {
		return usualTimestampLen
	}
	if len(line) < shortest || !startsWithDate(line) {
		return 0
	}
	for end := shortest; end <= longest; end++ {
		if end == len(line) || line[end] == ' ' || line[end] == '\t' {
			return end
		}
	}
	return 0
}

// cutTimestamp splits off an RFC 3339 time and the space after it.
func cutTimestamp(line []byte) (stamp, rest []byte, ok bool) {
	if n := timestampLen(line); n > 0 {
		return line[:n], line[min(n+1, len(line)):], true
	}
	return nil, line, false
}

// criRecord parses "TIME STREAM TAGS CONTENT", as containerd and CRI-O write it.
func (p *Parser) criRecord(line []byte) bool {
	stamp, rest, ok := cutTimestamp(line)
	if !ok || len(rest) < len("stderr F") {
		return false
	}
	name, tag, rest := rest[:7], rest[7], rest[8:]
	index := stderr
	if string(name) != "stderr " {
		if index = stdout; string(name) != "stdout " {
			return false
		}
	}
	switch {
	case len(rest) > 0 && rest[0] == ' ':
		rest = rest[1:]
	case len(rest) > 0 && rest[0] == ':':
		_, rest, _ = cutByte(rest, ' ')
	case len(trimEnd(rest)) > 0:
		tag = 0
	}
	p.framing, p.clock.frame = runtimeFraming, stamp
	if tag != 'F' && tag != 'P' {
		p.malformed(BadFrame)
		return true
	}
	if n := len(rest); n > 0 && rest[n-1] == '\r' {
		rest = rest[:n-1]
	}
	p.use(p.streams[index])
	p.piece(rest, tag == 'F')
	return true
}

// dockerRecord parses a record of Docker's json-file driver.
func (p *Parser) dockerRecord(line []byte) bool {
	if !hasPrefix(line, `{"log":`) {
		return false
	}
	var content []byte
	index := stderr
	o := newObject(line)
	for o.next() {
		switch string(o.key) {
		case "log":
			content = o.value
		case "time":
			p.clock.frame = o.value
		case "stream":
			if string(o.value) == "stdout" {
				index = stdout
			}
		}
	}
	p.framing = runtimeFraming
	if !o.closed && !p.cut {
		p.malformed(BadFrame)
		return true
	}
	content, final := bytes.CutSuffix(unescape(&p.unframed, content), []byte("\n"))
	p.use(p.streams[index])
	p.piece(content, final || p.cut)
	return true
}

// kubectlLine parses the output of `kubectl logs` with --prefix, --timestamps or both.
func (p *Parser) kubectlLine(line []byte) bool {
	var pod, container []byte
	if source, found := cutPrefix(line, "[pod/"); found {
		if source, line, found = cutByte(source, ']'); !found {
			return false
		}
		pod, container = source, source[bytes.LastIndexByte(source, '/')+1:]
		line, _ = cutPrefix(line, " ")
	}
	stamp, content, stamped := cutTimestamp(line)
	switch {
	case pod != nil:
		p.useEmitter(pod, startsLikeRecord(content), func() *emitter { return newEmitter(text(pod), ComponentOfContainer(string(container))) })
	case !stamped || p.framing == runtimeFraming && !startsLikeRecord(content):
		return false
	default:
		p.use(p.streams[stderr])
	}
	p.framing, p.clock.frame = viewerFraming, stamp
	p.framedContent(content)
	return true
}
