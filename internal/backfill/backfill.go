// Package backfill turns the facts of saved logs into timestamped series, as if
// Prometheus had scraped the exporter while the logs were being written.
package backfill

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// History gathers what each series gained in each slot of time, from facts in
// any order. It is a facts.Sink, and is not safe for concurrent use.
type History struct {
	// sets is indexed by metrics.ID.
	sets    []*metrics.Set[seriesID]
	lastID  seriesID
	gains   gains
	summary *facts.Summary
}

// seriesID numbers the series that have gained anything, from 1.
type seriesID uint32

// New returns an empty history. It takes nil for the built-in catalog.
func New(rules *catalog.Catalog) *History {
	h := &History{gains: gains{slotSeconds: finestStep, limit: maxGains}}
	limits := metrics.Limits{Series: metrics.DefaultSeriesLimit, Clients: metrics.DefaultClientLimit}
	table := metrics.NewTable(rules)
	for id := range table.Metrics {
		h.sets = append(h.sets, metrics.NewSet[seriesID](&table.Metrics[id], limits, time.Time{}))
	}
	return h
}

// Take counts a fact's samples at its own time. Each parser.Tally should lie within one second.
func (h *History) Take(fact *facts.Fact) {
	for i := range fact.Samples {
		h.add(&fact.Samples[i], fact.Time)
	}
}

// Conclude takes the gauges, and the times that are measured as periods.
func (h *History) Conclude(summary *facts.Summary) { h.summary = summary }

func (h *History) add(sample *metrics.Sample, at time.Time) {
	set := h.sets[sample.Metric]
	// No series of a history ever goes idle, so the set's clock stands still.
	series, folded := set.Get(&sample.Labels, time.Time{})
	if folded {
		h.add(&metrics.Sample{Metric: metrics.Overflow, Labels: metrics.LabelValues{set.Metric.Name}, Value: 1}, at)
	}
	if series.Data == 0 {
		h.lastID++
		series.Data = h.lastID
	}
	switch set.Metric.Type {
	case metrics.Gauge:
		h.gains.add(series.Data, at, highest, sample.Value)
	case metrics.Histogram:
		h.gains.add(series.Data, at, field(metrics.Bucket(sample.Value)), 1)
		h.gains.add(series.Data, at, total, sample.Value)
	case metrics.Counter:
		h.gains.add(series.Data, at, total, sample.Value)
	}
}
