package parser

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// stream is a sequence of lines from one writer. Streams interleave in a log,
// so each has its own unfinished line, trace and value.
type stream struct {
	// denialGoesOnAt is the number of the line that may continue a webhook's denial, whose text can hold newlines.
	denialGoesOnAt int64
	doubtful       []doubtfulLine

	who *emitter
	// partial holds the parts of a line that the runtime has split.
	partial lines.Buffer
	traces  trace.Assembler
	// traceOrigin is that of the open trace's header, without the time.
	traceOrigin Origin
	value       multilineValue
	// inRepeat is set while the latest record is one that the Sieve has taken out.
	inRepeat bool
}

func (p *Parser) addStream(who *emitter) *stream {
	s := &stream{who: who, traces: trace.NewAssembler(&p.traces)}
	p.streams = append(p.streams, s)
	return s
}

// open reports whether the stream is in the middle of a record.
func (s *stream) open() bool {
	return s.traces.IsOpen() || s.partial.Open() || s.value.state != noValue || s.doubtful != nil
}

// use directs the lines that follow to s.
func (p *Parser) use(s *stream) {
	if s == p.current {
		return
	}
	if s.who != p.current.who {
		p.flushTally()
	}
	p.current = s
	p.othersOpen = false
	for _, other := range p.streams {
		if other != s && other.open() {
			p.othersOpen = true
		}
	}
}

// streamOf returns the stream of the emitter that a frame names. One is made
// only when the program logs a record, since a journal has many that never do.
// Those, and any past maxEmitters, share stderr.
func (p *Parser) streamOf(f *framing.Frame, isRecord bool) *stream {
	name := f.Emitter[:min(len(f.Emitter), scan.MaxText)]
	for _, s := range p.streams[framing.Stdout+1:] {
		if s.who.name == string(name) {
			return s
		}
	}
	if len(p.streams) >= maxEmitters && isRecord && f.Exported {
		p.dropIdleStream()
	}
	if len(p.streams) >= maxEmitters || !isRecord {
		return p.streams[framing.Stderr]
	}
	who := emitterOfFrame(string(name), f)
	if !who.named {
		who = newEmitter(who.name, p.options.Component)
	}
	who.writer.Host = hostOfFrame(who.name, f)
	return p.addStream(who)
}

// dropIdleStream forgets the oldest emitter that is between records. A managed
// cluster replaces its apiservers, each under a new name, for as long as its log is followed.
func (p *Parser) dropIdleStream() {
	for i := int(framing.Stdout) + 1; i < len(p.streams); i++ {
		if s := p.streams[i]; s != p.current && !s.open() {
			p.streams = slices.Delete(p.streams, i, i+1)
			return
		}
	}
}

// join takes the content of one frame, and joins the parts of a split line.
func (p *Parser) join(content []byte, partial bool) {
	s := p.current
	if !partial && !s.partial.Open() {
		p.writtenLine(content)
		return
	}
	excess := addToLine(&s.partial, content)
	switch {
	case p.cut:
		// The frame itself was too long, and is reported as such.
		p.writtenLine(s.partial.Bytes())
		s.partial.SkipRest()
	case len(excess) > 0:
		p.cut = true
		p.writtenLine(s.partial.Bytes())
		p.cut = false
		p.malformed(LineTooLong)
		s.partial.SkipRest()
	}
	if !partial {
		p.endPartial()
	}
}

func (p *Parser) endPartial() {
	s := p.current
	p.writtenLine(s.partial.Bytes())
	s.partial.End()
}

func (p *Parser) endStream() {
	p.endPartial()
	p.current.traces.EndStream()
	p.endValue(nil)
	p.settleDoubtful(nil)
}
