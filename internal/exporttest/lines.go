// Package exporttest writes plain logs in each form that package export reads, for tests.
package exporttest

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Line is a line of a real log, as a log store receives it.
type Line struct {
	Component, Pod string
	Time           time.Time
	Text           string
}

// IsAudit reports whether the line is an audit event.
func (l Line) IsAudit() bool { return strings.HasPrefix(l.Text, `{"kind":"Event"`) }

// Lines splits a log that has no framing, and whose klog headers are of 2026 and in UTC.
// A line without a time of its own, such as a step of a trace, gets that of the line before.
func Lines(log, component, pod string) []Line {
	var lines []Line
	var at time.Time
	for text := range strings.SplitSeq(strings.TrimSuffix(log, "\n"), "\n") {
		if own := timeOfLine(text); !own.IsZero() {
			at = own
		}
		lines = append(lines, Line{Component: component, Pod: pod, Time: at, Text: text})
	}
	return lines
}

func timeOfLine(text string) time.Time {
	const klogStampEnd = len("I1225 10:06:34.726946")
	if strings.HasPrefix(text, "{") {
		var record struct {
			TS             any
			StageTimestamp time.Time
		}
		_ = json.Unmarshal([]byte(text), &record)
		switch ts := record.TS.(type) {
		case string:
			at, _ := time.Parse(time.RFC3339, ts)
			return at
		case float64:
			return time.UnixMicro(int64(ts * 1000)).UTC()
		}
		return record.StageTimestamp
	}
	if len(text) < klogStampEnd {
		return time.Time{}
	}
	at, _ := time.Parse("2006 0102 15:04:05.000000", "2026 "+text[1:klogStampEnd])
	return at
}

// Orders are those that exports come in. Each takes lines that are oldest first.
var Orders = map[string]func([]Line) []Line{
	"oldest first": slices.Clone[[]Line],
	"newest first": func(lines []Line) []Line {
		lines = slices.Clone(lines)
		slices.Reverse(lines)
		return lines
	},
	"shuffled": func(lines []Line) []Line {
		lines = slices.Clone(lines)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return lines
	},
}
