package clock

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// The lengths of the time of day that ends a line of a trace, and of the start in its header.
const (
	TraceTimeLen  = len("15:04:05.000")
	TraceStartLen = len(traceDateLayout) + TraceTimeLen
)

const traceDateLayout = "02-Jan-2006 "

// ParseTraceTime parses "15:04:05.000" into the time since midnight. Every line
// of a trace has one, and BenchmarkTraceStart shows what time.Parse would cost.
func ParseTraceTime(b *[TraceTimeLen]byte) (time.Duration, bool) {
	hour, hourOK := twoDigits(b[0:])
	minute, minuteOK := twoDigits(b[3:])
	second, secondOK := twoDigits(b[6:])
	hundredths, fractionOK := twoDigits(b[9:])
	hasDigits := hourOK && minuteOK && secondOK && fractionOK && scan.IsDigit(b[11])
	if !hasDigits || b[2] != ':' || b[5] != ':' || b[8] != '.' {
		return 0, false
	}
	ms := ((hour*60+minute)*60+second)*1000 + hundredths*10 + int(b[11]-'0')
	sinceMidnight := time.Duration(ms) * time.Millisecond
	return sinceMidnight, sinceMidnight < Day+time.Second
}

// TraceStarts parses the starts of traces. It remembers the last date, which seldom changes.
type TraceStarts struct {
	date     [len(traceDateLayout)]byte
	midnight Instant
}

// Parse parses "02-Jan-2006 15:04:05.000" as if it were UTC.
func (s *TraceStarts) Parse(b []byte) (Instant, bool) {
	if len(b) != TraceStartLen {
		return Never, false
	}
	if date := [len(traceDateLayout)]byte(b); date != s.date {
		s.date = date
		s.midnight = Never
		if t, err := time.Parse(traceDateLayout, string(date[:])); err == nil && isBelievable(t) {
			s.midnight = InstantOf(t)
		}
	}
	sinceMidnight, ok := ParseTraceTime((*[TraceTimeLen]byte)(b[len(traceDateLayout):]))
	return s.midnight.Add(sinceMidnight), ok && s.midnight != Never
}
