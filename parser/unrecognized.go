package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// Unrecognized counts the lines that were part of no record. A log with many
// is probably in a form that the parser does not know.
//
// Blank lines, stack traces, multi-line values, whatever follows a fatal record,
// and the lines of other programs in a journal are not among them.
type Unrecognized struct {
	// Lines is how many there were, of Total lines read.
	Lines, Total int64
	// Sample is the first of them, and SampleLine its number. It is log text, like the strings of an Event.
	// In a log with audit events, a note stands in its place.
	Sample     string
	SampleLine int64
}

const withheldSample = "(not shown, since it may be a part of an audit event's body)"

// countLinesRead brings Total up to date.
func (p *Parser) countLinesRead() {
	p.unrecognized.Total += p.lineNo - p.uncountedLineNo
	p.uncountedLineNo = p.lineNo
}

// TakeUnrecognized returns the count since the last call, or since New. It is not part of the State.
func (p *Parser) TakeUnrecognized() Unrecognized {
	p.countLinesRead()
	u := p.unrecognized
	p.unrecognized = Unrecognized{}
	// The last line may have no newline, and one line of an export may hold many.
	u.Total = max(u.Total, u.Lines)
	if u.Lines > 0 && p.audit.isAuditLog {
		u.Sample = withheldSample
	}
	return u
}

// noteUnrecognized takes a line of the current stream that is part of no record.
func (p *Parser) noteUnrecognized(line []byte) {
	who := p.current.who
	fromOtherProgram := p.frames.Latest().Program != nil && (who.name == "" || !who.isControlPlane())
	if fromOtherProgram || who.foreign() || who.exiting || record.IsAside(line) {
		return
	}
	u := &p.unrecognized
	if u.Lines == 0 {
		u.Sample = scan.Text(line)
		u.SampleLine = p.lineNo
	}
	u.Lines++
}
