// Package export reads control-plane logs as managed clusters, log stores and
// log shippers give them out, and restores the lines that the components wrote.
//
// Every export is a sequence of records with named fields, whether it is saved
// as JSON, as CSV or as prefixed text. The table in shapes.go says in which
// fields the line, the time and the writer stand. An Unwrapper reads a live log
// line by line. For saved files, Detect recognizes an export and a Sorter puts
// its entries back in order.
//
// The parser calls this package, so components are plain strings here.
package export

import "time"

// MaxRecord is the size of the largest record, and of the longest line that holds a batch of records.
const MaxRecord = 16 << 20

// Entry is one message of an export.
type Entry struct {
	// Time is the export's time for the message, or zero if it gives none.
	Time time.Time
	// Component is the name of a control-plane program, or empty if the export does not say.
	// An audit event has that of the apiserver.
	Component string
	// Instance tells apart the writers in one export. It is empty if the export does not.
	Instance string
	// Foreign marks a message of a program that is no part of the control plane.
	Foreign bool
	// Text is what the component wrote, without the last newline. It may have several lines.
	Text []byte
	// Partial marks a piece of a long line, which goes on in the writer's next entry.
	Partial bool
	// Line is where the message stands in its file, counting from 1.
	Line int64

	// roughTime is set if Time may be in any zone, or has lost digits.
	roughTime bool
	// identity is the same for two copies of an entry. It is 0 for a shape that has no copies.
	identity uint64
}

// AppendTime appends, in RFC 3339, the time from which a parser may take the year and the zone of
// the entry's klog header. It appends nothing if there is none.
func (e *Entry) AppendTime(b []byte) []byte {
	if e.Time.IsZero() {
		return b
	}
	at := e.Time
	if e.roughTime {
		// A browser's local time must not pass for UTC. The header is taken as UTC instead.
		if own, ok := klogTimeNear(e.Text, at); ok {
			at = own
		}
	}
	return at.UTC().AppendFormat(b, "2006-01-02T15:04:05.000000000Z")
}
