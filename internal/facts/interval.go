package facts

import "time"

// Interval is a span of time in Unix nanoseconds. The zero value is no time at all.
type Interval struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// latestBelievable is in the year 2191. Later times would overflow in nanoseconds.
const latestBelievable = 7_000_000_000

// IsDated reports whether a log's time can be placed on an axis.
func IsDated(t time.Time) bool {
	seconds := t.Unix()
	return seconds > 0 && seconds < latestBelievable
}

// Lasting returns the interval of something that began at start. It is zero if start is not dated.
func Lasting(start time.Time, duration time.Duration) Interval {
	if !IsDated(start) {
		return Interval{}
	}
	nanos := start.UnixNano()
	return Interval{Start: nanos, End: nanos + int64(max(duration, 0))}
}

// At returns the interval of one moment. It is zero if t is not dated.
func At(t time.Time) Interval { return Lasting(t, 0) }

// IsZero reports whether the interval is no time at all.
func (in Interval) IsZero() bool { return in == Interval{} }

// Duration returns the interval's length.
func (in Interval) Duration() time.Duration { return time.Duration(in.End - in.Start) }

// From returns the start in UTC, or the zero time for the zero interval.
func (in Interval) From() time.Time { return in.timeOf(in.Start) }

// To returns the end in UTC, or the zero time for the zero interval.
func (in Interval) To() time.Time { return in.timeOf(in.End) }

func (in Interval) timeOf(nanos int64) time.Time {
	if in.IsZero() {
		return time.Time{}
	}
	return time.Unix(0, nanos).UTC()
}

// Cover returns the shortest interval that holds both.
func (in Interval) Cover(other Interval) Interval {
	switch {
	case in.IsZero():
		return other
	case other.IsZero():
		return in
	default:
		return Interval{Start: min(in.Start, other.Start), End: max(in.End, other.End)}
	}
}

// Overlap returns the time that both intervals share. If they share none, it is the gap between them, negated.
func (in Interval) Overlap(other Interval) time.Duration {
	return time.Duration(min(in.End, other.End) - max(in.Start, other.Start))
}

// Near reports whether both intervals are dated, and at most gap apart.
func (in Interval) Near(other Interval, gap time.Duration) bool {
	return !in.IsZero() && !other.IsZero() && in.Overlap(other) >= -gap
}
