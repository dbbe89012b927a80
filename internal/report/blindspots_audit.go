package report

import (
	"regexp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// unannotatedAgent matches the user agent with which an apiserver that writes no latency annotations calls itself.
var unannotatedAgent = regexp.MustCompile(`^kube-apiserver/(v1\.(?:34\.[0-6]|35\.[0-3]|(?:1\d|2[0-3])\.\d+))\b`)

func (d *draft) hasAuditLog() bool { return len(d.logsOf(parser.Audit)) > 0 }

func hasRecords(p *facts.Process) bool { return p.Records > 0 }

func (d *draft) findAuditBlindSpots() {
	const effect = ", so the audit log shows neither why a request was slow nor a write stall."
	version := d.unannotatedVersion()
	switch {
	case d.audited.unannotated > 0 && version != "":
		d.addBlindSpot("audit_annotations_missing", "Kubernetes "+version+" writes no latency annotations"+effect, metrics.AnnotationsRemedy)
	case d.audited.unannotated > 0:
		missing := "Latency annotations are missing from " + wording.Count(d.audited.unannotated, "slow request")
		d.addBlindSpot("audit_annotations_missing", missing+effect, metrics.AnnotationsRemedy)
	}
	if d.report.Totals.AuditedRequests == 0 && slices.ContainsFunc(d.logsOf(parser.Audit), hasRecords) {
		d.addBlindSpot("audit_stages_missing", "No audit event is of a stage at which a request counts, so no request shows.",
			"Keep the stages `ResponseStarted` and `ResponseComplete` in the audit policy and in the export.")
	}
	if d.audited.untimed > 0 {
		d.addBlindSpot("audit_durations_missing", "The audit log gives no duration for "+wording.Count(d.audited.untimed, "request")+
			", so any of those may have been slow.", "Keep both `requestReceivedTimestamp` and `stageTimestamp` when you export it.")
	}
}

// unannotatedVersion returns the version of an audited apiserver, if that is one that writes no annotations.
func (d *draft) unannotatedVersion() string {
	for _, r := range ofKind(d.auditRows.origins, agentOrigin) {
		if match := unannotatedAgent.FindStringSubmatch(r.group); match != nil && r.name == facts.APIServerUser {
			return match[1]
		}
	}
	return ""
}

// estimatesStalls reports whether a stall would have shown in the audit log, as an estimate.
func (d *draft) estimatesStalls() bool {
	return d.summary.AuditLatency == facts.LatencyAnnotated
}

// clearedByAuditLog returns the matters of which the audit log has none.
func (d *draft) clearedByAuditLog() []string {
	if d.report.Totals.AuditedRequests == 0 {
		return nil
	}
	// Evictions and probes can have these outcomes and make no finding.
	var cleared []string
	if len(ofValue(d.auditRows.outcomes, string(parser.OutcomeThrottled))) == 0 {
		cleared = append(cleared, "throttled requests")
	}
	if len(ofValue(d.auditRows.outcomes, string(parser.OutcomeServerError))) == 0 {
		cleared = append(cleared, "server errors")
	}
	if d.audited.untimed == 0 {
		cleared = append(cleared, "slow requests")
	}
	return cleared
}
