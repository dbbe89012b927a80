package analyze

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// TimeForms says how a bound of the window can be written.
const TimeForms = `2026-12-25T10:06:34Z, "2026-12-25 10:06" or 2026-12-25, in UTC unless a zone is given; or an age, such as 90m or 2d`

const day = 24 * time.Hour

// ParseWindow reads the values of --since and --until. An empty one is no bound.
// It refuses a time of day without a date, since saved logs can be of any day.
func ParseWindow(since, until string, now time.Time) (facts.Window, error) {
	from, to, err := parseBounds("--", since, until, now)
	switch {
	case err != nil:
		return facts.Window{}, err
	case from.form == timeOfDay:
		return facts.Window{}, fmt.Errorf("--since: %q has no date; write %s", since, TimeForms)
	case to.form == timeOfDay:
		return facts.Window{}, fmt.Errorf("--until: %q has no date; write %s", until, TimeForms)
	default:
		return windowBetween("--", from, to)
	}
}

// ParseLiveWindow is ParseWindow for logs that go on until now. A time of day is on the
// day that puts it nearest to the other bound, or else the last time that the clock showed it.
func ParseLiveWindow(since, until string, now time.Time) (facts.Window, error) {
	from, to, err := parseBounds("", since, until, now)
	if err != nil {
		return facts.Window{}, err
	}
	if from.form == timeOfDay && to.form == dated {
		from = from.latestBy(to.last)
	} else if from.form == timeOfDay {
		from = from.latestBy(now)
	}
	if to.form == timeOfDay && from.form == dated {
		to = to.latestBy(from.first.Add(day))
	} else if to.form == timeOfDay {
		to = to.latestBy(now)
	}
	return windowBetween("", from, to)
}

// parseBounds and windowBetween put dashes before the name of a bound in an error.
func parseBounds(dashes, since, until string, now time.Time) (from, to bound, err error) {
	from, err = parseBound(since, now)
	if err != nil {
		return from, to, fmt.Errorf("%ssince: %w", dashes, err)
	}
	to, err = parseBound(until, now)
	if err != nil {
		return from, to, fmt.Errorf("%suntil: %w", dashes, err)
	}
	return from, to, nil
}

func windowBetween(dashes string, from, to bound) (facts.Window, error) {
	if to.form != open && to.last.Before(from.first) {
		return facts.Window{}, fmt.Errorf("%[1]ssince (%[2]s) is after %[1]suntil (%[3]s)",
			dashes, from.first.Format(time.RFC3339), to.last.Format(time.RFC3339))
	}
	return facts.Window{Since: from.first, Until: to.last}, nil
}

// bound is the first and the last moment that a text stands for. They differ for a date.
type bound struct {
	form        boundForm
	first, last time.Time
}

type boundForm int

const (
	open boundForm = iota
	age
	dated
	// timeOfDay lies on the day of now, until it is given its own.
	timeOfDay
)

func exactly(form boundForm, t time.Time) bound {
	return bound{form: form, first: t.UTC(), last: t.UTC()}
}

// latestBy moves a time of day to the last day on which it is not after limit.
func (b bound) latestBy(limit time.Time) bound {
	past := (limit.Sub(b.first)%day + day) % day
	return exactly(dated, limit.Add(-past))
}

func parseBound(text string, now time.Time) (bound, error) {
	plain := strings.Join(strings.Fields(strings.ToUpper(text)), " ")
	if plain == "" {
		return bound{}, nil
	}
	if length, ok := parseAge(strings.ToLower(plain)); ok {
		return exactly(age, now.Add(-length)), nil
	}
	plain = strings.TrimSuffix(plain, " UTC")
	if date, err := time.Parse(time.DateOnly, plain); err == nil {
		return bound{form: dated, first: date, last: date.Add(day - time.Nanosecond)}, nil
	}
	if t, ok := parseTime(plain); ok {
		return exactly(dated, t), nil
	}
	if t, ok := parseTime(now.Format(time.DateOnly) + " " + plain); ok {
		return exactly(timeOfDay, t), nil
	}
	return bound{}, fmt.Errorf("%q is not a time; write %s", text, TimeForms)
}

// longUnit matches a unit of time that is written out. Its first letter is the short form.
var longUnit = regexp.MustCompile(`(?:(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r|(d)ay|(w)eek)s?`)

// parseAge takes 90m, "1.5 hours ago", Grafana's now-1h, and now.
func parseAge(text string) (time.Duration, bool) {
	if text == "now" {
		return 0, true
	}
	text = longUnit.ReplaceAllString(text, "$1$2$3$4$5")
	text = strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "ago")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "now-"), "-")
	if length, err := model.ParseDuration(text); err == nil {
		return time.Duration(length), true
	}
	// Prometheus' form has days and weeks, and Go's has fractions.
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}

func parseTime(text string) (time.Time, bool) {
	// People write a space before the clock and before the zone.
	if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == ' ' {
		text = strings.Replace(text, " ", "T", 1)
	}
	text = strings.Replace(text, " ", "", 1)
	for _, clock := range []string{"T15:04:05", "T15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}
