package collector

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// counts holds the counters and histograms of one catalog.
type counts struct {
	table       *metrics.Table
	definitions metrics.Definitions
	created     time.Time
	// descriptors and sets are indexed by metrics.ID. A gauge has no set.
	descriptors []descriptor
	sets        []*metrics.Set[value]
}

// value is the data of a series: a counter's total, or a histogram.
type value struct {
	total     float64
	histogram *histogram
}

func newCounts(table *metrics.Table, limits metrics.Limits, now time.Time) *counts {
	c := &counts{table: table, definitions: table.Definitions(), created: now}
	for id := range table.Metrics {
		metric := &table.Metrics[id]
		var set *metrics.Set[value]
		if metric.Type != metrics.Gauge {
			set = metrics.NewSet[value](metric, limits, now)
		}
		c.sets = append(c.sets, set)
		c.descriptors = append(c.descriptors, newDescriptor(metric))
	}
	return c
}

func (c *counts) take(fact *facts.Fact, now time.Time) {
	for i := range fact.Samples {
		sample := &fact.Samples[i]
		set := c.sets[sample.Metric]
		if set == nil {
			// A scrape takes its gauges from the summary.
			continue
		}
		series, folded := set.Get(&sample.Labels, now)
		if folded {
			overflow, _ := c.sets[metrics.Overflow].Get(&metrics.LabelValues{set.Metric.Name}, now)
			overflow.Data.total++
		}
		if set.Metric.Type == metrics.Counter {
			series.Data.total += sample.Value
			continue
		}
		if series.Data.histogram == nil {
			series.Data.histogram = &histogram{}
		}
		series.Data.histogram.observe(sample.Value, fact.AuditID, fact.Time)
	}
}
