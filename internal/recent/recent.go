// Package recent spares most events a look-up in a map whose key is made of strings.
//
// The parser gives a name that recurs as the very same string each time. So a Cache
// looks only at where its keys lie in memory, and never reads or hashes their text.
// BenchmarkCache compares it with a map.
package recent

import "unsafe"

// Key is the strings of a map's key.
type Key [4]string

const slotBits = 9

// Cache stands in front of a map, and may forget any value. The zero Cache is empty.
type Cache[V any] struct {
	slots *[1 << slotBits]slot[V]
}

type slot[V any] struct {
	// key keeps its strings alive, so no other text can come to lie in their place.
	key   Key
	value V
}

// Of returns the place of a key's value, for the caller to fill in if it is zero.
// The place is valid until the next call.
func (c *Cache[V]) Of(key *Key) *V {
	if c.slots == nil {
		c.slots = new([1 << slotBits]slot[V])
	}
	s := &c.slots[key.slot()]
	if !s.key.is(key) {
		*s = slot[V]{key: *key}
	}
	return &s.value
}

// Clear forgets every value.
func (c *Cache[V]) Clear() { c.slots = nil }

func (k *Key) slot() uint64 {
	// Multiplying by 2⁶⁴ over the golden ratio spreads nearby addresses.
	const spread = 0x9e3779b97f4a7c15
	sum := addressOf(k[0]) + addressOf(k[1])*3 + addressOf(k[2])*5 + addressOf(k[3])*9
	return sum * spread >> (64 - slotBits)
}

func (k *Key) is(other *Key) bool {
	return isSame(k[0], other[0]) && isSame(k[1], other[1]) && isSame(k[2], other[2]) && isSame(k[3], other[3])
}

func isSame(a, b string) bool { return len(a) == len(b) && addressOf(a) == addressOf(b) }

func addressOf(s string) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.StringData(s)))) }
