package parser

import "bytes"

// journalRecord parses a line of journalctl or syslog, "TIME HOST NAME[PID]:
// CONTENT", or a JSON entry. The time has many forms and follows the locale,
// and any part but the name may be missing, so it goes by the word that ends
// in a colon.
func (p *Parser) journalRecord(line []byte) bool {
	const mostWords = 7
	if line[0] == '{' {
		return p.journalJSON(line)
	}
	// Only an ISO time has a zone. The others say nothing of the component's.
	stamp, rest, dated := cutTimestamp(line)
	if startsLikeRecord(rest) || hasPrefix(rest, "[pod/") {
		return false
	}
	var host []byte
	for words := 0; words < mostWords; words++ {
		word, content, _ := cutByte(rest, ' ')
		if len(word) == 0 || bytes.ContainsAny(word, `"=`) {
			return false
		}
		if word[len(word)-1] != ':' {
			host, rest = rest, trimIndent(content)
			if isTime(word) {
				dated, host = true, nil
			}
			continue
		}
		program, _, hasPID := cutByte(word[:len(word)-1], '[')
		if len(program) == 0 || !dated && words > 0 || !hasPID && !startsLikeRecord(content) && (host == nil || p.framing != viewerFraming) {
			return false
		}
		name := program
		if host != nil {
			name = host[:len(host)-len(rest)+len(program)]
		}
		p.journalEntry(stamp, line[:len(line)-len(rest)], name, program, content)
		return true
	}
	return false
}

// isTime knows a time of day, and seconds since boot or since 1970.
func isTime(word []byte) bool {
	word, _ = cutPrefix(word, "[")
	if _, _, ok := parseClock(word); ok {
		return true
	}
	_, rest := leadingNumber(word)
	return len(rest) < len(word) && len(rest) >= len(".123456") && rest[0] == '.' && bytes.Count(rest, []byte(".")) == 1 && isDigit(rest[6])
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
		p.journalEntry(stamp, nil, name, program, content)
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

// journalEntry takes the entry's time as an exact stamp, or else as it is printed.
func (p *Parser) journalEntry(stamp, printed, name, program, content []byte) {
	p.framing, p.clock.frame = viewerFraming, stamp
	// Under systemd, etcd 3.4 writes to the journal itself, with no header.
	bare := string(program) == "etcd" && len(content) > 0 && !startsLikeRecord(content)
	p.useEmitter(name, bare || startsLikeRecord(content), func() *emitter { return emitterOfProgram(text(name), text(program)) })
	if !bare {
		p.framedContent(content)
		return
	}
	var buffer [klogStampLen]byte
	format := isoStamp
	if stamp == nil {
		format, stamp = klogStampOfSyslog(buffer[:0], printed)
	}
	p.record = record{format: capnslog, message: content}
	p.etcdMessage(&p.record, nil, format, stamp)
}

// klogStampOfSyslog respells "Feb 11 19:03:14". For any other text it gives a stamp that reads as damaged.
func klogStampOfSyslog(buffer, printed []byte) (stampFormat, []byte) {
	if len(printed) >= len("Feb 1 19:03:14") {
		month := monthNumber(printed)
		day, clock := leadingNumber(trimIndent(printed[3:]))
		clock = trimIndent(clock)
		if _, _, ok := parseClock(clock); ok && month > 0 && day >= 1 && day <= 31 {
			buffer = append(buffer, '0'+byte(month/10), '0'+byte(month%10), '0'+byte(day/10), '0'+byte(day%10), ' ')
			return klogStamp, append(buffer, clock[:len("19:03:14")]...)
		}
	}
	return isoStamp, nil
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
