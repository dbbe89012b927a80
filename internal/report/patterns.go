package report

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How many patterns are kept, and for how many callers the evicted ones are summed up apart.
const (
	maxPatterns      = 1000
	maxFoldedCallers = 100
)

// evictedSlots is the size of the memory of evicted patterns. One is still
// known after that many other evictions about a third of the time.
const evictedSlots = 1 << 18

// patternSource is where the records of a pattern come from.
type patternSource struct {
	component parser.Component
	level     parser.Severity
	caller    string
}

// pattern sums up the unexplained records that differ only in their variable parts.
type pattern struct {
	patternSource
	// masked is other for the sum of evicted patterns.
	masked string
	stat
	// recurring is set if it has come back after it was evicted.
	recurring bool
}

func newPattern(source patternSource, masked string) *pattern {
	return &pattern{patternSource: source, masked: masked, stat: stat{bursts: bursts{gap: catalog.BurstGap, limit: maxRowBursts}}}
}

// patterns groups unexplained records in bounded memory.
type patterns struct {
	// byID is keyed by the source and the masked message, as raw text.
	byID map[string]*pattern
	// id is that of the latest record. Its space is used again, so that a known pattern costs no allocation.
	id     []byte
	folded map[patternSource]*pattern
	// evicted holds a checksum of each evicted id, in the slot that the checksum gives.
	evicted []uint32

	count  uint64
	series series
}

func newPatterns() patterns {
	return patterns{byID: map[string]*pattern{}, folded: map[patternSource]*pattern{}, series: newSeries(coarseSeries)}
}

func (b *Builder) takeUnexplained(f *facts.Fact, e *parser.Unexplained, o occurrence) {
	// A process that has said why it exits may add a fatal record, which is no second failure.
	if e.Severity == parser.Fatal && !o.by.isLeaving(o.span) && !follows(o.span, o.by.explainedExit, longestExit) {
		fatal := o
		fatal.text = string(e.Text)
		b.noteExit(f, fatal)
		if f.Position == facts.Inside {
			b.fatalRecords.add(fatal)
		}
	}
	if f.Position == facts.Inside {
		b.patterns.add(e, o)
		o.by.lastWords.add(o, e.Caller, e.Text)
	}
}

func (s *patterns) add(e *parser.Unexplained, o occurrence) {
	s.count++
	s.series.add(o, func() string { return string(e.Text) })
	p := s.patternOf(e, o.by.component)
	if p.count == 0 || earliestFirst(o.sample(), p.first) < 0 {
		o.text = string(e.Text)
	}
	p.add(o)
}

func (s *patterns) patternOf(e *parser.Unexplained, component parser.Component) *pattern {
	s.id = append(s.id[:0], byte(e.Severity))
	s.id = append(s.id, component...)
	s.id = append(s.id, 0)
	s.id = append(s.id, e.Caller...)
	s.id = append(s.id, 0)
	maskedFrom := len(s.id)
	s.id = appendMasked(s.id, e.Text)
	if p := s.byID[string(s.id)]; p != nil {
		return p
	}

	if len(s.byID) == maxPatterns {
		s.evictHalf()
	}
	source := patternSource{component: component, level: e.Severity, caller: metrics.CleanLabel(cmp.Or(e.Caller, parser.Unknown))}
	p := newPattern(source, clean(string(s.id[maskedFrom:]), longestText))
	if s.evicted != nil {
		checksum := crc32.ChecksumIEEE(s.id)
		p.recurring = s.evicted[checksum%evictedSlots] == checksum
	}
	s.byID[string(s.id)] = p
	return p
}

// evictHalf makes room. A flood of new patterns pushes out its own kind first,
// and never a pattern that has gone on or is fatal while there are others.
func (s *patterns) evictHalf() {
	type candidate struct {
		id string
		*pattern
		lasted   time.Duration
		siblings int
	}
	siblings := map[patternSource]int{}
	for _, p := range s.byID {
		siblings[p.patternSource]++
	}
	candidates := make([]candidate, 0, len(s.byID))
	for id, p := range s.byID {
		lasted := p.bursts.longest().Duration()
		candidates = append(candidates, candidate{id: id, pattern: p, lasted: lasted, siblings: siblings[p.patternSource]})
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		order := cmp.Or(
			trueFirst(a.lasted >= catalog.GoesOnAfter, b.lasted >= catalog.GoesOnAfter),
			trueFirst(a.level == parser.Fatal, b.level == parser.Fatal),
			trueFirst(a.recurring, b.recurring),
			cmp.Compare(a.siblings, b.siblings),
			cmp.Compare(b.lasted, a.lasted),
			cmp.Compare(b.count, a.count),
			cmp.Compare(b.span.End, a.span.End),
		)
		if order != 0 {
			return order
		}
		return cmp.Compare(a.id, b.id)
	})

	if s.evicted == nil {
		s.evicted = make([]uint32, evictedSlots)
	}
	for _, c := range candidates[maxPatterns/2:] {
		s.fold(c.pattern)
		checksum := crc32.ChecksumIEEE([]byte(c.id))
		s.evicted[checksum%evictedSlots] = checksum
		delete(s.byID, c.id)
	}
}

func (s *patterns) fold(p *pattern) {
	source := p.patternSource
	if s.folded[source] == nil && len(s.folded) >= maxFoldedCallers {
		source.caller = other
	}
	if s.folded[source] == nil {
		s.folded[source] = newPattern(source, other)
	}
	s.folded[source].merge(&p.stat)
}

// sorted returns every pattern: those that go on, then the fatal ones, then by count.
func (s *patterns) sorted() []*pattern {
	all := slices.AppendSeq(slices.Collect(maps.Values(s.byID)), maps.Values(s.folded))
	slices.SortFunc(all, func(a, b *pattern) int {
		return cmp.Or(
			trueFirst(a.bursts.goOn(), b.bursts.goOn()),
			trueFirst(a.level == parser.Fatal, b.level == parser.Fatal),
			trueFirst(a.masked != other, b.masked != other),
			cmp.Compare(b.count, a.count),
			earliestFirst(a.first, b.first),
		)
	})
	return all
}
