package redact

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// learnFields takes the names that the report keeps in fields of their own.
func learnFields(r *report.Report, names *standIns) {
	for _, source := range r.Sources {
		learnEmitter(source.Emitter, names)
		names.hide(host, source.Node)
	}
	for _, row := range r.WebhookFailures {
		names.hide(webhook, row.Webhook)
	}
	for _, row := range r.Events {
		switch row.Kind {
		case "webhook_denial":
			names.hide(webhook, row.Subject)
		case "lease_lost":
			learnPath(strings.Split(row.Subject, "/"), names)
		}
	}
	for _, u := range r.Users {
		for _, name := range append([]string{u.Name}, u.Impersonated...) {
			learnUser(name, names)
		}
		for _, claimed := range u.ForwardedFor {
			names.hide(address, claimed)
		}
		for _, outcome := range u.Webhooks {
			names.hide(webhook, outcome.Webhook)
		}
	}
	for _, trace := range slices.Concat(r.SlowestRequests, r.SlowestOther) {
		learnTrace(trace, names)
	}
}

func learnTrace(trace report.Trace, names *standIns) {
	if trace.Request != nil {
		learnUser(trace.Request.User, names)
	}
	for _, step := range trace.Steps {
		if strings.HasSuffix(step.Name, "webhook") {
			names.hide(webhook, step.Detail)
		}
	}
}

// learnEmitter takes "HOST PROGRAM" from a journal, or the name of a pod, a container or a stream.
func learnEmitter(emitter string, names *standIns) {
	if hostName, _, inJournal := strings.Cut(emitter, " "); inJournal {
		names.hide(host, hostName)
		return
	}
	for part := range strings.SplitSeq(emitter, "/") {
		names.hide(host, withoutComponent(part))
	}
}

// learnUser keeps the users that Kubernetes itself has, and the form of the others.
func learnUser(name string, names *standIns) {
	parts := strings.Split(name, ":")
	switch {
	case parts[0] != "system" || len(parts) == 1:
		names.hide(user, name)
	case parts[1] == "serviceaccount":
		learnPath(parts[2:], names)
	case parts[1] == "node" && len(parts) > 2:
		names.hide(host, parts[2])
	case len(parts) > 2:
		names.hide(user, strings.Join(parts[2:], ":"))
	}
}

// learnPath takes a name, or a namespace and a name.
func learnPath(parts []string, names *standIns) {
	for i, part := range parts {
		if i < len(parts)-1 {
			names.hide(namespace, part)
		} else {
			names.hide(object, part)
		}
	}
}
