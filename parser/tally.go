package parser

import "github.com/kubelogexporter/kubelog_exporter/parser/internal/record"

// count adds a record to the tally and makes its stamp the current time.
func (p *Parser) count(component Component, r *record.Record) {
	if p.current.doubtful != nil {
		p.settleDoubtful(r)
	}
	t := &p.tally
	if t.Component != component || p.sieve.seesAll || p.options.TallyBySecond && !p.clock.SameSecond(r.Stamp) {
		p.flushTally()
		t.Component = component
	}
	p.clock.Set(r.Stamp, p.frameTime)
	p.current.who.exiting = r.Severity == record.Fatal
	if p.isSieving() && p.isRepeat(component, r) {
		return
	}
	if !p.tallyOpen {
		p.tallyOpen = true
		t.Line = p.lineNo
		t.Emitter = p.current.who.name
		t.Writer = p.current.who.writer
		t.First = p.clock.Now().Time()
	}
	t.Records[r.Severity]++
}

func (p *Parser) flushTally() {
	if !p.tallyOpen {
		return
	}
	p.tally.Time = p.clock.Now().Time()
	p.emit(&p.tally)
	p.tally = Tally{Origin: Origin{Component: p.tally.Component}}
	p.tallyOpen = false
}
