// Package collector turns the parser's events into Prometheus series.
//
// It owns its counts, instead of keeping them in client_golang's metric types,
// so that they can be saved and restored.
package collector

import (
	"cmp"
	"sync"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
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
	// Catalog holds the rules, and must be that of the parsers. Nil is the built-in
	// catalog, which is the only one that a program outside this module can have.
	Catalog *catalog.Catalog
	// AuditUserNames lets the names of people into the user label of the audit
	// metrics. Without it, every user whose name does not start with "system:" is "external".
	AuditUserNames bool
}

// Collector is a prometheus.Collector. It is safe for concurrent use.
type Collector struct {
	limits         metrics.Limits
	clock          func() time.Time
	auditUserNames bool

	mu sync.Mutex
	// now is the wall clock as the holder of mu read it.
	now     time.Time
	reader  *facts.Reader
	counts  *counts
	sources map[string]*Source
	// concluded is set once the reader that feeds Sink has finished. It then stands in for reader's summary.
	concluded *facts.Summary
}

// New returns a collector whose closed label sets are at zero.
func New(options Options) *Collector {
	c := &Collector{
		limits: metrics.Limits{
			Series:  cmp.Or(options.MaxSeries, metrics.DefaultSeriesLimit),
			Clients: cmp.Or(options.MaxClients, metrics.DefaultClientLimit),
		},
		clock:          options.Now,
		auditUserNames: options.AuditUserNames,
		sources:        map[string]*Source{},
	}
	if c.clock == nil {
		c.clock = time.Now
	}
	c.counts = newCounts(metrics.NewTable(options.Catalog), c.limits, c.clock())

	reading := facts.Options{
		Catalog:        options.Catalog,
		Mode:           facts.Live,
		Now:            func() time.Time { return c.now },
		AuditUserNames: options.AuditUserNames,
	}
	if options.SavedLogs {
		reading.Mode = facts.Saved
	}
	c.reader = facts.NewReader(reading, ownSink{c})
	return c
}

// lock takes mu, and reads the wall clock for its holder.
func (c *Collector) lock() { c.lockAt(c.clock()) }

func (c *Collector) lockAt(now time.Time) {
	c.mu.Lock()
	c.now = now
}

// CountError counts a failure to read. The usual reasons are in docs/metrics.md.
func (c *Collector) CountError(component parser.Component, reason string) {
	c.lock()
	defer c.mu.Unlock()
	c.reader.CountError(component, reason)
}

// Finish says that every source has been read whole, so that an apiserver that
// has logged no trace by now never will.
func (c *Collector) Finish() {
	c.lock()
	defer c.mu.Unlock()
	c.reader.Finish()
}

// SetCatalog replaces Options.Catalog. The series of an unchanged rule keep
// their counts, those of a changed rule start again, and those of a removed rule
// go. The parsers must be given the same catalog before their next event.
func (c *Collector) SetCatalog(rules *catalog.Catalog) {
	table := metrics.NewTable(rules)
	c.lock()
	defer c.mu.Unlock()
	next := newCounts(table, c.limits, c.now)
	next.restore(c.counts.save(), c.counts.definitions)
	c.counts = next
	c.reader.SetCatalog(rules)
}

// SetReloadSuccessful sets kubelog_rules_last_reload_successful, which starts at 1.
func (c *Collector) SetReloadSuccessful(successful bool) {
	c.lock()
	defer c.mu.Unlock()
	c.reader.SetReloadSuccessful(successful)
}
