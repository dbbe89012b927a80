package conditions

import (
	"cmp"
	"strconv"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// describe gives what to quote of an event: its record, or for a trace, a timing or an audit event a few words from it.
func describe(event parser.Event) string {
	switch e := event.(type) {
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
	case *parser.AuditedRequest:
		return describeAudited(e)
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

// describeAudited gives "list pods in shop by alice ended with 429".
func describeAudited(e *parser.AuditedRequest) string {
	target := cmp.Or(resourceName(e.Resource), e.Detail.Path, "a URL of no resource")
	if e.Subresource != "" {
		target += "/" + e.Subresource
	}
	if e.Detail.Namespace != "" {
		target += " in " + e.Detail.Namespace
	}
	request := e.Verb + " " + target + " by " + cmp.Or(e.User, "an unauthenticated client")
	if e.Outcome == parser.OutcomeOK || e.Code == 0 {
		return request
	}
	return request + " ended with " + strconv.Itoa(e.Code)
}

// resourceName returns the name that kubectl takes.
func resourceName(r parser.Resource) string {
	if r.Group == "" || r.Group == parser.Unknown {
		return r.Name
	}
	return r.Name + "." + r.Group
}
