package clock

import "time"

// parseUsual reads "2026-12-25T10:06:34.726946Z", with any number of decimals.
// Every record of etcd has such a stamp, and every audit event two. It leaves
// all that is unusual to parseISO, even a leap day. FuzzParseUsual holds the
// two to one result, and BenchmarkParseUsual compares their speed.
func parseUsual(b []byte) (Instant, bool) {
	if len(b) <= isoSecondLen || string(b[:2]) != "20" || b[4] != '-' || b[7] != '-' || b[10] != 'T' || b[13] != ':' || b[16] != ':' {
		return Never, false
	}
	year, yearOK := twoDigits(b[2:])
	month, _ := twoDigits(b[5:])
	day, _ := twoDigits(b[8:])
	hour, hourOK := twoDigits(b[11:])
	minute, minuteOK := twoDigits(b[14:])
	second, secondOK := twoDigits(b[17:])
	fraction, zone := cutFraction(b[isoSecondLen:])

	isDate := yearOK && isDayOfYear(month, day) && (month != 2 || day != 29)
	isTime := hourOK && hour < 24 && minuteOK && minute < 60 && secondOK && second < 60
	if !isDate || !isTime || string(zone) != "Z" || b[len(b)-2] == '.' {
		return Never, false
	}
	t := time.Date(2000+year, time.Month(month), day, hour, minute, second, int(fraction), time.UTC)
	return Instant(t.UnixNano()), true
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
	second, secondOK := twoDigits(b[17:])
	hundredths, hundredthsOK := twoDigits(b[20:])
	tenThousandths, tenThousandthsOK := twoDigits(b[22:])
	millionths, millionthsOK := twoDigits(b[24:])
	hasDigits := secondOK && hundredthsOK && tenThousandthsOK && millionthsOK
	if !hasDigits || second >= 60 {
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
