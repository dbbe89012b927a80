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
		v.expectText(t, blindSpots, "None")
		v.expectText(t, worstInRange, "Critical")
		leader := v.looks(t, "etcd-latency/Time without a leader")
		if !slices.Contains(leader, look{Text: "Over 5 s", Color: "red"}) {
			t.Errorf("the leader's states are %v, want a long time without one among them", leader)
		}
		v.expectTotals(t,
			total{query: "overview/Leases lost", want: *want.LeasesLost},
			total{query: "webhooks/Failed closed", want: want.FailuresByMode["fail_closed"]},
			total{query: "webhooks/Failed open", want: 0},
			total{query: "webhooks/Failures by webhook", want: want.FailuresByMode["fail_closed"]},
			total{query: "etcd-latency/Write stall", want: *want.StallSeconds},
			total{query: "etcd-latency/Slow fsyncs by node", want: *want.EtcdFsyncs},
			total{query: "etcd-latency/Slow requests, by etcd's log/B", want: *want.EtcdRequests},
		)
		if *want.Traces == 0 {
			v.expectText(t, "slow-requests/Blind spots", "Traces are off")
			v.expectNoTraces(t)
			return
		}
		v.expectText(t, "slow-requests/Blind spots", "None")
		v.expectTotals(t, total{query: slowTxns, want: *want.TxnSeconds})
		v.eachQuery(t, func(name string, p panel, result model.Matrix) {
			if strings.HasPrefix(name, "clients/") || p.showsSize() {
				return // These logs include no audit log, and no compaction.
			}
			// Bars are left out where nothing happened; the line beneath them is not.
			if len(result) == 0 && (len(p.Targets) != 2 || strings.HasSuffix(name, "/B")) {
				t.Errorf("%s is empty", name)
			}
		})
	})
}

// A steady series has one value from a scrape to another. Scrapes are 15 s apart.
type steady struct {
	name, labels string
	value        float64
	first, last  int
}

func scrapeTime(scrape int) time.Time {
	return time.Date(2025, time.March, 1, 0, 0, 15*scrape, 0, time.UTC)
}

func viewOfSteady(t *testing.T, all ...steady) view {
	var text strings.Builder
	for _, s := range all {
		for scrape := s.first; scrape <= s.last; scrape++ {
			fmt.Fprintf(&text, "%s{job=%q,%s} %g %d\n", s.name, job, s.labels, s.value, scrapeTime(scrape).Unix())
		}
	}
	return viewOfHistory(t, text.String()+"# EOF\n")
}

func TestEtcdsSizeIsShownAgainstItsQuota(t *testing.T) {
	t.Parallel()
	v := viewOfSteady(t,
		steady{name: "up", labels: `instance="cp1"`, value: 1, last: 10},
		steady{name: "kubelog_etcd_server_quota_bytes", labels: `instance="cp1"`, value: 2000, last: 10},
		steady{name: "kubelog_etcd_server_quota_bytes", labels: `instance="cp2"`, value: 1000, last: 10},
		steady{name: "kubelog_etcd_server_db_size_bytes", labels: `instance="cp1"`, value: 900, last: 10},
		steady{name: "kubelog_etcd_server_db_size_bytes", labels: `instance="cp2"`, value: 850, last: 10},
	)
	v.expectText(t, "etcd-latency/Quota used", "0.85")
	v.expectText(t, "etcd-latency/Database size and quota/B", "1000")
	v.of("cp1").expectText(t, "etcd-latency/Database size and quota/A", "900")
}

func TestTheEndOfTheRangeIsNotLeftOut(t *testing.T) {
	t.Parallel()
	const failures, labels = "kubelog_webhook_failures_total", `instance="cp1",webhook="w",mode="fail_closed",reason="dns"`
	v := viewOfSteady(t,
		steady{name: "up", labels: `instance="cp1"`, value: 1, last: 11},
		steady{name: failures, labels: labels, value: 0, last: 10},
		steady{name: failures, labels: labels, value: 2, first: 11, last: 11},
	)
	// The range ends with the failures, which is before their scrape.
	v.end = scrapeTime(11).Add(-10 * time.Second)
	v.expectTotals(t, total{query: "webhooks/Failed closed", want: 2})
	// Grafana rounds a graph's end down to the step.
	v.end = v.end.Truncate(time.Minute)
	v.expectTotals(t, total{query: "webhooks/Failures by webhook", want: 2})
}

func TestTheConditionsTableSaysWhatWhereAndSinceWhen(t *testing.T) {
	t.Parallel()
	condition := func(labels string, first, last int) steady {
		return steady{name: "kubelog_condition", labels: `instance="cp1",` + labels, value: 1, first: first, last: last}
	}
	const end = 480 // two hours, of which the second is viewed
	v := viewOfSteady(t,
		steady{name: "up", labels: `instance="cp1"`, value: 1, last: end},
		steady{name: "kubelog_etcd_member_info", labels: `instance="cp2",member="a894"`, value: 1, last: 100},
		condition(`condition="old",severity="warning",subject="hook"`, 100, end),
		condition(`condition="over",severity="critical",cause="disk_full"`, 300, 320),
		condition(`condition="twice",severity="warning"`, 300, 310),
		condition(`condition="twice",severity="warning"`, 400, 419),
		condition(`condition="twice",severity="critical"`, 420, end),
		condition(`condition="peer",severity="warning",subject="a894",cause="network"`, 440, end),
		condition(`condition="note",severity="info"`, 300, end),
		condition(`condition="before",severity="critical"`, 100, 200),
	)
	want := []conditionRow{
		{condition: "peer", node: "cp1", about: "cp2", cause: "network", worst: "Warning", since: scrapeTime(440)},
		{condition: "twice", node: "cp1", worst: "Critical", since: scrapeTime(400)},
		{condition: "old", node: "cp1", about: "hook", worst: "Warning", since: scrapeTime(100)},
		{condition: "over", node: "cp1", cause: "disk_full", worst: "Critical", since: scrapeTime(300), until: scrapeTime(320)},
	}
	if got := v.of("cp1").conditionRows(t); !slices.Equal(got, want) {
		t.Errorf("the rows are\n%+v, want\n%+v", got, want)
	}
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
	v.expectTotals(t, total{query: "overview/Leases lost", labels: harness.Labels{"cluster": "west", "instance": "cp-1"}, want: 5})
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
