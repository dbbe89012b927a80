// Package trace assembles the blocks that Kubernetes logs for slow work. A
// block is a header, then items, which are steps and nested spans, then END:
//
//	Trace[7]: "Create" FIELDS (25-Dec-2026 10:00:00.000) (total time: 600ms):
//	Trace[7]: ["Create etcd3" FIELDS 600ms (10:00:00.000)
//	Trace[7]:  ---"Txn call succeeded" 598ms (10:00:00.599)]
//	Trace[7]: [600.5ms] [600.5ms] END
package trace

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

// Limits that keep the memory of a block bounded.
const (
	MaxSize  = 1 << 20
	MaxDepth = 64
)

// unknown is the value of any name that the log does not give.
const unknown = resource.UnknownName

// Trace is a finished block. It is valid only until the handler returns.
type Trace struct {
	Name     string
	Start    clock.Instant
	Duration time.Duration
	AuditID  []byte
	// Request is nil unless the trace is that of an API request.
	Request *Request
	Txns    []Txn
	// Faults says what was skipped in the block.
	Faults []Fault

	block *block
}

// Request describes a slow API request.
type Request struct {
	// Verb is get, list, create, update, patch or delete.
	Verb     string
	Resource resource.Resource
	// Client is the user agent up to its first slash or space.
	Client string
	Cause  Cause
	// Webhook is the one that took longest, if webhooks are the Cause.
	Webhook string
	// URL is filled by parser.Trace.FillDetail.
	URL string
	// Address is the client's IP address, or empty. A proxy or the client itself
	// can set it with the header X-Forwarded-For. It needs Context.KeepText.
	Address string
}

// Cause is what a share of a request's time was spent on.
type Cause string

// Other means that the other causes together explain less than half.
const (
	EtcdWrite     Cause = "etcd_write"
	StorageRead   Cause = "storage_read"
	Webhook       Cause = "webhook"
	StorageDelete Cause = "storage_delete"
	Response      Cause = "response"
	Other         Cause = "other"
)

// Operation is the kind of an etcd call.
type Operation string

// The apiserver's two kinds of txn.
const (
	Create Operation = "create"
	Update Operation = "update"
)

// Txn is one etcd transaction as the apiserver timed it.
type Txn struct {
	Operation Operation
	Resource  resource.Resource
	Start     time.Time
	Duration  time.Duration
	Failed    bool
}

// Step is one bar of a trace's waterfall: a step or a nested span.
type Step struct {
	Name string
	// Detail is a webhook span's webhook or a failed step's error.
	Detail string
	// Depth is 0 directly under the root.
	Depth int
	// Span marks a nested span. The log gives only its start, so its Duration
	// is inferred from its steps and from what began after it.
	Span     bool
	Offset   time.Duration
	Duration time.Duration
	// Cause is the share that the step belongs to, or empty.
	Cause Cause
}

// Fault says why a block, or a part of one, was skipped.
type Fault string

// The last two are for MaxSize and MaxDepth.
const (
	BadDuration Fault = "bad_duration"
	Incomplete  Fault = "incomplete_trace"
	TooLong     Fault = "trace_too_long"
	TooDeep     Fault = "trace_too_deep"
)

// Context is what the assemblers of one log share.
type Context struct {
	// Clock gives the time of a header, and learns the year and the zone from it.
	Clock     *clock.Clock
	Names     *intern.Table
	Resources *resource.Namer
	// KeepText keeps what only a report shows: Trace.Steps, Trace.URL and Request.Address.
	KeepText bool
	// OnTrace takes each finished block, and OnSkip the reason for lines that are part of none.
	OnTrace func(*Trace)
	OnSkip  func(Fault)

	starts    clock.TraceStarts
	addresses intern.Table
	clients   intern.Table
	builder   builder
}
