package backfill

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

const (
	// finestStep is the usual scrape interval, in seconds.
	finestStep = 15
	// coarsestStep is the shortest interval of the dashboards, in seconds.
	coarsestStep = 60
	// longestQuiet is how long the logs may be silent before the samples pause. In seconds.
	longestQuiet = 3600
	// margin is how many samples precede a series' first event, and follow the logs' last.
	margin = 2

	// The step grows to keep the output near wantedLines. Past maxLines it is refused.
	wantedLines = 2_000_000
	maxLines    = 50_000_000
)

// Resolution says how finely the series follow the logs.
type Resolution struct {
	// Step is the time between samples.
	Step time.Duration
	// Delay is the most by which an event shows later than it happened.
	Delay time.Duration
}

// Finest reports whether the series are like those of an ordinary scrape.
func (r Resolution) Finest() bool { return r.Delay == finestStep*time.Second }

// span is a stretch of time that the logs cover, in Unix seconds.
type span struct{ first, last int64 }

// plan is the times of the samples.
type plan struct {
	step  int64
	spans []span
}

func (h *History) plan() (plan, error) {
	if h.targets == nil {
		h.divide()
	}
	p := plan{step: min(h.gains.slotSeconds, coarsestStep), spans: h.spans()}
	if len(p.spans) == 0 {
		return p, errors.New("no record with a time to make samples from")
	}
	perStep := h.linesPerStep()
	for p.step < coarsestStep && p.steps()*perStep > wantedLines {
		p.step *= 2
	}
	if lines := p.steps() * perStep; lines > maxLines {
		return p, fmt.Errorf("%d hours of logs would give %d million samples, above the limit of %d million; "+
			"narrow them with --since and --until", p.seconds()/3600, lines/1e6, maxLines/1_000_000)
	}
	return p, nil
}

func (h *History) linesPerStep() int64 {
	// A histogram has a line for each bound, for +Inf, for its count and for its sum.
	const histogramLines = len(metrics.Buckets) + 3
	lines := 0
	for _, t := range h.targets {
		for id, series := range t.series {
			if h.sets[id].Metric.Type == metrics.Histogram {
				lines += histogramLines * len(series)
			} else {
				lines += len(series)
			}
		}
	}
	return int64(lines)
}

func (p plan) seconds() int64 {
	var seconds int64
	for _, s := range p.spans {
		seconds += s.last - s.first
	}
	return seconds
}

func (p plan) steps() int64 { return p.seconds()/p.step + int64(len(p.spans))*(2*margin+1) }

// spans returns the stretches in which the logs are never silent for longer than longestQuiet.
func (h *History) spans() []span {
	// Only the ends of each hour's activity matter, which keeps this small.
	hours := map[int64]span{}
	cover := func(first, last int64) {
		hour := last / longestQuiet
		if s, seen := hours[hour]; seen {
			first = min(first, s.first)
			last = max(last, s.last)
		}
		hours[hour] = span{first: first, last: last}
	}
	for _, one := range h.gains.list {
		if one.slot != undatedSlot {
			cover(h.gains.endOf(one), h.gains.endOf(one))
		}
	}
	for _, measured := range h.summary.Measured {
		for _, in := range measured.Intervals {
			cover(in.Start/int64(time.Second), ceilDiv(in.End, int64(time.Second)))
		}
	}
	var spans []span
	for _, s := range slices.SortedFunc(maps.Values(hours), func(a, b span) int { return cmp.Compare(a.first, b.first) }) {
		if n := len(spans) - 1; n >= 0 && s.first-spans[n].last <= max(longestQuiet, h.gains.slotSeconds) {
			spans[n].last = max(spans[n].last, s.last)
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// times yields the time of each sample of a series that first changes at birth. A birth of 0 gives every time.
func (p plan) times(birth int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, s := range p.spans {
			last := ceilDiv(s.last, p.step) + margin
			for n := ceilDiv(max(s.first, birth), p.step) - margin; n <= last; n++ {
				if !yield(n * p.step) {
					return
				}
			}
		}
	}
}
