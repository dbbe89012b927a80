// Package intern spares the allocation of names that recur in a log, such as
// those of webhooks and clients. BenchmarkTable measures the gain.
package intern

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// Table remembers recent names. The zero value is empty.
type Table [256]string

// Get returns scan.Text(b), without allocating if it did so recently.
func (t *Table) Get(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	// The hash is weak but cheap, and a collision costs only an allocation.
	hash := len(b)*41 + int(b[0])*13 + int(b[len(b)/2])*5 + int(b[len(b)-1])
	name := &t[uint(hash)%uint(len(t))]
	if *name != string(b) {
		*name = scan.Text(b)
	}
	return *name
}
