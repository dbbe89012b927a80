package parser

import (
	"bytes"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
)

// Entry is one message of an export: a log as a managed cluster, a log store or a shipper gives it out.
type Entry struct {
	// Time is the export's time for the message, or zero if it gives none.
	Time time.Time
	// RoughTime is set if Time may be in any zone, or has lost digits. It then gives only the year.
	RoughTime bool
	// Writer tells apart the programs that share an export. It is empty if the export does not.
	Writer string
	// Node is the writer's node or, on a managed cluster, its instance. It is empty if the export does not say.
	Node string
	// Component is the writer's. It is empty or unknown if the export does not say.
	Component Component
	// Text is what the program wrote, without the last newline. It may have several lines.
	Text []byte
	// Partial marks a piece of a long line, which goes on in the writer's next entry.
	Partial bool
	// File and Line are where the message stands in a saved export.
	File string
	Line int64
}

// Unwrapper finds the entries in a log that may be an export with a record or a batch on each line.
type Unwrapper interface {
	// Unwrap gives take the entries in a line, if that belongs to an export. An entry is valid until take returns.
	Unwrap(line []byte, take func(*Entry)) Unwrapped
	// BatchLimit returns how long a line that starts with head may grow if it holds many records, or else 0.
	BatchLimit(head []byte) int
}

// Unwrapped is what a line was to an Unwrapper.
type Unwrapped int

// A DamagedExport is a line of which not all could be read.
const (
	NoExport Unwrapped = iota
	WholeExport
	DamagedExport
)

// Take parses the next entry of a saved export. It takes the place of Write.
func (p *Parser) Take(e *Entry) {
	p.SetLine(e.Line)
	if e.Time.IsZero() && e.Writer == "" && !e.Partial {
		// The export adds nothing to the lines, which may have frames of their own.
		for line := range bytes.SplitSeq(e.Text, []byte("\n")) {
			p.line(line)
		}
	} else {
		p.entry(e)
	}
	p.lineNo += 1 + int64(bytes.Count(e.Text, []byte("\n")))
}

// exportLine parses the entries in a line, and reports whether it belongs to an export.
func (p *Parser) exportLine(line []byte) bool {
	if p.options.Exports == nil {
		return false
	}
	result := p.options.Exports.Unwrap(line, p.exported.take)
	if result == NoExport {
		return false
	}
	p.frames.Kind = framing.Viewer
	// A line that is too long is reported as such.
	if result == DamagedExport && !p.cut {
		p.malformed(BadFrame)
	}
	return true
}

// exported is what a Parser keeps for entries.
type exported struct {
	// take is Parser.entry, bound once so that no line allocates.
	take func(*Entry)
	// stamp spells the time at, which the lines of a trace share.
	at    time.Time
	stamp []byte
}

func (p *Parser) entry(e *Entry) {
	var stamp []byte
	switch x := &p.exported; {
	case e.Time.IsZero():
	case e.RoughTime:
		p.clock.Anchor = clock.InstantOf(e.Time)
	case e.Time.Equal(x.at):
		stamp = x.stamp
	default:
		x.at = e.Time
		x.stamp = e.Time.UTC().AppendFormat(x.stamp[:0], time.RFC3339Nano)
		stamp = x.stamp
	}
	container := string(e.Component)
	if e.Component == UnknownComponent {
		container = ""
	}
	frame := p.frames.OfEntry(e.Writer, container, e.Text)
	frame.Time = stamp
	frame.Node = e.Node
	frame.Partial = e.Partial
	p.framedLine(frame)
}

// batchLimit is Unwrapper.BatchLimit.
func (p *Parser) batchLimit(head []byte) int {
	if p.options.Exports == nil {
		return 0
	}
	return p.options.Exports.BatchLimit(head)
}
