package parser

import (
	"bytes"
	"encoding/binary"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// skim is the fast path for nearly every line of a pod log: a whole line on
// stderr, with no other stream in mid-record. It parses the run of such lines
// at the start of data, which must be the start of a line, and returns its
// length. FuzzSkim holds its result to that of Parser.line, and BenchmarkSkim
// compares their speed.
func (p *Parser) skim(data []byte) int {
	done := 0
	// silent is the last record that was parsed, if its repeats make no event.
	var silent []byte
	for p.maySkim() {
		var next skimmedLine
		if p.mayJustCount() {
			done, next = p.countRun(data, done, silent)
		} else {
			next = skimLine(data[done:])
		}
		if next.length == 0 {
			break
		}
		p.frameTime = data[done : done+next.timeLen]
		content := next.content(data[done:])
		p.rules.repeatIsSilent = false
		if next.messageAt > 0 {
			p.record.Cut = false
			p.record.DecodeKlog(content, next.messageAt)
			p.recordLine(&p.record, content, 0)
		} else {
			p.writtenLine(content)
		}
		silent = nil
		if p.rules.repeatIsSilent && next.messageAt > 0 {
			silent = content
		}
		p.endLine(next.length)
		done += next.length
	}
	p.frameTime = nil
	return done
}

func (p *Parser) maySkim() bool {
	return p.frames.Kind == framing.Runtime && p.current == p.streams[framing.Stderr] && !p.current.partial.Open() && !p.othersOpen
}

// skimmedLine is a line for the fast path.
type skimmedLine struct {
	// length includes the newline. It is 0 if the line is not for the fast path.
	length  int
	timeLen int
	// messageAt is set once the content is known to have a klog header.
	messageAt int
}

// content takes data that starts with the line.
func (l skimmedLine) content(data []byte) []byte {
	return data[l.timeLen+len(framing.WholeStderr) : l.length-1]
}

func skimLine(data []byte) skimmedLine {
	end := bytes.IndexByte(data, '\n')
	if end < 0 || end > lines.Max {
		return skimmedLine{}
	}
	timeLen := framing.WholeStderrAt(data[:end])
	if timeLen == 0 {
		return skimmedLine{}
	}
	return skimmedLine{length: end + 1, timeLen: timeLen}
}

// mayJustCount reports whether a klog record that makes no event would change nothing but the tally and the clock.
// It is false for etcd's log, whose rules mayMakeEvent leaves out.
func (p *Parser) mayJustCount() bool {
	s := p.current
	return !s.traces.IsOpen() && s.value.state == noValue && s.doubtful == nil && p.tallyOpen && p.clock.Stamp().Format == clock.Klog &&
		p.tally.Component == s.who.component && s.who.isSettled() && s.who.component != Etcd
}

// countRun only counts klog records that make no event and are in the same
// minute as the one before, or the same second if tallies end with that. It
// returns where they end, and what it saw of the next line.
func (p *Parser) countRun(data []byte, from int, silent []byte) (end int, next skimmedLine) {
	periodLen := clock.KlogMinuteLen
	if p.options.TallyBySecond {
		periodLen = clock.KlogSecondLen
	}
	period := periodOf(p.clock.Stamp().Text[:periodLen])
	var last skimmedLine
	for end = from; ; end += next.length {
		next = skimLine(data[end:])
		if next.length == 0 {
			break
		}
		content := next.content(data[end:])
		if len(content) <= record.KlogStampEnd {
			break
		}
		if !repeats(content, silent) {
			if !record.IsKlogLetter(content[0]) || periodOf(content[1:1+periodLen]) != period {
				break
			}
			next.messageAt = record.KlogMessageAfterMinute(content)
			if next.messageAt == 0 || p.mayMakeEvent(content[0], content[next.messageAt:]) {
				break
			}
		}
		p.tally.Records[record.SeverityOfLetter(content[0])]++
		p.lineNo++
		last = next
	}
	// The clock needs only the last, and not even that if a record of the same period follows.
	if last.length > 0 && next.messageAt == 0 {
		line := data[end-last.length:]
		p.clock.Set(record.KlogStamp(last.content(line)), line[:last.timeLen])
	}
	return end, next
}

// repeats reports whether two klog lines differ only in the fraction of their second. A flood is made of such lines.
func repeats(line, earlier []byte) bool {
	const secondEnd = len("I1225 10:06:34.")
	return len(line) == len(earlier) && string(line[:secondEnd]) == string(earlier[:secondEnd]) &&
		bytes.Equal(line[record.KlogStampEnd:], earlier[record.KlogStampEnd:])
}

// period holds the start of a klog stamp in two words that overlap, which compare faster than bytes.
type period struct{ head, tail uint64 }

func periodOf(text []byte) period {
	return period{head: binary.LittleEndian.Uint64(text), tail: binary.LittleEndian.Uint64(text[len(text)-8:])}
}
