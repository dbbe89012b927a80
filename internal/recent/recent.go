// Package recent spares most events a look-up in a map whose key is made of strings.
//
// The parser gives a name that recurs as the very same string each time. So a Cache
// looks only at where its keys lie in memory, and never reads or hashes their text.
// BenchmarkCache compares it with a map.
package recent

import (
	"unsafe"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Key is the strings of a map's key.
type Key [4]string

const pairBits = 8

// Cache stands in front of a map, and may forget any value. The zero Cache is empty.
type Cache[V any] struct {
	pairs *[1 << pairBits]pair[V]
}

// pair holds two keys of one hash, so that they do not keep pushing each other out.
type pair[V any] struct{ newer, older slot[V] }

type slot[V any] struct {
	// key keeps its strings alive, so no other text can come to lie in their place.
	key   Key
	value V
}

// Of returns the place of a key's value, for the caller to fill in if it is zero.
// The place is valid until the next call.
func (c *Cache[V]) Of(key *Key) *V {
	if c.pairs == nil {
		c.pairs = new([1 << pairBits]pair[V])
	}
	p := &c.pairs[key.hash()]
	if p.newer.key.is(key) {
		return &p.newer.value
	}
	if p.older.key.is(key) {
		return &p.older.value
	}
	*p = pair[V]{newer: slot[V]{key: *key}, older: p.newer}
	return &p.newer.value
}

// Clear forgets every value.
func (c *Cache[V]) Clear() { c.pairs = nil }

func (k *Key) hash() uint64 {
	return scan.Spread(addressOf(k[0])+addressOf(k[1])*3+addressOf(k[2])*5+addressOf(k[3])*9, pairBits)
}

func (k *Key) is(other *Key) bool {
	return isSame(k[0], other[0]) && isSame(k[1], other[1]) && isSame(k[2], other[2]) && isSame(k[3], other[3])
}

func isSame(a, b string) bool { return len(a) == len(b) && addressOf(a) == addressOf(b) }

func addressOf(s string) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.StringData(s)))) }
