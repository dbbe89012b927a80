// Package clock reads the times in a log, and supplies the year and the zone
// that a klog header lacks. It never reads the machine's clock.
package clock

import (
	"bytes"
	"time"
)

// Clock gives the time of the latest record. The zero value has no time yet.
type Clock struct {
	// Shown holds the offsets from UTC that the log has shown. Until there is one, Assumed applies, or else UTC.
	Shown   []Offset
	Assumed Zone
	offset  time.Duration
	// UsedAssumed and UsedDate are set once the time of a record has rested on Assumed, or on Date alone.
	UsedAssumed, UsedDate bool
	// Anchor is the latest time that came with its year.
	Anchor Instant
	// Date is when the log was last written.
	Date Instant

	// Most records never need their time, so the record's stamp and its
	// framing's are kept as text. Now parses them into at, and sets resolved.
	format      Format
	own, framed stampText
	resolved    bool
	at          Instant

	// minute is the start of the minute that minuteOf spells. It spares working
	// out the year and zone for each record; BenchmarkNow measures the gain.
	minute   Instant
	minuteOf minuteKey
}

type stampText struct {
	length uint8
	text   [40]byte
}

func (s *stampText) set(text []byte) { s.length = uint8(copy(s.text[:], text)) }
func (s *stampText) bytes() []byte   { return s.text[:s.length] }

// minuteKey holds a record's two stamps up to the minute, in pieces that each compare as one word.
type minuteKey struct {
	ownHead                [8]byte
	ownTail                [4]byte
	framedHead, framedTail [8]byte
}

// Set takes a record's own stamp, and that of its framing if it has one.
func (c *Clock) Set(own Stamp, framed []byte) {
	if own.Format == None && c.Now() == Never {
		c.at = c.Date
		c.UsedDate = true
	}
	c.format = own.Format
	c.own.set(own.Text)
	c.framed.set(framed)
	c.resolved = false
}

// Resume makes at the current time, in place of a record that was read earlier.
func (c *Clock) Resume(at Instant) {
	c.format = None
	c.at = at
	c.minuteOf = minuteKey{}
}

// Stamp returns the latest record's own stamp. It is valid until the next Set.
func (c *Clock) Stamp() Stamp { return Stamp{Format: c.format, Text: c.own.bytes()} }

// SameSecond reports whether a stamp is in the second of the latest record.
func (c *Clock) SameSecond(s Stamp) bool {
	n := s.Format.secondLen()
	return s.Format == c.format && len(s.Text) >= n && bytes.Equal(s.Text[:n], c.own.text[:n])
}

// Now returns the time of the latest record. One whose stamp is damaged takes
// the framing's time, or else the file's.
func (c *Clock) Now() Instant {
	if !c.resolved && c.format != None {
		c.at = c.resolve()
		c.resolved = true
	}
	return c.at
}

func (c *Clock) resolve() Instant {
	if c.format == Klog {
		return c.klogTime()
	}
	if at, ok := Parse(c.own.bytes()); ok {
		if c.format == Local {
			return c.fromLocal(at)
		}
		return at
	}
	if at, ok := Parse(c.framed.bytes()); ok {
		return at
	}
	c.UsedDate = true
	return c.Date
}

func (c *Clock) fromLocal(local Instant) Instant {
	if framed, ok := Parse(c.framed.bytes()); ok {
		c.learnOffset(local, framed)
	}
	return c.toUTC(local)
}

// klogTime takes the year from the framing, the anchor or the file's date.
func (c *Clock) klogTime() Instant {
	// The header is in local time, which may be a day ahead of the reference.
	const slack, halfYear = Day, 183 * Day
	own := c.own.bytes()
	seconds := klogSeconds(own)
	key := minuteKey{
		ownHead:    [8]byte(own),
		ownTail:    [4]byte(own[KlogMinuteLen-4:]),
		framedHead: [8]byte(c.framed.text[:]),
		framedTail: [8]byte(c.framed.text[8:]),
	}
	if c.framed.length > 0 && key == c.minuteOf {
		return c.minute.Add(seconds)
	}
	if framed, ok := Parse(c.framed.bytes()); ok {
		local := klogMinuteBefore(own, framed.Add(slack))
		c.learnOffset(local.Add(seconds), framed)
		c.minute = c.toUTC(local)
		c.minuteOf = key
		return c.minute.Add(seconds)
	}
	if c.Anchor != Never {
		return c.toUTC(klogMinuteBefore(own, c.Anchor.Add(halfYear)).Add(seconds))
	}
	return c.toUTC(klogMinuteBefore(own, c.Date.Add(slack)).Add(seconds))
}
