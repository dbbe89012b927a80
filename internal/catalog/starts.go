package catalog

import "math"

// Starts is a set of the first two bytes of messages. One look-up in it rules
// out most records, which is what keeps the parser's fast path fast.
type Starts [256][256 / 64]uint64

// Starts returns the start of every message for which MayMatch can be true.
func (c *Catalog) Starts() *Starts { return &c.counting.starts }

// Add puts in every message that starts with prefix.
func (s *Starts) Add(prefix string) {
	anySecond := [...]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	switch len(prefix) {
	case 0:
		for first := range s {
			s[first] = anySecond
		}
	case 1:
		s[prefix[0]] = anySecond
	default:
		s[prefix[0]][prefix[1]/64] |= 1 << (prefix[1] % 64)
	}
}

// Has reports whether a message can start with these two bytes.
func (s *Starts) Has(first, second byte) bool { return s[first][second/64]&(1<<(second%64)) != 0 }
