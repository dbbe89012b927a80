// Package intern spares the allocation of names that recur in a log, such as
// those of webhooks and clients. BenchmarkTable measures the gain.
package intern

import (
	"encoding/binary"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

const pairBits = 9

// Table remembers recent names. The zero value is empty.
type Table [1 << pairBits]pair

// pair holds two names of one hash, so that they do not keep pushing each other out.
type pair struct{ newer, older string }

// Get returns scan.Text(b), without allocating if it did so recently.
func (t *Table) Get(b []byte) string {
	name, found := t.Recall(b)
	if !found {
		name = scan.Text(b)
		p := &t[hash(b)]
		*p = pair{newer: name, older: p.newer}
	}
	return name
}

// Recall returns b as a string if Get did so recently, or if b is empty.
func (t *Table) Recall(b []byte) (name string, found bool) {
	if len(b) == 0 {
		return "", true
	}
	p := &t[hash(b)]
	if p.newer == string(b) {
		return p.newer, true
	}
	return p.older, p.older == string(b)
}

// hash looks only at the start, the middle and the end. A collision costs no more than an allocation.
func hash(b []byte) uint64 {
	const word = 8
	n := len(b)
	sum := uint64(n)
	if n < word {
		sum += uint64(b[0])<<8 + uint64(b[n/2])<<16 + uint64(b[n-1])<<24
	} else {
		sum += binary.LittleEndian.Uint64(b) + binary.LittleEndian.Uint64(b[(n-word)/2:])*3 + binary.LittleEndian.Uint64(b[n-word:])*5
	}
	return scan.Spread(sum, pairBits)
}
