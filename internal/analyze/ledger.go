package analyze

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

const (
	// pageRecords is how many digests are stored together.
	pageRecords = 4096
	// maxHeld is how many digests stay in memory before the rest go to a temporary file.
	maxHeld = 64 * pageRecords
	// maxOpenPages bounds the memory that the records of one moment take. Past it, a repeat counts again.
	maxOpenPages = 256
	// pageMargin is how far from a record's time its digest is looked for.
	pageMargin = 2 * time.Second
)

// ledger holds a digest of each record that the saves of one log have given. Only
// the pages around the time that is being read are in memory.
type ledger struct {
	store *digestStore
	// pages are those of earlier saves. The current save's are in own and filling.
	pages, own []*page
	filling    page

	// open holds the pages near openAt.
	open   []openPage
	openAt facts.Interval
}

// page is the digests of consecutive records, sorted. If digests is nil, they are at offset in the store's file.
type page struct {
	span    facts.Interval
	digests []uint64
	offset  int64
	count   int
}

type openPage struct {
	*page
	sorted []uint64
	// matched marks the digests that a record of the current save has repeated, so that equal lines count in full.
	matched []bool
}

// take reports whether an earlier save had the record, and otherwise enters it.
func (l *ledger) take(at facts.Interval, digest uint64) (isRepeat bool) {
	if l.openAt.IsZero() || l.openAt.Overlap(at) < 0 {
		l.openNear(at)
	}
	for _, p := range l.open {
		i, _ := slices.BinarySearch(p.sorted, digest)
		for ; i < len(p.sorted) && p.sorted[i] == digest; i++ {
			if !p.matched[i] {
				p.matched[i] = true
				return true
			}
		}
	}
	l.filling.span = l.filling.span.Cover(at)
	l.filling.digests = append(l.filling.digests, digest)
	if len(l.filling.digests) == pageRecords {
		l.endPage()
	}
	return false
}

func (l *ledger) openNear(at facts.Interval) {
	l.openAt = facts.Interval{Start: at.Start - int64(pageMargin), End: at.End + int64(pageMargin)}
	isFar := func(p *page) bool { return p.span.Overlap(l.openAt) < -pageMargin }
	l.open = slices.DeleteFunc(l.open, func(o openPage) bool { return isFar(o.page) })
	for _, p := range l.pages {
		if isFar(p) || len(l.open) == maxOpenPages || slices.ContainsFunc(l.open, func(o openPage) bool { return o.page == p }) {
			continue
		}
		l.open = append(l.open, openPage{page: p, sorted: l.store.load(p), matched: make([]bool, p.count)})
	}
}

func (l *ledger) endPage() {
	full := l.filling
	l.filling = page{}
	if len(full.digests) == 0 {
		return
	}
	slices.Sort(full.digests)
	full.count = len(full.digests)
	l.store.keep(&full)
	l.own = append(l.own, &full)
}

func (l *ledger) endSave() {
	l.endPage()
	l.pages = append(l.pages, l.own...)
	l.own = nil
	l.open = nil
	l.openAt = facts.Interval{}
}

// digestStore keeps the pages of all ledgers. After an error, the pages that it lacks are empty.
type digestStore struct {
	held int
	file spool.File
	err  error
}

func (s *digestStore) keep(p *page) {
	if s.held+p.count <= maxHeld {
		s.held += p.count
		return
	}
	p.offset = s.file.Size()
	if s.err == nil {
		s.err = binary.Write(&s.file, binary.NativeEndian, p.digests)
	}
	p.digests = nil
}

func (s *digestStore) load(p *page) []uint64 {
	if p.digests != nil || s.err != nil {
		return p.digests
	}
	digests := make([]uint64, p.count)
	s.err = binary.Read(s.file.From(p.offset), binary.NativeEndian, digests)
	return digests
}
