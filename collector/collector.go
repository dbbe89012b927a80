// Package collector adds up the samples of facts into Prometheus series.
//
// It owns its counts, instead of keeping them in client_golang's metric types,
// so that they can be saved and restored.
package collector

import (
	"cmp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// Options configure a Collector. The zero value gives the defaults.
type Options struct {
	// MaxSeries caps the series of each metric, and MaxClients the distinct
	// clients. Past a cap, the labels that come from the log become "other".
	MaxSeries, MaxClients int
	// Now is the wall clock. By default it stands still, which suits saved logs.
	Now func() time.Time
	// Catalog must be that of the facts.Reader. Nil is the built-in one.
	Catalog *catalog.Catalog
	// AuditUserNames keeps the names of people in restored series; see facts.UserLabel.
	AuditUserNames bool
}

// Collector is a facts.Sink. It is not safe for concurrent use.
type Collector struct {
	options     Options
	table       *metrics.Table
	definitions metrics.Definitions
	// descriptors and sets are indexed by metrics.ID. A gauge has no set.
	descriptors []descriptor
	sets        []*metrics.Set[value]
	// lastHeld is when the last scrape with a hold was made, or else the last Reset.
	lastHeld time.Time
	// summary is set by Conclude.
	summary *facts.Summary
}

// value is the data of a series: a counter's total, or a histogram.
type value struct {
	total     float64
	histogram *histogram
}

// New returns a collector whose closed label sets are at zero.
func New(options Options) *Collector {
	if options.Now == nil {
		created := time.Now()
		options.Now = func() time.Time { return created }
	}
	c := &Collector{options: options}
	c.Reset()
	return c
}

// Reset restarts every counter and histogram at zero.
func (c *Collector) Reset() {
	limits := metrics.Limits{
		Series:  cmp.Or(c.options.MaxSeries, metrics.DefaultSeriesLimit),
		Clients: cmp.Or(c.options.MaxClients, metrics.DefaultClientLimit),
	}
	c.lastHeld = c.options.Now()
	c.table = metrics.NewTable(c.options.Catalog)
	c.definitions = c.table.Definitions()
	c.descriptors = make([]descriptor, len(c.table.Metrics))
	c.sets = make([]*metrics.Set[value], len(c.table.Metrics))
	for id := range c.table.Metrics {
		metric := &c.table.Metrics[id]
		c.descriptors[id] = newDescriptor(metric)
		if metric.Type != metrics.Gauge {
			c.sets[id] = metrics.NewSet[value](metric, limits, c.options.Now())
		}
	}
}

// SetCatalog replaces Options.Catalog. The series of an unchanged rule keep
// their counts, those of a changed rule start again, and those of a removed rule go.
func (c *Collector) SetCatalog(rules *catalog.Catalog) {
	counted := c.Snapshot()
	c.options.Catalog = rules
	c.Restore(counted)
}

// Take implements facts.Sink.
func (c *Collector) Take(fact *facts.Fact) {
	now := c.options.Now()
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

// Conclude implements facts.Sink.
func (c *Collector) Conclude(summary *facts.Summary) { c.summary = summary }
