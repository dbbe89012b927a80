package clock

import "time"

// Zone gives the offset of local time from UTC at a moment.
type Zone func(at time.Time) time.Duration

// Offset is a log's offset from UTC, from the record that first showed it.
type Offset struct {
	Since   time.Time
	FromUTC time.Duration
}

// maxOffsets is how many changes of the offset a Clock remembers.
const maxOffsets = 16

// Offset returns that of the latest record in local time.
func (c *Clock) Offset() time.Duration { return c.offset }

// Show takes evidence of the offset at a moment. It holds for the records that follow.
func (c *Clock) Show(offset time.Duration, at Instant) {
	if len(c.Shown) == 0 || offset != c.offset {
		c.Shown = append(c.Shown[:min(len(c.Shown), maxOffsets-1)], Offset{Since: at.Time(), FromUTC: offset})
	}
	c.offset = offset
}

// learnOffset compares two readings of one moment.
func (c *Clock) learnOffset(local, utc Instant) {
	if offset, ok := ZoneBetween(local, utc); ok {
		c.Show(offset, utc)
	}
}

// ZoneBetween returns the offset that explains two readings of one moment.
// A difference that is not close to that of any time zone is a delay.
func ZoneBetween(local, utc Instant) (time.Duration, bool) {
	const widest, tolerance = 14 * time.Hour, 10 * time.Second
	difference := local.Sub(utc)
	zone := difference.Round(15 * time.Minute)
	return zone, zone.Abs() <= widest && (difference-zone).Abs() <= tolerance
}

// toUTC converts a local time by the offset that the log has shown, or else by the assumed zone.
func (c *Clock) toUTC(local Instant) Instant {
	if len(c.Shown) == 0 {
		c.UsedAssumed = true
		if c.Assumed != nil {
			c.offset = c.assumedOffset(local)
		}
	}
	return local.Add(-c.offset)
}

// assumedOffset allows for daylight-saving time. In the hour that a clock repeats,
// it takes the first reading unless that lies well before the previous record.
func (c *Clock) assumedOffset(local Instant) time.Duration {
	const disorder = 10 * time.Minute
	before := c.Assumed(local.Add(-Day).Time())
	after := c.Assumed(local.Add(Day).Time())
	if before == after {
		return before
	}
	first := local.Add(-before)
	isRepeated := c.Assumed(local.Add(-after).Time()) == after && first < c.at.Add(-disorder)
	if c.Assumed(first.Time()) == before && !isRepeated {
		return before
	}
	return after
}
