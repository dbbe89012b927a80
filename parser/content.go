package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// writtenLine parses a line just as the component wrote it, so an indented one
// is never the start of a record.
func (p *Parser) writtenLine(line []byte) {
	s := p.current
	switch {
	case len(line) == 0:
	case line[0] != ' ' && line[0] != '\t':
		known := p.content(line, 0)
		if !known {
			p.noteUnrecognized(line)
		}
	case s.value.holds(1):
		p.valueLine(scan.TrimIndent(line))
	case s.traces.AwaitsRest():
		s.traces.Continue(line, p.cut)
	}
}

// content parses a line without its framing and indentation, and reports
// whether it is part of a record.
func (p *Parser) content(line []byte, indent int) bool {
	s := p.current
	if s.value.holds(indent) {
		p.valueLine(line)
		return true
	}
	if s.value.state != noValue {
		taken := p.endValue(line)
		if taken {
			return true
		}
	}
	if trace.MayStart(line) {
		taken := s.traces.Line(line, p.cut)
		if taken {
			return true
		}
	}
	if !s.who.child {
		if wrapped, ok := p.frames.Unwrap(line); ok {
			p.wrappedLine(wrapped)
			return true
		}
	}
	r := &p.record
	result := r.Decode(line, p.cut)
	switch {
	case result == record.Damaged:
		p.malformed(BadRecord)
		return true
	case result == record.Decoded && r.Format == record.Logrus:
		return p.logrusRecord(r)
	case result == record.Decoded && r.Format != record.Bare:
		p.recordLine(r, line, indent)
		return true
	case result == record.Undated:
		p.undatedRecord(r)
		return true
	case s.traces.AwaitsRest():
		// A client can put a newline in a field of a trace, and then anything.
		s.traces.Continue(line, p.cut)
		return true
	case result == record.Decoded && indent == 0:
		return p.bareRecord(r)
	default:
		return false
	}
}

// recordLine takes a record that has a header, and the line that it came from.
func (p *Parser) recordLine(r *record.Record, line []byte, indent int) {
	switch r.Format {
	case record.Zap, record.Capnslog:
		p.etcdRecord(r)
	case record.Audit:
		p.auditLine(&r.Event, line)
	case record.LegacyAudit:
		p.legacyAuditLine()
	default:
		p.klogRecord(r, line, indent)
	}
}

// klogRecord counts a klog record of either format and looks for its event.
func (p *Parser) klogRecord(r *record.Record, line []byte, indent int) {
	s := p.current
	s.traces.Close()
	s.who.inferFromRecord(r)
	p.count(s.who.component, r)
	if prefixLen, isHeader := trace.HeaderPrefix(r); isHeader {
		s.traceOrigin.Component = s.who.component
		s.traceOrigin.Emitter = s.who.name
		s.traceOrigin.Line = p.lineNo
		s.traces.Open(r, prefixLen)
		p.applyRulesToTrace(r)
		return
	}
	if !r.Quoted && r.Severity > record.Info && scan.Contains(r.Message, "denied the request") {
		s.denialGoesOnAt = p.lineNo + 1
	}
	p.applyRulesOrWait(r, line, indent)
}

// undatedRecord takes a record of zap without a time, as k3s and RKE2 log for a snapshot. Many other programs log such JSON too.
func (p *Parser) undatedRecord(r *record.Record) {
	if !p.current.who.isControlPlane() {
		p.malformed(BadRecord)
		return
	}
	r.Stamp = p.stampOfFrame()
	p.etcdRecord(r)
}

// etcdRecord counts a record of etcd or of its client, and looks for its
// event. The client writes past klog's lock, so an open trace stays open.
func (p *Parser) etcdRecord(r *record.Record) {
	who := p.current.who
	isRetry := scan.HasPrefix(r.Message, etcdClientRetry)
	if isRetry {
		p.clientLogs = true
	}
	fromClient := isRetry || scan.HasSuffix(r.Logger, "client")
	revealsEtcd := !who.etcd && !fromClient && (who.component == Etcd || isEtcdPackage(r.Caller) || string(r.Logger) == "raft")
	if revealsEtcd {
		who.etcd = true
	}
	who.usesEtcd = true
	component := who.component
	if who.etcd && !fromClient {
		component = Etcd
	}
	p.count(component, r)
	if component == Etcd {
		p.learnMember(r)
	}
	if r.Format == record.Zap {
		p.takeZone(r.Stamp)
	}
	if revealsEtcd && r.Format == record.Zap {
		p.emit(&TxnLogging{Origin: p.origin()})
	}
	// The start, election and stop of a temporary etcd are not those of the member. Its failures are.
	if who.temporaryEtcd && r.Severity == record.Info {
		who.temporaryEtcd = !scan.HasPrefix(r.Message, "closed etcd server")
		return
	}
	p.applyRules(r)
}
