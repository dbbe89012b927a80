package cluster

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A notification is what Alertmanager sends to a webhook receiver.
type notification struct {
	// GroupKey is the same for a notification and its updates, which a pager shows as one.
	GroupKey string
	Alerts   []alert

	received time.Time
}

type alert struct {
	Labels, Annotations map[string]string
}

func (n notification) isPage() bool { return slices.ContainsFunc(n.Alerts, alert.isCritical) }

func (a alert) isCritical() bool { return a.Labels["severity"] == "critical" }

// text is what the alert says of the trouble.
func (a alert) text() string { return a.Annotations["summary"] + " " + a.Annotations["description"] }

// onCall receives the notifications that hold a warning or worse.
type onCall struct {
	mu       sync.Mutex
	received []notification
}

func (o *onCall) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	n := notification{received: time.Now()}
	if err := json.NewDecoder(request.Body).Decode(&n); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	n.Alerts = slices.DeleteFunc(n.Alerts, func(a alert) bool { return a.Labels["severity"] == "info" })
	if len(n.Alerts) > 0 {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.received = append(o.received, n)
	}
}

func (o *onCall) notifications() []notification {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.received)
}

// pages returns the first critical notification of each group.
func (o *onCall) pages() []notification {
	first := map[string]notification{}
	for _, n := range slices.Backward(o.notifications()) {
		if n.isPage() {
			first[n.GroupKey] = n
		}
	}
	return slices.SortedFunc(maps.Values(first), func(a, b notification) int { return a.received.Compare(b.received) })
}

// startMonitoring runs an exporter on each node's pod logs, and Prometheus and
// Alertmanager as deploy/prometheus sets them up. It returns after some calm, which must notify nobody.
func (c *cluster) startMonitoring() *onCall {
	t := c.t
	o := &onCall{}
	receiver := httptest.NewServer(o)
	t.Cleanup(receiver.Close)
	const defaultReceiver = "\n  - name: default\n"
	shipped := string(harness.ReadFile(t, harness.Root(t, "deploy", "prometheus", "alertmanager.yaml")))
	if !strings.Contains(shipped, defaultReceiver) {
		t.Fatalf("alertmanager.yaml has no %q", defaultReceiver)
	}
	withURL := fmt.Sprintf("%s    webhook_configs: [{url: %q, send_resolved: false}]\n", defaultReceiver, receiver.URL)
	alertmanager := harness.StartAlertmanager(t, c.file("alertmanager.yaml", strings.Replace(shipped, defaultReceiver, withURL, 1)))

	var targets []string
	for _, n := range c.nodes {
		exporter := harness.StartExporter(t, "serve", "--source.pods-dir="+n.podsDir())
		targets = append(targets, fmt.Sprintf("{targets: [%q], labels: {instance: %s}}", exporter.Address, n.name))
	}
	prometheus := harness.StartPrometheus(t, harness.PrometheusOptions{Config: fmt.Sprintf(`
global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [%q]
alerting: {alertmanagers: [{static_configs: [{targets: [%q]}]}]}
scrape_configs: [{job_name: kubelog-exporter, static_configs: [%s]}]
`, harness.Root(t, "deploy", "prometheus", "rules.yaml"), alertmanager, strings.Join(targets, ", "))})
	prometheus.WaitForQuery(t, "up", float64(len(c.nodes)))

	c.runFor(calm)
	if early := o.notifications(); len(early) > 0 {
		t.Fatalf("a healthy cluster notified: %+v", early)
	}
	start := time.Now()
	t.Cleanup(func() {
		for _, series := range prometheus.QueryRange(t, `ALERTS{alertstate="firing"}`, start, time.Now(), time.Second) {
			t.Logf("after %.0f s fired %s", series.Values[0].Timestamp.Time().Sub(start).Seconds(), series.Metric)
		}
		for _, n := range o.notifications() {
			for _, a := range n.Alerts {
				t.Logf("after %.0f s notified %s: %v: %s", n.received.Sub(start).Seconds(), n.GroupKey, a.Labels, a.text())
			}
		}
	})
	return o
}
