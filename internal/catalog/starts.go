package catalog

import "encoding/binary"

// startLen is how many bytes of a message Starts looks at.
const startLen = 4

// Starts is a set of the ways in which messages begin. One look-up in it rules
// out most records, which is what keeps the parser's fast path fast.
type Starts struct {
	// hashed holds the prefixes of at least startLen bytes, and short the first byte of any other.
	hashed [1 << 13]bool
	short  [256]bool
}

// StartsOutsideEtcd returns the start of every message that can make an event in
// the log of another component than etcd. Many of etcd's start with a member's
// ID, so that its rules would let through any word from "a" to "f".
func (c *Catalog) StartsOutsideEtcd() *Starts { return &c.counting.startsOutsideEtcd }

// Add puts in every message that starts with prefix.
func (s *Starts) Add(prefix string) {
	switch {
	case prefix == "":
		for first := range s.short {
			s.short[first] = true
		}
	case len(prefix) < startLen:
		s.short[prefix[0]] = true
	default:
		s.hashed[hashStart([]byte(prefix))] = true
	}
}

// MayHave errs towards true.
func (s *Starts) MayHave(message []byte) bool {
	return len(message) < startLen || s.hashed[hashStart(message)] || s.short[message[0]]
}

// hashStart is Fibonacci hashing, to 13 bits.
func hashStart(text []byte) uint32 { return binary.LittleEndian.Uint32(text) * 2654435769 >> (32 - 13) }
