package parser

import "bytes"

// skim is the fast path for nearly every line of a pod log: a whole klog
// record on stderr, in the same minute as the one before, that no rule fits.
// It counts the run of such lines at the start of data, which must be the
// start of a line, and returns its length.
// Whatever it takes, Parser.line would treat just the same, at three times the cost.
func (p *Parser) skim(data []byte) int {
	s, t := p.current, &p.tally
	settledComponent := s.who.named || s.who.component == APIServer
	if p.options.Detail || p.framing != runtimeFraming || s != p.streams[stderr] || s.open() || p.othersOpen ||
		!settledComponent || t.Line == 0 || t.Component != s.who.component || p.clock.own.format != klogStamp {
		return 0
	}
	const frameTags = " stderr F "
	minute := [klogMinuteLen]byte(p.clock.own.text[:])
	var lastFrame, lastRecord []byte
	rest := data
	for {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 || end > maxLine {
			break
		}
		line := rest[:end]
		frame := timestampLen(line)
		if frame == 0 || !hasPrefix(line[frame:], frameTags) {
			break
		}
		record := line[frame+len(frameTags):]
		if len(record) <= klogStampLen || [klogMinuteLen]byte(record[1:]) != minute || !isSeverityLetter(record[0]) {
			break
		}
		at := klogMessageAfterMinute(record)
		if at == 0 || mayMakeEvent(record[at:]) {
			break
		}
		t.Records[severityOfLetter(record[0])]++
		p.lineNo++
		lastFrame, lastRecord, rest = line[:frame], record, rest[end+1:]
	}
	if lastRecord != nil {
		p.clock.frame = lastFrame
		p.clock.set(klogStamp, lastRecord[1:klogStampLen])
		p.clock.frame = nil
	}
	return len(data) - len(rest)
}

// mayMakeEvent errs towards true. So does a message that may open a multi-line value.
func mayMakeEvent(message []byte) bool {
	if len(message) < 2 || message[len(message)-1] == '<' || message[len(message)-1] == '\r' {
		return true
	}
	if message[0] == '"' {
		if message = message[1:]; hasPrefix(message, unhandledError) {
			return true
		}
	}
	for _, rule := range klogIndex[message[0]] {
		if hasPrefix(message, rule.prefix) {
			return true
		}
	}
	return hasPrefix(message, "Trace[") || hasPrefix(message, unhandledError)
}
