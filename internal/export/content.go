package export

import (
	"bytes"
	"regexp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// This file knows just enough about the components' own lines to put them in order.

const (
	klogStampPattern = "0000 00:00:00.000000"
	auditPrefix      = `{"kind":"Event","apiVersion":"audit.k8s.io/`
)

// fits reports whether text starts like a pattern, in which 0 is any digit and + is either sign.
func fits(text []byte, pattern string) bool {
	if len(text) < len(pattern) {
		return false
	}
	// Patterns differ at their ends, so most text is turned away at once.
	for i := len(pattern) - 1; i >= 0; i-- {
		c := text[i]
		matches := c == pattern[i] || pattern[i] == '0' && scan.IsDigit(c) || pattern[i] == '+' && c == '-'
		if !matches {
			return false
		}
	}
	return true
}

// klogStamp returns the month, day and time of a klog header, or nil if text has none.
func klogStamp(text []byte) []byte {
	if !scan.HasAnyPrefix(text, "I", "W", "E", "F") || !fits(text[1:], klogStampPattern) {
		return nil
	}
	return text[1 : 1+len(klogStampPattern)]
}

// klogTimeNear returns the time of a klog header, if some year puts it within a day of near.
func klogTimeNear(text []byte, near time.Time) (time.Time, bool) {
	own, err := time.Parse("0102 15:04:05.000000", string(klogStamp(text)))
	if err != nil {
		return time.Time{}, false
	}
	for year := near.Year() - 1; year <= near.Year()+1; year++ {
		at := own.AddDate(year, 0, 0)
		if at.Sub(near).Abs() <= 24*time.Hour {
			return at, true
		}
	}
	return time.Time{}, false
}

// ownStamp returns a record's own time as text that sorts among records of its format, or nil.
func ownStamp(text []byte) []byte {
	if scan.HasPrefix(text, "{") {
		return scan.Between(text[:min(len(text), 80)], `"ts":`, ",")
	}
	return klogStamp(withoutJournalHeader(text))
}

// journalHeader is the "TIME HOST PROGRAM[PID]: " of journalctl.
var journalHeader = regexp.MustCompile(`^[^"{\[]{0,40}\d\d:\d\d:\d\d\S* \S+ [^\s\[]+\[\d+\]: `)

func withoutJournalHeader(line []byte) []byte {
	if startsRecord(line) {
		return line
	}
	return line[len(journalHeader.Find(line)):]
}

// startsRecord reports whether text is the start of a log record or of a line of a trace.
func startsRecord(text []byte) bool {
	return klogStamp(text) != nil || scan.HasAnyPrefix(text, `{"`, "Trace[") || isCapnslog(text)
}

// isCapnslog recognizes the text format of etcd 3.4.
func isCapnslog(text []byte) bool {
	const stamp = "0000-00-00 00:00:00.000000 "
	return fits(text, stamp) && len(text) > len(stamp) && scan.HasPrefix(text[len(stamp)+1:], " | ")
}

func isAuditEvent(text []byte) bool { return scan.HasPrefix(text, auditPrefix) }

// isComponentJSON recognizes a record of klog, zap or the audit log with its members in their usual order.
func isComponentJSON(text []byte) bool {
	if rest, found := scan.CutPrefix(text, `{"level":"`); found {
		_, rest, _ = scan.CutByte(rest, '"')
		rest, found = scan.CutPrefix(rest, `,"ts":`)
		_, rest, _ = scan.CutByte(rest, ',')
		return found && scan.HasAnyPrefix(rest, `"caller":`, `"logger":`)
	}
	if rest, found := scan.CutPrefix(text, `{"ts":`); found {
		// zap's time is a string, and its level must come first.
		return !scan.HasPrefix(rest, `"`)
	}
	return isAuditEvent(text)
}

// auditTime returns the stageTimestamp of an audit event. It follows the bodies, which may hold anything.
func auditTime(event []byte) (time.Time, bool) {
	const member = `"stageTimestamp":"`
	start := bytes.LastIndex(event, []byte(member))
	if start < 0 {
		return time.Time{}, false
	}
	stamp, _, _ := scan.CutByte(event[start+len(member):], '"')
	at, err := time.Parse(time.RFC3339, string(stamp))
	return at, err == nil && isPlausible(at)
}

// cutCRI takes off the container runtime's "TIME STREAM TAG ", which some shippers leave on the line.
func cutCRI(text []byte) (stamp, content []byte, partial, found bool) {
	if !fits(text, "0000-00-00T00:00:00") {
		return nil, text, false, false
	}
	stamp, rest, _ := scan.CutByte(text, ' ')
	if !scan.HasAnyPrefix(rest, "stderr F", "stdout F", "stderr P", "stdout P") {
		return nil, text, false, false
	}
	rest = rest[len("stderr "):]
	return stamp, scan.TrimPrefix(rest[1:], " "), rest[0] == 'P', true
}

// cutTraceID splits "Trace[ID]: REST".
func cutTraceID(text []byte) (id, rest []byte, found bool) {
	const longestID = 32
	rest, found = scan.CutPrefix(text, "Trace[")
	if !found {
		return nil, nil, false
	}
	id, rest, found = scan.Cut(rest, "]: ")
	return id, rest, found && len(id) <= longestID
}

func isTraceLine(text []byte) bool { return scan.HasPrefix(text, "Trace[") }

// traceOf returns the ID of the trace that text is a line of, or nil.
func traceOf(text []byte) (id []byte, isHeader bool) {
	if klogStamp(text) != nil {
		_, text, _ = scan.Cut(text, "] ")
		isHeader = true
	}
	id, _, found := cutTraceID(text)
	if !found {
		return nil, false
	}
	return id, isHeader
}
