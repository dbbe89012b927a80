package render

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

const day = 24 * time.Hour

// tick is a round time on an axis.
type tick struct {
	X     float64
	Label string
}

// ticks returns a few round times, clear of the edges. timeline.js does the same for an axis that was zoomed.
func ticks(axis report.Period) []tick {
	const edge = 4
	length := axis.Length()
	step := tickStep(length)
	layout := tickLayout(length, step)
	var ticks []tick
	for t := axis.Start.Truncate(step); !t.After(axis.End); t = t.Add(step) {
		x := percent(float64(t.Sub(axis.Start)), float64(length))
		if x >= edge && x <= 100-edge {
			ticks = append(ticks, tick{X: x, Label: t.Format(layout)})
		}
	}
	return ticks
}

func tickStep(length time.Duration) time.Duration {
	const most = 7
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200} {
		if step := seconds * time.Second; length/step < most {
			return step
		}
	}
	return (length/most/day + 1) * day
}

func tickLayout(length, step time.Duration) string {
	switch {
	case length > 180*day:
		return time.DateOnly
	case step >= day:
		return "Jan 2"
	case length > day:
		return "Jan 2 15h"
	case step >= time.Minute:
		return "15:04"
	default:
		return time.TimeOnly
	}
}
