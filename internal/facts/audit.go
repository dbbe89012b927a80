package facts

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The values of the user label that are not names.
const (
	Unauthenticated = "unauthenticated"
	ExternalUser    = "external"
)

// APIServerUser is the name under which an apiserver calls itself.
const APIServerUser = "system:apiserver"

// NoResource is the resource label of a URL that names none, such as /readyz.
const NoResource = "non-resource"

// UserLabel returns the value of the user label for a name in an audit log.
// Nodes and bootstrap tokens are many and alike, so each kind is one value.
// Metrics are open to many readers, so a person's name shows only if showNames is set.
func UserLabel(name string, showNames bool) string {
	switch {
	case name == "" || name == Unauthenticated:
		return Unauthenticated
	case strings.HasPrefix(name, "system:node:"):
		return "system:node"
	case strings.HasPrefix(name, "system:bootstrap:"):
		return "system:bootstrap"
	case showNames || strings.HasPrefix(name, "system:"):
		return name
	default:
		return ExternalUser
	}
}

// LatencyState says whether the slow requests in an audit log carry latency annotations.
type LatencyState string

// The state is unknown until a request has been slow.
const (
	LatencyAnnotated LatencyState = "annotated"
	LatencyMissing   LatencyState = "missing"
	LatencyUnknown   LatencyState = "unknown"
)

// latencyEvidence is what the latest slow request of an audit log showed. An upgrade changes it.
type latencyEvidence struct {
	State LatencyState `json:"state"`
	At    time.Time    `json:"at,omitzero"`
}

// noteLatency takes the evidence of a request that is not after the window.
func (r *Reader) noteLatency(p *Process, e *parser.AuditedRequest) {
	// Saved files come in any order. A live log is in order, whatever its clock says.
	if r.mode == Saved && e.Time.Before(p.Latency.At) {
		return
	}
	switch e.Timing {
	case parser.Annotated:
		p.Latency = latencyEvidence{State: LatencyAnnotated, At: e.Time}
	case parser.Unannotated:
		p.Latency = latencyEvidence{State: LatencyMissing, At: e.Time}
	default:
	}
}

// auditLatency returns the state of all audit logs together, or "" if there is none.
// One that lacks annotations leaves a hole in the estimate, so it decides.
func auditLatency(processes []*Process) LatencyState {
	var state LatencyState
	for _, p := range processes {
		switch {
		case p.Component != parser.Audit:
		case p.Latency.State == LatencyMissing:
			return LatencyMissing
		case p.Latency.State == LatencyAnnotated:
			state = LatencyAnnotated
		default:
			state = cmp.Or(state, LatencyUnknown)
		}
	}
	return state
}

func (r *Reader) readAudit(e *parser.AuditedRequest) {
	// The write is about the last thing that a request does, so the wait is taken to end with it.
	if e.EtcdWait >= StallThreshold && !e.Time.IsZero() {
		r.fact.AuditStall = Lasting(e.Time.Add(-e.EtcdWait), e.EtcdWait)
		r.measure(&r.auditStall, r.fact.AuditStall)
	}
	if r.withoutSamples {
		return
	}
	user := UserLabel(e.User, r.auditUserNames)
	resource := cmp.Or(e.Resource.Name, NoResource)
	r.sample(metrics.AuditRequests, 1, user, e.Verb, string(e.Outcome))
	if e.Timing != parser.Untimed && e.Timing != parser.LongRunning {
		r.sample(metrics.AuditSeconds, e.Duration.Seconds(), user, e.Verb)
	}
	if e.Cause != "" {
		r.fact.AuditID = e.AuditID
		r.sample(metrics.AuditSlowRequests, 1, user, string(e.Cause))
		r.sample(metrics.AuditSlowDuration, e.Duration.Seconds(), e.Verb, e.Resource.Group, resource)
	}
	for _, result := range e.Webhooks {
		r.sample(metrics.AuditWebhookOutcomes, 1, result.Webhook, user, string(result.Outcome))
	}
	if e.Deprecated {
		r.sample(metrics.AuditDeprecated, 1, user, e.Resource.Group, resource, e.RemovedRelease)
	}
}
