package audit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// The counts of every user but system:apiserver are those that the workload's client kept itself.
func TestRecordedRunsAreExact(t *testing.T) {
	t.Parallel()
	for version, run := range map[string]struct{ own, ownSlow, ok, serverErrors float64 }{
		"1.33.4": {own: 221, ownSlow: 3, ok: 309, serverErrors: 40},
		"1.34.3": {own: 231, ownSlow: 2, ok: 313, serverErrors: 46},
	} {
		t.Run(version, func(t *testing.T) {
			m := totals(t, recording(t, version, "audit.log.gz"))
			expectSums(t, m, requests, "user", sums{
				"system:apiserver": run.own, "external": 57, "system:node": 6, "system:anonymous": 3, "unauthenticated": 4,
				shop + "cart-operator": 44, shop + "deployer": 33, shop + "report-job": 15,
			})
			expectSums(t, m, requests, "outcome", sums{
				"ok": run.ok, "server_error": run.serverErrors, "client_error": 5, "forbidden": 6, "unauthorized": 4,
				"timeout": 5, "denied": 9, "throttled": 5,
			})
			expectSums(t, m, slowRequests, "user", sums{
				"system:apiserver": run.ownSlow, "external": 16, "system:node": 2, "system:anonymous": 1, "unauthenticated": 1,
				shop + "cart-operator": 16, shop + "deployer": 15, shop + "report-job": 8,
			})
			expectSums(t, m, "kubelog_audit_webhook_outcomes_total", "outcome", sums{"failed_open": 21, "failed_closed": 21, "denied": 9})
			expectSums(t, m, "kubelog_source_files", "component", sums{"audit": 1})
			expectSums(t, m, parseErrors, "reason", sums{})
		})
	}
}

func TestTheStallEstimateIsNearTheTruth(t *testing.T) {
	t.Parallel()
	// A proxy in front of etcd timed this.
	const truth = 28.391
	m := totals(t, recording(t, "1.33.4", "audit.log.gz"))
	harness.Must(t, m.ExpectNear(stall, nil, truth, 0.15*truth))
	harness.Must(t, m.Expect("kubelog_etcd_write_stall_seconds_total", nil, 0))
	harness.Must(t, m.Expect("kubelog_etcd_stall_observable", nil, 0))
	expectSums(t, m, latencyState, "state", sums{"annotated": 1})
	harness.Must(t, m.Expect(slowRequests, harness.Labels{"user": shop + "report-job", "cause": "queue"}, 4))
	harness.Must(t, m.Expect(slowRequests, harness.Labels{"user": "system:node", "cause": "etcd_write"}, 2))
}

func TestWithoutAnnotationsNothingIsGuessed(t *testing.T) {
	t.Parallel()
	m := totals(t, recording(t, "1.34.3"))
	harness.Must(t, m.Expect(stall, nil, 0))
	expectSums(t, m, latencyState, "state", sums{"missing": 1})
	expectSums(t, m, slowRequests, "cause", sums{"unknown": 61})
}

func TestAnAuditLogChangesNoOtherCount(t *testing.T) {
	t.Parallel()
	others := func(m harness.Metrics) string {
		var series []string
		for _, sample := range m {
			if !strings.Contains(sample.Metric.String(), "audit") && sample.Value != 0 {
				series = append(series, fmt.Sprint(sample.Metric, sample.Value))
			}
		}
		slices.Sort(series)
		return strings.Join(series, "\n")
	}
	without := totals(t, recording(t, "1.33.4", "kube-apiserver.log.gz"), recording(t, "1.33.4", "etcd.log"))
	with := totals(t, recording(t, "1.33.4"))
	harness.Must(t, with.Expect(requests, nil, 383))
	if without.Sum("kubelog_traces_total", nil) == 0 || others(with) != others(without) {
		t.Errorf("with the audit log:\n%s\nwithout:\n%s", others(with), others(without))
	}
}

func TestAuditLogsAreKnownByContent(t *testing.T) {
	t.Parallel()
	events := recordedEvents(t, "1.33.4")
	dir := t.TempDir()
	appendTo(t, filepath.Join(dir, "talos/var/log/audit/kube/kube-apiserver-2026-12-25T15-14-30.000.log"), events[:100]...)
	appendTo(t, filepath.Join(dir, "talos/var/log/audit/kube/kube-apiserver.log"), events[100:200]...)
	appendTo(t, filepath.Join(dir, "kops/var/log/kube-apiserver-audit.log"), events[200:300]...)
	appendTo(t, filepath.Join(dir, "any/name.txt"), append([]string{bigCreate("alice", time.Now(), 6<<20)}, events[300:]...)...)
	appendTo(t, filepath.Join(dir, "linux/var/log/audit/audit.log"), "type=SYSCALL msg=audit(1798211668.608:1): arch=c000003e\n")
	m := totals(t, dir)
	harness.Must(t, m.Expect(requests, nil, 383+1))
	expectSums(t, m, "kubelog_source_files", "component", sums{"audit": 3})
	expectSums(t, m, parseErrors, "reason", sums{})
}

func TestNamesNeedTheFlagAndBodiesShowNowhere(t *testing.T) {
	t.Parallel()
	path := harness.TempFile(t, "audit.log", bigCreate("alice", time.Now(), 1000))
	expectSums(t, totals(t, path), requests, "user", sums{"external": 1})
	expectSums(t, totals(t, "--audit.user-names", path), requests, "user", sums{"alice": 1})
	for _, output := range []string{"text", "json", "html", "prom", "openmetrics"} {
		if strings.Contains(analyze(t, "--audit.user-names", "--output="+output, path), secret) {
			t.Errorf("--output=%s shows a body, a message or a query", output)
		}
	}
}

const legacyEvent = `2026-12-25T15:14:28.608447Z AUDIT: id="90d98a3c" stage="ResponseComplete" ip="127.0.0.1" method="get" user="alice" ` +
	`groups="\"system:authenticated\"" as="<self>" asgroups="<lookup>" namespace="default" uri="/api/v1/pods" response="200"` + "\n"

func TestTheLegacyFormatIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	appendTo(t, filepath.Join(dir, "audit.log"), legacyEvent)
	appendTo(t, filepath.Join(dir, "etcd.log"), harness.EtcdStart(time.Now(), "3.6.5"))
	for _, path := range []string{dir, filepath.Join(dir, "audit.log")} {
		result := harness.Run(t, harness.Command{Path: harness.ExporterPath(t), Args: []string{"analyze", path}})
		if result.ExitCode != 1 || !strings.Contains(result.Stderr, "--audit-log-format=json") {
			t.Errorf("%s: exit status %d with %q", path, result.ExitCode, result.Stderr)
		}
	}

	exporter := harness.StartExporter(t, "serve", "--source.file=audit="+filepath.Join(dir, "audit.log"))
	exporter.WaitForSum(t, parseErrors, harness.Labels{"component": "audit", "reason": "legacy_audit_format"}, 1)
	exporter.WaitForOutput(t, "--audit-log-format=json")
}
