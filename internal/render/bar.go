package render

import (
	"math"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// bar is a rectangle, in percent of what it is drawn in.
type bar struct {
	X, Y, Width, Height float64
}

func percent(part, whole float64) float64 {
	share := min(max(part/max(whole, 1), 0), 1)
	return math.Round(share*1e4) / 100
}

// barFrom returns a bar from start to end on an axis of the given length, wide enough to be seen.
func barFrom(start, end, length time.Duration) bar {
	const thinnest = 0.35
	x := min(percent(float64(start), float64(length)), 100-thinnest)
	width := math.Round((percent(float64(end), float64(length))-x)*100) / 100
	return bar{X: x, Width: max(width, thinnest), Height: 100}
}

// waterfall is a trace with a bar for each step.
type waterfall struct {
	report.Trace
	Clock, Where string
	Bars         []waterfallStep
}

type waterfallStep struct {
	report.Step
	bar
	Indent int
}

func (v view) waterfall(trace report.Trace) waterfall {
	const deepest = 4
	w := waterfall{Trace: trace, Clock: v.Notation.Clock(trace.Start), Where: v.Notation.Where(trace.Location)}
	for _, step := range trace.Steps {
		placed := barFrom(time.Duration(step.Offset), time.Duration(step.Offset+step.Duration), time.Duration(trace.Duration))
		w.Bars = append(w.Bars, waterfallStep{Step: step, bar: placed, Indent: min(step.Depth, deepest)})
	}
	return w
}
