package backfill

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// maxGains bounds the memory, at 24 bytes each. Past it, slots get wider.
const maxGains = 1 << 19

// gains holds what each field of each series gained in each slot of time.
type gains struct {
	// slotSeconds is the width of a slot. Slot n ends at n times that.
	slotSeconds int64
	limit       int
	list        []gain
}

type gain struct {
	series seriesID
	slot   uint32
	field  field
	value  float64
}

// undatedSlot holds what has no time, which counts with the first slot that has one.
const undatedSlot = 0

// field is the index of a histogram's bucket, or one of those below.
type field uint8

const (
	// total is a counter, or a histogram's sum.
	total = field(len(metrics.Buckets) + 1)
	// highest is a gauge, which takes the highest of a step's samples.
	highest = total + 1
)

func (f field) combine(a, b float64) float64 {
	if f == highest {
		return max(a, b)
	}
	return a + b
}

func compareGains(a, b gain) int {
	return cmp.Or(cmp.Compare(a.series, b.series), cmp.Compare(a.slot, b.slot), cmp.Compare(a.field, b.field))
}

func (g *gains) add(series seriesID, at time.Time, f field, value float64) {
	if len(g.list) == cap(g.list) {
		g.makeRoom()
	}
	slot := int64(undatedSlot)
	if facts.IsDated(at) {
		roundedUp := at.Add(time.Second - 1).Unix()
		slot = ceilDiv(roundedUp, g.slotSeconds)
	}
	g.list = append(g.list, gain{series: series, slot: uint32(slot), field: f, value: value})
}

// makeRoom frees at least a quarter of the list, so that sorting stays a constant cost for each gain.
func (g *gains) makeRoom() {
	const firstSize = 1 << 10
	g.merge()
	for len(g.list) >= cap(g.list)*3/4 {
		switch {
		case cap(g.list) < g.limit:
			g.grow(min(max(4*cap(g.list), firstSize), g.limit))
		case g.hasOneSlot():
			g.grow(2 * cap(g.list))
		default:
			g.widen()
		}
	}
}

// hasOneSlot reports whether one slot holds all time. The list is then bounded by the caps on series.
func (g *gains) hasOneSlot() bool { return g.slotSeconds > 1<<33 }

func (g *gains) grow(size int) { g.list = append(make([]gain, 0, size), g.list...) }

// widen doubles the width of the slots.
func (g *gains) widen() {
	g.slotSeconds *= 2
	for i := range g.list {
		g.list[i].slot = uint32(ceilDiv(int64(g.list[i].slot), 2))
	}
	g.merge()
}

// merge sorts the list, and leaves one gain for each field of a series in a slot.
func (g *gains) merge() {
	slices.SortFunc(g.list, compareGains)
	merged := g.list[:0]
	for _, next := range g.list {
		if last := len(merged) - 1; last >= 0 && compareGains(merged[last], next) == 0 {
			merged[last].value = next.field.combine(merged[last].value, next.value)
		} else {
			merged = append(merged, next)
		}
	}
	g.list = merged
}

// of returns the gains of one series. The list must have been merged.
func (g *gains) of(series seriesID) []gain {
	startOf := func(series seriesID) int {
		return sort.Search(len(g.list), func(i int) bool { return g.list[i].series >= series })
	}
	return g.list[startOf(series):startOf(series+1)]
}

// endOf returns the end of a gain's slot, in Unix seconds.
func (g *gains) endOf(one gain) int64 { return int64(one.slot) * g.slotSeconds }

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
