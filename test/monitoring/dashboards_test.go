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

// The coverage tiles head every dashboard.
const (
	exportersDown = "overview/Exporters down"
	apiserverLog  = "overview/Apiserver log"
	traces        = "overview/Apiserver traces"
	etcdLog       = "overview/etcd log"
	etcdLatency   = "overview/etcd latency"
	stateByNode   = "overview/State by node"
)

// countsEvents is false for the panels that show a state, a version or an age.
func (p panel) countsEvents() bool {
	return len(p.FieldConfig.Defaults.Mappings) == 0 && p.Title != "Versions" && p.Title != "Age of the last line"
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
		// The status tiles show the worst node, which is state 0; a graph's second query marks its axis.
		isStatus := p.Type == "stat" && !p.countsEvents()
		isAxis := p.Type == "timeseries" && strings.HasSuffix(name, "/B")
		mayBeZero := isStatus || isAxis || p.Title == "Unread log"
		got := peak(result)
		if !(got > 0 || got == 0 && mayBeZero) {
			t.Errorf("%s peaks at %g", name, got)
		}
	})
}

func (v view) testKnownValues(t *testing.T) {
	type labels = harness.Labels
	v.of("incident").expectTotals(t,
		total{query: "overview/Write stall", want: 8.8},
		total{query: "overview/etcd errors", want: 6},
		total{query: "overview/Leases lost", want: 1},
		total{query: "overview/Failed closed", want: 3},
		total{query: "overview/Failed open", want: 2},
		total{query: "overview/Slow requests", want: 4},
		total{query: "overview/Stall share", labels: labels{"instance": "incident"}, want: 8.8 / 60},
		total{query: "overview/Apiserver faults", labels: labels{"event": "request_timeout"}, want: 1},
		total{query: "overview/Authentication failures", labels: labels{"reason": "token_expired"}, want: 1},
		total{query: "overview/Component starts", want: 1},
		total{query: "overview/Error lines", labels: labels{"component": "kube-apiserver"}, want: 3},
		total{query: "overview/Problems", labels: labels{"problem": "vault_sealed", "component": "kube-apiserver"}, want: 1},
		total{query: "overview/Top unexplained callers", labels: labels{"caller": "novel.go", "severity": "warning"}, want: 2},
		total{query: "overview/Versions", labels: labels{"component": "etcd", "version": "3.6.5"}, want: 1},

		total{query: "etcd-latency/Slow fsyncs", want: 1},
		total{query: "etcd-latency/New leaders", want: 1},
		total{query: "etcd-latency/etcd errors by reason", labels: labels{"reason": "timeout"}, want: 5},
		total{
			query:  "etcd-latency/Slowest resources inside etcd",
			labels: labels{"resource": "configmaps", "group": "core", "operation": "txn"},
			want:   6,
		},
		total{query: "etcd-latency/Slow applies", labels: labels{"operation": "range"}, want: 1},
		total{query: "etcd-latency/Slow txns", labels: labels{"le": "0.5"}, want: 0},
		total{query: "etcd-latency/Slow txns", labels: labels{"le": "2.5"}, want: 2},
		total{query: "etcd-latency/Slow txns", labels: labels{"le": "+Inf"}, want: 3},
		total{query: "etcd-latency/Slowest resources/A", labels: labels{"resource": "secrets"}, want: 2.8},
		total{query: "etcd-latency/Slowest resources/B", labels: labels{"resource": "secrets"}, want: 2},
		total{query: "etcd-latency/Slowest resources/C", labels: labels{"resource": "secrets"}, want: 1.4},
		total{query: "etcd-latency/Failed slow txns", want: 1},

		total{query: "webhooks/Failing webhooks", want: 2},
		total{query: "webhooks/Canceled calls", want: 1},
		total{
			query:  "webhooks/Failures by webhook, reason and mode",
			labels: labels{"webhook": "policy.example.com", "reason": "no_endpoints", "mode": "fail_closed"},
			want:   3,
		},
		total{query: "webhooks/Failures by webhook", want: 5},
		total{query: "webhooks/Failures by reason", labels: labels{"reason": "timeout"}, want: 2},
		total{query: "webhooks/Failures by mode", labels: labels{"mode": "fail_closed"}, want: 3},
		total{query: "webhooks/Denials by webhook", labels: labels{"webhook": "policy.example.com"}, want: 4},
		total{query: "webhooks/Requests slowed by webhooks", labels: labels{"client": "helm"}, want: 1},

		total{query: "slow-requests/Time in slow requests", want: 9.5},
		total{query: "slow-requests/Clients affected", want: 3},
		total{query: "slow-requests/By cause", labels: labels{"cause": "etcd_write"}, want: 3},
		total{query: "slow-requests/By verb", labels: labels{"verb": "create"}, want: 4},
		total{query: "slow-requests/Clients and causes", labels: labels{"client": "operator", "cause": "etcd_write"}, want: 2},
		total{query: "slow-requests/Slowest verbs and resources", labels: labels{"verb": "create", "resource": "pods"}, want: 0.7},
	)
	v.expectTotals(t,
		total{query: "overview/Write stall", want: 8.8}, // the worst node, not the sum
		total{query: "overview/Failed closed", want: 4},
		total{query: "webhooks/Failures by node", labels: labels{"instance": "first-failure"}, want: 1},
		total{query: "overview/Parse errors", labels: labels{"reason": "bad_frame"}, want: 11},
		total{query: "overview/etcd unavailable", want: 30},
		total{query: "overview/etcd unavailable by node", labels: labels{"instance": "etcd-down"}, want: 30},
		total{query: exportersDown, want: 1},
	)
	v.of("incident").expectText(t, "etcd-latency/Heatmap of slow txns", "slow enough to be logged")
	for _, c := range []struct{ instance, state string }{
		{"quiet", "Quiet"},
		{"stalled", "Writes stalled"},
		{"first-failure", "Webhook failing closed"},
		{"incident", "Lease lost"},
		{"etcd-down", "etcd unavailable"},
		{"blind", "Latency not observable"},
		{"no-logs", "No apiserver log"},
		{"troubled", "Source errors"},
		{"killed", "Exporter down"},
	} {
		states := v.of(c.instance).texts(t, stateByNode)
		if !slices.Contains(states, c.state) {
			t.Errorf("the states of %s are %q, want %q among them", c.instance, states, c.state)
		}
	}
}

func (v view) testExemplars(t *testing.T) {
	type exemplars struct {
		Exemplars []struct{ Labels model.LabelSet }
	}
	for _, name := range []string{"etcd-latency/Slow txns", "slow-requests/Durations"} {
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
			if p.Type != "row" && p.countsEvents() && got != 0 && p.Title != "Unread log" {
				t.Errorf("%s peaks at %g on a healthy node, want 0", p.Title, got)
			}
		}
	}
	v.expectText(t, apiserverLog, "Read")
	v.expectText(t, traces, "On")
	v.expectText(t, "etcd-latency/Heatmap of slow txns", "nothing was slow")
	v.expectText(t, etcdLog, "Read")
	v.expectText(t, etcdLatency, "Observable")
}

// expectNoTraces checks that each panel that needs traces is empty, and says what to do.
func (v view) expectNoTraces(t *testing.T) {
	t.Helper()
	const remedy = "--vmodule=trace=2"
	for _, name := range []string{
		"etcd-latency/Heatmap of slow txns",
		"etcd-latency/Slow txns",
		"etcd-latency/Slowest resources",
		"etcd-latency/Failed slow txns/B",
		"slow-requests/Heatmap of durations",
		"webhooks/Requests slowed by webhooks/B",
	} {
		v.expectText(t, name, remedy)
	}
	for _, p := range v.dashboards["slow-requests"].Panels {
		for _, query := range p.Targets {
			result := v.run(t, query)
			if p.countsEvents() && p.Title != "Exporters down" && len(result) > 0 {
				t.Errorf("with no traces, %s of %s shows %v", p.Title, v.instance, result)
			}
		}
	}
	v.expectText(t, "overview/Slow requests", "No traces")
}

func (v view) testTracesOff(t *testing.T) {
	v.expectText(t, traces, "Off: add --vmodule=trace=2")
	v.expectText(t, etcdLatency, "Observable")
	v.expectNoTraces(t)
	v.expectTotals(t,
		total{query: "etcd-latency/Write stall", want: 3},
		total{query: "etcd-latency/Slow requests inside etcd", labels: harness.Labels{"le": "+Inf"}, want: 3},
		total{query: "etcd-latency/Slowest resources inside etcd/C", labels: harness.Labels{"resource": "configmaps"}, want: 1},
		total{query: "etcd-latency/Slow fsyncs", want: 0},
	)
}

func (v view) testBlindSpots(t *testing.T) {
	blind := v.of("blind")
	blind.expectText(t, traces, "Unknown")
	blind.expectText(t, etcdLatency, "Not observable")
	blind.expectText(t, "overview/Write stall", "Not observable")
	blind.expectText(t, "overview/Stall share", "Not observable")
	blind.expectText(t, "etcd-latency/Slow fsyncs", "No etcd log")
	blind.expectText(t, "etcd-latency/Slow requests inside etcd", "No log of etcd")
	blind.expectText(t, "overview/Leases lost", "not read")
	blind.expectText(t, "clients/Requests", "No audit log")
	blind.expectText(t, "clients/Requests by user/B", "auditLog.path")
	blind.expectNoTraces(t)
	blind.expectTotals(t, total{query: "overview/Failed closed", want: 0})

	noLogs := v.of("no-logs")
	noLogs.expectText(t, apiserverLog, "Missing")
	noLogs.expectText(t, "overview/Failed closed", "No apiserver log")

	// One healthy node does not vouch for another.
	v.of("quiet|blind").expectText(t, etcdLatency, "Not observable")
	v.of("quiet|traces-off").expectText(t, traces, "Off")
	v.of("quiet|no-logs").expectText(t, apiserverLog, "Missing")

	// A dead exporter and one that never existed show nothing at the end of the range, but for their state.
	v.of("killed").expectText(t, stateByNode, "Exporter down")
	v.of("killed").expectTotals(t, total{query: exportersDown, want: 1})
	v.of("absent").expectText(t, exportersDown, "No exporter")
	v.of("killed|absent").eachQuery(t, func(name string, p panel, result model.Matrix) {
		for _, series := range result {
			last := series.Values[len(series.Values)-1]
			if last.Timestamp.Unix() >= v.end.Unix() && p.Title != "State by node" && p.Title != "Exporters down" {
				t.Errorf("with no exporter, %s shows %v", name, last.Value)
			}
		}
	})
}
