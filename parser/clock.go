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

// instant is a time in Unix nanoseconds. Arithmetic on time.Time would be a
// fifth of the cost of a trace.
type instant = time.Duration

const (
	day = 24 * time.Hour
	// never is the zero time.
	never instant = 0
)

func instantOf(t time.Time) instant {
	if t.IsZero() {
		return never
	}
	return instant(t.UnixNano())
}

func timeOf(at instant) time.Time {
	if at == never {
		return time.Time{}
	}
	return time.Unix(0, int64(at)).UTC()
}

// clock gives the time of the latest record.
type clock struct {
	// frame is the framing's time for the line being parsed, if any.
	frame []byte

	own, framed stamp
	resolved    bool
	at          instant

	// zone is the offset of the component's local time from UTC.
	zone time.Duration
	// anchor is the latest time that came with its year, and date is the file's.
	anchor, date instant

	// minute is the start of the minute of the last framed klog record that was
	// worked out in full, and minuteOf that record's two stamps up to there.
	minute   instant
	minuteOf minuteKey
	// traceDay is the same for the date in a trace header.
	traceDay   instant
	traceDayOf [len("02-Jan-2006")]byte
}

// minuteKey is in pieces that each compare as one word.
type minuteKey struct {
	ownHead                [8]byte
	ownTail                [4]byte
	framedHead, framedTail [8]byte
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
func (c *clock) now() instant {
	if c.resolved || c.own.format == noStamp {
		return c.at
	}
	ok := false
	if c.own.format == klogStamp {
		c.at, ok = c.klogTime(), true
	} else {
		c.at, ok = parseStamp(c.own.bytes())
	}
	if !ok {
		if c.at, ok = parseStamp(c.framed.bytes()); !ok {
			c.at = c.date
		}
	}
	c.resolved = true
	return c.at
}

// klogTime supplies the year and the zone that a klog header lacks.
func (c *clock) klogTime() instant {
	// The header is in local time, which may be a day ahead of the reference.
	const slack, halfYear = day, 183 * day
	own := c.own.bytes()
	fraction, _ := parseFraction(own[klogMinuteLen+2:])
	seconds := time.Duration(twoDigits(own[klogMinuteLen:]))*time.Second + fraction
	key := minuteKey{
		[8]byte(own), [4]byte(own[klogMinuteLen-4:]), [8]byte(c.framed.text[:]), [8]byte(c.framed.text[8:]),
	}
	if c.framed.length > 0 && key == c.minuteOf {
		return c.minute + seconds
	}
	if framed, ok := parseStamp(c.framed.bytes()); ok {
		local := klogMinuteBefore(own, framed+slack)
		c.learnZone(local+seconds, framed)
		c.minute, c.minuteOf = local-c.zone, key
		return c.minute + seconds
	}
	if c.anchor != never {
		return klogMinuteBefore(own, c.anchor+halfYear) + seconds - c.zone
	}
	return klogMinuteBefore(own, c.date+slack) + seconds - c.zone
}

// learnZone compares two readings of one moment. A difference that is not
// close to a time zone is a delay, and leaves the zone as it was.
func (c *clock) learnZone(local, utc instant) {
	const widest, tolerance = 14 * time.Hour, 10 * time.Second
	difference := local - utc
	if zone := difference.Round(15 * time.Minute); zone.Abs() <= widest && (difference-zone).Abs() <= tolerance {
		c.zone = zone
	}
}

// klogMinuteBefore puts the minute of a valid klog stamp in the latest year that keeps it before limit.
func klogMinuteBefore(b []byte, limit instant) instant {
	sinceMidnight := time.Duration(twoDigits(b[5:])*60+twoDigits(b[8:])) * time.Minute
	year := time.Unix(0, int64(limit)).UTC().Year()
	if at := midnightOf(year, twoDigits(b), twoDigits(b[2:])) + sinceMidnight; at <= limit {
		return at
	}
	return midnightOf(year-1, twoDigits(b), twoDigits(b[2:])) + sinceMidnight
}

func midnightOf(year, month, day int) instant {
	return instant(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()) * time.Second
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
	fraction, rest := parseFraction(b[8:])
	return time.Duration(hour*3600+minute*60+second)*time.Second + fraction, rest, true
}

const traceClockLen = len("15:04:05.000")

// parseTraceClock is parseClock for the one width that traces have, at a third of the cost.
func parseTraceClock(b [traceClockLen]byte) (sinceMidnight time.Duration, ok bool) {
	digit := func(i int) int { return int(b[i] - '0') }
	seconds := (digit(0)*10+digit(1))*3600 + (digit(3)*10+digit(4))*60 + digit(6)*10 + digit(7)
	ms := seconds*1000 + digit(9)*100 + digit(10)*10 + digit(11)
	return time.Duration(ms) * time.Millisecond, b[2] == ':' && b[5] == ':' && b[8] == '.' && seconds <= 24*3600 &&
		max(digit(0), digit(1), digit(3), digit(4), digit(6), digit(7), digit(9), digit(10), digit(11)) <= 9
}

// parseFraction parses a decimal point and its digits, if b starts with one, as part of a second.
func parseFraction(b []byte) (fraction time.Duration, rest []byte) {
	if len(b) == 0 || b[0] != '.' {
		return 0, b
	}
	places := 0
	for rest = b[1:]; len(rest) > 0 && isDigit(rest[0]); rest = rest[1:] {
		if places < len(placeValues)-1 {
			fraction, places = fraction*10+time.Duration(rest[0]-'0'), places+1
		}
	}
	return fraction * placeValues[places], rest
}

var placeValues = [...]time.Duration{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// parseStamp parses an isoStamp or an epochStamp.
func parseStamp(b []byte) (instant, bool) {
	if len(b) > 4 && isDigit(b[4]) {
		return parseEpoch(b)
	}
	if len(b) < len("2006-01-02T15:04:05") {
		return never, false
	}
	sinceMidnight, zone, clockOK := parseClock(b[11:])
	midnight, dateOK := parseDate(b, twoDigits(b[5:]), twoDigits(b[8:]))
	if !clockOK || !dateOK {
		return never, false
	}
	return midnight + sinceMidnight - parseZone(trimIndent(zone)), true
}

// parseDate takes the year as text. Years are limited to those that an instant can hold.
func parseDate(year []byte, month, day int) (instant, bool) {
	century, rest := twoDigits(year), twoDigits(year[2:])
	if century < 19 || century > 21 || rest > 99 || month < 1 || month > 12 || day < 1 || day > 31 {
		return never, false
	}
	return midnightOf(century*100+rest, month, day), true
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
func parseEpoch(b []byte) (instant, bool) {
	const year2200 = 7_258_118_400
	whole, rest := leadingNumber(b)
	fraction, _ := parseFraction(rest)
	switch {
	case whole < year2200:
		return instant(whole)*time.Second + fraction, true
	case whole < year2200*1e3:
		return instant(whole)*time.Millisecond + fraction/1e3, true
	case whole < year2200*1e6:
		return instant(whole) * time.Microsecond, true
	default:
		return never, false
	}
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
func (c *clock) parseTraceStart(b []byte) (instant, bool) {
	if len(b) != len("02-Jan-2006 ")+traceClockLen {
		return never, false
	}
	if date := [len(c.traceDayOf)]byte(b); date != c.traceDayOf {
		c.traceDayOf = date
		c.traceDay, _ = parseDate(b[7:], monthNumber(b[3:]), twoDigits(b))
	}
	sinceMidnight, ok := parseTraceClock([traceClockLen]byte(b[12:]))
	return c.traceDay + sinceMidnight, ok && c.traceDay != never
}
