// Package collector turns the parser's events into Prometheus series.
//
// It owns its counts, instead of keeping them in client_golang's metric types,
// so that they can be saved and restored.
package collector

import (
	"cmp"
	"sync"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Options configure a Collector. The zero value gives the defaults.
type Options struct {
	// MaxSeries caps the series of each metric, and MaxClients the distinct
	// clients. Past a cap, the labels that come from the log become "other".
	MaxSeries, MaxClients int
	// SavedLogs keeps far more stall intervals, for files that are read in any order.
	SavedLogs bool
	// Now is the wall clock. The default is time.Now.
	Now func() time.Time
}

// Collector is a prometheus.Collector. It is safe for concurrent use.
type Collector struct {
	limits metrics.Limits
	now    func() time.Time
	descs  descriptors

	mu      sync.Mutex
	counts  counts
	sources map[string]*Source
	scratch []metrics.Observation
}

// counts is everything that a snapshot holds.
type counts struct {
	// sets is indexed by metrics.ID, and is nil for gauges.
	sets      []*metrics.Set[value]
	stall     stall.Union
	processes tracestate.Tracker
	lastLine  map[parser.Component]time.Time
}

// value is the data of a series: a counter's total, or a histogram.
type value struct {
	total     float64
	histogram *histogram
}

// New returns a collector whose closed label sets are at zero.
func New(options Options) *Collector {
	c := &Collector{
		limits: metrics.Limits{
			Series:  cmp.Or(options.MaxSeries, metrics.DefaultSeriesLimit),
			Clients: cmp.Or(options.MaxClients, metrics.DefaultClientLimit),
		},
		now:     options.Now,
		descs:   newDescriptors(),
		sources: map[string]*Source{},
	}
	if c.now == nil {
		c.now = time.Now
	}
	c.counts = counts{sets: c.newSets(), stall: stall.Union{Limit: stall.ServeLimit}, lastLine: map[parser.Component]time.Time{}}
	if options.SavedLogs {
		c.counts.stall.Limit = stall.AnalyzeLimit
	}
	return c
}

func (c *Collector) newSets() []*metrics.Set[value] {
	now := c.now()
	sets := make([]*metrics.Set[value], len(metrics.Table))
	for id, metric := range metrics.Table {
		if metric.Type != metrics.Gauge {
			sets[id] = metrics.NewSet[value](metrics.ID(id), c.limits, now)
		}
	}
	return sets
}

// CountError counts a failure to read. The usual reasons are in docs/metrics.md.
func (c *Collector) CountError(component parser.Component, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count(metrics.SourceErrors, metrics.LabelValues{string(component), reason}, 1, c.now())
}

// Finish says that every source has been read whole, so that an apiserver that
// has logged no trace by now never will.
func (c *Collector) Finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.processes.Finish()
}

// observe and the methods below it need c.mu.
func (c *Collector) observe(event parser.Event, now time.Time) {
	c.scratch = metrics.Observe(c.scratch[:0], event)
	for i := range c.scratch {
		c.add(&c.scratch[i], event, now)
	}
	for txn := range stall.Of(event) {
		if !c.counts.stall.Add(txn, now) {
			c.count(metrics.ParseErrors, metrics.LabelValues{string(event.From().Component), metrics.TooLate}, 1, now)
		}
	}
}

func (c *Collector) add(o *metrics.Observation, event parser.Event, now time.Time) {
	series, folded := c.counts.sets[o.Metric].Get(&o.Labels, now)
	if folded {
		c.count(metrics.Overflow, metrics.LabelValues{metrics.Table[o.Metric].Name}, 1, now)
	}
	if metrics.Table[o.Metric].Type == metrics.Counter {
		series.Data.total += o.Value
		return
	}
	if series.Data.histogram == nil {
		series.Data.histogram = &histogram{}
	}
	series.Data.histogram.observe(o.Value, event)
}

func (c *Collector) count(id metrics.ID, labels metrics.LabelValues, amount float64, now time.Time) {
	series, _ := c.counts.sets[id].Get(&labels, now)
	series.Data.total += amount
}
