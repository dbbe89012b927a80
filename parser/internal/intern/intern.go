// Package intern spares the allocation of names that recur in a log, such as
// those of webhooks and clients. BenchmarkTable measures the gain.
package intern

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// Table remembers recent names. The zero value is empty.
type Table [1024]string

// Get returns scan.Text(b), without allocating if it did so recently.
func (t *Table) Get(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	name := t.slot(b)
	if *name != string(b) {
		*name = scan.Text(b)
	}
	return *name
}

// Recall returns b as a string if Get did so recently, or if b is empty.
func (t *Table) Recall(b []byte) (string, bool) {
	if len(b) == 0 {
		return "", true
	}
	name := *t.slot(b)
	return name, name == string(b)
}

// slot uses a hash that is weak but cheap. A collision costs only an allocation.
func (t *Table) slot(b []byte) *string {
	n := len(b)
	hash := n*41 + int(b[n/4])*131 + int(b[n/2])*29 + int(b[n*3/4])*7 + int(b[n-1])
	return &t[uint(hash)%uint(len(t))]
}
