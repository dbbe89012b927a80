package lines

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// CutFlattened splits the first line off a flattened log: one that has had its
// newlines turned into spaces, as happens in tickets and shell variables.
func CutFlattened(text []byte) (line, rest []byte, found bool) {
	for i := 0; ; i++ {
		n := bytes.IndexByte(text[i:], ' ')
		if n < 0 {
			return text, nil, false
		}
		i += n
		next := text[i+1:]
		// A trace's first line has its "Trace[" after a klog header, not after
		// a newline. The lines that close a span end in ")]" or "]]".
		afterHeader := i > 1 && text[i-1] == ']' && scan.IsDigit(text[i-2])
		startsRecord := record.KlogMessageAt(next) > 0 || scan.HasAnyPrefix(next, `{"level":"`, `{"ts":`)
		if startsRecord || trace.PrefixLen(next) > 0 && !afterHeader {
			return text[:i], next, true
		}
	}
}

// IsFlattened knows a flattened log that was given a newline afterwards, by an
// editor or by a title above it. klog pads the PID of a header and no client
// can change that, so a real line never passes, whatever it holds.
func IsFlattened(line []byte) bool {
	const paddedPID, enoughLines = 7, 8
	if len(line) <= record.KlogStampEnd+1 || line[record.KlogStampEnd+1] == ' ' || record.KlogMessageAt(line) == 0 {
		return false
	}
	if pidWidth := bytes.IndexByte(line[record.KlogStampEnd+1:], ' '); pidWidth < 0 || pidWidth >= paddedPID {
		return false
	}
	for range enoughLines {
		_, rest, found := CutFlattened(line)
		if !found {
			return false
		}
		line = rest
	}
	return true
}
