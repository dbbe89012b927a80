package report

import (
	"cmp"
	"slices"
)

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
	return cmp.Or(
		cmp.Compare(a.group, b.group),
		cmp.Compare(a.kind, b.kind),
		cmp.Compare(a.value, b.value),
		earliestFirst(a.first, b.first),
	)
}

type stats map[key]*stat

// of returns the stat of a key, and makes it if need be.
func (m *stats) of(k key) *stat {
	if *m == nil {
		*m = stats{}
	}
	s := (*m)[k]
	if s == nil {
		s = &stat{}
		(*m)[k] = s
	}
	return s
}

func (m stats) appendTo(rows []row) []row {
	for k, s := range m {
		rows = append(rows, row{key: k, stat: s})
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

// regroup merges the rows to which by gives the same key, into new rows, heaviest first.
func regroup(rows []row, by func(key) key) []row {
	var groups stats
	for _, r := range rows {
		groups.of(by(r.key)).merge(r.stat)
	}
	merged := groups.appendTo(nil)
	slices.SortFunc(merged, heaviestFirst)
	return merged
}

func byWholeKey(k key) key { return k }
func byName(k key) key     { return key{name: k.name, group: k.group} }
func byValue(k key) key    { return key{value: k.value} }

func ofKind(rows []row, kind string) []row {
	return filter(rows, func(r row) bool { return r.kind == kind })
}

func ofValue(rows []row, value string) []row {
	return filter(rows, func(r row) bool { return r.value == value })
}

func sum(rows []row) *stat {
	var all stat
	for _, r := range rows {
		all.merge(r.stat)
	}
	return &all
}

func mostFrequentFirst(rows []row) []row {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.count, a.count) })
	return rows
}
