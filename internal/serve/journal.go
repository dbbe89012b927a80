package serve

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
)

// The journal holds what has changed since the checkpoint's file was written,
// one entry to a line. The file is a complete checkpoint without it, only an
// older one. So a release that knows no journal, or finds a damaged one, still
// counts exactly: it has more to read again.

// journalEntry turns one document into the next. It names both by their checksums.
type journalEntry struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Edits []edit `json:"edits"`
}

// edit gives the next lines of the new document: Keep lines of the old one from the index At, or else the one line Text.
type edit struct {
	At   int    `json:"at,omitzero"`
	Keep int    `json:"keep,omitzero"`
	Text string `json:"text,omitempty"`
}

// digest is what must be remembered of a document to tell what has changed in the next.
type digest struct {
	checksum string
	// lines holds a hash of each line.
	lines []uint64
}

func digestOf(doc document, seed maphash.Seed) digest {
	d := digest{checksum: doc.checksum(), lines: make([]uint64, len(doc))}
	for i, line := range doc {
		d.lines[i] = maphash.Bytes(seed, line)
	}
	return d
}

// diff returns the entry that leads from an old document to doc, whose digest is next.
func diff(old, next digest, doc document) journalEntry {
	indexes := make(map[uint64]int, len(old.lines))
	for i, hash := range old.lines {
		indexes[hash] = i
	}
	var edits []edit
	for i, hash := range next.lines {
		if len(edits) > 0 && edits[len(edits)-1].goesOnWith(old, hash) {
			edits[len(edits)-1].Keep++
		} else if at, found := indexes[hash]; found {
			edits = append(edits, edit{At: at, Keep: 1})
		} else {
			edits = append(edits, edit{Text: string(doc[i])})
		}
	}
	return journalEntry{From: old.checksum, To: next.checksum, Edits: edits}
}

// goesOnWith reports whether the lines that e keeps are followed by one of this hash.
func (e edit) goesOnWith(old digest, hash uint64) bool {
	following := e.At + e.Keep
	return e.Keep > 0 && following < len(old.lines) && old.lines[following] == hash
}

// textSize is how many bytes of the new document the entry must spell out.
func (j journalEntry) textSize() int {
	size := 0
	for _, e := range j.Edits {
		size += len(e.Text)
	}
	return size
}

// apply reports false for an entry that cannot have been made from old.
func (j journalEntry) apply(old document) (document, bool) {
	const mostLines = 1 << 21
	doc := make(document, 0, len(old))
	for _, e := range j.Edits {
		switch {
		case e.Keep == 0:
			doc = append(doc, []byte(e.Text))
		case e.At < 0 || e.Keep < 0 || e.Keep > len(old)-e.At || len(doc) > mostLines:
			return nil, false
		default:
			doc = append(doc, old[e.At:e.At+e.Keep]...)
		}
	}
	return doc, true
}

// replayJournal returns the newest document that the journal leads to from
// base. It stops at an entry that a kill cut short, and at one that belongs to
// another checkpoint.
func replayJournal(base document, journal []byte) document {
	doc := base
	checksum := base.checksum()
	for line := range bytes.Lines(journal) {
		var entry journalEntry
		if err := json.Unmarshal(line, &entry); err != nil || entry.From != checksum {
			break
		}
		next, ok := entry.apply(doc)
		if !ok {
			break
		}
		doc = next
		checksum = entry.To
	}
	if doc.checksum() != checksum {
		return base
	}
	return doc
}
