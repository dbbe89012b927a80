package intern

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

func TestNamesThatCollideStayApart(t *testing.T) {
	var table Table
	// These differ only in a byte that the hash leaves out.
	for _, name := range []string{"1abcd", "2abcd", "1abcd", ""} {
		if got := table.Get([]byte(name)); got != name {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}

// BenchmarkTable takes the names of one slow write.
//
//	go test -run='^$' -bench=. ./parser/internal/intern
func BenchmarkTable(b *testing.B) {
	var names [][]byte
	for _, name := range []string{"coordination.k8s.io", "leases", "kube-scheduler", "10.0.0.7", "coordination.k8s.io", "leases"} {
		names = append(names, []byte(name))
	}
	kept := make([]string, len(names))
	run := func(get func([]byte) string) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for i, name := range names {
					kept[i] = get(name)
				}
			}
		}
	}
	b.Run("remembered", run(new(Table).Get))
	b.Run("plain", run(scan.Text))
}
