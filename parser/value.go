package parser

import (
	"strconv"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// multilineValue follows the lines that continue a klog record. They are either
// an attribute, printed as "key=<", indented lines and " >", or the address in
// gRPC's failed dial, which Kubernetes 1.25 to 1.27 print as indented JSON.
type multilineValue struct {
	state valueState
	// indent is that of the record. The value's lines are indented deeper.
	indent int

	// The record, while it waits for its error.
	severity   record.Severity
	line       int64
	wrapped    bool
	caller     []byte
	message    []byte
	attributes []byte
}

type valueState uint8

const (
	noValue valueState = iota
	inValue
	// beforeError means that the next line is the record's error.
	beforeError
	// inAddress means that the error follows on the first line that starts with a brace.
	inAddress
)

// isWaiting reports whether a record has not been through the rules yet.
func (v *multilineValue) isWaiting() bool { return v.state == beforeError || v.state == inAddress }

// holds reports whether a line with this indentation is part of the value.
func (v *multilineValue) holds(indent int) bool { return v.state != noValue && indent > v.indent }

// applyRulesOrWait takes a klog text record and its line. If its error is on a later line, the rules wait for that.
func (p *Parser) applyRulesOrWait(r *record.Record, line []byte, indent int) {
	v := &p.current.value
	v.indent = indent
	switch {
	case scan.HasSuffix(line, " err=<"):
		v.keep(r, beforeError, p.lineNo)
	case scan.HasSuffix(line, "createTransport failed to connect to {"):
		v.keep(r, inAddress, p.lineNo)
	case scan.HasSuffix(line, "=<"):
		v.state = inValue
		p.applyRules(r)
	default:
		p.applyRules(r)
	}
}

func (v *multilineValue) keep(r *record.Record, state valueState, line int64) {
	r.Resolve()
	v.state = state
	v.severity = r.Severity
	v.line = line
	v.wrapped = r.Wrapped
	v.caller = append(v.caller[:0], r.Caller...)
	v.message = append(scan.Recycle(v.message), r.Message...)
	v.attributes = append(scan.Recycle(v.attributes), r.Attributes...)
}

// valueLine takes a line that the current stream's value holds.
func (p *Parser) valueLine(line []byte) {
	v := &p.current.value
	switch {
	case v.state == inAddress && len(v.message) < scan.MaxText/2:
		v.message = append(v.message, line...)
	case v.state == beforeError && v.wrapped:
		v.message = append(v.message[:0], line...)
		p.applyRulesToKept()
	case v.state == beforeError:
		// The attributes end in the "<" that stands for the error.
		v.attributes = strconv.AppendQuote(v.attributes[:max(len(v.attributes)-1, 0)], scan.Text(line))
		p.applyRulesToKept()
	}
}

// endValue is called with the first line that the value does not hold, or nil
// at the end of the stream. It reports whether that line still belongs to the record.
func (p *Parser) endValue(line []byte) bool {
	v := &p.current.value
	closesAddress := v.state == inAddress && scan.HasPrefix(line, "}")
	if closesAddress {
		v.message = append(v.message, line...)
	}
	if v.isWaiting() {
		p.applyRulesToKept()
	}
	v.state = noValue
	return closesAddress
}

func (p *Parser) applyRulesToKept() {
	v := &p.current.value
	v.state = inValue
	r := &p.record
	r.Reset(record.KlogText, v.severity, v.message)
	r.Caller = v.caller
	r.Attributes = v.attributes
	r.Wrapped = v.wrapped
	// Events point at the record's first line.
	current := p.lineNo
	p.lineNo = v.line
	p.applyRules(r)
	p.lineNo = current
}
