package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The tables of a Builder, with what their keys hold.
const (
	txnTable     = iota // resource, value: operation
	etcdTable           // resource, kind: etcdRequest or etcdApply, value: operation
	requestTable        // resource, value: verb
	clientTable         // name, value: cause
	webhookTable        // name, kind: mode, value: reason
	denialTable         // name, kind
	leaseTable          // name, kind
	signalTable         // name: subject, kind, value
	faultTable          // value
	tableCount
)

// The kinds of keys, as the JSON gives them.
const (
	webhookDenial         = "webhook_denial"
	leaseLost             = "lease_lost"
	etcdServerEvent       = "etcd_server_event"
	etcdClientError       = "etcd_client_error"
	apiserverEvent        = "apiserver_event"
	authenticationFailure = "authentication_failure"
)

const (
	maxRows = 1000
	other   = "other"
)

// key names a row. name and group come from the log; kind and value are from closed sets.
type key struct {
	name, group, kind, value string
}

func resourceKey(r parser.Resource, kind, value string) key {
	return key{metrics.CleanLabel(r.Name), metrics.CleanLabel(r.Group), kind, value}
}

func (k key) folded() key {
	if k.name != "" {
		k.name, k.group = other, other
	}
	return k
}

type row struct {
	key
	*stat
}

// heaviestFirst orders rows by their total time, then by their count.
func heaviestFirst(a, b row) int {
	if order := cmp.Or(cmp.Compare(b.micros, a.micros), cmp.Compare(b.count, a.count)); order != 0 {
		return order
	}
	if a.name != b.name {
		return cmp.Compare(a.name, b.name)
	}
	return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.kind, b.kind), cmp.Compare(a.value, b.value), comparePlaces(a.first, b.first))
}

type stats map[key]*stat

func (m *stats) of(k key) *stat {
	s := (*m)[k]
	if s == nil {
		if *m == nil {
			*m = stats{}
		}
		s = &stat{}
		(*m)[k] = s
	}
	return s
}

func (m stats) appendTo(rows []row) []row {
	for k, s := range m {
		rows = append(rows, row{k, s})
	}
	return rows
}

// keepHeaviest returns the n heaviest rows, and folds the others into m.
func (m *stats) keepHeaviest(rows []row, n int) []row {
	slices.SortFunc(rows, heaviestFirst)
	n = min(n, len(rows))
	for _, r := range rows[n:] {
		m.of(r.folded()).merge(r.stat)
	}
	return slices.Delete(rows, n, len(rows))
}

// table holds a stat for each key, exactly while there are at most maxRows.
// Past that it holds the heaviest rows of single files and folds the rest into
// "other". Choosing among whole files' rows, and not among running totals, is
// what makes the result the same in any order of files.
type table struct {
	// file holds the rows of the file being read.
	file stats
	// exact holds those of the earlier files, until the table has overflowed.
	exact      stats
	overflowed bool
	// heaviest and rest hold them too, for when it has.
	heaviest []row
	rest     stats
}

func (t *table) add(k key, o occurrence) {
	if len(t.file) == maxRows && t.file[k] == nil {
		kept := t.rest.keepHeaviest(t.file.appendTo(nil), maxRows/2)
		clear(t.file)
		for _, r := range kept {
			t.file[r.key] = r.stat
		}
		t.exact, t.overflowed = nil, true
	}
	t.file.of(k).add(o)
}

func (t *table) endFile() {
	if !t.overflowed {
		for k, s := range t.file {
			t.exact.of(k).merge(s)
		}
		if len(t.exact) > maxRows {
			t.exact, t.overflowed = nil, true
		}
	}
	if t.heaviest = t.file.appendTo(t.heaviest); len(t.heaviest) > maxRows*3/2 {
		t.heaviest = t.rest.keepHeaviest(t.heaviest, maxRows)
	}
	t.file = nil
}

// rows returns a copy of the table, heaviest first, and whether names were folded.
func (t *table) rows() (rows []row, folded bool) {
	all := mergeRows(t.exact.appendTo(t.file.appendTo(nil)))
	if folded = t.overflowed || len(all) > maxRows; folded {
		rest := mergeRows(t.rest.appendTo(nil))
		kept := rest.keepHeaviest(t.file.appendTo(slices.Clone(t.heaviest)), maxRows)
		all = mergeRows(rest.appendTo(kept))
	}
	rows = all.appendTo(nil)
	slices.SortFunc(rows, heaviestFirst)
	return rows, folded
}

func mergeRows(rows []row) stats {
	var all stats
	for _, r := range rows {
		all.of(r.key).merge(r.stat)
	}
	return all
}

// regroup merges the rows to which by gives the same key.
func regroup(rows []row, by func(key) key) []row {
	var all stats
	for _, r := range rows {
		all.of(by(r.key)).merge(r.stat)
	}
	rows = all.appendTo(nil)
	slices.SortFunc(rows, heaviestFirst)
	return rows
}

func byName(k key) key  { return key{name: k.name, group: k.group} }
func byValue(k key) key { return key{value: k.value} }

// pick returns the rows of a kind that have one of the values, or any value if none is given.
func pick(rows []row, kind string, values ...string) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return r.kind != kind || len(values) > 0 && !slices.Contains(values, r.value)
	})
}

func sum(rows []row) *stat {
	var all stat
	for _, r := range rows {
		all.merge(r.stat)
	}
	return &all
}
