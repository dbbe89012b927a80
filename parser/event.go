package parser

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// Event is one thing that a log says happened. Each event is a pointer to one
// of this package's structs, and it and its slices are valid only until the
// handler returns. Its strings may be kept. They are log text of at most 1 KiB
// each, with credentials masked. Clean them before they reach a label, a page or a terminal.
type Event interface {
	// From says when the event happened and where it was logged. It points into the event, which must not be changed.
	From() *Origin
}

// Origin is common to all events.
type Origin struct {
	// Time is the component's own time for the event, in UTC. Something that
	// lasted is dated by its end. It is zero if nothing so far had a time.
	Time      time.Time
	Component Component
	// Emitter tells apart the programs that share one log: the host and
	// identifier in a journal, or the pod in `kubectl logs --prefix`.
	Emitter string
	// Line counts from 1, and restarts after Parser.Close or Parser.NextFile.
	Line int64
}

// From implements Event.
func (o *Origin) From() *Origin { return o }

// Severity is the level of a log record.
type Severity = record.Severity

// The severities, which index Tally.Records.
const (
	Info    = record.Info
	Warning = record.Warning
	Error   = record.Error
	Fatal   = record.Fatal
)

// Tally counts a run of records from one component, whether or not they made
// other events. Its Time is that of the last one.
type Tally struct {
	Origin
	// Writer is what the log has said so far of the program that wrote the records.
	Writer  identity.Writer
	First   time.Time
	Records [Fatal + 1]uint64
}

// Count returns the number of records of all severities.
func (t *Tally) Count() (n uint64) {
	for _, records := range t.Records {
		n += records
	}
	return n
}

// Unknown is the value of any name that the log does not give.
const Unknown = resource.UnknownName

// Resource names a kind of API object, the same way on every Kubernetes
// version. The core group is empty.
type Resource = resource.Resource

// Operation is the kind of an etcd call.
type Operation = trace.Operation

// The apiserver's two kinds of txn, then the operations that etcd itself reports.
const (
	OpCreate = trace.Create
	OpUpdate = trace.Update

	OpRange   Operation = "range"
	OpTxn     Operation = "txn"
	OpPut     Operation = "put"
	OpDelete  Operation = "delete"
	OpLease   Operation = "lease"
	OpCompact Operation = "compact"
	OpOther   Operation = "other"
)

// Trace is one root trace block, which Kubernetes logs for slow work.
type Trace struct {
	Origin
	Name     string
	Start    time.Time
	Duration time.Duration
	// AuditID is empty if the trace has none. Like any slice, it must be copied to be kept.
	AuditID []byte
	// Request is nil unless the trace is that of an API request.
	Request *Request
	Txns    []Txn
	// Steps is filled by FillDetail.
	Steps []Step

	// undetailed is what FillDetail reads, until it has done so.
	undetailed *trace.Trace
}

// Request describes a slow API request.
type Request = trace.Request

// Cause is where a slow request spent most of its time.
type Cause = trace.Cause

// The causes that a trace shows. CauseOther means that the others together explain less than half.
const (
	CauseEtcdWrite     = trace.EtcdWrite
	CauseStorageRead   = trace.StorageRead
	CauseWebhook       = trace.Webhook
	CauseStorageDelete = trace.StorageDelete
	CauseResponse      = trace.Response
	CauseOther         = trace.Other
)

// Txn is one etcd transaction as the apiserver timed it.
type Txn = trace.Txn

// Step is one bar of a trace's waterfall: a step or a nested span.
type Step = trace.Step

// WebhookFailure is one failed call of an admission webhook.
type WebhookFailure struct {
	Origin
	Webhook string
	Mode    FailureMode
	Reason  WebhookReason
	// Error is the apiserver's own wording.
	Error string
	// Detail is Error without the words that only name the webhook.
	Detail string
}

// IsWait reports whether a call that failed for this reason held up its request until some time ran out.
func (r WebhookReason) IsWait() bool {
	return r == ReasonTimeout || r == ReasonConnectTimeout || r == ReasonCanceled
}

// FailureMode says what became of the request whose webhook call failed.
type FailureMode string

// With FailOpen the webhook was skipped; with FailClosed the request was rejected.
const (
	FailOpen   FailureMode = "fail_open"
	FailClosed FailureMode = "fail_closed"
)

// EtcdSlow is one of etcd's own latency warnings. One slow request can cause
// both an EtcdRequest and an EtcdApply, so never add the kinds up.
type EtcdSlow struct {
	Origin
	Kind     EtcdSlowKind
	Start    time.Time
	Duration time.Duration
	// Operation and Resource are empty for EtcdFsync.
	Operation Operation
	Resource  Resource
}

// EtcdSlowKind says what was slow.
type EtcdSlowKind int

// A whole request as its client saw it, the local apply of one, and a sync of
// the write-ahead log.
const (
	EtcdRequest EtcdSlowKind = iota
	EtcdApply
	EtcdFsync
)

// Match is a record that fits a rule, unless that rule only explains it. A
// record that fits several rules makes one event for each.
type Match struct {
	Origin
	Rule *catalog.Rule
	// Value is the label under which a rule with a signal counts: the rule's
	// value, its first reason that fits, or else a name from the log. It is
	// empty for other rules.
	Value string
	// Subject is what the record is about, if the rule says where to find that.
	Subject string
	// Text is what a rule with a signal quotes. For any other rule it is the
	// message, followed by its error if it has one.
	Text string
	// Detail is the part of Text that a reader needs: a webhook's reason for a
	// denial, the error that lost a lease, or the ID of an etcd leader. It is
	// empty for other records.
	Detail string
	// Took is how long the event lasted, up to the record, if the rule says where to find that.
	Took time.Duration
	// Labels holds a value for each label of the rule's metric, in their order.
	Labels []string
	// Amount is what the rule's histogram observes, in seconds if it is a
	// duration. HasAmount is false if the rule has none, or the record lacks one from 0 to catalog.MaxObserved.
	Amount    float64
	HasAmount bool
}

// Signal returns the rule's signal, which is empty for most rules.
func (m *Match) Signal() SignalKind { return SignalKind(m.Rule.Signal) }

// SignalKind names a counter that several rules can share.
type SignalKind string

// The Match.Value of a WebhookDenial is the webhook, and that of a LeaseLost is
// NAMESPACE/NAME. The other kinds take one of catalog.SignalValues.
const (
	WebhookDenial         SignalKind = "webhook_denial"
	LeaseLost             SignalKind = "lease_lost"
	EtcdServerEvent       SignalKind = "etcd_server_event"
	EtcdClientError       SignalKind = "etcd_client_error"
	APIServerEvent        SignalKind = "apiserver_event"
	AuthenticationFailure SignalKind = "authentication_failure"
)

// Unexplained is a warning, error or fatal record that fits no rule.
type Unexplained struct {
	Origin
	Severity Severity
	// Caller is the source file that logged the record, without the line.
	Caller string
	// Text is the message, followed by its error if it has one. Like any slice,
	// it must be copied to be kept.
	Text []byte
}

// Start is the banner of a starting process. Its Component is the one that
// the banner names.
type Start struct {
	Origin
	Version string
}

// TxnLogging is evidence that a process logs its slow txns: a sufficient
// verbosity flag, or etcd's JSON log format.
type TxnLogging struct {
	Origin
}

// EtcdSize is what a record of etcd says about its database, in bytes. What it does not say is zero.
type EtcdSize struct {
	Origin
	// Size is that of the file, which is what the Quota limits. InUse is what a defragmentation would leave.
	Size, InUse, Quota int64
}

// Malformed is input that was skipped, in whole or in part.
type Malformed struct {
	Origin
	Fault Fault
}

// Fault says why input was skipped.
type Fault = trace.Fault

// The faults of any log. The last three are the limits of this package.
const (
	BadFrame        Fault = "bad_frame"
	BadRecord       Fault = "bad_record"
	BadDuration           = trace.BadDuration
	IncompleteTrace       = trace.Incomplete
	LineTooLong     Fault = "line_too_long"
	TraceTooLong          = trace.TooLong
	TraceTooDeep          = trace.TooDeep
)
