package facts

import (
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// Periods is the time in the window during which something was the case.
type Periods struct {
	Total time.Duration
	// Intervals are sorted, and do not touch.
	Intervals []Interval
	// Forgotten says that there were too many to keep. Intervals then holds the
	// newest, and Total may be too low.
	Forgotten bool
	// BeganBefore and GoesOn say that the window cuts the first interval and the last.
	BeganBefore, GoesOn bool

	// around is Intervals for a window that is wider by catalog.AlertWindow on each side.
	around []Interval
}

// Uncut returns one of the Intervals, or a span of several, with what the window
// cut off its ends, up to catalog.AlertWindow. A narrow window then does not make trouble look slight.
func (p Periods) Uncut(part Interval) Interval {
	first := sort.Search(len(p.around), func(i int) bool { return p.around[i].End >= part.Start })
	whole := part
	for _, in := range p.around[first:] {
		if in.Start > part.End {
			break
		}
		whole = whole.Cover(in)
	}
	return whole
}

// meter measures Periods. Its JSON is part of the checkpoint.
type meter struct {
	union
	// Ahead holds the intervals that a wrong clock or time zone dated in the
	// future. In one union with the others, they would push the real ones out.
	Ahead union `json:"ahead,omitzero"`

	beganBefore, goesOn bool
	// around is empty unless there is a window.
	around union
}

// measure adds the part of an interval that lies in the window, and returns that part.
func (r *Reader) measure(m *meter, whole Interval) Interval {
	if r.window.IsBounded() {
		m.around.add(r.window.widened(catalog.AlertWindow).Clip(whole), r.maxIntervals())
	}
	part := r.window.Clip(whole)
	if part.Duration() <= 0 {
		return Interval{}
	}
	m.beganBefore = m.beganBefore || part.Start > whole.Start
	m.goesOn = m.goesOn || part.End < whole.End

	into := &m.union
	if r.isAhead(part.Start) {
		into = &m.Ahead
	}
	if !into.add(part, r.maxIntervals()) {
		r.countTooLate()
	}
	return part
}

func (w Window) widened(by time.Duration) Window {
	if !w.Since.IsZero() {
		w.Since = w.Since.Add(-by)
	}
	if !w.Until.IsZero() {
		w.Until = w.Until.Add(by)
	}
	return w
}

func (r *Reader) maxIntervals() int {
	if r.mode == Saved {
		return MaxSavedIntervals
	}
	return MaxLiveIntervals
}

func (m *meter) periods() Periods {
	m.mergeUnsorted()
	m.around.mergeUnsorted()
	return Periods{
		Total:       m.Total + m.Ahead.Total,
		Intervals:   m.Intervals,
		Forgotten:   m.Floor != 0,
		BeganBefore: m.beganBefore,
		GoesOn:      m.goesOn,
		around:      m.around.Intervals,
	}
}

func (m *meter) clone() meter { return meter{union: m.union.clone(), Ahead: m.Ahead.clone()} }

func (m *meter) isValid() bool { return m.union.isValid() && m.Ahead.isValid() }

func (m *meter) resetTotal() {
	m.Total = 0
	m.Ahead.Total = 0
}
