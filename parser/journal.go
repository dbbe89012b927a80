package parser

import "bytes"

// journalRecord parses a line of journalctl or syslog: "TIME HOST NAME[PID]:
// CONTENT" with any of the short, ISO or full times, or a JSON entry.
func (p *Parser) journalRecord(line []byte) bool {
	if line[0] == '{' {
		return p.journalJSON(line)
	}
	stamp, rest, ok := cutTimestamp(line)
	if !ok {
		// These times are in the reader's zone, so they say nothing of the component's.
		if rest, ok = skipLocalTime(line); !ok {
			return false
		}
	}
	host, afterHost, _ := cutByte(rest, ' ')
	process, content, _ := cutByte(afterHost, ' ')
	program, _, found := cutByte(process, '[')
	if !found || !hasSuffix(process, "]:") || len(program) == 0 {
		return false
	}
	p.journalEntry(stamp, rest[:len(host)+1+len(program)], program, content)
	return true
}

// skipLocalTime skips "Feb 11 19:03:14" or "Fri 2022-02-11 19:03:14 UTC", each
// with an optional fraction, and the space after it.
func skipLocalTime(line []byte) (rest []byte, ok bool) {
	if len(line) < len("Feb 11 19:03:14 ") || line[3] != ' ' {
		return nil, false
	}
	if line[6] == ' ' {
		_, rest, ok = parseClock(line[7:])
		return trimIndent(rest), ok
	}
	if line[8] == '-' && line[14] == ' ' {
		_, rest, ok = parseClock(line[15:])
		_, rest, _ = cutByte(trimIndent(rest), ' ')
	}
	return rest, ok
}

func (p *Parser) journalJSON(line []byte) bool {
	// The journal's field names are in capitals; those of klog and zap are not.
	if name := trimIndent(line[1:]); len(name) < 2 || name[1] != '_' && name[1]-'A' >= 26 {
		return false
	}
	var stamp, host, program, message []byte
	o := newObject(line)
	for o.next() {
		switch string(o.key) {
		case "__REALTIME_TIMESTAMP":
			stamp = o.value
		case "_HOSTNAME":
			host = o.value
		case "SYSLOG_IDENTIFIER":
			program = o.value
		case "MESSAGE":
			if message = o.value; bytes.HasSuffix(line[:len(line)-len(o.rest)], []byte("]")) {
				message = p.journalBytes(message)
			} else {
				message = unescape(&p.unframed, message)
			}
		}
	}
	if !o.closed && !p.cut {
		p.malformed(BadFrame)
		return true
	}
	if message == nil {
		return false
	}
	var buffer [128]byte
	name := append(append(append(buffer[:0], host...), ' '), program...)
	for content := range bytes.SplitSeq(message, []byte("\n")) {
		p.journalEntry(stamp, name, program, content)
	}
	return true
}

// journalBytes decodes a message that is not printable text, which the journal
// gives as an array of numbers.
func (p *Parser) journalBytes(array []byte) []byte {
	p.unframed = recycle(p.unframed)
	for len(array) > 0 {
		n, rest := leadingNumber(array)
		if len(rest) == len(array) {
			rest = rest[1:]
		} else {
			p.unframed = append(p.unframed, byte(n))
		}
		array = rest
	}
	return p.unframed
}

func (p *Parser) journalEntry(stamp, name, program, content []byte) {
	p.framing, p.clock.frame = viewerFraming, stamp
	p.useEmitter(name, content, func() Component { return ComponentOfPath(string(program)) })
	p.framedContent(content)
}

// journalBanner takes the year from "-- Logs begin at ..., end at Fri 2022-02-11 19:23:42 UTC. --".
func (p *Parser) journalBanner(line []byte) {
	if !hasAnyPrefix(line, "-- Logs begin", "-- Journal begins") {
		return
	}
	_, end, _ := cut(line, ", end")
	_, end, _ = cut(end, " at ")
	_, end, _ = cutByte(end, ' ')
	if t, ok := parseStamp(end); ok {
		p.clock.anchor = t
	}
}
