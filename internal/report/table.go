package report

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/recent"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const maxRows = 1000

// other stands for the names that there is no room for.
const other = metrics.Other

// key names a row. name and group come from the log; kind and value are from closed sets.
type key struct {
	name, group, kind, value string
}

func resourceKey(r parser.Resource, kind, value string) key {
	return key{name: r.Name, group: r.Group, kind: kind, value: value}
}

func (k key) cleaned() key {
	k.name = metrics.CleanLabel(k.name)
	k.group = metrics.CleanLabel(k.group)
	return k
}

func (k key) folded() key {
	if k.name != "" {
		k.name = other
		k.group = other
	}
	return k
}

func (k key) resource() GroupResource { return GroupResource{Group: k.group, Resource: k.name} }

// table holds a stat for each key, exactly while there are at most limit keys.
// Past that it holds the heaviest rows of single files and folds the rest into
// "other". Choosing among whole files' rows, and not among running totals, is
// what makes the result the same in any order of files.
type table struct {
	limit int

	// file holds the rows of the file being read.
	file stats
	// recent holds some rows of file.
	recent recent.Cache[*stat]
	// exact holds those of the earlier files, until the table has overflowed.
	exact      stats
	overflowed bool
	// heaviest holds the heaviest rows of the earlier files, and rest the sum of
	// their others. They take the place of exact once the table has overflowed.
	heaviest []row
	rest     stats
}

// add takes a key of raw log text. A key that is in the table is clean, so most are never cleaned.
func (t *table) add(k key, o *occurrence) {
	known := t.recent.Of(&recent.Key{k.name, k.group, k.kind, k.value})
	if *known == nil {
		*known = t.file[k]
	}
	if *known == nil {
		*known = t.open(k.cleaned())
	}
	(*known).add(o)
}

func (t *table) open(k key) *stat {
	if len(t.file) == t.limit && t.file[k] == nil {
		kept := t.rest.keepHeaviest(t.file.appendTo(nil), t.limit/2)
		clear(t.file)
		t.recent.Clear()
		for _, r := range kept {
			t.file[r.key] = r.stat
		}
		t.overflow()
	}
	return t.file.of(k)
}

func (t *table) overflow() {
	t.exact = nil
	t.overflowed = true
}

func (t *table) endFile() {
	if !t.overflowed {
		for k, s := range t.file {
			t.exact.of(k).merge(s)
		}
		if len(t.exact) > t.limit {
			t.overflow()
		}
	}
	t.heaviest = t.file.appendTo(t.heaviest)
	if len(t.heaviest) > t.limit*3/2 {
		t.heaviest = t.rest.keepHeaviest(t.heaviest, t.limit)
	}
	t.file = nil
	t.recent.Clear()
}

// isFolded reports whether some names count as "other". It must follow endFile.
func (t *table) isFolded() bool { return t.overflowed }

// rows returns a copy of the table, heaviest first. It must follow endFile.
func (t *table) rows() []row {
	if !t.overflowed {
		return regroup(t.exact.appendTo(nil), byWholeKey)
	}
	var rest stats
	for k, s := range t.rest {
		rest.of(k).merge(s)
	}
	kept := rest.keepHeaviest(slices.Clone(t.heaviest), t.limit)
	return regroup(rest.appendTo(kept), byWholeKey)
}
