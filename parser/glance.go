package parser

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// Glance is what a message shows without the lines around it. It is enough to put messages in order.
type Glance struct {
	// StartsRecord is set unless the message may be the rest of the one before.
	StartsRecord bool
	IsAudit      bool
	// Time is the record's own, read as UTC if it has no zone. It is zero if there is none.
	Time time.Time
	// Trace is the same for all the lines of one trace, and empty for any other message.
	Trace []byte
}

// Glancer lends the parser's knowledge of formats to those who must sort a log before it is parsed.
// The zero value is ready. A result is valid until the next call.
type Glancer struct {
	frames  framing.Reader
	record  record.Record
	orderer trace.Orderer
}

// At reads the first line of a message, which may have a frame. A time that lacks its year takes that of near.
func (g *Glancer) At(message []byte, near time.Time) Glance {
	if n := trace.PrefixLen(message); n > 0 {
		return Glance{StartsRecord: true, Trace: message[:n]}
	}
	line, _, _ := scan.CutByte(message, '\n')
	if len(scan.TrimIndent(line)) < len(line) || len(line) == 0 {
		return Glance{}
	}
	if record.Starts(line) {
		return g.atRecord(line, near)
	}
	g.frames.Kind = framing.None
	frame := g.frames.Read(line, false)
	if frame == nil || !record.Starts(frame.Content) {
		return Glance{}
	}
	glance := g.atRecord(frame.Content, near)
	// The further lines of a trace have frames of their own, which hide them from OrderTrace.
	glance.Trace = nil
	return glance
}

func (g *Glancer) atRecord(line []byte, near time.Time) Glance {
	glance := Glance{StartsRecord: true}
	r := &g.record
	if r.Decode(line, false) != record.Decoded {
		return glance
	}
	if r.Format == record.Audit {
		return Glance{StartsRecord: true, IsAudit: true, Time: r.Event.Time()}
	}
	var own clock.Clock
	own.Anchor = clock.InstantOf(near)
	own.Set(r.Stamp, nil)
	glance.Time = own.Now().Time()
	if n, isHeader := trace.HeaderPrefix(r); isHeader && r.Format == record.KlogText {
		glance.Trace = r.Message[:n]
	}
	return glance
}

// CutRuntimeFrame takes off the frame of a container runtime, which some shippers leave on a line.
// Without one, the stamp is nil and the content is the line.
func (g *Glancer) CutRuntimeFrame(line []byte) (stamp, content []byte, partial bool) {
	if len(line) == 0 || !scan.IsDigit(line[0]) {
		return nil, line, false
	}
	frame := g.frames.ReadCRI(line)
	if frame == nil || frame.Damaged {
		return nil, line, false
	}
	return frame.Time, frame.Content, frame.Partial
}

// OrderTrace takes the lines of one trace in any order, and returns their indexes in the order in which they were written.
func (g *Glancer) OrderTrace(lines [][]byte) []int { return g.orderer.Order(lines) }

// StartsRecord is a quick test for the start of a record or of a line of a trace, without a frame.
func StartsRecord(text []byte) bool { return record.Starts(text) }

// IndexKlogHeader returns where the first klog header in text starts, whatever stands before it, or -1.
func IndexKlogHeader(text []byte) int {
	for i := range text {
		if record.KlogMessageAt(text[i:]) > 0 {
			return i
		}
	}
	return -1
}

// IsUsualJSONRecord is a quick test for a record of klog, zap or the audit log with its members in their usual order.
func IsUsualJSONRecord(line []byte) bool { return record.IsUsualJSON(line) }

// ReadsJSON is a quick test for the JSON lines that need no Unwrapper: usual records, and the lines of Docker and of the journal.
func ReadsJSON(line []byte) bool { return record.IsUsualJSON(line) || framing.IsUsualJSON(line) }
