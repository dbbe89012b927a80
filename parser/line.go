package parser

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// hold adds to the unfinished line, and parses its head if it outgrows lines.Max.
func (p *Parser) hold(data []byte) {
	excess := addToLine(&p.held, data)
	for len(excess) > 0 && p.mayBeFlattened() {
		before := len(excess)
		p.splitHeldLine()
		excess = p.held.Add(excess)
		if len(excess) == before {
			break
		}
	}
	if len(excess) > 0 {
		p.cut = true
		p.line(p.clean(p.held.Bytes()))
		p.cut = false
		p.malformed(LineTooLong)
		p.held.SkipRest()
	}
}

func (p *Parser) endHeldLine() {
	p.line(p.clean(p.held.Bytes()))
	p.held.End()
}

// mayBeFlattened reports whether the held line could be a whole log that has had its newlines turned into spaces.
func (p *Parser) mayBeFlattened() bool {
	// The body in an audit event can hold anything, even a log.
	return !p.sawNewline && p.isUnframed() && audit.Find(p.held.Bytes()) < 0
}

func (p *Parser) isUnframed() bool {
	return p.frames.Kind == framing.None && !framing.StartsLikeRuntime(p.held.Bytes()) && p.batchLimit(p.held.Bytes()) == 0
}

// splitHeldLine parses a flattened log up to its last line, which may be unfinished.
func (p *Parser) splitHeldLine() { p.held.Keep(p.flattenedLines(p.held.Bytes())) }

// flattenedLines parses all lines of a flattened log but the last, which it returns.
func (p *Parser) flattenedLines(text []byte) (last []byte) {
	for {
		line, rest, found := lines.CutFlattened(text)
		if !found {
			return text
		}
		p.line(p.clean(line))
		text = rest
	}
}

// clean undoes what a terminal did to a line. The result is valid until the next call.
func (p *Parser) clean(line []byte) []byte {
	if p.options.Framed || !scan.HasEscape(line) {
		return line
	}
	p.cleaned = scan.AppendPlain(scan.Recycle(p.cleaned), line)
	return p.cleaned
}

// line parses one clean line of the input.
func (p *Parser) line(line []byte) {
	// Trying every framing would cost an audit log a tenth of its speed.
	if p.frames.Kind == framing.None && audit.HasUsualStart(line) {
		p.unframedLine(line, 0)
		return
	}
	if frame := p.frames.ReadCRI(line); frame != nil {
		p.framedLine(frame)
		return
	}
	// Other lines come from people as well as from programs, so indentation is forgiven.
	indented := lines.Trim(line)
	line = scan.TrimIndent(indented)
	indent := len(indented) - len(line)
	if len(line) == 0 {
		return
	}
	if p.frames.Kind == framing.None && p.current.value.holds(indent) {
		p.valueLine(line)
		return
	}
	isExport := p.exportLine(line)
	if isExport {
		return
	}
	if frame := p.frames.Read(line, p.cut); frame != nil {
		p.framedLine(frame)
		return
	}
	if lines.IsFlattened(line) {
		// The lines must not overwrite the buffer that this one may lie in.
		p.cleaned = nil
		line = p.flattenedLines(line)
		indent = 0
	}
	p.unframedLine(line, indent)
}

func (p *Parser) unframedLine(line []byte, indent int) {
	known := p.content(line, indent)
	amongFrames := p.frames.Kind == framing.Runtime
	switch {
	case known:
		if amongFrames && !p.options.Framed {
			p.frames.Kind = framing.None
		}
	case scan.HasPrefix(line, "```"):
		// A log that was pasted into Markdown stands between such lines.
	case amongFrames:
		p.malformed(BadFrame)
		p.noteUnrecognized(line)
	default:
		if end, ok := framing.JournalEnd(line); ok {
			p.clock.Anchor = end
		} else {
			p.noteUnrecognized(line)
		}
	}
}

func (p *Parser) framedLine(f *framing.Frame) {
	if f.Damaged {
		p.malformed(BadFrame)
		return
	}
	p.frameTime = f.Time
	if f.Multiline {
		for content := range bytes.SplitSeq(f.Content, []byte("\n")) {
			p.frameContent(f, bytes.TrimSuffix(content, []byte("\r")))
		}
	} else {
		p.frameContent(f, f.Content)
	}
	p.frameTime = nil
}

// frameContent gives one line, or a part of one, to the stream that its frame names.
func (p *Parser) frameContent(f *framing.Frame, content []byte) {
	if f.Emitter == nil {
		p.use(p.streams[f.Stream])
		p.join(content, f.Partial)
		return
	}
	taken := p.hostLine(f, content)
	if taken {
		return
	}
	isRecord := record.Starts(content) || record.StartsBare(content)
	// Under systemd, etcd 3.4 writes to the journal itself, with no header.
	isBareEtcd := !isRecord && string(f.Program) == "etcd" && len(content) > 0
	p.use(p.streamOf(f, isRecord || isBareEtcd))
	if isRecord && p.current.who.name != "" && isSupervisor(f.Program) {
		p.current.who.supervisor = true
	}
	if !isBareEtcd {
		p.join(content, f.Partial)
		return
	}
	p.record.Reset(record.Capnslog, record.Info, content)
	p.record.Stamp = p.stampOfFrame()
	p.etcdRecord(&p.record)
}

// stampOfFrame is for a record that has no time of its own.
func (p *Parser) stampOfFrame() clock.Stamp {
	if p.frameTime != nil {
		return clock.DatedStamp(p.frameTime)
	}
	return clock.SyslogStamp(&p.syslogStamp, p.frames.Latest().PrintedTime)
}
