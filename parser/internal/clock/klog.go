package clock

import (
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// IsKlogMinute reports whether b starts with "mmdd hh:mm:" on a day that some year has.
func IsKlogMinute(b []byte) bool {
	if len(b) < KlogMinuteLen || b[4] != ' ' || b[7] != ':' || b[10] != ':' {
		return false
	}
	month, _ := twoDigits(b)
	day, _ := twoDigits(b[2:])
	return isDayOfYear(month, day) && isNumberUpTo(b[5:], 23) && isNumberUpTo(b[8:], 59)
}

var mostDaysIn = [...]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func isDayOfYear(month, day int) bool {
	return 1 <= month && month <= len(mostDaysIn) && 1 <= day && day <= mostDaysIn[month-1]
}

// klogMinuteBefore puts the minute of a Klog stamp in the latest year that has
// its day and keeps it before limit.
func klogMinuteBefore(b []byte, limit Instant) Instant {
	month, _ := twoDigits(b)
	day, _ := twoDigits(b[2:])
	hour, _ := twoDigits(b[5:])
	minute, _ := twoDigits(b[8:])
	for year := time.Unix(0, int64(limit)).UTC().Year(); ; year-- {
		t := time.Date(year, time.Month(month), day, hour, minute, 0, 0, time.UTC)
		at := Instant(t.UnixNano())
		if at <= limit && t.Day() == day || !isBelievable(t) {
			return at
		}
	}
}

// klogSeconds returns how far into its minute a Klog stamp is.
func klogSeconds(b []byte) time.Duration {
	seconds, _ := twoDigits(b[KlogMinuteLen:])
	whole := time.Duration(seconds) * time.Second
	if len(b) != KlogSecondLen+len(".726946") {
		return whole
	}
	microseconds := 0
	for _, c := range b[KlogSecondLen+1:] {
		if !scan.IsDigit(c) {
			return whole
		}
		microseconds = microseconds*10 + int(c-'0')
	}
	return whole + time.Duration(microseconds)*time.Microsecond
}

// SyslogStamp respells "Feb 11 19:03:14", which has no year or zone either, as
// a Klog stamp in buffer. Any other text gives no stamp.
func SyslogStamp(buffer *[KlogSecondLen]byte, printed []byte) Stamp {
	const months = "JanFebMarAprMayJunJulAugSepOctNovDec"
	if len(printed) < len("Feb 1 19:03:14") {
		return Stamp{}
	}
	at := strings.Index(months, string(printed[:3]))
	month := at/3 + 1
	day, rest := scan.LeadingNumber(scan.TrimIndent(printed[3:]))
	timeOfDay := scan.TrimIndent(rest)
	if at%3 != 0 || day > 31 || !isDayOfYear(month, int(day)) || !IsTimeOfDay(timeOfDay) {
		return Stamp{}
	}
	text := buffer[:0]
	text = append(text, '0'+byte(month/10), '0'+byte(month%10), '0'+byte(day/10), '0'+byte(day%10), ' ')
	return Stamp{Format: Klog, Text: append(text, timeOfDay[:len("19:03:14")]...)}
}
