package parser

import "github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"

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
	e.Request = nil
	if r := t.Request; r != nil {
		e.Request = &p.request
		e.Request.Verb = r.Verb
		e.Request.Resource = Resource(r.Resource)
		e.Request.Client = r.Client
		e.Request.Address = r.Address
		e.Request.Cause = Cause(r.Cause)
		e.Request.URL = ""
	}
	e.Txns = e.Txns[:0]
	for i := range t.Txns {
		e.Txns = append(e.Txns, txnOf(&t.Txns[i]))
	}
	if e.Request != nil || len(e.Txns) > 0 {
		s.who.infer(APIServer)
		e.Component = s.who.component
	}
	if p.options.wantDetail() {
		e.undetailed = t
	}
	if p.options.Detail {
		e.FillDetail()
	}
	p.emit(e)
	e.undetailed = nil
	for _, fault := range t.Faults {
		p.emit(&Malformed{Origin: e.Origin, Fault: Fault(fault)})
	}
}

func txnOf(t *trace.Txn) Txn {
	operation := OpUpdate
	if t.Creates {
		operation = OpCreate
	}
	return Txn{Operation: operation, Resource: Resource(t.Resource), Start: t.Start.Time(), Duration: t.Duration, Failed: t.Failed}
}

// FillDetail fills in Steps and Request.URL if the parser has
// Options.DetailOnDemand, and otherwise does nothing. Only the handler may call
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
	for s := range source.Steps() {
		t.Steps = append(t.Steps, Step{
			Name:     s.Name,
			Detail:   s.Detail,
			Depth:    s.Depth,
			Span:     s.Span,
			Offset:   s.Offset,
			Duration: s.Duration,
			Cause:    Cause(s.Cause),
		})
	}
}
