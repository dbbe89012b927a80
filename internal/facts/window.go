package facts

import "time"

// Window is the time from Since to Until, both included. A zero time is no bound.
type Window struct {
	Since, Until time.Time
}

// Position is where an event lies with respect to the window.
type Position uint8

// An event with no time is Inside only if the window has no bound. Otherwise it is Undated.
const (
	Inside Position = iota
	Before
	After
	Undated
)

// IsBounded reports whether the window leaves anything out.
func (w *Window) IsBounded() bool { return !w.Since.IsZero() || !w.Until.IsZero() }

// Locate returns the position of something that happened at t.
func (w *Window) Locate(t time.Time) Position {
	switch {
	case !w.IsBounded():
		return Inside
	case t.IsZero():
		return Undated
	case t.Before(w.Since):
		return Before
	case !w.Until.IsZero() && t.After(w.Until):
		return After
	default:
		return Inside
	}
}

// Clip returns the part of an interval that lies in the window, which is zero if there is none.
func (w *Window) Clip(in Interval) Interval {
	if in.IsZero() || !w.IsBounded() {
		return in
	}
	startsAt := w.Locate(in.From())
	endsAt := w.Locate(in.To())
	if startsAt == After || endsAt == Before {
		return Interval{}
	}
	if startsAt == Before {
		in.Start = w.Since.UnixNano()
	}
	if endsAt == After {
		in.End = w.Until.UnixNano()
	}
	return in
}

// Widened returns the window with more time on each side.
func (w *Window) Widened(by time.Duration) Window {
	wider := *w
	if !w.Since.IsZero() {
		wider.Since = w.Since.Add(-by)
	}
	if !w.Until.IsZero() {
		wider.Until = w.Until.Add(by)
	}
	return wider
}
