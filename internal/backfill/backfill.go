// Package backfill turns the events of saved logs into timestamped series, as
// if Prometheus had scraped the exporter while the logs were being written.
package backfill

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// finestStep is the usual scrape interval, in seconds.
	finestStep = 15
	// maxCells bounds the memory, at 16 bytes each. Past it, slots get wider.
	maxCells = 1 << 20
)

// History gathers what each series gained in each slot of time, from events in
// any order. It is not safe for concurrent use.
type History struct {
	// sets is indexed by metrics.ID. A series holds its number, from 1.
	sets    []*metrics.Set[uint32]
	numbers uint32
	stall   stall.Union
	now     time.Time

	// width is that of a slot, in seconds. Slot n ends at n times width.
	width    int64
	cells    []cell
	maxCells int
	scratch  []metrics.Observation
}

// cell is what one field of a series gained in one slot.
type cell struct {
	key   key
	value float64
}

// key sorts by series, then slot, then field.
type key uint64

func newKey(series uint32, slot int64, f field) key {
	return key(series)<<40 | key(uint32(slot))<<8 | key(f)
}

func (k key) series() uint32 { return uint32(k >> 40) }
func (k key) slot() int64    { return int64(uint32(k >> 8)) }
func (k key) field() field   { return field(k) }

// field is the index of a histogram's bucket, or one of those below.
type field uint8

const (
	// total is a counter, or a histogram's sum.
	total = field(len(metrics.Buckets) + 1)
	// latest is a gauge that never falls.
	latest = total + 1
)

// undated is the slot of what has no time. It counts with the first that has one.
const undated = 0

// New returns an empty history. now is the wall clock.
func New(now time.Time) *History {
	h := &History{stall: stall.Union{Limit: stall.AnalyzeLimit}, now: now, width: finestStep, maxCells: maxCells}
	limits := metrics.Limits{Series: metrics.DefaultSeriesLimit, Clients: metrics.DefaultClientLimit}
	for id := range metrics.Table {
		h.sets = append(h.sets, metrics.NewSet[uint32](metrics.ID(id), limits, now))
	}
	return h
}

// Observe counts an event at its own time. Each Tally should lie within one
// second, as it does with parser.Options.Detail.
func (h *History) Observe(event parser.Event) {
	from := event.From()
	h.scratch = metrics.Observe(h.scratch[:0], event)
	for _, o := range h.scratch {
		h.Add(o, from.Time)
	}
	for txn := range stall.Of(event) {
		if !h.stall.Add(txn, h.now) {
			h.Add(metrics.Observation{Metric: metrics.ParseErrors, Labels: metrics.LabelValues{string(from.Component), metrics.TooLate}, Value: 1}, from.Time)
		}
	}
	if _, ok := event.(*parser.Tally); ok {
		h.Add(metrics.Observation{Metric: metrics.SourceLastLine, Labels: metrics.LabelValues{string(from.Component)}, Value: float64(from.Time.UnixMicro()) / 1e6}, from.Time)
	}
}

// Add counts something that is no event, such as bytes read. at may be zero.
func (h *History) Add(o metrics.Observation, at time.Time) {
	metric := &metrics.Table[o.Metric]
	series, folded := h.sets[o.Metric].Get(&o.Labels, h.now)
	if folded {
		h.Add(metrics.Observation{Metric: metrics.Overflow, Labels: metrics.LabelValues{metric.Name}, Value: 1}, at)
	}
	if series.Data == 0 {
		h.numbers++
		series.Data = h.numbers
	}
	switch metric.Type {
	case metrics.Gauge:
		h.put(series.Data, at, latest, o.Value)
	case metrics.Histogram:
		h.put(series.Data, at, field(metrics.Bucket(o.Value)), 1)
		h.put(series.Data, at, total, o.Value)
	case metrics.Counter:
		h.put(series.Data, at, total, o.Value)
	}
}

func (h *History) put(series uint32, at time.Time, f field, value float64) {
	if len(h.cells) == cap(h.cells) {
		h.makeRoom()
	}
	slot := int64(undated)
	if at.Unix() > 0 {
		slot = ceilDiv(at.Add(time.Second-1).Unix(), h.width)
	}
	h.cells = append(h.cells, cell{newKey(series, slot, f), value})
}

// makeRoom frees at least a quarter of the cells, so that sorting stays a constant cost for each.
func (h *History) makeRoom() {
	const firstSize = 1 << 10
	for h.merge(); len(h.cells) >= cap(h.cells)*3/4; {
		if cap(h.cells) < h.maxCells {
			h.cells = append(make([]cell, 0, min(max(4*cap(h.cells), firstSize), h.maxCells)), h.cells...)
		} else {
			h.widen()
		}
	}
}

// widen doubles the width of the slots.
func (h *History) widen() {
	h.width *= 2
	for i, c := range h.cells {
		h.cells[i].key = newKey(c.key.series(), ceilDiv(c.key.slot(), 2), c.key.field())
	}
	h.merge()
}

// merge sorts the cells and leaves one for each key.
func (h *History) merge() {
	slices.SortFunc(h.cells, func(a, b cell) int { return cmp.Compare(a.key, b.key) })
	merged := h.cells[:0]
	for _, c := range h.cells {
		if n := len(merged) - 1; n >= 0 && merged[n].key == c.key {
			merged[n].value = c.key.field().combine(merged[n].value, c.value)
		} else {
			merged = append(merged, c)
		}
	}
	h.cells = merged
}

func (f field) combine(a, b float64) float64 {
	if f == latest {
		return max(a, b)
	}
	return a + b
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
