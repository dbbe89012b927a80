package parser

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// reader makes the event of a record that is too complex for a rule of the catalog.
// Anchoring it to the start of the message keeps a client's text further along from counting.
type reader struct {
	prefix string
	// exact makes prefix the whole message.
	exact bool
	// holds must also be in the message, if it is set.
	holds string
	read  func(p *Parser, r *record.Record)
}

// readerIndex holds readers by the first byte of their prefix. It is never changed.
type readerIndex [256][]reader

func indexReaders(readers []reader) *readerIndex {
	var index readerIndex
	for _, r := range readers {
		index[r.prefix[0]] = append(index[r.prefix[0]], r)
	}
	return &index
}

// find also takes a quoted message that has not been cut from its attributes.
func (x *readerIndex) find(message []byte) *reader {
	if len(message) == 0 {
		return nil
	}
	readers := x[message[0]]
	for i := range readers {
		r := &readers[i]
		rest, found := scan.CutPrefix(message, r.prefix)
		if found && (!r.exact || len(rest) == 0 || rest[0] == '"') {
			return r
		}
	}
	return nil
}

// applyReader reports whether a reader took the record.
func (p *Parser) applyReader(r *record.Record) bool {
	index := klogReaders
	if r.Format == record.Zap || r.Format == record.Capnslog {
		index = etcdReaders
	}
	found := index.find(r.Message)
	if found == nil {
		return false
	}
	r.Resolve()
	if !scan.Contains(r.Message, found.holds) {
		return false
	}
	found.read(p, r)
	return true
}
