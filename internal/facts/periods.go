package facts

import "time"

// Periods is the time in the window during which something was the case.
type Periods struct {
	Total time.Duration
	// Intervals are sorted, and do not touch.
	Intervals []Interval
	// Forgotten says that there were too many to keep. Intervals then holds the
	// newest, and Total may be too low.
	Forgotten bool
}

// Union gathers the Periods of some saved logs. The zero value is empty.
type Union struct{ meter meter }

// Add takes intervals in any order.
func (u *Union) Add(in Interval) { u.meter.add(in, MaxSavedIntervals) }

// Periods are valid until the next Add.
func (u *Union) Periods() Periods { return u.meter.periods() }

// meter measures Periods. Its JSON is part of the checkpoint.
type meter struct {
	union
	// Ahead holds the intervals that a wrong clock or time zone dated in the
	// future. In one union with the others, they would push the real ones out.
	Ahead union `json:"ahead,omitzero"`
}

// measure adds the part of an interval that lies in the window.
func (r *Reader) measure(m *meter, whole Interval) {
	part := r.window.Clip(whole)
	if part.Duration() <= 0 || r.recalling {
		return
	}
	into := &m.union
	if r.isAhead(part.Start) {
		into = &m.Ahead
	}
	if !into.add(part, r.maxIntervals()) {
		r.countTooLate()
	}
}

func (r *Reader) maxIntervals() int {
	if r.mode == Saved {
		return MaxSavedIntervals
	}
	return MaxLiveIntervals
}

func (m *meter) periods() Periods {
	m.mergeUnsorted()
	return Periods{Total: m.Total + m.Ahead.Total, Intervals: m.Intervals, Forgotten: m.Floor != 0}
}

func (m *meter) clone() meter { return meter{union: m.union.clone(), Ahead: m.Ahead.clone()} }

func (m *meter) isValid() bool { return m.union.isValid() && m.Ahead.isValid() }

func (m *meter) resetTotal() {
	m.Total = 0
	m.Ahead.Total = 0
}
