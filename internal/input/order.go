package input

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

const (
	// batchFiles bounds the memory that the list of waiting files takes.
	batchFiles = 4096
	// batchBytes is how much of a tar archive is unpacked before parsing starts beside it.
	batchBytes = 16 << 20
)

// batch is files that are sorted together, and then read. A record that spans two
// rotated files is lost if a tar archive stores them too far apart for one batch.
type batch struct {
	entries []*entry
	// spool holds the content of those that come from a tar archive.
	spool spool.File
}

func (b *batch) add(e *entry) { b.entries = append(b.entries, e) }

// holds reports whether a file of a log is in the batch.
func (b *batch) holds(log string) bool {
	return slices.ContainsFunc(b.entries, func(e *entry) bool { return e.location.Log == log })
}

// endsBefore reports whether the batch is full, and next is unlikely to
// continue a file in it. Listings and archives keep the files of a directory together.
func (b *batch) endsBefore(next *entry) bool {
	if len(b.entries) == 0 {
		return false
	}
	last := b.entries[len(b.entries)-1]
	leavesLog := last.location.Log != next.location.Log
	if len(b.entries) >= batchFiles {
		return leavesLog || last.location.Run != next.location.Run
	}
	return b.spool.Size() >= batchBytes && leavesLog && path.Dir(last.path) != path.Dir(next.path)
}

// sorter gathers files, which come in any order, into batches. Links wait in a batch
// of their own, so that the more complete originals are read first.
type sorter struct {
	originals, links *batch
	release          func(*batch)
}

func newSorter(release func(*batch)) *sorter {
	return &sorter{originals: &batch{}, links: &batch{}, release: release}
}

// batchFor returns the batch to add e to.
func (s *sorter) batchFor(e *entry) *batch {
	if !e.location.IsLink || e.location.Foreign {
		if s.originals.endsBefore(e) {
			s.release(s.originals)
			s.originals = &batch{}
		}
		return s.originals
	}
	if len(s.links.entries) >= batchFiles {
		s.flush()
	}
	return s.links
}

// flush releases all that waits.
func (s *sorter) flush() {
	s.release(s.originals)
	s.release(s.links)
	s.originals = &batch{}
	s.links = &batch{}
}

// sortOldestFirst puts the files of each log together, in the order they were written.
func sortOldestFirst(entries []*entry) {
	// Nothing in the UID of a pod says whether it is the older.
	podModified := map[string]time.Time{}
	for _, e := range entries {
		if uid := e.location.PodUID; uid != "" && e.modified.After(podModified[uid]) {
			podModified[uid] = e.modified
		}
	}
	slices.SortStableFunc(entries, func(x, y *entry) int {
		a, b := &x.location, &y.location
		return cmp.Or(
			cmp.Compare(a.Log, b.Log),
			podModified[a.PodUID].Compare(podModified[b.PodUID]),
			cmp.Compare(a.PodUID, b.PodUID),
			cmp.Compare(a.Run, b.Run),
			a.Rotation.Compare(b.Rotation),
			cmp.Compare(x.path, y.path),
		)
	})
}
