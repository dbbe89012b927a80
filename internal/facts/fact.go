// Package facts is the one reading of the parser's events. It applies the time
// window, follows each process through its runs, measures stalls and outages,
// and turns events into metric samples. Every output is a Sink of its facts, so
// the outputs cannot disagree.
package facts

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Sink is an output: the collector, the report or the backfill.
type Sink interface {
	// Take receives each fact as it is read. The fact and its slices are valid
	// only until Take returns.
	Take(*Fact)
	// Conclude is called once, when every log has been read whole.
	Conclude(*Summary)
}

// Fact is an event and what it means.
type Fact struct {
	// Event is nil for what is only counted: bytes that were read, and failures to read.
	Event parser.Event
	parser.Origin
	// File is the one that Origin.Line refers to.
	File string
	// Process logged the event. It is nil if Event is nil or a parser.Malformed.
	Process *Process
	// Position says whether the event counts. One outside the window can still explain those inside.
	Position Position
	// Rule made the event, if that is a parser.Match.
	Rule *catalog.Rule
	// AuditID links the samples to a request, if the event names one.
	AuditID []byte

	// Samples are what the event adds to the metrics. There are none outside the window.
	Samples []metrics.Sample
	// The intervals below are whole, wherever the window lies.

	// SlowWrites are the event's writes to etcd, or to what stands in for it, that were slow enough to be a stall.
	SlowWrites []Interval
	// Unavailable is the time since the process last failed to reach etcd, if the event is another such failure soon after.
	Unavailable Interval
	// AuditStall is the time for which an audited request probably waited for a write to etcd.
	AuditStall Interval
}

// Summary is what only the logs as a whole can tell.
type Summary struct {
	Window Window
	// Processes are sorted by source, emitter and component.
	Processes []*Process
	// Manifests are those of the Options.
	Manifests []cluster.Manifest
	// Traces is the worst state of any apiserver, and is empty if there is none.
	Traces TracesState
	// StallObservable is whether a stall of zero means that there was none.
	StallObservable bool

	// Stall is the time in which a slow write was outstanding, and Unavailable
	// that in which an apiserver could not reach etcd.
	Stall, Unavailable Periods
	// AuditStall estimates Stall from audit logs, and is never part of it.
	AuditStall Periods
	// AuditLatency says whether that estimate can move, and is empty if there is no audit log.
	AuditLatency LatencyState

	// Gauges are the samples of every gauge but metrics.Condition.
	Gauges []metrics.Sample
	// GaugesByNode is set for saved logs that name several nodes. It holds what each node's logs alone give.
	GaugesByNode map[string][]metrics.Sample
	// Measured lists the counters that are the length of a union of intervals.
	// That is not a sum over events, so no fact has a sample of them.
	Measured []Measured

	// Logged covers every record, whatever the window. InWindow is whether any was in it.
	Logged   Interval
	InWindow bool
	// ProcessesFolded and RunsDropped say that MaxProcesses or MaxRuns was reached.
	ProcessesFolded, RunsDropped bool
}

// Measured is a counter whose value is the length of some Periods, in seconds.
type Measured struct {
	Metric metrics.ID
	*Periods
}
