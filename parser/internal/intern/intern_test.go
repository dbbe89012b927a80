package intern

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

func TestNamesThatCollideStayApart(t *testing.T) {
	var table Table
	// These differ only in a byte that the hash leaves out.
	for _, name := range []string{"a1bcd", "a2bcd", "a1bcd", "a3bcd", "a1bcd", "a2bcd", ""} {
		if got := table.Get([]byte(name)); got != name {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}

func TestTwoNamesThatCollideAreBothRemembered(t *testing.T) {
	var table Table
	names := [][]byte{[]byte("a1bcd"), []byte("a2bcd")}
	if hash(names[0]) != hash(names[1]) {
		t.Fatal("the names do not collide")
	}
	for _, name := range names {
		table.Get(name)
	}
	for _, name := range names {
		if _, found := table.Recall(name); !found {
			t.Errorf("%s was forgotten", name)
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
