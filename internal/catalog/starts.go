package catalog

import (
	"encoding/binary"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Starts looks at this many bytes of a message: the long start where a prefix
// has one, since many harmless messages share their first word with a rule.
const (
	longStart  = 12
	shortStart = 4
)

// Starts is a set of the ways in which messages begin. One look-up in it rules
// out most records, which is what keeps the parser's fast path fast.
type Starts struct {
	// long and short hold hashes of starts, and first the first byte of any shorter prefix.
	long, short hashSet
	first       [256]bool
}

// StartsOutsideEtcd returns the start of every message that can make an event in
// the log of another component than etcd. Many of etcd's start with a member's
// ID, so that its rules would let through any word from "a" to "f".
func (c *Catalog) StartsOutsideEtcd() *Starts { return &c.counting.startsOutsideEtcd }

// Add puts in every message that starts with prefix.
func (s *Starts) Add(prefix string) {
	switch {
	case prefix == "":
		for first := range s.first {
			s.first[first] = true
		}
	case len(prefix) < shortStart:
		s.first[prefix[0]] = true
	case len(prefix) < longStart:
		s.short.add(shortStartOf([]byte(prefix)))
	default:
		s.long.add(longStartOf([]byte(prefix)))
	}
}

// MayHave errs towards true.
func (s *Starts) MayHave(message []byte) bool {
	return len(message) < longStart || s.long.mayHave(longStartOf(message)) || s.short.mayHave(shortStartOf(message)) || s.first[message[0]]
}

func shortStartOf(text []byte) uint64 { return uint64(binary.LittleEndian.Uint32(text)) }

func longStartOf(text []byte) uint64 {
	return binary.LittleEndian.Uint64(text) + uint64(binary.LittleEndian.Uint32(text[8:]))
}

const hashBits = 13

// hashSet has a bit for each hash, so that it stays in the processor's nearest cache.
type hashSet [1 << hashBits / 64]uint64

func (h *hashSet) add(n uint64) {
	bit := scan.Spread(n, hashBits)
	h[bit/64] |= 1 << (bit % 64)
}

func (h *hashSet) mayHave(n uint64) bool {
	bit := scan.Spread(n, hashBits)
	return h[bit/64]&(1<<(bit%64)) != 0
}
