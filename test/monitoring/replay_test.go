package monitoring

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	scrapeInterval = 15 * time.Second
	zeroFirstHold  = time.Minute
	// afterTheLogs is how long a replay goes on, so that an alert that waits can still fire.
	afterTheLogs = 6 * time.Minute
)

type sample struct {
	at    time.Time
	value float64
}

// A history holds the samples of each series, by the series' name and labels.
type history map[string][]sample

// historyOf takes the paths and flags of `analyze`.
func historyOf(t *testing.T, logs ...string) history {
	t.Helper()
	h := history{}
	args := append([]string{"analyze", "--output=openmetrics"}, logs...)
	for line := range strings.Lines(harness.Output(t, harness.ExporterPath(t), args...)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		labelsEnd := strings.LastIndex(line, "}") + 1
		var value float64
		var seconds int64
		_, err := fmt.Sscan(line[labelsEnd:], &value, &seconds)
		harness.Must(t, err)
		series := line[:labelsEnd]
		h[series] = append(h[series], sample{at: time.Unix(seconds, 0), value: value})
	}
	return h
}

// A replay is saved logs as Prometheus would have scraped them from a running exporter.
type replay struct {
	start, end time.Time
	// inputSeries is that part of a promtool test.
	inputSeries string
}

func newReplay(t *testing.T, logs ...string) replay {
	t.Helper()
	recorded := historyOf(t, logs...)
	// A series that even an uneventful log has is there from the start, and is not held at zero.
	preset := historyOf(t, harness.TempFile(t, "kube-apiserver.log", harness.KlogLine('I', ago(0), "server.go:1", "nothing happens")))

	up := recorded[`up{job="kubelog-exporter",instance="saved-logs"}`]
	r := replay{start: up[0].at, end: up[len(up)-1].at.Add(afterTheLogs)}
	var text strings.Builder
	for series, samples := range recorded {
		name, _, _ := strings.Cut(series, "{")
		isCount := strings.HasSuffix(name, "_total") || strings.Contains(name, "_duration_seconds_")
		isHeld := isCount && preset[series] == nil
		fmt.Fprintf(&text, "      - {series: %q, values: %q}\n", series, r.scrapes(samples, isHeld))
	}
	r.inputSeries = text.String()
	return r
}

// scrapes writes a series in promtool's notation. One that is held appears with
// its first event, and shows zero for as long as `serve` would hold it there.
func (r replay) scrapes(samples []sample, isHeld bool) string {
	born := r.start
	firstEvent := slices.IndexFunc(samples, func(s sample) bool { return s.value > 0 })
	if isHeld && firstEvent >= 0 {
		born = samples[firstEvent].at
	}
	var values []string
	var current float64
	for at := r.start; !at.After(r.end); at = at.Add(scrapeInterval) {
		for len(samples) > 0 && !samples[0].at.After(at) {
			current = samples[0].value
			samples = samples[1:]
		}
		switch {
		case at.Before(born):
			values = append(values, "_")
		case isHeld && at.Before(born.Add(zeroFirstHold)):
			values = append(values, "0")
		default:
			values = append(values, fmt.Sprint(current))
		}
	}
	return strings.Join(values, " ")
}

// expectNothing runs the shipped rules on the replay, and fails if an expression has a result at a time.
func (r replay) expectNothing(t *testing.T, at time.Time, expression string) {
	t.Helper()
	if at.After(r.end) {
		at = r.end
	}
	test := fmt.Sprintf(`
rule_files: [%q]
evaluation_interval: %[2]s
tests:
  - interval: %[2]s
    promql_expr_test:
      - {eval_time: %.0fs, expr: %q, exp_samples: []}
    input_series:
%s`, harness.Root(t, "deploy", "prometheus", "rules.yaml"), scrapeInterval, at.Sub(r.start).Seconds(), expression, r.inputSeries)
	harness.Output(t, harness.Program(t, "promtool"), "test", "rules", harness.TempFile(t, "replay_test.yaml", test))
}

func outageLogs(t *testing.T, name string) string {
	return harness.Root(t, "testdata", "outages", name)
}

// onTheDay turns a time of day in the recorded logs into a time.
func onTheDay(t *testing.T, clock string) time.Time {
	at, err := time.Parse(time.DateTime, "2026-12-25 "+clock)
	harness.Must(t, err)
	return at
}

// expectFiring checks that an alert fires within a limit, and is not left over from before.
func (r replay) expectFiring(t *testing.T, labels string, began time.Time, limit time.Duration) {
	t.Helper()
	firing := fmt.Sprintf(`ALERTS{alertstate="firing", %s}`, labels)
	late := fmt.Sprintf("absent_over_time(%s[%.0fs])", firing, limit.Seconds())
	early := fmt.Sprintf("%s offset %.0fs", firing, limit.Seconds())
	r.expectNothing(t, began.Add(limit), late+" or "+early)
}

func (r replay) expectQuiet(t *testing.T) {
	t.Helper()
	r.expectNothing(t, r.end, `count_over_time(ALERTS{alertstate="firing", severity!="info"}[1d])`)
}

func TestAFrozenOrDeadEtcdPagesFromTheAPIServersLogAlone(t *testing.T) {
	t.Parallel()
	for _, outage := range []struct{ name, log, began string }{
		{name: "frozen on 1.34", log: "etcd-frozen-twice/kube-apiserver.log.gz", began: "15:36:37"},
		{name: "frozen again on 1.34", log: "etcd-frozen-twice/kube-apiserver.log.gz", began: "15:44:02"},
		{name: "dead on 1.34", log: "etcd-gone", began: "15:31:10"},
		{name: "frozen on 1.25", log: "etcd-faults/kube-apiserver-1.25.3.log.gz", began: "17:02:25"},
		{name: "frozen on 1.31", log: "etcd-faults/kube-apiserver-1.31.4.log.gz", began: "17:01:45"},
		{name: "dead on 1.31", log: "etcd-faults/kube-apiserver-1.31.4.log.gz", began: "17:06:10"},
		{name: "frozen on 1.37", log: "etcd-faults/kube-apiserver-1.37.2.log.gz", began: "17:18:35"},
	} {
		t.Run(outage.name, func(t *testing.T) {
			t.Parallel()
			began := onTheDay(t, outage.began)
			// Earlier faults in the same log must not help.
			r := newReplay(t, outageLogs(t, outage.log), "--since="+began.Format(time.RFC3339))
			r.expectFiring(t, `alertname="KubelogEtcdDown", severity="critical"`, began, 75*time.Second)
		})
	}
}

func TestOtherOutagesFireWithinFiveMinutes(t *testing.T) {
	t.Parallel()
	for _, outage := range []struct{ logs, firstLine, alert string }{
		{logs: "out-of-space", firstLine: "15:31:53", alert: `alertname="KubelogEtcdOutOfSpace"`},
		{logs: "no-quorum", firstLine: "15:31:20", alert: `problem="etcd_no_leader", severity="critical"`},
		{logs: "wrong-encryption-key", firstLine: "15:31:18", alert: `problem="decryption_failed", severity="critical"`},
		{logs: "client-certificate-expired", firstLine: "15:30:57", alert: `problem="etcd_certificate_expired"`},
		{logs: "peer-down", firstLine: "15:31:41", alert: `problem="etcd_peer_unreachable"`},
		{logs: "scheduler-unauthorized", firstLine: "15:32:21", alert: `problem="apiserver_unauthorized"`},
		{logs: "damaged-wal", firstLine: "15:31:45", alert: `problem="etcd_data_damaged", severity="critical"`},
		{logs: "port-in-use", firstLine: "15:30:30", alert: `problem="component_failed"`},
	} {
		t.Run(outage.logs, func(t *testing.T) {
			t.Parallel()
			newReplay(t, outageLogs(t, outage.logs)).expectFiring(t, outage.alert, onTheDay(t, outage.firstLine), 5*time.Minute)
		})
	}
}

func TestHealthyLogsAndPlannedRestartsStayQuiet(t *testing.T) {
	t.Parallel()
	for name, logs := range map[string][]string{
		"healthy":         {outageLogs(t, "healthy")},
		"restart on 1.34": {outageLogs(t, "etcd-restarted")},
		"restart on 1.25": {outageLogs(t, "etcd-faults/kube-apiserver-1.25.3.log.gz"), "--until=2026-12-25T17:02:25Z"},
		"restart on 1.37": {outageLogs(t, "etcd-faults/kube-apiserver-1.37.2.log.gz"), "--until=2026-12-25T17:18:35Z"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newReplay(t, logs...).expectQuiet(t)
		})
	}
}
