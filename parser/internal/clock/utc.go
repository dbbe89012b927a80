package clock

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// parseUsual reads "2026-12-25T10:06:34.726946Z", with any number of decimals.
// Every record of etcd has such a stamp, and every audit event two. It leaves
// all that is unusual to parseISO, even a leap day. FuzzParseUsual holds the
// two to one result, and BenchmarkParseUsual compares their speed.
func parseUsual(b []byte) (Instant, bool) {
	if len(b) <= isoSecondLen || string(b[:2]) != "20" || b[4] != '-' || b[7] != '-' || b[10] != 'T' || b[13] != ':' || b[16] != ':' {
		return Never, false
	}
	stamp := (*[isoSecondLen]byte)(b)
	year := pairValue(stamp[2], stamp[3])
	month := pairValue(stamp[5], stamp[6])
	day := pairValue(stamp[8], stamp[9])
	hour := pairValue(stamp[11], stamp[12])
	minute := pairValue(stamp[14], stamp[15])
	second := pairValue(stamp[17], stamp[18])
	if year >= noPair || !isDayOfYear(month, day) || month == 2 && day == 29 || hour >= 24 || minute >= 60 || second >= 60 {
		return Never, false
	}
	seconds := ((daysSince1970(year, month, day)*24+hour)*60+minute)*60 + second
	fraction, zone := cutFraction(b[isoSecondLen:])
	return Instant(time.Duration(seconds)*time.Second + fraction), string(zone) == "Z" && b[len(b)-2] != '.'
}

// Stamps parses stamps that come in order. It remembers the last minute, which seldom changes.
type Stamps struct {
	minute [len("2026-12-25T10:06")]byte
	start  Instant
}

// Parse gives what the function Parse does. FuzzStamps holds it to that.
func (s *Stamps) Parse(b []byte) (Instant, bool) {
	const usualLen = len("2026-12-25T10:06:34.726946Z")
	if len(b) != usualLen || b[len(s.minute)] != ':' || b[isoSecondLen] != '.' || b[usualLen-1] != 'Z' {
		return Parse(b)
	}
	second := pairValue(b[17], b[18])
	hundredths := pairValue(b[20], b[21])
	tenThousandths := pairValue(b[22], b[23])
	millionths := pairValue(b[24], b[25])
	if second >= 60 || max(hundredths, tenThousandths, millionths) == noPair {
		return Parse(b)
	}
	sinceMinute := time.Duration(((second*100+hundredths)*100+tenThousandths)*100+millionths) * time.Microsecond
	if s.start != Never && [len(s.minute)]byte(b) == s.minute {
		return s.start.Add(sinceMinute), true
	}
	at, ok := parseUsual(b)
	if !ok {
		return Parse(b)
	}
	copy(s.minute[:], b)
	s.start = at.Add(-sinceMinute)
	return at, true
}

// noPair is more than any two digits.
const noPair = 100

// pairValue returns noPair unless both bytes are digits.
func pairValue(tens, ones byte) int {
	if !scan.IsDigit(tens) || !scan.IsDigit(ones) {
		return noPair
	}
	return int(tens-'0')*10 + int(ones-'0')
}

// daysSince1970 takes a year of this century without its hundreds. Every fourth of those is a leap year.
func daysSince1970(year, month, day int) int {
	const daysUntil2000 = 10957
	leapDays := (year + 3) / 4
	if year%4 == 0 && month > 2 {
		leapDays++
	}
	return daysUntil2000 + year*365 + leapDays + daysBefore[month-1] + day - 1
}

// daysBefore holds how many days of a common year come before each month.
var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334}
