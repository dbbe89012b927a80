package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// multilineValue follows an attribute that klog prints as "key=<", then indented lines, then " >".
type multilineValue struct {
	state valueState
	// indent is that of the record. The value's lines are indented deeper.
	indent int
	// severity and caller are the record's.
	severity record.Severity
	caller   []byte
}

type valueState uint8

const (
	noValue valueState = iota
	inValue
	// beforeError means that the next line is the message of an "Unhandled Error" record.
	beforeError
)

// open takes a record whose line ends in "=<".
func (v *multilineValue) open(r *record.Record, line []byte, indent int) {
	v.state = inValue
	v.indent = indent
	if r.Wrapped && scan.HasSuffix(line, " err=<") {
		v.state = beforeError
		v.severity = r.Severity
		v.caller = append(v.caller[:0], r.Caller...)
	}
}

// holds reports whether a line with this indentation is part of the value.
func (v *multilineValue) holds(indent int) bool { return v.state != noValue && indent > v.indent }

// valueLine takes a line that the current stream's value holds.
func (p *Parser) valueLine(line []byte) {
	v := &p.current.value
	if v.state != beforeError {
		return
	}
	v.state = inValue
	r := &p.record
	r.Reset(record.KlogText, v.severity, line)
	r.Caller = v.caller
	r.Wrapped = true
	p.applyRules(r)
}
