package parser

import (
	"bytes"
	"strings"
	"time"
)

// stampFormat is the way in which a record gives its time.
type stampFormat uint8

const (
	noStamp    stampFormat = iota
	klogStamp              // 1225 10:06:34.726946
	isoStamp               // 2026-12-25T10:06:34.726946Z, or with other separators and no zone
	epochStamp             // 1798192701630.8694, in seconds, milliseconds or microseconds
)

// stamp is a time as the log spells it. Most records never need theirs, so it
// is copied as text and parsed on demand.
type stamp struct {
	format stampFormat
	length uint8
	text   [40]byte
}

func (s *stamp) set(format stampFormat, text []byte) {
	s.format, s.length = format, uint8(copy(s.text[:], text))
}

func (s *stamp) bytes() []byte { return s.text[:s.length] }

// clock gives the time of the latest record.
type clock struct {
	// frame is the framing's time for the line being parsed, if any.
	frame []byte

	own, framed stamp
	resolved    bool
	time        time.Time

	// zone is the offset of the component's local time from UTC.
	zone time.Duration
	// anchor is the latest time that came with its year, and date is the file's.
	anchor, date time.Time
}

func (c *clock) set(format stampFormat, text []byte) {
	c.own.set(format, text)
	c.framed.set(isoStamp, c.frame)
	c.resolved = false
}

func (c *clock) sameSecond(format stampFormat, text []byte) bool {
	n := [...]int{klogStamp: len("1225 10:06:34"), isoStamp: len("2026-12-25T10:06:34"), epochStamp: len("1798192701")}[format]
	return format == c.own.format && len(text) >= n && bytes.Equal(text[:n], c.own.text[:n])
}

// now returns the time of the latest record. One whose stamp is damaged takes
// the framing's time, or else the file's.
func (c *clock) now() time.Time {
	if c.resolved || c.own.format == noStamp {
		return c.time
	}
	ok := false
	if c.own.format == klogStamp {
		c.time, ok = c.klogTime(), true
	} else {
		c.time, ok = parseStamp(c.own.bytes())
	}
	if !ok {
		if c.time, ok = parseStamp(c.framed.bytes()); !ok {
			c.time = c.date.UTC()
		}
	}
	c.resolved = true
	return c.time
}

// klogTime supplies the year and the zone that a klog header lacks.
func (c *clock) klogTime() time.Time {
	// The header is in local time, which may be a day ahead of the reference.
	const slack, halfYear = 24 * time.Hour, 183 * 24 * time.Hour
	if framed, ok := parseStamp(c.framed.bytes()); ok {
		local := klogTimeBefore(c.own.bytes(), framed.Add(slack))
		c.learnZone(local, framed)
		return local.Add(-c.zone)
	}
	if !c.anchor.IsZero() {
		return klogTimeBefore(c.own.bytes(), c.anchor.Add(halfYear))
	}
	return klogTimeBefore(c.own.bytes(), c.date.Add(slack))
}

// learnZone compares two readings of one moment. A difference that is not
// close to a time zone is a delay, and leaves the zone as it was.
func (c *clock) learnZone(local, utc time.Time) {
	const widest, tolerance = 14 * time.Hour, 10 * time.Second
	difference := local.Sub(utc)
	if zone := difference.Round(15 * time.Minute); zone.Abs() <= widest && (difference-zone).Abs() <= tolerance {
		c.zone = zone
	}
}

// setAnchor gives the year to the klog headers from here on.
func (c *clock) setAnchor(t time.Time) { c.anchor = t }

// klogTimeBefore puts a valid klog stamp in the latest year that keeps it before limit.
func klogTimeBefore(b []byte, limit time.Time) time.Time {
	month, day := time.Month(twoDigits(b)), twoDigits(b[2:])
	sinceMidnight, _, _ := parseClock(b[5:])
	year := limit.UTC().Year()
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Add(sinceMidnight)
	if t.After(limit) {
		t = time.Date(year-1, month, day, 0, 0, 0, 0, time.UTC).Add(sinceMidnight)
	}
	return t
}

// twoDigits returns a number above 99 if b does not start with two digits.
func twoDigits(b []byte) int {
	if !isDigit(b[0]) || !isDigit(b[1]) {
		return 100
	}
	return int(b[0]-'0')*10 + int(b[1]-'0')
}

// parseClock parses hh:mm:ss and an optional fraction.
func parseClock(b []byte) (sinceMidnight time.Duration, rest []byte, ok bool) {
	if len(b) < 8 || b[2] != ':' || b[5] != ':' {
		return 0, b, false
	}
	hour, minute, second := twoDigits(b), twoDigits(b[3:]), twoDigits(b[6:])
	if hour > 23 || minute > 59 || second > 60 {
		return 0, b, false
	}
	fraction, rest := parseFraction(b[8:], time.Second)
	return time.Duration(hour*3600+minute*60+second)*time.Second + fraction, rest, true
}

// parseFraction parses a decimal point and its digits, if b starts with one.
func parseFraction(b []byte, unit time.Duration) (fraction time.Duration, rest []byte) {
	if len(b) == 0 || b[0] != '.' {
		return 0, b
	}
	i := 1
	for ; i < len(b) && isDigit(b[i]); i++ {
		unit /= 10
		fraction += time.Duration(b[i]-'0') * unit
	}
	return fraction, b[i:]
}

// parseStamp parses an isoStamp or an epochStamp.
func parseStamp(b []byte) (time.Time, bool) {
	if len(b) > 4 && isDigit(b[4]) {
		return parseEpoch(b)
	}
	if len(b) < len("2006-01-02T15:04:05") {
		return time.Time{}, false
	}
	sinceMidnight, zone, ok := parseClock(b[11:])
	if !ok {
		return time.Time{}, false
	}
	midnight, ok := date(b, twoDigits(b[5:]), twoDigits(b[8:]))
	return midnight.Add(sinceMidnight - parseZone(trimIndent(zone))), ok
}

// date takes the year as text. Years are limited to those that time.Time can
// give in nanoseconds.
func date(year []byte, month, day int) (time.Time, bool) {
	century, rest := twoDigits(year), twoDigits(year[2:])
	if century < 19 || century > 21 || rest > 99 || month < 1 || month > 12 || day < 1 || day > 31 {
		return time.Time{}, false
	}
	return time.Date(century*100+rest, time.Month(month), day, 0, 0, 0, 0, time.UTC), true
}

// parseZone parses +hh:mm or +hhmm. Anything else is UTC.
func parseZone(b []byte) time.Duration {
	if len(b) < 5 || b[0] != '+' && b[0] != '-' {
		return 0
	}
	minutes := b[3:]
	if len(minutes) > 2 && minutes[0] == ':' {
		minutes = minutes[1:]
	}
	offset := time.Duration(twoDigits(b[1:])*60+twoDigits(minutes)) * time.Minute
	if b[0] == '-' {
		return -offset
	}
	return offset
}

// parseEpoch tells the unit by the magnitude.
func parseEpoch(b []byte) (time.Time, bool) {
	const year2200 = 7_258_118_400
	whole, rest := leadingNumber(b)
	for _, unit := range [...]time.Duration{time.Second, time.Millisecond, time.Microsecond} {
		if whole < year2200*int64(time.Second/unit) {
			fraction, _ := parseFraction(rest, unit)
			return time.Unix(0, whole*int64(unit)+int64(fraction)).UTC(), true
		}
	}
	return time.Time{}, false
}

// monthNumber returns 0 unless b starts with a month's three letters.
func monthNumber(b []byte) int {
	const months = "JanFebMarAprMayJunJulAugSepOctNovDec"
	if i := strings.Index(months, string(b[:3])); i%3 == 0 {
		return i/3 + 1
	}
	return 0
}

// parseTraceStart parses "02-Jan-2006 15:04:05.000" as if it were UTC.
func parseTraceStart(b []byte) (time.Time, bool) {
	if len(b) < len("02-Jan-2006 15:04:05") {
		return time.Time{}, false
	}
	sinceMidnight, _, clockOK := parseClock(b[12:])
	midnight, dateOK := date(b[7:], monthNumber(b[3:]), twoDigits(b))
	return midnight.Add(sinceMidnight), clockOK && dateOK
}
