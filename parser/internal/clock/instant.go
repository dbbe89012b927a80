package clock

import "time"

// Day is the length of a day in UTC.
const Day = 24 * time.Hour

// Instant is a time in Unix nanoseconds. Arithmetic on time.Time would be a
// fifth of the cost of a trace.
type Instant int64

// Never is the zero time.
const Never Instant = 0

// InstantOf converts a time. Its year must be from 1678 to 2261.
func InstantOf(t time.Time) Instant {
	if t.IsZero() {
		return Never
	}
	return Instant(t.UnixNano())
}

// Time converts i to UTC.
func (i Instant) Time() time.Time {
	if i == Never {
		return time.Time{}
	}
	return time.Unix(0, int64(i)).UTC()
}

// Add returns the instant that is d later.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d) }

// Sub returns how much later i is than other.
func (i Instant) Sub(other Instant) time.Duration { return time.Duration(i - other) }

// Truncate rounds i down to a multiple of unit.
func (i Instant) Truncate(unit time.Duration) Instant { return i - i%Instant(unit) }

// TimeOfDay returns the time since midnight in UTC.
func (i Instant) TimeOfDay() time.Duration { return time.Duration(i) % Day }
