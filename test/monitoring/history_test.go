package monitoring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/internal/totals"
)

// viewOfHistory loads timestamped series into a new Prometheus, and views the hour up to their last sample.
func viewOfHistory(t *testing.T, openMetrics string) view {
	t.Helper()
	var last int64
	for line := range strings.Lines(openMetrics) {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, "up{") {
			at, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
			harness.Must(t, err)
			last = max(last, at)
		}
	}
	dataDir := t.TempDir()
	harness.Output(t, harness.Program(t, "promtool"), "tsdb", "create-blocks-from", "openmetrics",
		harness.TempFile(t, "series.txt", openMetrics), dataDir)
	prometheus := harness.StartPrometheus(t, harness.PrometheusOptions{DataDir: dataDir})
	return newView(t, prometheus, time.Unix(last, 0))
}

func TestDashboardsShowBackfilledLogs(t *testing.T) {
	t.Parallel()
	totals.Each(t, []string{"quorum-loss"}, func(t *testing.T, want totals.Sample) {
		v := viewOfHistory(t, harness.Output(t, harness.ExporterPath(t), "analyze", "--output=openmetrics", want.Path))
		v.expectOptions(t, "job", job)
		v.expectText(t, etcdLatency, "Observable")
		v.expectTotals(t,
			total{query: exportersDown, want: 0},
			total{query: "overview/Write stall", want: *want.StallSeconds},
			total{query: "overview/Stall share", want: *want.StallSeconds / 60},
			total{query: "overview/Leases lost", want: *want.LeasesLost},
			total{query: "overview/Failed closed", want: want.FailuresByMode["fail_closed"]},
			total{query: "overview/Failed open", want: 0},
			total{query: "overview/Failures by webhook", want: want.FailuresByMode["fail_closed"]},
			total{query: "etcd-latency/Slow fsyncs", want: *want.EtcdFsyncs},
			total{query: "etcd-latency/Slow requests inside etcd", labels: harness.Labels{"le": "+Inf"}, want: *want.EtcdRequests},
		)
		states := v.texts(t, stateByNode)
		if !slices.Contains(states, "etcd unavailable") {
			t.Errorf("the states are %q, want an unavailable etcd among them", states)
		}
		if *want.Traces == 0 {
			v.expectText(t, traces, "Off")
			v.expectNoTraces(t)
			return
		}
		v.expectText(t, traces, "On")
		v.expectTotals(t, total{query: "etcd-latency/Slowest resources", want: *want.TxnSeconds})
		v.eachQuery(t, func(name string, p panel, result model.Matrix) {
			if strings.HasPrefix(name, "clients/") {
				return // These logs include no audit log.
			}
			// Bars are left out where nothing happened; the line beneath them is not.
			if len(result) == 0 && (len(p.Targets) != 2 || strings.HasSuffix(name, "/B")) {
				t.Errorf("%s is empty", name)
			}
		})
	})
}

func TestClusterVariableSeparatesNodesOfOneName(t *testing.T) {
	t.Parallel()
	v := viewOfHistory(t, `up{job="kubelog-exporter",cluster="east",instance="cp-1"} 1 1740787260
kubelog_leases_lost_total{job="kubelog-exporter",cluster="east",instance="cp-1"} 0 1740787200
kubelog_leases_lost_total{job="kubelog-exporter",cluster="east",instance="cp-1"} 2 1740787260
kubelog_leases_lost_total{job="kubelog-exporter",cluster="west",instance="cp-1"} 0 1740787200
kubelog_leases_lost_total{job="kubelog-exporter",cluster="west",instance="cp-1"} 5 1740787260
# EOF
`)
	v.expectOptions(t, "cluster", "east")
	v.expectTotals(t, total{query: "overview/Leases lost", want: 7})
	v.cluster = "east"
	v.expectTotals(t, total{query: "overview/Leases lost", want: 2})
}

// TestCountsAreExact gives the queries the histories on which increase() goes wrong.
func TestCountsAreExact(t *testing.T) {
	t.Parallel()
	const (
		scrapes = 480 // two hours, of which the second is viewed
		missed  = -1
	)
	// A change sets the counter's value from that scrape on.
	type change struct{ scrape, value int }
	histories := []struct {
		name            string
		changes         []change
		want, tolerance float64
	}{
		{name: "born-just-now", changes: []change{{0, missed}, {474, 0}, {478, 3}}, want: 3},
		{name: "older-than-the-range", changes: []change{{0, 50}, {100, 70}, {300, 71}, {301, 72}, {302, 73}, {303, 74}}, want: 4},
		{name: "missed-scrapes", changes: []change{{0, 50}, {300, missed}, {312, 57}}, want: 7},
		// Across a reset the range total is extrapolated, by at most a scrape in an hour.
		{name: "reset", changes: []change{{0, 50}, {290, 52}, {300, missed}, {302, 0}, {320, 6}}, want: 8, tolerance: 0.05},
		{name: "reset-and-overtaken", changes: []change{{0, 2}, {300, 0}, {320, 60}}, want: 60, tolerance: 0.3},
	}
	var text strings.Builder
	write := func(series string, changes ...change) {
		value, start := missed, time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC).Unix()
		for scrape := range scrapes {
			if len(changes) > 0 && changes[0].scrape == scrape {
				value, changes = changes[0].value, changes[1:]
			}
			if value != missed {
				fmt.Fprintf(&text, "%s %d %d\n", series, value, start+15*int64(scrape))
			}
		}
	}
	write(`up{job="`+job+`",instance="any"}`, change{0, 1})
	for _, h := range histories {
		const failures = `kubelog_webhook_failures_total{job=%q,instance=%q,webhook="w",mode="fail_closed",reason="dns"}`
		write(fmt.Sprintf(failures, job, h.name), h.changes...)
	}
	v := viewOfHistory(t, text.String()+"# EOF\n")
	for _, h := range histories {
		v.of(h.name).expectTotals(t, total{query: "webhooks/Failures by webhook", want: h.want})
		if err := v.of(h.name).totals(t, "webhooks/Failed closed").ExpectNear("", nil, h.want, h.tolerance); err != nil {
			t.Errorf("the tile of %s: %v", h.name, err)
		}
	}
}
