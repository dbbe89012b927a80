// Package record reads one log call from a line, whatever library wrote it.
// A new format is a row in formats.
package record

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// Format is the library and the syntax of a record.
type Format uint8

// The formats.
const (
	KlogText    Format = iota // Kubernetes, by default
	KlogJSON                  // Kubernetes with --logging-format=json
	Zap                       // etcd from 3.5, and its client in the apiserver
	Capnslog                  // etcd 3.4
	Logrus                    // the supervisors of k3s, RKE2, k0s and MicroK8s, and kine
	Audit                     // an event of the audit log
	LegacyAudit               // a line of the audit log with --audit-log-format=legacy
	Bare                      // what a program prints as it ends, with no header
	Host                      // what systemd or the kernel says about a program
)

// Severity is the level of a record.
type Severity int

// The severities. Debug records count as Info.
const (
	Info Severity = iota
	Warning
	Error
	Fatal
)

func (s Severity) String() string { return [...]string{"info", "warning", "error", "fatal"}[s] }

// Record is one log call. Its slices are valid only as long as its line is.
// Reuse one Record for all lines, since it keeps its buffers.
type Record struct {
	Format   Format
	Severity Severity
	Stamp    clock.Stamp
	// Caller holds "file.go:LINE" after a directory or a process ID, or is the
	// package in Capnslog. File gives just the name.
	Caller []byte
	// Logger is the name of a Zap logger.
	Logger []byte
	// Message is still escaped while Quoted is set; see Resolve.
	Message []byte
	Quoted  bool
	// Wrapped is set if Message is the error of an "Unhandled Error" record.
	Wrapped bool
	// Cut is set if the end of the line is known to be missing.
	Cut bool
	// Attributes are the key="value" pairs after a structured message, or the whole JSON object.
	Attributes []byte
	// Event is all there is to a record of the format Audit.
	Event audit.Event

	// members is the end of a JSON object, for Members.
	members                        []byte
	messageBuffer, attributeBuffer []byte
}

// Reset makes r a record with nothing but a plain message.
func (r *Record) Reset(format Format, severity Severity, message []byte) {
	r.Format = format
	r.Severity = severity
	r.Stamp = clock.Stamp{}
	r.Caller = nil
	r.Logger = nil
	r.Message = message
	r.Quoted = false
	r.Wrapped = false
	r.Attributes = nil
}

// File returns the name of the source file that logged the record, without the line.
func (r *Record) File() []byte {
	_, name, _ := scan.CutLastByte(scan.TrimEnd(r.Caller), ' ')
	_, name, _ = scan.CutLastByte(name, '/')
	name, _, _ = scan.CutByte(name, ':')
	return name
}

// Resolve makes Message plain text. Most records never need that, since the
// start of a message seldom holds an escape.
func (r *Record) Resolve() {
	if !r.Quoted {
		return
	}
	// Up to Kubernetes 1.26, a printf message in JSON keeps its newline.
	r.Message = bytes.TrimSuffix(jsonscan.Unescape(&r.messageBuffer, r.Message), []byte("\n"))
	r.Quoted = false
}

// Attr returns an attribute as plain text, or nil. It is valid until the next call.
func (r *Record) Attr(key string) []byte { return r.Unescape(r.RawAttr(key)) }

// Unescape resolves the escapes in a part of the record. The result is valid until the next call, or that of Attr.
func (r *Record) Unescape(raw []byte) []byte { return jsonscan.Unescape(&r.attributeBuffer, raw) }

// RawAttr returns an attribute that is still escaped, or nil. Of a value that
// was cut short it returns only an error, since half a name would be a wrong name.
func (r *Record) RawAttr(key string) []byte {
	var value []byte
	var whole bool
	if r.Format == KlogJSON || r.Format == Zap {
		value, whole = r.findMember(key)
	} else {
		value, whole = findPair(r.Attributes, key)
	}
	if !whole && key != "err" {
		return nil
	}
	return value
}

func findPair(pairs []byte, key string) (value []byte, whole bool) {
	for len(pairs) > 0 {
		var p Pair
		p, pairs = CutPair(pairs)
		if string(p.Key) == key {
			return p.Value, p.Whole
		}
	}
	return nil, false
}

// Pair is key=value or key="value". The value has lost its quotes, and is still escaped.
type Pair struct {
	Key, Value []byte
	// Whole is false if the closing quote is missing.
	Whole bool
}

// CutPair splits the first pair off a list of them.
func CutPair(pairs []byte) (p Pair, rest []byte) {
	p.Key, rest, _ = scan.CutByte(scan.TrimIndent(pairs), '=')
	if quoted, found := scan.CutPrefix(rest, `"`); found {
		p.Value, rest, p.Whole = scan.CutQuoted(quoted)
		return p, rest
	}
	p.Value, rest, _ = scan.CutByte(rest, ' ')
	p.Whole = true
	return p, rest
}
