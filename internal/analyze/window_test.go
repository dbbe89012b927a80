package analyze

import (
	"testing"
	"time"
)

func TestParseWindow(t *testing.T) {
	now := time.Date(2026, time.December, 25, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-12-25T10:06:34.5Z":    "2026-12-25T10:06:34.5Z",
		"2026-12-25t10:06:34+01:00": "2026-12-25T09:06:34Z",
		"2026-12-25 10:06:34 -0500": "2026-12-25T15:06:34Z",
		"2026-12-25 10:06:34 UTC":   "2026-12-25T10:06:34Z",
		"2026-12-25 10:06":          "2026-12-25T10:06:00Z",
		"2026-12-25":                "2026-12-25T23:59:59.999999999Z",
		"1h30m":                     "2026-12-25T10:30:00Z",
		"now":                       "2026-12-25T12:00:00Z",
		"1H":                        "2026-12-25T11:00:00Z",
		" 1h ":                      "2026-12-25T11:00:00Z",
		"now-1h":                    "2026-12-25T11:00:00Z",
		"1.5 hours ago":             "2026-12-25T10:30:00Z",
		"90 min":                    "2026-12-25T10:30:00Z",
		"-2d":                       "2026-12-23T12:00:00Z",
	} {
		if w, err := ParseWindow("", text, now); err != nil || w.Until.Format(time.RFC3339Nano) != want {
			t.Errorf("--until=%s: %v, %v; want %s", text, w.Until, err, want)
		}
	}
}

func TestATimeOfDayGetsItsDate(t *testing.T) {
	now := time.Date(2026, time.December, 25, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct{ since, until, want string }{
		{since: "9:10", until: "now", want: "25 09:10 to 25 12:00"},
		{since: "13:10", until: "now", want: "24 13:10 to 25 12:00"},
		{since: "12:30 +01:00", until: "now", want: "25 11:30 to 25 12:00"},
		{since: "11:50", until: "12:10", want: "25 11:50 to 25 12:10"},
		{since: "23:50", until: "00:10", want: "24 23:50 to 25 00:10"},
		{since: "2026-12-20 10:00", until: "10:30", want: "20 10:00 to 20 10:30"},
		{since: "10:00", until: "2026-12-20 10:30", want: "20 10:00 to 20 10:30"},
		{since: "2d", until: "11:00", want: "23 12:00 to 25 11:00"},
	} {
		const layout = "02 15:04"
		w, err := ParseLiveWindow(c.since, c.until, now)
		if got := w.Since.Format(layout) + " to " + w.Until.Format(layout); err != nil || got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
