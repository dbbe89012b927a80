package record

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// KlogStampEnd is where the time ends in a klog header.
const KlogStampEnd = len("I1225 10:06:34.726946")

// UnhandledError is the message under which Kubernetes logs many errors from 1.31.
const UnhandledError = "Unhandled Error"

// IsKlogLetter reports whether a klog header can start with c.
func IsKlogLetter(c byte) bool { return c == 'I' || c == 'E' || c == 'W' || c == 'F' }

func startsLikeKlog(line []byte) bool {
	return len(line) > 8 && line[5] == ' ' && line[8] == ':' && scan.IsDigit(line[1]) && IsKlogLetter(line[0])
}

// StartsLikeKlogText is a cheap test for the lines that most logs consist of:
// those that start as a klog record or a line of a trace does.
func StartsLikeKlogText(line []byte) bool {
	return startsLikeKlog(line) || scan.HasPrefix(line, "Trace[")
}

// KlogMessageAt returns where the message starts after the header
// "Lmmdd hh:mm:ss.uuuuuu PID file.go:LINE] ", or 0 if line has no such header.
func KlogMessageAt(line []byte) int {
	if len(line) <= KlogStampEnd || !IsKlogLetter(line[0]) || !clock.IsKlogMinute(line[1:]) {
		return 0
	}
	return KlogMessageAfterMinute(line)
}

// KlogMessageAfterMinute is KlogMessageAt for a line that is longer than
// KlogStampEnd, and is known to be right up to the seconds.
func KlogMessageAfterMinute(line []byte) int {
	const longestHeader = 160
	if line[KlogStampEnd] != ' ' || line[1+clock.KlogSecondLen] != '.' || !clock.IsSecond(line[1+clock.KlogMinuteLen:]) {
		return 0
	}
	end := KlogStampEnd + bytes.IndexByte(line[KlogStampEnd:], ']')
	if end < KlogStampEnd || end > longestHeader || !scan.IsDigit(line[end-1]) {
		return 0
	}
	return min(end+len("] "), len(line))
}

// KlogStamp returns the stamp of a line that has a klog header.
func KlogStamp(line []byte) clock.Stamp {
	return clock.Stamp{Format: clock.Klog, Text: line[1:KlogStampEnd]}
}

func decodeKlog(r *Record, line []byte) Result {
	at := KlogMessageAt(line)
	if at == 0 {
		return Damaged
	}
	r.DecodeKlog(line, at)
	return Decoded
}

// DecodeKlog reads a line for which KlogMessageAt gave messageAt.
func (r *Record) DecodeKlog(line []byte, messageAt int) {
	r.Reset(KlogText, SeverityOfLetter(line[0]), line[messageAt:])
	r.Stamp = KlogStamp(line)
	r.Caller = line[KlogStampEnd:messageAt]
	if quoted, found := scan.CutPrefix(r.Message, `"`); found {
		message, attributes, _ := scan.CutQuoted(quoted)
		if !isProse(attributes) {
			r.Message, r.Attributes = message, attributes
			r.Quoted = true
		}
	}
	r.unwrap()
}

// isProse tells the rest of a printf message that starts with a quoted name, as `"ttl" is disabled` does, from attributes.
func isProse(rest []byte) bool {
	return scan.HasAnyPrefix(rest, " is ", " has ", " was ")
}

// unwrap makes the error of an "Unhandled Error" record its message, as it was before Kubernetes 1.31.
func (r *Record) unwrap() {
	if string(r.Message) == UnhandledError {
		r.Message = r.RawAttr("err")
		r.Wrapped = true
	}
}
