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
