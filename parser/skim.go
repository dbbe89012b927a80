package parser

import (
	"bytes"
	"encoding/binary"
)

const wholeStderrLine = " stderr F "

// skim is the fast path for nearly every line of a pod log: a whole line on
// stderr, with no other stream in mid-record. It parses the run of such lines
// at the start of data, which must be the start of a line, and returns its
// length. The result is that of Parser.line, at a fraction of the cost.
func (p *Parser) skim(data []byte) int {
	s := p.current
	if p.options.Detail || p.framing != runtimeFraming || s != p.streams[stderr] || len(s.partial) > 0 || s.skipping || p.othersOpen {
		return 0
	}
	done := 0
	for {
		var next skimmedLine
		if p.mayJustCount() {
			done, next = p.countRun(data, done)
		} else {
			next = skimLine(data[done:])
		}
		if next.length == 0 {
			p.clock.frame = nil
			return done
		}
		line := data[done : done+next.length-1]
		p.clock.frame = line[:next.frame]
		if record := line[next.frame+len(wholeStderrLine):]; next.message > 0 {
			p.klogRecordAt(record, next.message, 0)
		} else {
			p.framedContent(record)
		}
		p.endLine(next.length)
		done += next.length
	}
}

// skimmedLine holds the length of a line with its newline, that of its
// timestamp, and where the message starts if its klog header has been checked.
type skimmedLine struct{ length, frame, message int }

// skimLine returns no length unless data starts with a line for the fast path.
func skimLine(data []byte) skimmedLine {
	end := bytes.IndexByte(data, '\n')
	if end < 0 || end > maxLine {
		return skimmedLine{}
	}
	frame := usualTimestampLen
	if line := data[:end]; !hasUsualTimestamp(line) {
		frame = timestampLen(line)
	}
	if frame == 0 || end < frame+len(wholeStderrLine) || string(data[frame:frame+len(wholeStderrLine)]) != wholeStderrLine || data[end-1] == '\r' {
		return skimmedLine{}
	}
	return skimmedLine{length: end + 1, frame: frame}
}

// countRun only counts klog records that no rule fits, in the same minute as
// the one before. It returns where they end, and what it saw of the next line.
func (p *Parser) countRun(data []byte, from int) (end int, next skimmedLine) {
	// Two overlapping words hold the minute.
	minute := p.clock.own.text[:klogMinuteLen]
	head, tail := binary.LittleEndian.Uint64(minute), binary.LittleEndian.Uint32(minute[klogMinuteLen-4:])
	last, lastFrame := -1, 0
	for end = from; ; end += next.length {
		if next = skimLine(data[end:]); next.length == 0 {
			break
		}
		record := data[end+next.frame+len(wholeStderrLine) : end+next.length-1]
		if len(record) <= klogStampLen || !isSeverityLetter(record[0]) ||
			binary.LittleEndian.Uint64(record[1:]) != head || binary.LittleEndian.Uint32(record[1+klogMinuteLen-4:]) != tail {
			break
		}
		if next.message = klogMessageAfterMinute(record); next.message == 0 || mayMakeEvent(record[next.message:]) {
			break
		}
		p.tally.Records[severityOfLetter(record[0])]++
		p.lineNo++
		last, lastFrame = end, next.frame
	}
	// The clock needs only the last, and not even that if a record follows.
	if last >= 0 && next.message == 0 {
		p.clock.frame = data[last : last+lastFrame]
		p.clock.set(klogStamp, data[last+lastFrame+len(wholeStderrLine):][1:klogStampLen])
	}
	return end, next
}

// mayJustCount reports whether a klog record that makes no event would change nothing but the tally and the clock.
func (p *Parser) mayJustCount() bool {
	s := p.current
	return !s.block.open && !s.inValue && p.tally.Line != 0 && p.clock.own.format == klogStamp &&
		p.tally.Component == s.who.component && (s.who.named || s.who.component == APIServer)
}

// mayStartEvent holds the first two bytes of every message that a rule may fit. It is never changed.
var mayStartEvent = func() (starts [128][128]bool) {
	starts[unhandledError[0]][unhandledError[1]] = true
	for _, rule := range klogRules {
		for second := range starts {
			if len(rule.prefix) == 1 || rule.prefix[1] == byte(second) {
				starts[rule.prefix[0]][second] = true
			}
		}
	}
	return starts
}()

// mayMakeEvent errs towards true. So does a message that may open a multi-line value.
func mayMakeEvent(message []byte) bool {
	if len(message) < 3 || message[len(message)-1] == '<' || hasPrefix(message, "Trace[") {
		return true
	}
	if message[0] == '"' {
		message = message[1:]
	}
	if !mayStartEvent[message[0]&127][message[1]&127] {
		return false
	}
	for _, rule := range klogIndex[message[0]] {
		if rule.fits(message) {
			return true
		}
	}
	return message[0] == unhandledError[0] && hasPrefix(message, unhandledError)
}
