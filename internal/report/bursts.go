package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// slowWorkGap is the longest pause within a burst of slow requests or fsyncs.
// A busy cluster is never free of them for minutes, so it is short.
const slowWorkGap = 30 * time.Second

// How many bursts a track keeps, and how many a row or a pattern does.
const (
	maxTrackBursts = 256
	maxRowBursts   = 16
)

// burst is a run of events with no long pause.
type burst struct {
	facts.Interval
	count   uint64
	longest time.Duration
}

func (b burst) goesOn() bool { return b.Duration() >= catalog.GoesOnAfter }

func (b burst) joined(other burst) burst {
	return burst{Interval: b.Cover(other.Interval), count: b.count + other.count, longest: max(b.longest, other.longest)}
}

// bursts joins events that come in any order. The zero value keeps none.
type bursts struct {
	// gap is the longest pause within one burst.
	gap   time.Duration
	limit int
	// all is in order of time.
	all []burst
	// dropped is set once the limit has cost a burst.
	dropped bool
}

func (s *bursts) add(added burst) {
	if s.limit == 0 || added.IsZero() {
		return
	}
	// Nearly every event belongs at the end, so the search starts there.
	end := len(s.all)
	for end > 0 && s.all[end-1].Start > added.End+int64(s.gap) {
		end--
	}
	start := end
	for start > 0 && near(s.all[start-1].Interval, added.Interval, s.gap) {
		start--
		added = added.joined(s.all[start])
	}
	s.all = slices.Replace(s.all, start, end, added)
	if len(s.all) > s.limit {
		s.dropSlightest(start)
	}
}

// dropSlightest spares the burst that was just added to, since it may still grow.
func (s *bursts) dropSlightest(spared int) {
	slightest := (spared + 1) % len(s.all)
	for i, b := range s.all {
		least := s.all[slightest]
		order := cmp.Or(cmp.Compare(b.Duration(), least.Duration()), cmp.Compare(b.count, least.count))
		if i != spared && order < 0 {
			slightest = i
		}
	}
	s.all = slices.Delete(s.all, slightest, slightest+1)
	s.dropped = true
}

func (s *bursts) merge(other *bursts) {
	s.gap = max(s.gap, other.gap)
	s.limit = max(s.limit, other.limit)
	s.dropped = s.dropped || other.dropped
	for _, b := range other.all {
		s.add(b)
	}
}

// longest returns the zero burst if there is none.
func (s *bursts) longest() burst {
	if len(s.all) == 0 {
		return burst{}
	}
	return slices.MinFunc(s.all, func(a, b burst) int { return longestFirst(a.Interval, b.Interval) })
}

func (s *bursts) goOn() bool { return s.longest().goesOn() }
