package record

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
)

// Result says what a line turned out to be.
type Result uint8

// A Damaged line starts as a record does, but cannot be read. An Undated one is a whole record of zap that has no time.
const (
	NotARecord Result = iota
	Damaged
	Undated
	Decoded
)

// format is one way in which a line can hold a record.
type format struct {
	// starts is a cheap test of the start of a line. The first format whose test it passes decides.
	starts func(line []byte) bool
	// decode is called only for a line that passes starts. It may change r whatever the result.
	decode func(r *Record, line []byte) Result
}

var formats = [...]format{
	{starts: startsLikeKlog, decode: decodeKlog},
	{starts: audit.HasUsualStart, decode: decodeAudit},
	{starts: startsLikeJSON, decode: decodeJSON},
	{starts: startsLikeCapnslog, decode: decodeCapnslog},
	{starts: startsLikeRaft, decode: decodeRaft},
	{starts: startsLikeLogrus, decode: decodeLogrus},
	{starts: startsLikeLogrusTerminal, decode: decodeLogrusTerminal},
	{starts: StartsBare, decode: decodeBare},
	{starts: audit.IsLegacy, decode: decodeLegacyAudit},
}

// Decode reads a line, without its framing and indentation, into r. The caller
// sets cut if it knows that the end of the line is missing.
func (r *Record) Decode(line []byte, cut bool) Result {
	r.Cut = cut
	for i := range formats {
		if formats[i].starts(line) {
			return formats[i].decode(r, line)
		}
	}
	return NotARecord
}

// Starts reports whether a line is surely a component's own: it starts a record
// that has a header, or belongs to a trace.
func Starts(line []byte) bool {
	return KlogMessageAt(line) > 0 || scan.HasAnyPrefix(line, `{"`, "Trace[") ||
		startsLikeCapnslog(line) || startsLikeRaft(line) || startsLikeLogrus(line) || startsLikeLogrusTerminal(line)
}

// IsUsualJSON recognizes a record of klog, zap or the audit log by its first members.
func IsUsualJSON(line []byte) bool {
	if rest, found := scan.CutPrefix(line, `{"level":"`); found {
		_, rest, _ = scan.CutByte(rest, '"')
		rest, found = scan.CutPrefix(rest, `,"ts":`)
		_, rest, _ = scan.CutByte(rest, ',')
		return found && scan.HasAnyPrefix(rest, `"caller":`, `"logger":`)
	}
	if rest, found := scan.CutPrefix(line, `{"ts":`); found {
		// zap's time is a string, and its level must come first.
		return !scan.HasPrefix(rest, `"`)
	}
	return audit.HasUsualStart(line)
}

// SeverityOfLetter reads the letter by which klog and capnslog give a level.
func SeverityOfLetter(letter byte) Severity {
	switch letter {
	case 'W':
		return Warning
	case 'E':
		return Error
	case 'F', 'C':
		return Fatal
	default:
		return Info
	}
}

// severityOfLevel reads the word by which zap and logrus give a level.
func severityOfLevel(level []byte) Severity {
	switch string(level) {
	case "warn", "warning":
		return Warning
	case "error":
		return Error
	case "dpanic", "panic", "fatal":
		return Fatal
	default:
		return Info
	}
}
