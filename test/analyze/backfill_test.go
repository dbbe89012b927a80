package analyze

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/internal/totals"
)

// incidentTime is a time on the day of the quorum-loss-v2 fixture, whose traces give the year.
func incidentTime(minute, second int) time.Time {
	return time.Date(2026, time.December, 25, 10, minute, second, 0, time.UTC)
}

func TestPrometheusAnswersFromTheBackfill(t *testing.T) {
	totals.Each(t, []string{"quorum-loss-v2"}, checkBackfill)
}

func TestTheClientsDashboardShowsTheBackfillOfAnAuditLog(t *testing.T) {
	prometheus := backfill(t, harness.Root(t, "testdata", "audit", "1.33.4"))
	end := time.Date(2026, time.December, 25, 15, 16, 0, 0, time.UTC)
	throttled := prometheus.QueryAt(t, `kubelog_audit_requests_total{outcome="throttled"}`, end)
	harness.Must(t, throttled.Expect("", harness.Labels{"user": "system:serviceaccount:shop:report-job"}, 5))
	expectNoEmptyPanel(t, prometheus, "clients", end)
}

// backfill returns a Prometheus that holds the series of saved logs.
func backfill(t *testing.T, logs string) *harness.Prometheus {
	t.Helper()
	series := harness.Output(t, harness.ExporterPath(t), "analyze", "--output=openmetrics", logs)
	file := harness.TempFile(t, "incident.om", series)
	data := t.TempDir()
	harness.Output(t, harness.Program(t, "promtool"), "tsdb", "create-blocks-from", "openmetrics", file, data)
	return harness.StartPrometheus(t, harness.PrometheusOptions{DataDir: data})
}

func checkBackfill(t *testing.T, incident totals.Sample) {
	// The logs of the scheduler and the controller manager take their year from their files.
	logs := t.TempDir()
	harness.Output(t, "cp", "-R", incident.Path+"/.", logs)
	harness.Output(t, "find", logs, "-type", "f", "-exec", "touch", "-t", "202612260000", "{}", "+")
	prometheus := backfill(t, logs)
	end := incidentTime(10, 0)

	t.Run("totals", func(t *testing.T) {
		all := prometheus.QueryAt(t, `{job="kubelog-exporter",instance="saved-logs"}`, end)
		for _, sample := range all.Select("", harness.Labels{"le": "1.0"}) {
			sample.Metric["le"] = "1"
		}
		harness.Must(t, incident.Check(all))
		harness.Must(t, all.Expect("up", nil, 1))
		harness.Must(t, all.Expect("kubelog_apiserver_traces_state", harness.Labels{"state": "on"}, 1))
	})

	t.Run("events keep their times", func(t *testing.T) {
		// The webhook failed from 10:08:44.3 to 10:08:47, seven times before
		// 10:08:45. The scheduler lost its lease at 10:09:17.6.
		const failures, lease = "kubelog_webhook_failures_total", `kubelog_leases_lost_total{lease="kube-system/kube-scheduler"}`
		for _, c := range []struct {
			query string
			at    time.Time
			want  float64
		}{
			{failures, incidentTime(8, 44), 0},
			{failures, incidentTime(8, 45), 7},
			{failures, incidentTime(9, 0), 10},
			{lease, incidentTime(9, 17), 0},
			{lease, incidentTime(9, 30), 1},
			{"kubelog_etcd_write_stall_seconds_total", incidentTime(8, 45), 0},
			{"increase(" + failures + "[10m]) > bool 9", end, 1},
		} {
			if err := prometheus.QueryAt(t, c.query, c.at).Expect("", nil, c.want); err != nil {
				t.Errorf("%s at %s: %v", c.query, c.at.Format(time.TimeOnly), err)
			}
		}
	})

	t.Run("dashboards show data", func(t *testing.T) {
		for _, name := range []string{"overview", "etcd-latency", "slow-requests", "webhooks"} {
			expectNoEmptyPanel(t, prometheus, name, end)
		}
	})
}

// dashboardPanel is a dashboard, a row or a panel.
type dashboardPanel struct {
	Title      string
	Targets    []struct{ Expr string }
	Panels     []dashboardPanel
	Templating struct{ List []struct{ Name string } }
}

func expectNoEmptyPanel(t *testing.T, prometheus *harness.Prometheus, dashboard string, end time.Time) {
	t.Helper()
	var board dashboardPanel
	harness.Must(t, json.Unmarshal(harness.ReadFile(t, harness.Root(t, "dashboards", dashboard+".json")), &board))
	values := []string{"$__interval", "1m", "$__range", "10m", "$job", "kubelog-exporter"}
	for _, variable := range board.Templating.List {
		values = append(values, "$"+variable.Name, ".*")
	}
	for _, panel := range board.Panels {
		points := 0
		for _, target := range panel.Targets {
			query := strings.NewReplacer(values...).Replace(target.Expr)
			points += len(prometheus.QueryRange(t, query, end.Add(-3*time.Minute), end, time.Minute))
		}
		// The logs are too short to hold a compaction, which gives etcd's size.
		if len(panel.Targets) > 0 && points == 0 && panel.Title != "Quota used" {
			t.Errorf("%s: %s is empty", board.Title, panel.Title)
		}
	}
}
