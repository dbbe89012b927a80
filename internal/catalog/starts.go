package catalog

import "encoding/binary"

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
	long, short [1 << 13]bool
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
		s.short[hashShort([]byte(prefix))] = true
	default:
		s.long[hashLong([]byte(prefix))] = true
	}
}

// MayHave errs towards true.
func (s *Starts) MayHave(message []byte) bool {
	return len(message) < longStart || s.long[hashLong(message)] || s.short[hashShort(message)] || s.first[message[0]]
}

func hashShort(text []byte) uint64 { return fibonacciHash(uint64(binary.LittleEndian.Uint32(text))) }

func hashLong(text []byte) uint64 {
	return fibonacciHash(binary.LittleEndian.Uint64(text) + uint64(binary.LittleEndian.Uint32(text[8:])))
}

// fibonacciHash gives 13 bits.
func fibonacciHash(n uint64) uint64 { return n * 0x9e3779b97f4a7c15 >> (64 - 13) }
