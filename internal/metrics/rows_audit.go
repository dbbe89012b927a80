package metrics

import "github.com/kubelogexporter/kubelog_exporter/parser"

// AnnotationsRemedy goes with everything that says that an audit log's latency annotations are missing.
const AnnotationsRemedy = "Kubernetes writes them from 1.24, except for 1.34.0 to 1.34.6 and 1.35.0 to 1.35.3: " +
	"upgrade to 1.34.7, 1.35.4 or 1.36."

// addAuditRows fills in the metrics of audit logs.
func addAuditRows(rows []Metric) {
	var (
		user     = Label{Name: "user", IsUser: true}
		group    = Label{Name: "group"}
		resource = Label{Name: "resource"}
		verb     = closed("verb", parser.AuditVerbs()...)
		outcome  = closed("outcome", parser.OutcomeOK, parser.OutcomeDenied, parser.OutcomeUnauthorized, parser.OutcomeForbidden,
			parser.OutcomeThrottled, parser.OutcomeTimeout, parser.OutcomeClientError, parser.OutcomeServerError)
		cause = closed("cause", parser.CauseEtcdWrite, parser.CauseStorageRead, parser.CauseWebhook, parser.CauseStorageDelete,
			parser.CauseResponse, parser.CauseQueue, parser.CauseAuthentication, parser.CauseAuthorization,
			parser.CauseOther, parser.CauseUnknown)
		webhookOutcome = closed("outcome", parser.WebhookFailedOpen, parser.WebhookFailedClosed, parser.WebhookDenied)
	)
	rows[AuditRequests] = Metric{
		Name: "kubelog_audit_requests_total", Type: Counter, Labels: []Label{user, verb, outcome},
		Help: "Requests in the audit log, each once: a long-running one when it starts, and any other when it ends.",
	}
	rows[AuditSeconds] = Metric{
		Name: "kubelog_audit_request_seconds_total", Type: Counter, Labels: []Label{user, verb},
		Help: "Time that kube-apiserver spent on the requests in the audit log that are not long-running.",
	}
	rows[AuditSlowRequests] = Metric{
		Name: "kubelog_audit_slow_requests_total", Type: Counter, Labels: []Label{user, cause},
		Help: "Requests of 500 ms or more in the audit log, by where most of the time went. Long-running ones are left out.",
	}
	rows[AuditSlowDuration] = Metric{
		Name: "kubelog_audit_slow_request_duration_seconds", Type: Histogram, Labels: []Label{verb, group, resource},
		Help: "Duration of requests of 500 ms or more in the audit log. Long-running ones are left out.",
	}
	rows[AuditWebhookOutcomes] = Metric{
		Name: "kubelog_audit_webhook_outcomes_total", Type: Counter, Labels: []Label{{Name: "webhook"}, user, webhookOutcome},
		Help: "Requests in the audit log that an admission webhook failed on or denied.",
	}
	rows[AuditDeprecated] = Metric{
		Name: "kubelog_audit_deprecated_requests_total", Type: Counter, Labels: []Label{user, group, resource, {Name: "removed_release"}},
		Help: "Calls of a deprecated API in the audit log. The release is empty if no removal is planned.",
	}
	rows[AuditWriteStall] = Metric{
		Name: "kubelog_audit_write_stall_seconds_total", Type: Counter,
		Help: "An estimate of the time during which a write was waiting for etcd, " +
			"from what the latency annotations in the audit log leave unexplained. Without them it does not move.",
	}
	rows[AuditLatencyState] = Metric{
		Name: "kubelog_audit_latency_state", Type: Gauge, Labels: []Label{closed("state", "annotated", "missing", "unknown")},
		Help: "1 for whether slow requests in the audit log carry latency annotations; absent with no audit log. " + AnnotationsRemedy,
	}
}
