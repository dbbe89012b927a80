package parser

import "bytes"

// skim is the fast path for nearly every line of a pod log: a whole line on
// stderr, with no other stream in mid-record. It parses the run of such lines
// at the start of data, which must be the start of a line, and returns its
// length. The result is that of Parser.line, at half the cost, and a fifth for
// a klog record that no rule fits, in the same minute as the one before.
func (p *Parser) skim(data []byte) int {
	s := p.current
	if p.options.Detail || p.framing != runtimeFraming || s != p.streams[stderr] || len(s.partial) > 0 || s.skipping || p.othersOpen {
		return 0
	}
	const frameTags = " stderr F "
	// The clock is told only of the last record in a run that was just counted.
	var countedFrame, countedRecord []byte
	mayCount := p.mayJustCount()
	rest := data
	for {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 || end > maxLine {
			break
		}
		line := rest[:end]
		frame := timestampLen(line)
		if frame == 0 || !hasPrefix(line[frame:], frameTags) || line[end-1] == '\r' {
			break
		}
		record := line[frame+len(frameTags):]
		rest = rest[end+1:]
		at := 0
		if mayCount && len(record) > klogStampLen && isSeverityLetter(record[0]) &&
			[klogMinuteLen]byte(record[1:]) == [klogMinuteLen]byte(p.clock.own.text[:]) {
			if at = klogMessageAfterMinute(record); at > 0 && !mayMakeEvent(record[at:]) {
				p.tally.Records[severityOfLetter(record[0])]++
				p.lineNo++
				countedFrame, countedRecord = line[:frame], record
				continue
			}
		}
		if at > 0 {
			p.clock.frame = line[:frame]
			p.klogRecordAt(record, at, 0)
		} else {
			p.setClockTo(countedFrame, countedRecord)
			p.clock.frame = line[:frame]
			p.framedContent(record)
		}
		p.endLine(end + 1)
		countedRecord, mayCount = nil, p.mayJustCount()
	}
	p.setClockTo(countedFrame, countedRecord)
	p.clock.frame = nil
	return len(data) - len(rest)
}

// mayJustCount reports whether a klog record that makes no event would change nothing but the tally and the clock.
func (p *Parser) mayJustCount() bool {
	s := p.current
	return !s.block.open && !s.inValue && p.tally.Line != 0 && p.clock.own.format == klogStamp &&
		p.tally.Component == s.who.component && (s.who.named || s.who.component == APIServer)
}

func (p *Parser) setClockTo(frame, record []byte) {
	if record != nil {
		p.clock.frame = frame
		p.clock.set(klogStamp, record[1:klogStampLen])
	}
}

// mayMakeEvent errs towards true. So does a message that may open a multi-line value.
func mayMakeEvent(message []byte) bool {
	if len(message) < 2 || message[len(message)-1] == '<' || hasPrefix(message, "Trace[") {
		return true
	}
	if message[0] == '"' {
		message = message[1:]
	}
	for _, rule := range klogIndex[message[0]] {
		if rule.fits(message) {
			return true
		}
	}
	return hasPrefix(message, unhandledError)
}
