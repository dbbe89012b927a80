package metrics

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// ID indexes the metrics of a Table.
type ID int

// The metrics that code refers to. Those that rules feed follow them in a Table.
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
	EtcdSize
	EtcdQuota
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
	Problems
	Unexplained
	EtcdUnavailable
	ReloadSuccessful
	ProblemInfo
	Condition
	EtcdMemberInfo
	AuditRequests
	AuditSeconds
	AuditSlowRequests
	AuditSlowDuration
	AuditWebhookOutcomes
	AuditDeprecated
	AuditWriteStall
	AuditLatencyState

	fixedCount
)

// Label values that are not the parser's.
const (
	// TooLate is the parse error of a slow write that is too old to be added to the stall.
	TooLate = "too_late"
	// Exporter is the component of the checkpoint's faults.
	Exporter          = "exporter"
	CheckpointDamaged = "checkpoint_damaged"
	CheckpointWrite   = "checkpoint_write"
)

// TracesRemedy goes with everything that says that traces are off.
const TracesRemedy = "From Kubernetes 1.31 kube-apiserver logs traces only with --vmodule=trace=2, or with -v=2 if it logs JSON."

// fixedRows returns the metrics that have an ID of their own.
func fixedRows() []Metric {
	var (
		component = closed("component", parser.APIServer, parser.Etcd, parser.ControllerManager, parser.Scheduler, parser.UnknownComponent)
		group     = Label{Name: "group"}
		resource  = Label{Name: "resource"}
		webhook   = Label{Name: "webhook"}
		client    = Label{Name: "client", IsClient: true}

		// An audit log is read and counted like any other, but has no traces, banners or problems.
		logComponent = closed("component", append(component.Values, string(parser.Audit))...)

		cause = closed("cause", parser.CauseEtcdWrite, parser.CauseStorageRead, parser.CauseWebhook,
			parser.CauseStorageDelete, parser.CauseResponse, parser.CauseOther)
		etcdOperation = closed("operation", parser.OpRange, parser.OpTxn, parser.OpPut, parser.OpDelete,
			parser.OpLease, parser.OpCompact, parser.OpOther)
	)
	rows := [fixedCount]Metric{
		TxnDuration: {
			Name: "kubelog_etcd_txn_duration_seconds", Type: Histogram,
			Labels: []Label{closed("operation", parser.OpCreate, parser.OpUpdate), group, resource, closed("result", "ok", "error")},
			Help: "Duration of etcd txns in kube-apiserver traces. " +
				"Every txn of 500 ms or more is logged, a shorter one only if its storage call took 500 ms.",
		},
		WriteStall: {
			Name: "kubelog_etcd_write_stall_seconds_total", Type: Counter,
			Help: "Time during which at least one etcd txn of 500 ms or more was outstanding, " +
				"from kube-apiserver traces and etcd's own log.",
		},
		StallObservable: {
			Name: "kubelog_etcd_stall_observable", Type: Gauge,
			Help: "1 if kube-apiserver traces are on or the log of etcd 3.5 or later is read. At 0, a stall of zero means nothing.",
		},
		TracesState: {
			Name: "kubelog_apiserver_traces_state", Type: Gauge,
			Labels: []Label{closed("state", "on", "off", "unknown")},
			Help:   "1 for whether kube-apiserver logs traces; absent with no kube-apiserver log. " + TracesRemedy,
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
			Labels: []Label{client, cause},
			Help:   "API requests in kube-apiserver traces, which are logged from 500 ms, by client and by where most of the time went.",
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
		EtcdSize: {
			Name: "kubelog_etcd_server_db_size_bytes", Type: Gauge,
			Help: "The size of etcd's database at its latest compaction or defragmentation; absent until etcd has logged it.",
		},
		EtcdQuota: {
			Name: "kubelog_etcd_server_quota_bytes", Type: Gauge,
			Help: "The size at which etcd refuses writes; absent if its start was rotated away.",
		},
		LogLines: {
			Name: "kubelog_log_lines_total", Type: Counter,
			Labels: []Label{logComponent, closed("severity", "info", "warning", "error", "fatal")},
			Help:   "Log records. A trace block or a multi-line message is one record. In klog's JSON format warnings read as info.",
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
			Name: "kubelog_source_files", Type: Gauge, Labels: []Label{logComponent},
			Help: "Logs being read. A container's log counts once, however many rotated files it has.",
		},
		SourceLag: {
			Name: "kubelog_source_lag_bytes", Type: Gauge, Labels: []Label{logComponent},
			Help: "Bytes that were written and not yet read. A gzip file counts with its compressed size.",
		},
		SourceLastLine: {
			Name: "kubelog_source_last_line_timestamp_seconds", Type: Gauge, Labels: []Label{logComponent},
			Help: "The time in the latest record read; absent until one was.",
		},
		SourceBytes: {
			Name: "kubelog_source_read_bytes_total", Type: Counter, Labels: []Label{logComponent},
			Help: "Bytes of log read, after decompression.",
		},
		SourceErrors: {
			Name: "kubelog_source_errors_total", Type: Counter,
			Labels:  []Label{logComponent, closed("reason", readfault.Reasons()...)},
			Presets: []LabelValues{{Exporter, CheckpointDamaged}, {Exporter, CheckpointWrite}},
			Help:    "Failures to read a log, or to load or save the checkpoint. A lasting fault is counted again every few seconds.",
		},
		ParseErrors: {
			Name: "kubelog_parse_errors_total", Type: Counter,
			Labels: []Label{logComponent, closed("reason", parser.BadFrame, parser.BadRecord, parser.BadDuration, parser.IncompleteTrace,
				parser.LineTooLong, parser.TraceTooLong, parser.TraceTooDeep, TooLate)},
			Presets: []LabelValues{{string(parser.Audit), string(parser.LegacyAudit)}},
			Help:    "Input that was skipped as malformed or past a limit. An ordinary line that makes no event is not an error.",
		},
		Overflow: {
			Name: "kubelog_series_overflow_total", Type: Counter, Labels: []Label{closed[string]("metric")},
			Help: "Events whose open labels a cap turned into other.",
		},
		Problems: {
			Name: "kubelog_problems_total", Type: Counter, Labels: []Label{component, {Name: "problem"}},
			Help: "Records that match a rule, by the rule's name. Routine rules, and built-in ones that have a counter of their own, are left out.",
		},
		Unexplained: {
			Name: "kubelog_unexplained_records_total", Type: Counter,
			Labels: []Label{component, closed("severity", "warning", "error", "fatal"), {Name: "caller"}},
			Help:   "Warning, error and fatal records that no rule explains, by the source file that logged them.",
		},
		EtcdUnavailable: {
			Name: "kubelog_etcd_unavailable_seconds_total", Type: Counter,
			Help: "Time between failures of kube-apiserver to reach etcd that are at most 30 s apart. " +
				"Logs show no recovery, so an outage ends at its last failure.",
		},
		ProblemInfo: {
			Name: "kubelog_problem_info", Type: Gauge,
			Labels: []Label{
				{Name: "problem"}, closed("severity", "info", "warning", "critical"), closed("after", "0s", "1m", "5m"), {Name: "rank"},
			},
			Help: "1 for each severity that a rule's problem reaches after going on for so long. kubelog_condition says whether it has.",
		},
		Condition: {
			Name: "kubelog_condition", Type: Gauge,
			Labels: []Label{{Name: "condition"}, closed("severity", "info", "warning", "critical"), {Name: "subject"}, {Name: "cause"}},
			Help: "1 while a kind of trouble lasts, and for at least two minutes after; absent otherwise. " +
				"subject is the webhook, peer, user, API or program that it is about, and cause is empty for a symptom.",
		},
		EtcdMemberInfo: {
			Name: "kubelog_etcd_member_info", Type: Gauge, Labels: []Label{{Name: "member"}},
			Help: "1 for the ID of the etcd member whose log is read, which other nodes give as the subject of a condition.",
		},
		ReloadSuccessful: {
			Name: "kubelog_rules_last_reload_successful", Type: Gauge,
			Help: "1 unless the last reload of the rule files was refused.",
		},
	}
	addAuditRows(rows[:])
	return rows[:]
}

// signalRow is a counter of one kind of signal, whose one label is the signal's value.
type signalRow struct {
	kind              parser.SignalKind
	name, label, help string
}

func signalRows() []signalRow {
	return []signalRow{
		{
			kind: parser.WebhookDenial, name: "kubelog_webhook_denials_total", label: "webhook",
			help: "Rejections by a validating webhook, which are not failures. Every one is logged; those of mutating webhooks never are.",
		},
		{
			kind: parser.EtcdServerEvent, name: "kubelog_etcd_server_events_total", label: "event",
			help: "Events in etcd's own log. A late heartbeat is logged once per follower, and a slow read index for each 500 ms of waiting.",
		},
		{
			kind: parser.EtcdClientError, name: "kubelog_etcd_client_errors_total", label: "reason",
			help: "Failed attempts of kube-apiserver to call etcd, retried or not. Past 100 a second only every 100th is logged.",
		},
		{
			kind: parser.APIServerEvent, name: "kubelog_apiserver_events_total", label: "event",
			help: "Faults in kube-apiserver, each counted once however many lines it logs. Request timeouts are logged from Kubernetes 1.22.",
		},
		{
			kind: parser.AuthenticationFailure, name: "kubelog_authentication_failures_total", label: "reason",
			help: "Requests that could not be authenticated. Every one is logged.",
		},
		{
			kind: parser.LeaseLost, name: "kubelog_leases_lost_total", label: "lease",
			help: "Leader leases that a component failed to renew. Every one is logged.",
		},
	}
}
