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
		"-2d":                       "2026-12-23T12:00:00Z",
	} {
		if w, err := ParseWindow("", text, now); err != nil || w.Until.Format(time.RFC3339Nano) != want {
			t.Errorf("--until=%s: %v, %v; want %s", text, w.Until, err, want)
		}
	}
}
