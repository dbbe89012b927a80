// Package backfill turns the facts of saved logs into timestamped series, as if
// Prometheus had scraped the exporter while the logs were being written.
package backfill

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// History gathers what each series gained in each slot of time, from facts in
// any order. It is a facts.Sink, and is not safe for concurrent use.
type History struct {
	// sets is indexed by metrics.ID. They only apply the caps.
	sets []*metrics.Set[struct{}]
	// A process's node is known only at the end, so until then each writer's share of a series is kept apart.
	shares        map[share]seriesID
	intervals     map[measure]*facts.Union
	processOfFile map[string]*facts.Process
	gains         gains

	summary    *facts.Summary
	conditions []*conditions.Condition
	gauge      conditions.Gauge
	targets    []*target
}

// maxShares bounds the memory. The further shares are of no node.
const maxShares = 1 << 17

// seriesID numbers the shares that have gained anything, from 1.
type seriesID uint32

type share struct {
	metric metrics.ID
	series *metrics.Series[struct{}]
	writer logWriter
}

// logWriter is a process, or else the file of a fact that has none.
type logWriter struct {
	process *facts.Process
	file    string
}

// measure names a process's part in a facts.Measured.
type measure struct {
	metric  metrics.ID
	process *facts.Process
}

// New returns an empty history. It takes nil for the built-in catalog.
func New(rules *catalog.Catalog) *History {
	h := &History{
		shares:        map[share]seriesID{},
		intervals:     map[measure]*facts.Union{},
		processOfFile: map[string]*facts.Process{},
		gains:         gains{slotSeconds: finestStep, limit: maxGains},
	}
	limits := metrics.Limits{Series: metrics.DefaultSeriesLimit, Clients: metrics.DefaultClientLimit}
	table := metrics.NewTable(rules)
	for id := range table.Metrics {
		h.sets = append(h.sets, metrics.NewSet[struct{}](&table.Metrics[id], limits, time.Time{}))
	}
	return h
}

// Take counts a fact's samples at its own time. Each parser.Tally should lie within one second.
func (h *History) Take(fact *facts.Fact) {
	by := logWriter{process: fact.Process}
	if fact.Process == nil {
		by.file = fact.File
	} else {
		h.processOfFile[fact.File] = fact.Process
	}
	for i := range fact.Samples {
		h.add(&fact.Samples[i], by, fact.Time)
	}
	for _, write := range fact.SlowWrites {
		h.addInterval(measure{metric: metrics.WriteStall, process: fact.Process}, write)
	}
	h.addInterval(measure{metric: metrics.EtcdUnavailable, process: fact.Process}, fact.Unavailable)
	h.addInterval(measure{metric: metrics.AuditWriteStall, process: fact.Process}, fact.AuditStall)
}

// Conclude takes the gauges, and the times that are measured as periods.
func (h *History) Conclude(summary *facts.Summary) { h.summary = summary }

// SetConditions gives the trouble that the same logs show, and how to label it.
func (h *History) SetConditions(found conditions.Found, gauge conditions.Gauge) {
	h.conditions = found.Conditions
	h.gauge = gauge
}

func (h *History) addInterval(of measure, in facts.Interval) {
	if in.IsZero() {
		return
	}
	if h.intervals[of] == nil {
		h.intervals[of] = &facts.Union{}
	}
	h.intervals[of].Add(in)
}

func (h *History) idOf(s share) seriesID {
	id := h.shares[s]
	switch {
	case id != 0:
		return id
	case len(h.shares) >= maxShares && s.writer != logWriter{}:
		s.writer = logWriter{}
		return h.idOf(s)
	default:
		id = seriesID(len(h.shares) + 1)
		h.shares[s] = id
		return id
	}
}

func (h *History) add(sample *metrics.Sample, by logWriter, at time.Time) {
	set := h.sets[sample.Metric]
	// No series of a history ever goes idle, so the set's clock stands still.
	series, folded := set.Get(&sample.Labels, time.Time{})
	if folded {
		h.add(&metrics.Sample{Metric: metrics.Overflow, Labels: metrics.LabelValues{set.Metric.Name}, Value: 1}, by, at)
	}
	id := h.idOf(share{metric: sample.Metric, series: series, writer: by})
	switch set.Metric.Type {
	case metrics.Gauge:
		h.gains.add(id, at, highest, sample.Value)
	case metrics.Histogram:
		h.gains.add(id, at, field(metrics.Bucket(sample.Value)), 1)
		h.gains.add(id, at, total, sample.Value)
	case metrics.Counter:
		h.gains.add(id, at, total, sample.Value)
	}
}
