// Package metrics defines the exported metrics: one table of names and labels,
// and what each event adds to them. The collector, the backfill and
// docs/metrics.md are all made from it.
package metrics

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Type is a Prometheus metric type.
type Type string

// Counters and histograms are counted from events; gauges are computed at each scrape.
const (
	Counter   Type = "counter"
	Histogram Type = "histogram"
	Gauge     Type = "gauge"
)

// Buckets are the upper bounds of every classic histogram, in seconds.
var Buckets = [...]float64{.1, .25, .5, 1, 2.5, 5, 10, 30, 60}

// Metric is one row of the Table.
type Metric struct {
	Name   string
	Type   Type
	Labels []Label
	// Signal makes the metric count the signals of this kind, under its one label.
	Signal parser.SignalKind
	Help   string
}

// Label is closed if it lists its Values. The values of an open one come from the log.
type Label struct {
	Name   string
	Values []string
}

// ID indexes the Table.
type ID int

// The metrics that code refers to. One that only counts a signal needs no ID.
const (
	TxnDuration ID = iota
	WriteStall
	StallObservable
	TracesState
	WebhookFailures
	RequestDuration
	Requests
	Traces
	EtcdRequestDuration
	EtcdApplyDuration
	EtcdFsyncDuration
	LogLines
	Starts
	ComponentInfo
	SourceFiles
	SourceLag
	SourceLastLine
	SourceBytes
	SourceErrors
	ParseErrors
	Overflow
)

// Values that are not the parser's.
const (
	// TooLate is the parse error of a txn too old for the stall union.
	TooLate = "too_late"
	// Exporter is the component of the checkpoint's faults.
	Exporter          = "exporter"
	CheckpointDamaged = "checkpoint_damaged"
	CheckpointWrite   = "checkpoint_write"
)

var (
	component = closed("component", parser.APIServer, parser.Etcd, parser.ControllerManager, parser.Scheduler, parser.UnknownComponent)
	group     = Label{Name: "group"}
	resource  = Label{Name: "resource"}
	webhook   = Label{Name: "webhook"}

	etcdOperation = closed("operation", parser.OpRange, parser.OpTxn, parser.OpPut, parser.OpDelete, parser.OpLease, parser.OpCompact, parser.OpOther)
)

// Table lists every metric but the build info. It is never changed.
var Table = []Metric{
	TxnDuration: {
		Name: "kubelog_etcd_txn_duration_seconds", Type: Histogram,
		Labels: []Label{closed("operation", parser.OpCreate, parser.OpUpdate), group, resource, closed("result", "ok", "error")},
		Help:   "Duration of etcd txns in kube-apiserver traces. Every txn of 500 ms or more is logged, a shorter one only if its storage call took 500 ms.",
	},
	WriteStall: {
		Name: "kubelog_etcd_write_stall_seconds_total", Type: Counter,
		Help: "Time during which at least one etcd txn of 500 ms or more was outstanding, from kube-apiserver traces and etcd's own log.",
	},
	StallObservable: {
		Name: "kubelog_etcd_stall_observable", Type: Gauge,
		Help: "1 if kube-apiserver traces are on or the log of etcd 3.5 or later is read. At 0, a stall of zero means nothing.",
	},
	TracesState: {
		Name: "kubelog_apiserver_traces_state", Type: Gauge,
		Labels: []Label{closed("state", tracestate.On, tracestate.Off, tracestate.Unknown)},
		Help:   "1 for whether kube-apiserver logs traces; absent with no kube-apiserver log. " + tracestate.Remedy,
	},
	WebhookFailures: {
		Name: "kubelog_webhook_failures_total", Type: Counter,
		Labels: []Label{webhook, closed("mode", parser.FailOpen, parser.FailClosed), closed("reason", parser.WebhookReasons()...)},
		Help:   "Failed admission webhook calls. Every failure is logged.",
	},
	RequestDuration: {
		Name: "kubelog_slow_request_duration_seconds", Type: Histogram,
		Labels: []Label{closed("verb", "get", "list", "create", "update", "patch", "delete"), group, resource},
		Help:   "Duration of API requests in kube-apiserver traces, which are logged from 500 ms.",
	},
	Requests: {
		Name: "kubelog_slow_requests_total", Type: Counter,
		Labels: []Label{{Name: "client"}, closed("cause",
			parser.CauseEtcdWrite, parser.CauseStorageRead, parser.CauseWebhook, parser.CauseStorageDelete, parser.CauseResponse, parser.CauseOther)},
		Help: "API requests in kube-apiserver traces, which are logged from 500 ms, by client and by where most of the time went.",
	},
	Traces: {
		Name: "kubelog_traces_total", Type: Counter, Labels: []Label{component},
		Help: "Root traces of any name. Most are logged from 500 ms.",
	},
	EtcdRequestDuration: {
		Name: "kubelog_etcd_server_request_duration_seconds", Type: Histogram, Labels: []Label{etcdOperation, group, resource},
		Help: "Duration of whole requests in etcd's request stats warnings, which etcd 3.5 and later log from 300 ms.",
	},
	EtcdApplyDuration: {
		Name: "kubelog_etcd_server_apply_duration_seconds", Type: Histogram, Labels: []Label{etcdOperation, group, resource},
		Help: "Duration in etcd's slow apply warnings, which are logged from 100 ms. For a write it leaves out raft and fsync.",
	},
	EtcdFsyncDuration: {
		Name: "kubelog_etcd_server_fsync_duration_seconds", Type: Histogram,
		Help: "Duration in etcd's slow fsync warnings, which are logged from 1 s.",
	},
	LogLines: {
		Name: "kubelog_log_lines_total", Type: Counter, Labels: []Label{component, closed("severity", "info", "warning", "error", "fatal")},
		Help: "Log records. A trace block or a multi-line message is one record. In klog's JSON format warnings read as info.",
	},
	Starts: {
		Name: "kubelog_component_starts_total", Type: Counter, Labels: []Label{component},
		Help: "Start-up banners seen.",
	},
	ComponentInfo: {
		Name: "kubelog_component_info", Type: Gauge, Labels: []Label{component, {Name: "version"}},
		Help: "1 for the version in a component's latest start-up banner; absent if that was rotated away.",
	},
	SourceFiles: {
		Name: "kubelog_source_files", Type: Gauge, Labels: []Label{component},
		Help: "Logs being read. A container's log counts once, however many rotated files it has.",
	},
	SourceLag: {
		Name: "kubelog_source_lag_bytes", Type: Gauge, Labels: []Label{component},
		Help: "Bytes that were written and not yet read. A gzip file counts with its compressed size.",
	},
	SourceLastLine: {
		Name: "kubelog_source_last_line_timestamp_seconds", Type: Gauge, Labels: []Label{component},
		Help: "The time in the latest record read; absent until one was.",
	},
	SourceBytes: {
		Name: "kubelog_source_read_bytes_total", Type: Counter, Labels: []Label{component},
		Help: "Bytes of log read, after decompression.",
	},
	SourceErrors: {
		Name: "kubelog_source_errors_total", Type: Counter,
		Labels: []Label{component, closed("reason", "permission_denied", "not_found", "not_a_file", "read_failed", "corrupt", "gap")},
		Help:   "Failures to read a log, or to load or save the checkpoint. A lasting fault is counted again every few seconds.",
	},
	ParseErrors: {
		Name: "kubelog_parse_errors_total", Type: Counter,
		Labels: []Label{component, closed("reason", parser.BadFrame, parser.BadRecord, parser.BadDuration, parser.IncompleteTrace,
			parser.LineTooLong, parser.TraceTooLong, parser.TraceTooDeep, TooLate)},
		Help: "Input that was skipped as malformed or past a limit. An ordinary line that makes no event is not an error.",
	},
	Overflow: {
		Name: "kubelog_series_overflow_total", Type: Counter, Labels: []Label{{Name: "metric"}},
		Help: "Events whose open labels a cap turned into other.",
	},

	signalCounter("kubelog_webhook_denials_total", parser.WebhookDenial, "webhook",
		"Rejections by a validating webhook, which are not failures. Every one is logged; those of mutating webhooks never are."),
	signalCounter("kubelog_etcd_server_events_total", parser.EtcdServerEvent, "event",
		"Events in etcd's own log. A late heartbeat is logged once per follower, and a slow read index for each 500 ms of waiting."),
	signalCounter("kubelog_etcd_client_errors_total", parser.EtcdClientError, "reason",
		"Failed attempts of kube-apiserver to call etcd, retried or not. Past 100 a second only every 100th is logged."),
	signalCounter("kubelog_apiserver_events_total", parser.APIServerEvent, "event",
		"Faults in kube-apiserver, each counted once however many lines it logs. Request timeouts are logged from Kubernetes 1.22."),
	signalCounter("kubelog_authentication_failures_total", parser.AuthenticationFailure, "reason",
		"Requests that could not be authenticated. Every one is logged."),
	signalCounter("kubelog_leases_lost_total", parser.LeaseLost, "lease",
		"Leader leases that a component failed to renew. Every one is logged."),
}

func signalCounter(name string, kind parser.SignalKind, label, help string) Metric {
	return Metric{Name: name, Type: Counter, Labels: []Label{{label, kind.Values()}}, Signal: kind, Help: help}
}

func closed[T ~string](name string, values ...T) Label {
	label := Label{Name: name}
	for _, value := range values {
		label.Values = append(label.Values, string(value))
	}
	return label
}

// LabelValues holds the values of a series in the order of its metric's Labels.
type LabelValues [4]string

// Capped reports whether the log decides how many series the metric has.
func (id ID) Capped() bool {
	m := &Table[id]
	return m.Type != Gauge && id != Overflow && slices.ContainsFunc(m.Labels, func(l Label) bool { return l.Values == nil })
}

// ZeroSeries returns the series that exist before any event: all those of a
// metric whose labels are closed.
func (id ID) ZeroSeries() []LabelValues {
	all := []LabelValues{{}}
	for i, label := range Table[id].Labels {
		var extended []LabelValues
		for _, values := range all {
			for _, values[i] = range label.Values {
				extended = append(extended, values)
			}
		}
		all = extended
	}
	switch id {
	case SourceErrors:
		all = append(all, LabelValues{Exporter, CheckpointDamaged}, LabelValues{Exporter, CheckpointWrite})
	case Overflow:
		for other := range Table {
			if ID(other).Capped() {
				all = append(all, LabelValues{Table[other].Name})
			}
		}
	default:
	}
	return all
}
