package facts

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Mode says how logs arrive.
type Mode uint8

const (
	// Saved logs are read once, in any order, and their reading does not depend on the wall clock.
	Saved Mode = iota
	// Live logs are read as they are written, for ever, so a Reader keeps only their recent past.
	Live
)

// Options configure a Reader. The zero value reads saved logs whole, with the built-in catalog.
type Options struct {
	// Catalog must be that of the parsers.
	Catalog *catalog.Catalog
	Mode    Mode
	Window  Window
	// Now is the wall clock, which only Live logs need.
	Now func() time.Time
	// AuditUserNames lets the names of people into the user label; see UserLabel.
	AuditUserNames bool
	// WithoutSamples spares making them, where no sink takes any.
	WithoutSamples bool
	// Manifests say what the pods told of saved logs that were fetched from a cluster.
	Manifests []cluster.Manifest
}

// Reader turns the events of any number of logs into facts. It is not safe for concurrent use.
type Reader struct {
	mode   Mode
	window Window
	now    func() time.Time
	table  *metrics.Table
	sinks  []Sink

	auditUserNames bool
	withoutSamples bool
	manifests      []cluster.Manifest

	sources map[string]*Source
	// folded holds, by component, the stand-ins for the sources past MaxProcesses.
	folded map[parser.Component]*Source
	// processCount and runCount are held to MaxProcesses and MaxRuns.
	processCount, runCount int
	runsDropped            bool

	stall, unavailable meter
	auditStall         meter
	lastLine           map[parser.Component]time.Time
	// latestSlowTxns is for live logs, oldest first, and savedSlowTxns for saved ones.
	latestSlowTxns [slowTxnsAsProof]time.Time
	savedSlowTxns  []int64
	reloadRefused  bool
	// recalling is set during Source.Recall.
	recalling bool

	// fact is the one being made. Its slices are used again.
	fact Fact
}

// NewReader returns a reader that gives every fact to each of the sinks.
func NewReader(options Options, sinks ...Sink) *Reader {
	return &Reader{
		mode:     options.Mode,
		window:   options.Window,
		now:      options.Now,
		table:    metrics.NewTable(options.Catalog),
		sinks:    slices.Clone(sinks),
		sources:  map[string]*Source{},
		folded:   map[parser.Component]*Source{},
		lastLine: map[parser.Component]time.Time{},

		auditUserNames: options.AuditUserNames,
		withoutSamples: options.WithoutSamples,
		manifests:      options.Manifests,
	}
}

// SetCatalog is for a reload. The samples that follow are of the new catalog's metrics.Table.
func (r *Reader) SetCatalog(rules *catalog.Catalog) { r.table = metrics.NewTable(rules) }

// SetReloadSuccessful says how the last reload of the rule files went.
func (r *Reader) SetReloadSuccessful(successful bool) { r.reloadRefused = !successful }

// CountError counts a failure to read. The reason is a readfault.Reason, or a fault of the checkpoint.
func (r *Reader) CountError(component parser.Component, reason string) {
	r.begin(nil, &parser.Origin{Component: component}, "")
	r.sample(metrics.SourceErrors, 1, string(component), reason)
	r.deliver()
}

// Finish says that every log has been read whole, and gives the Summary to the sinks.
func (r *Reader) Finish() *Summary {
	for _, source := range r.sources {
		for _, process := range source.processes {
			process.Silent = !process.Suspected.IsZero()
		}
	}
	summary := r.Summary()
	summary.GaugesByNode = r.gaugesByNode(summary)
	for _, sink := range r.sinks {
		sink.Conclude(summary)
	}
	return summary
}

// begin starts a fact that is inside the window and says nothing yet.
func (r *Reader) begin(event parser.Event, origin *parser.Origin, file string) *Fact {
	f := &r.fact
	f.Event = event
	f.Origin = *origin
	f.File = file
	f.Process = nil
	f.Position = Inside
	f.Rule = nil
	f.AuditID = nil
	f.Samples = f.Samples[:0]
	f.SlowWrites = f.SlowWrites[:0]
	f.Unavailable = Interval{}
	f.AuditStall = Interval{}
	return f
}

func (r *Reader) deliver() {
	for _, sink := range r.sinks {
		sink.Take(&r.fact)
	}
}

// isAhead reports whether a live log is dated well after the wall clock, as a
// wrong clock or an unknown time zone makes it.
func (r *Reader) isAhead(nanos int64) bool {
	const tolerance = 10 * time.Minute
	return r.mode == Live && nanos > r.now().UnixNano()+int64(tolerance)
}
