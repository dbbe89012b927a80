package clock

import (
	"testing"
	"time"
)

// FuzzStamp compares the reading of RFC 3339 times with the standard library's.
func FuzzStamp(f *testing.F) {
	f.Add(int64(1798192800_123456789), int16(330))
	f.Add(int64(951782400_000000000), int16(-480))
	f.Fuzz(func(t *testing.T, nanoseconds int64, minutes int16) {
		want := time.Unix(0, nanoseconds).In(time.FixedZone("", int(minutes)%(15*60)*60))
		if want.Year() < 1900 || want.Year() > 2199 {
			return
		}
		if got, ok := Parse([]byte(want.Format(time.RFC3339Nano))); !ok || got != Instant(nanoseconds) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// FuzzDuration compares the reading of durations with how Go prints them.
func FuzzDuration(f *testing.F) {
	for _, d := range []time.Duration{0, 3068, 888_700_001, 4_997_946_904, 61 * time.Second, 2 * time.Hour, -time.Second} {
		f.Add(int64(d))
	}
	f.Fuzz(func(t *testing.T, nanoseconds int64) {
		want := time.Duration(nanoseconds)
		if got, ok := ParseDuration([]byte(want.String()), time.Hour); ok != (want >= 0 && want <= time.Hour) || ok && got != want {
			t.Fatalf("%v: got %v, %v", want, got, ok)
		}
	})
}
