package input

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// withoutRepeats keeps one name of each file on disk: the one that says most about it.
func (w *walker) withoutRepeats(entries []*entry) []*entry {
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.nameRank(), b.nameRank()) })
	var kept []*entry
	for _, e := range entries {
		if w.seen[e.id] {
			e.argument.accountedFor = true
			continue
		}
		if e.id != (fileID{}) {
			w.seen[e.id] = true
		}
		kept = append(kept, e)
	}
	return kept
}

// nameRank is lowest for the best name of a file.
func (e *entry) nameRank() int {
	const (
		namesContainer = iota
		givenByUser
		found
	)
	switch {
	case e.location.Container != "":
		return namesContainer
	case e.named:
		return givenByUser
	default:
		return found
	}
}

// copies finds the files that are there twice: plain and compressed, or under
// pods/ and containers/. Such copies start with the same line.
type copies struct {
	seed maphash.Seed
	// read is keyed by the hash of a copyKey, which keeps a file to a few bytes.
	read map[uint64]*readFile
}

// readFile is how much of a file, or of its longest copy, has been read.
type readFile struct{ size int64 }

type copyKey struct {
	log, stem string
	isLink    bool
	firstLine uint64
}

func newCopies() copies {
	return copies{seed: maphash.MakeSeed(), read: map[uint64]*readFile{}}
}

func (c copies) firstLineOf(head []byte) uint64 {
	line, _, _ := bytes.Cut(head[:min(len(head), bufferSize)], []byte("\n"))
	return maphash.Bytes(c.seed, line)
}

// originalOf returns the file of which this one is a copy, or nil.
func (c copies) originalOf(l identity.Location, firstLine uint64) *readFile {
	namesake := copyKey{log: l.Log, stem: l.Stem, firstLine: firstLine}
	inOtherTree := copyKey{log: l.Log, isLink: !l.IsLink, firstLine: firstLine}
	return cmp.Or(c.read[c.hash(namesake)], c.read[c.hash(inOtherTree)])
}

func (c copies) add(l identity.Location, firstLine uint64, file *readFile) {
	c.read[c.hash(copyKey{log: l.Log, stem: l.Stem, firstLine: firstLine})] = file
	c.read[c.hash(copyKey{log: l.Log, isLink: l.IsLink, firstLine: firstLine})] = file
}

func (c copies) hash(key copyKey) uint64 { return maphash.Comparable(c.seed, key) }
