package monitoring

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// The panels of Overview's first screen.
const (
	stateNow        = "overview/Now"
	worstInRange    = "overview/Worst in the range"
	blindSpots      = "overview/Blind spots"
	stateByNode     = "overview/State by node"
	conditionsTable = "overview/Conditions"
)

const slowTxns = "etcd-latency/Slow txns, by the apiserver's traces"

// countsEvents is false for the panels that show a state, a version or a size.
func (p panel) countsEvents() bool {
	return len(p.FieldConfig.Defaults.Mappings) == 0 && !p.showsSize() &&
		!slices.Contains([]string{"Conditions", "Versions", "Unread log"}, p.Title)
}

func (p panel) showsSize() bool {
	return p.Title == "Quota used" || p.Title == "Database size and quota"
}

// options returns what Grafana would offer for a variable.
func (v view) options(t *testing.T, query variable) []string {
	t.Helper()
	call := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(v.interpolate(query.Query))
	if call == nil {
		t.Fatalf("%s is not a label_values query", query.Query)
	}
	return harness.PrometheusAPI[[]string](t, v.Prometheus, "label/"+call[2]+"/values", url.Values{"match[]": {call[1]}})
}

func (v view) expectOptions(t *testing.T, name, want string) {
	t.Helper()
	for board, d := range v.dashboards {
		i := slices.IndexFunc(d.Templating.List, func(query variable) bool { return query.Name == name })
		if i < 0 || !slices.Contains(v.options(t, d.Templating.List[i]), want) {
			t.Errorf("%s does not offer %s=%s", board, name, want)
		}
	}
}

func (v view) testVariables(t *testing.T) {
	v.expectOptions(t, "job", job)
	v.expectOptions(t, "instance", "quiet")
	v.expectOptions(t, "instance", "killed")
}

// Data alone would prove little: a misspelt metric leaves the zero that stands for "nothing happened".
func (v view) testEveryQueryFindsEvents(t *testing.T) {
	v.eachQuery(t, func(name string, p panel, result model.Matrix) {
		if p.showsSize() || p.Title == "Time without a leader" {
			return // The tests of backfilled series cover these.
		}
		// A graph's second query marks its axis, and what is ongoing has no end.
		isAxis := p.Type == "timeseries" && strings.HasSuffix(name, "/B")
		mayBeZero := isAxis || p.Title == "Unread log" || name == conditionsTable+"/C"
		got := peak(result)
		if !(got > 0 || got == 0 && mayBeZero) {
			t.Errorf("%s peaks at %g", name, got)
		}
	})
}

func (v view) testKnownValues(t *testing.T) {
	type labels = harness.Labels
	v.of("incident").expectTotals(t,
		total{query: "overview/Leases lost", labels: labels{"lease": "kube-system/kube-scheduler"}, want: 1},
		total{query: "overview/Apiserver faults", labels: labels{"event": "request_timeout"}, want: 1},
		total{query: "overview/Authentication failures", labels: labels{"reason": "token_expired"}, want: 1},
		total{query: "overview/Component starts", want: 1},
		total{query: "overview/Records that match a rule", labels: labels{"problem": "vault_sealed"}, want: 1},
		total{query: "overview/Unexplained records", labels: labels{"caller": "novel.go", "severity": "warning"}, want: 2},
		total{query: "overview/Versions", labels: labels{"component": "etcd", "version": "3.6.5"}, want: 1},

		total{query: "etcd-latency/Slow fsyncs by node", want: 1},
		total{query: "etcd-latency/Write stall", want: 8.8},
		total{query: "etcd-latency/etcd events", labels: labels{"event": "leader_elected"}, want: 1},
		total{query: "etcd-latency/etcd errors by reason", labels: labels{"reason": "timeout"}, want: 5},
		total{
			query:  "etcd-latency/Slow requests, by etcd's log",
			labels: labels{"resource": "configmaps", "group": "core", "operation": "txn"},
			want:   6,
		},
		total{query: "etcd-latency/Slow writes by duration", labels: labels{"le": "0.5"}, want: 0},
		total{query: "etcd-latency/Slow writes by duration", labels: labels{"le": "2.5"}, want: 2},
		total{query: "etcd-latency/Slow writes by duration", labels: labels{"le": "+Inf"}, want: 3},
		total{query: slowTxns + "/A", labels: labels{"resource": "secrets"}, want: 2.8},
		total{query: slowTxns + "/B", labels: labels{"resource": "secrets"}, want: 2},
		total{query: slowTxns + "/C", labels: labels{"resource": "secrets"}, want: 1.4},

		total{query: "webhooks/Failed closed", want: 3},
		total{query: "webhooks/Failed open", want: 2},
		total{query: "webhooks/Failures by webhook and reason/A", labels: labels{"webhook": "sidecar.example.com"}, want: 0},
		total{query: "webhooks/Failures by webhook and reason/B", labels: labels{"webhook": "sidecar.example.com"}, want: 2},
		total{query: "webhooks/Canceled calls", want: 1},
		total{
			query:  "webhooks/Failures by webhook and reason/A",
			labels: labels{"webhook": "policy.example.com", "reason": "no_endpoints"},
			want:   3,
		},
		total{query: "webhooks/Failures by webhook", want: 5},
		total{query: "webhooks/Denials by webhook", labels: labels{"webhook": "policy.example.com"}, want: 4},
		total{query: "webhooks/Requests slowed by webhooks", labels: labels{"client": "helm"}, want: 1},

		total{query: "slow-requests/Slow requests", want: 4},
		total{query: "slow-requests/Time in slow requests", want: 9.5},
		total{query: "slow-requests/By cause", labels: labels{"cause": "etcd_write"}, want: 3},
		total{query: "slow-requests/Clients and causes", labels: labels{"client": "operator", "cause": "etcd_write"}, want: 2},
		total{query: "slow-requests/Slowest verbs and resources", labels: labels{"verb": "create", "resource": "pods"}, want: 0.7},
	)
	v.expectTotals(t,
		total{query: "etcd-latency/Write stall", want: 8.8}, // the worst node, not the sum
		total{query: "webhooks/Failed closed", want: 4},
		total{query: "webhooks/Failures by node", labels: labels{"instance": "first-failure"}, want: 1},
		total{query: "overview/Parse errors", labels: labels{"reason": "bad_frame"}, want: 11},
		total{query: "etcd-latency/etcd unavailable", want: 30},
	)
	v.of("incident").expectText(t, "etcd-latency/Slowest write", "5 to 10 s")
	v.of("incident").expectText(t, "etcd-latency/Write stall in 5 minutes", "8.8")
	v.of("etcd-down").expectText(t, "etcd-latency/etcd unavailable in 5 minutes", "30")
	for _, c := range []struct{ instance, state, blindSpot string }{
		{instance: "quiet", state: "Healthy", blindSpot: "None"},
		{instance: "stalled", state: "Warning", blindSpot: "None"},
		{instance: "incident", state: "Critical", blindSpot: "None"},
		{instance: "etcd-down", state: "Critical", blindSpot: "None"},
		{instance: "blind", state: "Cannot tell", blindSpot: "etcd latency unseen"},
		{instance: "no-logs", state: "Cannot tell", blindSpot: "No log is read"},
		{instance: "troubled", state: "Cannot tell", blindSpot: "A log is unreadable"},
		{instance: "killed", state: "Cannot tell", blindSpot: "Exporter down"},
		{instance: "absent", state: "No exporter", blindSpot: "No exporter"},
	} {
		v.of(c.instance).expectText(t, stateNow, c.state)
		v.of(c.instance).expectText(t, stateByNode, c.state)
		v.of(c.instance).expectText(t, blindSpots, c.blindSpot)
	}
}

func (v view) testExemplars(t *testing.T) {
	type exemplars struct {
		Exemplars []struct{ Labels model.LabelSet }
	}
	for _, name := range []string{"etcd-latency/Slow writes by duration", "slow-requests/Durations"} {
		_, query := v.find(t, name)
		found := fmt.Sprint(harness.PrometheusAPI[[]exemplars](t, v.Prometheus, "query_exemplars",
			url.Values{"query": {v.interpolate(query.Expr)}}))
		if !query.Exemplar || !strings.Contains(found, auditID) {
			t.Errorf("%s asks for exemplars: %t; it finds %s, want audit id %s", name, query.Exemplar, found, auditID)
		}
	}
}

func (v view) testZeros(t *testing.T) {
	for _, d := range v.dashboards {
		for _, p := range d.Panels {
			var result model.Matrix
			for _, query := range p.Targets {
				result = append(result, v.run(t, query)...)
			}
			got := peak(result)
			if p.Type != "row" && p.countsEvents() && got != 0 {
				t.Errorf("%s peaks at %g on a healthy node, want 0", p.Title, got)
			}
		}
	}
	for board := range v.dashboards {
		v.expectText(t, board+"/Blind spots", "None")
	}
	v.expectText(t, "etcd-latency/Slowest write", "None slow")
	v.expectText(t, "etcd-latency/Time without a leader", "No loss logged")
}

// expectNoTraces checks that each panel that needs traces is empty, and says what to do.
func (v view) expectNoTraces(t *testing.T) {
	t.Helper()
	const remedy = "--vmodule=trace=2"
	for _, name := range []string{
		slowTxns,
		"slow-requests/By cause/B",
		"webhooks/Requests slowed by webhooks/B",
	} {
		v.expectText(t, name, remedy)
	}
	for _, p := range v.dashboards["slow-requests"].Panels {
		for _, query := range p.Targets {
			result := v.run(t, query)
			if p.countsEvents() && len(result) > 0 {
				t.Errorf("with no traces, %s of %s shows %v", p.Title, v.instance, result)
			}
		}
	}
	v.expectText(t, "slow-requests/Slow requests", "No traces")
}

func (v view) testTracesOff(t *testing.T) {
	v.expectText(t, "slow-requests/Blind spots", "Traces are off")
	v.expectText(t, "etcd-latency/Blind spots", "None")
	v.expectText(t, "etcd-latency/Slowest write", "0.5 to 1 s")
	v.expectNoTraces(t)
	v.expectTotals(t,
		total{query: "etcd-latency/Write stall", want: 3},
		total{query: "etcd-latency/Slow writes by duration", labels: harness.Labels{"le": "+Inf"}, want: 3},
		total{query: "etcd-latency/Slow requests, by etcd's log/C", labels: harness.Labels{"resource": "configmaps"}, want: 1},
		total{query: "etcd-latency/Slow fsyncs by node/B", want: 0},
	)
}

func (v view) testBlindSpots(t *testing.T) {
	blind := v.of("blind")
	blind.expectText(t, "etcd-latency/Write stall", "Not observable")
	blind.expectText(t, "etcd-latency/Slowest write", "Not observable")
	blind.expectText(t, "etcd-latency/Write stall in 5 minutes", "Not observable")
	blind.expectText(t, "etcd-latency/Slow writes by duration", "Not observable")
	blind.expectText(t, "etcd-latency/Time without a leader", "No etcd log")
	blind.expectText(t, "etcd-latency/Slow fsyncs by node/B", "No etcd log")
	blind.expectText(t, "overview/Leases lost/B", "No log of")
	blind.expectText(t, "clients/Requests", "No audit log")
	blind.expectText(t, "clients/Requests by user/B", "auditLog.path")
	blind.expectNoTraces(t)
	blind.expectTotals(t, total{query: "webhooks/Failed closed", want: 0})
	v.of("no-logs").expectText(t, "webhooks/Failed closed", "No apiserver log")

	// One healthy node does not vouch for another, and a blind one does not hide trouble.
	v.of("quiet|blind").expectText(t, worstInRange, "Cannot tell")
	v.of("quiet|killed").expectText(t, stateNow, "Cannot tell")
	v.of("incident|killed").expectText(t, stateNow, "Critical")
	v.of("quiet|traces-off").expectText(t, "slow-requests/Blind spots", "Traces are off")
	v.of("quiet|stalled").expectText(t, "clients/Blind spots", "No audit log")

	// A dead exporter and one that never existed show no count at the end of the range.
	v.of("killed|absent").eachQuery(t, func(name string, p panel, result model.Matrix) {
		for _, series := range result {
			last := series.Values[len(series.Values)-1]
			if last.Timestamp.Unix() >= v.end.Unix() && p.countsEvents() {
				t.Errorf("with no exporter, %s shows %v", name, last.Value)
			}
		}
	})
}
