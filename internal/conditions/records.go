package conditions

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// comparison is an evaluation that can tell quickly who logged trouble when.
type comparison struct {
	*evaluation
	// recordsByWriter is made by the first call of recordsOf.
	recordsByWriter map[*writer][]facts.Interval
}

// records holds the times at which some writers logged trouble. Those of each writer are in order, and apart.
type records [][]facts.Interval

func (e *comparison) recordsOf(isSpeaker func(*writer) bool) records {
	if e.recordsByWriter == nil {
		e.recordsByWriter = indexRecords(e.signs)
	}
	var found records
	for _, w := range e.writers {
		if isSpeaker(w) {
			found = append(found, e.recordsByWriter[w])
		}
	}
	return found
}

func indexRecords(signs []*sign) map[*writer][]facts.Interval {
	signs = slices.Clone(signs)
	slices.SortFunc(signs, func(a, b *sign) int { return cmp.Compare(a.FirstLogged, b.FirstLogged) })
	byWriter := map[*writer][]facts.Interval{}
	for _, s := range signs {
		logged := facts.Interval{Start: s.FirstLogged, End: s.End}
		own := byWriter[s.writer]
		last := len(own) - 1
		switch {
		case s.kind.ReportedAs == catalog.Restarts || logged.IsZero():
		case last >= 0 && own[last].Near(logged, 0):
			own[last] = own[last].Cover(logged)
		default:
			byWriter[s.writer] = append(own, logged)
		}
	}
	return byWriter
}

// anyNear reports whether one of them is at most gap from a span.
func (r records) anyNear(span facts.Interval, gap time.Duration) bool {
	return slices.ContainsFunc(r, func(own []facts.Interval) bool {
		first := sort.Search(len(own), func(i int) bool { return own[i].End >= span.Start-int64(gap) })
		return first < len(own) && own[first].Near(span, gap)
	})
}
