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

func TestParse(t *testing.T) {
	for stamp, want := range map[string]string{
		"2026-12-25T10:00:01.5Z":                 "2026-12-25T10:00:01.5Z",
		"2026-12-25T10:00:01.500+0130":           "2026-12-25T08:30:01.5Z",
		"2026-12-25 10:00:01.5 -0100 -01 m=+9.1": "2026-12-25T11:00:01.5Z",
		"2026/12/25 10:00:01":                    "2026-12-25T10:00:01Z",
		"1798192801500.25":                       "2026-12-25T10:00:01.50025Z",
		"2024-02-29T00:00:00Z":                   "2024-02-29T00:00:00Z",
		"2026-02-29T00:00:00Z":                   "refused",
		"2026-02-31 00:00:00.000000":             "refused",
		"2026-12-25T24:00:00Z":                   "refused",
		"9999-12-25T10:00:00Z":                   "refused",
	} {
		got := "refused"
		if at, ok := Parse([]byte(stamp)); ok {
			got = at.Time().Format(time.RFC3339Nano)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", stamp, got, want)
		}
	}
}

func TestDaysThatFebruaryLacks(t *testing.T) {
	if IsKlogMinute([]byte("0231 10:00:")) {
		t.Error("a klog header can be dated 31 February")
	}
	var starts TraceStarts
	if _, ok := starts.Parse([]byte("31-Feb-2026 10:00:00.000")); ok {
		t.Error("a trace can start on 31 February")
	}
	c := Clock{Date: InstantOf(time.Date(2026, time.December, 25, 0, 0, 0, 0, time.UTC))}
	c.Set(Stamp{Format: Klog, Text: []byte("0229 10:00:00.000000")}, nil)
	if got := c.Now().Time().Format(time.DateOnly); got != "2024-02-29" {
		t.Errorf("got %s, want the latest leap year", got)
	}
}
