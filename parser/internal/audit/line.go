package audit

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// usualStart is how kube-apiserver begins each event.
const usualStart = `{"kind":"Event","apiVersion":"audit.k8s.io/`

// HasUsualStart reports whether a line starts as kube-apiserver writes it.
// Decode also recognizes an event whose members a log shipper has put in another order.
func HasUsualStart(line []byte) bool { return scan.HasPrefix(line, usualStart) }

// MayStart is HasUsualStart for a line of which only a part has arrived.
func MayStart(part []byte) bool {
	return len(part) > 0 && scan.HasPrefix(part, usualStart[:min(len(part), len(usualStart))])
}

// IsLegacy reports whether a line is in the text format of --audit-log-format=legacy.
// Its leading time may have been taken for a frame.
func IsLegacy(line []byte) bool {
	const start = `AUDIT: id="`
	_, afterTime, _ := scan.CutByte(line, ' ')
	return scan.HasPrefix(line, start) || scan.HasPrefix(afterTime, start) && scan.IsDigit(line[0])
}

// Find returns where the event in the head of a line starts, after any frame, or -1.
func Find(head []byte) int {
	const longestFrame = 512
	start := bytes.IndexByte(head[:min(len(head), longestFrame)], '{')
	var e Event
	if start < 0 || !e.Decode(head[start:]) {
		return -1
	}
	return start
}

// EndBeforeNext takes the line that e was decoded from, and returns the part
// of it from the next event on, or nil. If e is torn, it is decoded again without that part.
func (e *Event) EndBeforeNext(line []byte) (rest []byte) {
	from := 1
	if e.Closed {
		from = len(line) - e.unread
	}
	next := bytes.Index(line[from:], []byte(usualStart))
	if next < 0 {
		return nil
	}
	if !e.Closed {
		e.Decode(line[:from+next])
	}
	return line[from+next:]
}
