package report

import (
	"cmp"
	"regexp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/recent"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// maxUserRows is higher than maxRows, because every node is a user.
	maxUserRows = 6000
	// maxCallers is far more than maxRequests, because many requests are slow before their trace begins.
	maxCallers = 4096
)

// The kinds of the rows in audited.origins.
const (
	agentOrigin        = "agent"
	addressOrigin      = "address"
	forwardedOrigin    = "forwarded"
	impersonatedOrigin = "impersonated"
)

// audited is what a Builder gathers from audit logs. In each table, a row's name is a user.
// Rows without times are kept by their count when a table is full, and the others by their time.
type audited struct {
	// outcomes has the outcome as its value, and no times. spent has nothing but the times.
	outcomes, spent table
	// activities has the resource as its group, and the verb as its value.
	activities table
	// origins has one of the kinds above, with the text as its group.
	origins table
	// slow has the cause as its value. waits holds the estimated waits for etcd.
	slow, waits table
	// failed has the resource as its group, and the outcome as its value.
	failed table
	// webhooks has the webhook as its group, its outcome as its kind, and the reason as its value.
	webhooks table
	// deprecated has the resource as its group, and the release that removes it as its value.
	deprecated table

	// resources holds recent names of resources, so that few are allocated.
	resources recent.Cache[string]

	// callers holds who sent the slowest requests, so that their traces can name the user.
	callers best[caller]
	// untimed counts the requests with no duration, and unannotated the slow ones that lack annotations.
	untimed, unannotated uint64
}

// caller is who sent one slow request.
type caller struct {
	sample
	auditID, user, address string
}

func newAudited() audited {
	return audited{
		outcomes:   table{limit: maxUserRows},
		spent:      table{limit: maxUserRows},
		activities: table{limit: maxUserRows},
		origins:    table{limit: maxUserRows},
		slow:       table{limit: maxUserRows},
		waits:      table{limit: maxUserRows},
		failed:     table{limit: maxRows},
		webhooks:   table{limit: maxRows},
		deprecated: table{limit: maxRows},
		callers:    best[caller]{limit: maxCallers, compare: func(a, b caller) int { return slowestFirst(a.sample, b.sample) }},
	}
}

func (a *audited) tables() []*table {
	return []*table{&a.outcomes, &a.spent, &a.activities, &a.origins, &a.slow, &a.waits, &a.failed, &a.webhooks, &a.deprecated}
}

func (a *audited) take(f *facts.Fact, e *parser.AuditedRequest, o *occurrence) {
	user := cmp.Or(e.User, facts.Unauthenticated)
	resource := a.resourceOf(e)
	if !f.AuditStall.IsZero() {
		a.waits.add(key{name: user}, o)
	}
	a.outcomes.add(key{name: user, value: string(e.Outcome)}, o)
	a.takeOrigins(user, &e.Detail, o)
	if e.Resource.Name != "" && (e.Outcome == parser.OutcomeServerError || e.Outcome == parser.OutcomeTimeout) {
		a.failed.add(key{name: user, group: resource, value: string(e.Outcome)}, o)
	}
	for _, result := range e.Webhooks {
		a.webhooks.add(key{name: user, group: result.Webhook, kind: string(result.Outcome), value: string(result.Reason)}, o)
	}
	if e.Deprecated {
		a.deprecated.add(key{name: user, group: resource, value: knownRelease(e.RemovedRelease)}, o)
	}

	// The rows above have no times, and those below do.
	o.took = e.Duration
	if !e.Time.IsZero() {
		o.setSpan(e.Time.Add(-e.Duration), e.Duration)
	}
	a.spent.add(key{name: user}, o)
	a.activities.add(key{name: user, group: resource, value: e.Verb}, o)
	if e.Timing == parser.Untimed {
		a.untimed++
	}
	if e.Cause != "" {
		a.takeSlow(user, e, o)
	}
}

func (a *audited) takeOrigins(user string, detail *parser.AuditDetail, o *occurrence) {
	add := func(kind, origin string) {
		if origin != "" {
			a.origins.add(key{name: user, kind: kind, group: origin}, o)
		}
	}
	add(agentOrigin, detail.UserAgent)
	add(addressOrigin, detail.Address)
	add(forwardedOrigin, detail.ForwardedFor)
	add(impersonatedOrigin, detail.Impersonated)
}

func (a *audited) takeSlow(user string, e *parser.AuditedRequest, o *occurrence) {
	if e.Timing == parser.Unannotated {
		a.unannotated++
	}
	a.slow.add(key{name: user, value: string(e.Cause)}, o)
	if last := a.callers.toBeat(); last == nil || slowestFirst(o.sample(), last.sample) < 0 {
		a.callers.add(caller{
			sample:  o.sample(),
			auditID: metrics.CleanLabel(string(e.AuditID)),
			user:    metrics.CleanLabel(user),
			address: metrics.CleanLabel(e.Detail.Address),
		})
	}
}

// nameCallers gives each trace the user of the audit event with its ID. A client
// may send one ID with many requests, so the two must also have ended together.
func (a *audited) nameCallers(traces []Trace) {
	const tolerance = time.Second
	if len(traces) == 0 {
		return
	}
	callers := a.callers.sorted()
	for _, trace := range traces {
		span := facts.Lasting(trace.Start, time.Duration(trace.Duration))
		withID := filter(callers, func(c caller) bool { return c.auditID != "" && c.auditID == trace.AuditID })
		// If only one event has the ID its time is not checked, since a trace's time zone may be unknown.
		if len(withID) > 1 {
			withID = filter(withID, func(c caller) bool { return time.Duration(c.span.End-span.End).Abs() <= tolerance })
		}
		if len(withID) == 1 {
			trace.Request.User = withID[0].user
			trace.Request.Address = cmp.Or(trace.Request.Address, withID[0].address)
		}
	}
}

// resourceOf gives "pods", "deployments.apps/scale" or facts.NoResource.
func (a *audited) resourceOf(e *parser.AuditedRequest) string {
	name := a.resources.Of(&recent.Key{e.Resource.Name, e.Resource.Group, e.Subresource})
	if *name != "" {
		return *name
	}
	*name = cmp.Or(e.Resource.Name, facts.NoResource)
	if e.Resource.Group != "" {
		*name += "." + e.Resource.Group
	}
	if e.Subresource != "" {
		*name += "/" + e.Subresource
	}
	return *name
}

var releasePattern = regexp.MustCompile(`^1\.\d\d$`)

// knownRelease keeps the values of a key few.
func knownRelease(release string) string {
	if release != "" && !releasePattern.MatchString(release) {
		return parser.Unknown
	}
	return release
}
