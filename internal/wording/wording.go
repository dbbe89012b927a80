// Package wording puts durations, counts and lists into the words that a report uses.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const day = 24 * time.Hour

// Duration gives "537 ms", "24.1 s", "1 min 44 s", "3 h 5 min" or "2 days 2 h".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return inTwoUnits(d, time.Minute, "min", time.Second, "s")
	case d < 2*day:
		return inTwoUnits(d, time.Hour, "h", time.Minute, "min")
	default:
		return inTwoUnits(d, day, "days", time.Hour, "h")
	}
}

func inTwoUnits(d, big time.Duration, bigName string, small time.Duration, smallName string) string {
	d = d.Round(small)
	if d%big == 0 {
		return fmt.Sprintf("%d %s", d/big, bigName)
	}
	return fmt.Sprintf("%d %s %d %s", d/big, bigName, d%big/small, smallName)
}

// Number gives "8,192".
func Number[N int | uint64](n N) string {
	return message.NewPrinter(language.English).Sprint(n)
}

// Count gives "1 episode" or "3 episodes". The noun must take a plain "s".
func Count[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Times gives "once", "twice" or "3 times".
func Times[N int | uint64](n N) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return Number(n) + " times"
	}
}

// And gives "a, b and c".
func And(items []string) string { return join(items, "and") }

// Or gives "a, b or c".
func Or(items []string) string { return join(items, "or") }

func join(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// First names the first n items and counts the rest: "a, b and 5 more".
// A single item that is left over is named too.
func First(items []string, n int) string {
	if len(items) <= n+1 {
		return And(items)
	}
	rest := Number(len(items)-n) + " more"
	return And(append(slices.Clone(items[:n]), rest))
}

// Spaced turns a label value into words: "bad_duration" becomes "bad duration".
func Spaced(value string) string { return strings.ReplaceAll(value, "_", " ") }
