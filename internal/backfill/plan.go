package backfill

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

const (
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
	h.merge()
	p := plan{spans: h.spans()}
	if len(p.spans) == 0 {
		return p, errors.New("no record with a time to make samples from")
	}
	var seconds, linesPerStep int64
	for _, s := range p.spans {
		seconds += s.last - s.first
	}
	for id, set := range h.sets {
		lines := 1
		if metrics.Table[id].Type == metrics.Histogram {
			lines = len(metrics.Buckets) + len([...]string{"+Inf", "count", "sum"})
		}
		linesPerStep += int64(lines * len(set.Series))
	}
	lines := func() int64 { return linesPerStep * (seconds/p.step + int64(len(p.spans))*(2*margin+1)) }
	for p.step = min(h.width, coarsestStep); p.step < coarsestStep && lines() > wantedLines; {
		p.step *= 2
	}
	if lines() > maxLines {
		return p, fmt.Errorf("%d hours of logs would give %d million samples, above the limit of %d million; narrow them with --since and --until",
			seconds/3600, lines()/1e6, maxLines/1_000_000)
	}
	return p, nil
}

func (h *History) spans() []span {
	// Only the ends of each hour's activity matter, which keeps this small.
	hours := map[int64]span{}
	cover := func(first, last int64) {
		hour := last / longestQuiet
		if s, seen := hours[hour]; seen {
			first, last = min(first, s.first), max(last, s.last)
		}
		hours[hour] = span{first, last}
	}
	for _, c := range h.cells {
		if slot := c.key.slot(); slot != undated {
			cover(slot*h.width, slot*h.width)
		}
	}
	for _, in := range h.stall.State().Intervals {
		if in.Start > 0 {
			cover(in.Start/int64(time.Second), ceilDiv(in.End, int64(time.Second)))
		}
	}
	var spans []span
	for _, s := range slices.SortedFunc(maps.Values(hours), func(a, b span) int { return int(a.first - b.first) }) {
		if n := len(spans) - 1; n >= 0 && s.first-spans[n].last <= max(longestQuiet, h.width) {
			spans[n].last = max(spans[n].last, s.last)
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// times yields the time of each sample of a series that first changes at birth.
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
