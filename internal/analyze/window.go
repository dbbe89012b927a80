package analyze

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// TimeForms says how a bound of the window can be written.
const TimeForms = `2026-12-25T10:06:34Z, "2026-12-25 10:06" or 2026-12-25, in UTC unless a zone is given; or an age, such as 90m or 2d`

// ParseWindow reads the values of --since and --until. An empty one is no bound.
func ParseWindow(since, until string, now time.Time) (facts.Window, error) {
	from, err := parseBound(since, now)
	if err != nil {
		return facts.Window{}, fmt.Errorf("--since: %w", err)
	}
	to, err := parseBound(until, now)
	if err != nil {
		return facts.Window{}, fmt.Errorf("--until: %w", err)
	}
	window := facts.Window{Since: from.first, Until: to.last}
	if until != "" && window.Until.Before(window.Since) {
		return window, fmt.Errorf(
			"--since (%s) is after --until (%s)",
			window.Since.Format(time.RFC3339),
			window.Until.Format(time.RFC3339),
		)
	}
	return window, nil
}

// bound is the first and the last moment that a text stands for. They differ for a date.
type bound struct{ first, last time.Time }

func exactly(t time.Time) bound { return bound{first: t.UTC(), last: t.UTC()} }

func parseBound(text string, now time.Time) (bound, error) {
	if text == "" {
		return bound{}, nil
	}
	if age, err := model.ParseDuration(strings.TrimPrefix(text, "-")); err == nil {
		return exactly(now.Add(-time.Duration(age))), nil
	}
	// People write a space before the clock and before the zone.
	plain := strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), " UTC")
	if len(plain) > len(time.DateOnly) && plain[len(time.DateOnly)] == ' ' {
		plain = strings.Replace(plain, " ", "T", 1)
	}
	plain = strings.Replace(plain, " ", "", 1)
	if day, err := time.Parse(time.DateOnly, plain); err == nil {
		return bound{first: day, last: day.Add(24*time.Hour - time.Nanosecond)}, nil
	}
	for _, clock := range []string{"T15:04:05", "T15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, plain); err == nil {
				return exactly(t), nil
			}
		}
	}
	return bound{}, fmt.Errorf("%q is not a time with a date; write %s", text, TimeForms)
}
