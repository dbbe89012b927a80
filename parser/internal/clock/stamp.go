package clock

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Format is the way in which a stamp gives its time.
type Format uint8

// The formats. A record with None takes the time of the record before it, or else that of the file.
const (
	None  Format = iota
	Klog         // 1225 10:06:34.726946, with no year and no zone
	ISO          // 2026-12-25T10:06:34.726946Z, or with other separators; in UTC if it has no zone
	Local        // ISO with no zone, in the local time of klog headers
	Epoch        // 1798192701630.8694, in seconds, milliseconds or microseconds
)

// Stamp is a time as the log spells it. One in the Klog format must pass
// IsKlogMinute and go on to the seconds; any other may be damaged.
type Stamp struct {
	Format Format
	Text   []byte
}

// DatedStamp tells an ISO stamp from an Epoch one.
func DatedStamp(text []byte) Stamp {
	if isEpoch(text) {
		return Stamp{Format: Epoch, Text: text}
	}
	return Stamp{Format: ISO, Text: text}
}

// ISOStamp tells an ISO stamp from a Local one.
func ISOStamp(text []byte) Stamp {
	if len(text) == isoSecondLen {
		return Stamp{Format: Local, Text: text}
	}
	return Stamp{Format: ISO, Text: text}
}

// Zone returns the offset from UTC that an ISO stamp gives.
func (s Stamp) Zone() time.Duration {
	_, zone := cutFraction(s.Text[min(isoSecondLen, len(s.Text)):])
	return ParseZone(scan.TrimIndent(zone))
}

func isEpoch(b []byte) bool { return len(b) > 4 && scan.IsDigit(b[4]) }

// The lengths of a Klog stamp up to its seconds, and with them.
const (
	KlogMinuteLen = len("1225 10:06:")
	KlogSecondLen = len("1225 10:06:34")
)

const isoSecondLen = len("2026-12-25T10:06:34")

// secondLen returns how much of a stamp names its second.
func (f Format) secondLen() int {
	switch f {
	case Klog:
		return KlogSecondLen
	case ISO, Local:
		return isoSecondLen
	case Epoch:
		return len("1798192701")
	default:
		return 0
	}
}

// Parse parses an ISO or Epoch stamp, and ignores what follows it. Without a zone it is in UTC.
func Parse(b []byte) (Instant, bool) {
	if isEpoch(b) {
		return parseEpoch(b)
	}
	if len(b) < isoSecondLen {
		return Never, false
	}
	if at, ok := parseUsual(b); ok {
		return at, true
	}
	t, err := parseISO(b)
	if err != nil || !isBelievable(t) {
		return Never, false
	}
	return InstantOf(t), true
}

func parseISO(b []byte) (t time.Time, err error) {
	layout := time.DateTime
	switch {
	case b[10] == 'T' && b[len(b)-1] == 'Z':
		err = t.UnmarshalText(b)
		return t, err
	case b[10] == 'T':
		layout = "2006-01-02T15:04:05"
	case b[4] == '/':
		layout = "2006/01/02 15:04:05"
	}
	_, zone := cutFraction(b[isoSecondLen:])
	t, err = time.Parse(layout, string(b[:len(b)-len(zone)]))
	return t.Add(-ParseZone(scan.TrimIndent(zone))), err
}

// The years 1900 and 2200 in Unix seconds. An Instant can hold those between.
const (
	year1900 = -2_208_988_800
	year2200 = 7_258_118_400
)

func isBelievable(t time.Time) bool { return year1900 <= t.Unix() && t.Unix() < year2200 }

// ParseZone parses +hh:mm or +hhmm. Anything else is UTC.
func ParseZone(b []byte) time.Duration {
	if len(b) < len("+0100") || b[0] != '+' && b[0] != '-' {
		return 0
	}
	hours, hoursOK := twoDigits(b[1:])
	minutes, minutesOK := twoDigits(scan.TrimPrefix(b[3:], ":"))
	if !hoursOK || !minutesOK {
		return 0
	}
	offset := time.Duration(hours*60+minutes) * time.Minute
	if b[0] == '-' {
		return -offset
	}
	return offset
}

// parseEpoch tells the unit by the magnitude.
func parseEpoch(b []byte) (Instant, bool) {
	number, rest := scan.LeadingNumber(b)
	whole := time.Duration(number)
	fraction, _ := cutFraction(rest)
	switch {
	case number < year2200:
		return Instant(whole*time.Second + fraction), true
	case number < year2200*1e3:
		return Instant(whole*time.Millisecond + fraction/1e3), true
	case number < year2200*1e6:
		return Instant(whole * time.Microsecond), true
	default:
		return Never, false
	}
}

// cutFraction parses a decimal point and its digits, if b starts with one, as part of a second.
func cutFraction(b []byte) (fraction time.Duration, rest []byte) {
	if !scan.HasPrefix(b, ".") {
		return 0, b
	}
	const mostPlaces = len(placeValues) - 1
	end := 1
	for ; end < len(b) && scan.IsDigit(b[end]); end++ {
		if end <= mostPlaces {
			fraction = fraction*10 + time.Duration(b[end]-'0')
		}
	}
	return fraction * placeValues[min(end-1, mostPlaces)], b[end:]
}

// placeValues holds what the last digit is worth in a fraction of so many places.
var placeValues = [...]time.Duration{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

func twoDigits(b []byte) (n int, ok bool) {
	if len(b) < 2 || !scan.IsDigit(b[0]) || !scan.IsDigit(b[1]) {
		return 0, false
	}
	return int(b[0]-'0')*10 + int(b[1]-'0'), true
}

// isNumberUpTo reports whether b starts with two digits that are at most highest.
func isNumberUpTo(b []byte, highest int) bool {
	n, ok := twoDigits(b)
	return ok && n <= highest
}

// IsTimeOfDay reports whether b starts with hh:mm:ss.
func IsTimeOfDay(b []byte) bool {
	return len(b) >= len("15:04:05") && b[2] == ':' && b[5] == ':' &&
		isNumberUpTo(b, 23) && isNumberUpTo(b[3:], 59) && IsSecond(b[6:])
}

// IsSecond reports whether b starts with the two digits of a second, which may be a leap second.
func IsSecond(b []byte) bool { return isNumberUpTo(b, 60) }
