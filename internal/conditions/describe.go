package conditions

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// LongestQuote is in bytes.
const LongestQuote = 400

// quoter makes the text of quotes. A client repeats its requests, so their marks share one text.
type quoter struct {
	requests map[request]string
}

// textOf returns what to quote of a fact's event, made printable.
func (q *quoter) textOf(f *facts.Fact) string {
	const mostRequests = 1024
	audited, isAudited := f.Event.(*parser.AuditedRequest)
	if !isAudited {
		return wording.Printable(describe(f), LongestQuote)
	}
	r := requestOf(audited)
	text, known := q.requests[r]
	if known {
		return text
	}
	if q.requests == nil || len(q.requests) == mostRequests {
		q.requests = map[request]string{}
	}
	q.requests[r] = r.describe()
	return q.requests[r]
}

// describe gives an event's record, or for a trace or a timing a few words from it.
func describe(f *facts.Fact) string {
	switch e := f.Event.(type) {
	case *parser.Match:
		if e.Signal() == parser.WebhookDenial {
			return e.Detail
		}
		return e.Text
	case *parser.Unexplained:
		return string(e.Text)
	case *parser.WebhookFailure:
		return cmp.Or(e.Detail, e.Error)
	case *parser.Start:
		return "started as version " + e.Version
	case *parser.Trace:
		if e.Request == nil {
			return e.Name
		}
		return e.Request.Verb + " " + resourceName(e.Request.Resource) + " by " + e.Request.Client
	case *parser.EtcdSlow:
		return describeEtcdSlow(e)
	case *parser.EtcdSize:
		return describeEtcdSize(e, f.Process.Database.Quota.Bytes)
	default:
		return ""
	}
}

func describeEtcdSlow(e *parser.EtcdSlow) string {
	switch {
	case e.Kind == parser.EtcdFsync:
		return "slow fdatasync"
	case e.Resource.Name == parser.Unknown:
		return string(e.Operation) + ", as etcd timed it"
	default:
		return string(e.Operation) + " on " + resourceName(e.Resource) + ", as etcd timed it"
	}
}

func describeEtcdSize(e *parser.EtcdSize, quota int64) string {
	text := fmt.Sprintf("size %d MB, in use %d MB", e.Size/1e6, e.InUse/1e6)
	if quota > 0 {
		text += fmt.Sprintf(", quota %d MB", quota/1e6)
	}
	return text
}

// request is what a quote tells of an audited request.
type request struct {
	user, verb             string
	resource               parser.Resource
	subresource, namespace string
	// path is for a URL that names no resource.
	path string
	// failure is the HTTP status of a request that failed.
	failure int
}

func requestOf(e *parser.AuditedRequest) request {
	r := request{user: e.User, verb: e.Verb, resource: e.Resource, subresource: e.Subresource, namespace: e.Detail.Namespace, path: e.Detail.Path}
	if e.Outcome != parser.OutcomeOK {
		r.failure = e.Code
	}
	return r
}

// describe gives "list pods in shop by alice ended with 429", made printable.
func (r *request) describe() string {
	text := r.verb + " " + cmp.Or(resourceName(r.resource), r.path, "a URL of no resource")
	if r.subresource != "" {
		text += "/" + r.subresource
	}
	if r.namespace != "" {
		text += " in " + r.namespace
	}
	text += " by " + cmp.Or(r.user, "an unauthenticated client")
	if r.failure != 0 {
		text += " ended with " + strconv.Itoa(r.failure)
	}
	return wording.Printable(text, LongestQuote)
}

// resourceName returns the name that kubectl takes.
func resourceName(r parser.Resource) string {
	if r.Group == "" || r.Group == parser.Unknown {
		return r.Name
	}
	return r.Name + "." + r.Group
}
