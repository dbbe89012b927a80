// Package activity tells from audit logs what clients did to a cluster: who
// loaded an apiserver, who made a resource grow, and who changed what.
//
// Each of its logs takes facts in bounded memory. The requests of one file come
// roughly in order of time, and the files come in any order.
package activity

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Place is where a request was logged.
type Place struct {
	Process *facts.Process
	File    string
	Line    int64
}

func placeOf(f *facts.Fact) Place { return Place{Process: f.Process, File: f.File, Line: f.Line} }

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// clientOf returns the user of a request. All nodes are one client, since they run one program.
func clientOf(e *parser.AuditedRequest) string { return facts.UserLabel(e.User, true) }

// makeRoom halves a map that has reached its limit, and keeps the values that sort first.
func makeRoom[K comparable, V any](m map[K]V, limit int, compare func(a, b V) int) {
	if len(m) < limit {
		return
	}
	firstDropped := slices.SortedFunc(maps.Values(m), compare)[limit/2]
	maps.DeleteFunc(m, func(_ K, value V) bool { return compare(value, firstDropped) >= 0 })
}
