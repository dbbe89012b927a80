package parser

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// emitTrace turns a finished trace of the current stream into its events.
func (p *Parser) emitTrace(t *trace.Trace) {
	s := p.current
	e := &p.trace
	e.Origin = s.traceOrigin
	e.Time = t.Start.Add(t.Duration).Time()
	e.Name = t.Name
	e.Start = t.Start.Time()
	e.Duration = t.Duration
	e.AuditID = t.AuditID
	e.Steps = nil
	e.Request = t.Request
	e.Txns = t.Txns
	if e.Request != nil || len(e.Txns) > 0 {
		s.who.infer(APIServer)
		e.Component = s.who.component
	}
	if p.options.Detail {
		e.undetailed = t
	}
	p.emit(e)
	e.undetailed = nil
	for _, fault := range t.Faults {
		p.emit(&Malformed{Origin: e.Origin, Fault: fault})
	}
}

// FillDetail fills in Steps and Request.URL if the parser has
// Options.Detail, and otherwise does nothing. Only the handler may call
// it, before it returns.
func (t *Trace) FillDetail() {
	source := t.undetailed
	if source == nil {
		return
	}
	t.undetailed = nil
	if t.Request != nil {
		t.Request.URL = source.URL()
	}
	t.Steps = slices.Collect(source.Steps())
}
