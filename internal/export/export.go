// Package export reads control-plane logs as managed clusters, log stores and
// log shippers give them out, and hands the parser the entries that they hold.
//
// A container (containers.go) is a way of saving records with named fields: JSON,
// CSV or prefixed lines. A shape (shapes.go) says in which fields of a record the
// line, the time and the writer stand. What the line means is left to the parser.
//
// Live reads an export line by line as it arrives. For saved files, Detect finds
// the container, and a Sorter puts the entries back in order.
package export

import "github.com/kubelogexporter/kubelog_exporter/parser"

// MaxRecord is the size of the largest record, and of the longest line that holds a batch of records.
const MaxRecord = 16 << 20

// Entry is a parser's entry, with what it takes to select and sort it.
type Entry struct {
	parser.Entry
	// Foreign marks a message of a program that is no part of the control plane.
	Foreign bool

	glance parser.Glance
	// hash is the same for equal messages of one writer.
	hash uint64
	// unique is set if the message has an ID, so that another with its hash is a copy.
	unique bool
}
