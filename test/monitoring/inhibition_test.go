package monitoring

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// startAlertmanager runs the shipped configuration, which notifies nobody, and returns its address.
func startAlertmanager(t *testing.T) string {
	return "http://" + harness.StartAlertmanager(t, harness.Root(t, "deploy", "prometheus", "alertmanager.yaml"))
}

// alertLabels are those of a firing alert.
type alertLabels struct {
	Name      string `json:"alertname"`
	Severity  string `json:"severity"`
	Cluster   string `json:"cluster"`
	Instance  string `json:"instance,omitempty"`
	Condition string `json:"condition,omitempty"`
	Threshold string `json:"threshold,omitempty"`
	Webhook   string `json:"webhook,omitempty"`
}

type postedAlert struct {
	Labels alertLabels `json:"labels"`
}

// A fault is a set of alerts that fire together, each given as "NAME SEVERITY NODE CONDITION THRESHOLD" or a start of that.
type fault struct {
	name         string
	shown, muted []string
	pages        int // groups that hold a critical alert that is shown
}

func faults() []fault {
	const (
		down    = "KubelogEtcdUnavailable critical cp-%d etcd_unavailable etcdDownSeconds"
		stalled = "KubelogEtcdUnavailable critical cp-%d etcd_write_stall stallCriticalSeconds"
		slowTxn = "KubelogEtcdUnavailable critical cp-%d etcd_write_stall txnCriticalSeconds"
		refused = "KubelogEtcdUnavailable critical cp-%d etcd_calls_failing etcdUnavailableErrors"
		damaged = "KubelogEtcdUnavailable critical cp-%d etcd_data_damaged"
		slow    = "KubelogEtcdWriteStall warning cp-%d etcd_write_stall stallWarningSeconds"
	)
	on := func(node int, alert string) string { return fmt.Sprintf(alert, node) }
	return []fault{
		{
			name:  "a leader's slow disk",
			shown: []string{on(1, down), on(2, stalled), on(3, slowTxn)},
			muted: []string{
				on(1, stalled), on(1, refused), on(2, slowTxn), on(3, refused), on(1, slow), on(4, slow),
				"KubelogEtcdSlowFsync warning cp-1 etcd_slow_disk",
				"KubelogProblem warning cp-3 slow_requests",
				"KubelogLeaseLost warning cp-4 lease_lost",
				"KubelogRequestsFailing warning cp-1 audit_server_errors",
				"KubelogUnexplainedErrors warning cp-1 unexplained_records",
			},
			pages: 1,
		},
		{
			name:  "a broken member does not hide the next failure",
			shown: []string{on(1, damaged), on(2, down), "KubelogEtcdSlowFsync warning cp-3 etcd_slow_disk"},
			muted: []string{on(1, down), "KubelogProblem warning cp-1 etcd_stopped"},
			pages: 1,
		},
		{
			name:  "an outage does not hide what it cannot cause",
			shown: []string{on(1, down), "KubelogProblem warning cp-1 workers_not_ready"},
			pages: 1,
		},
		{
			name:  "a problem gets worse",
			shown: []string{"KubelogProblemSevere critical cp-1 kms_failed", "KubelogProblem warning cp-1 another"},
			muted: []string{"KubelogProblem warning cp-1 kms_failed", "KubelogProblem warning cp-1 apiserver_not_ready"},
			pages: 1,
		},
		{
			name:  "a webhook rejects leases",
			shown: []string{"KubelogWebhookFailedClosed warning"},
			muted: []string{"KubelogLeaseLost warning cp-1 lease_lost", "KubelogProblem warning cp-2 controller_blocked_by_webhook"},
		},
		{
			name:  "a webhook fails while etcd is full",
			shown: []string{"KubelogWebhookKeepsFailingClosed critical", "KubelogEtcdOutOfSpace critical cp-1"},
			muted: []string{"KubelogWebhookFailedClosed warning"},
			pages: 2,
		},
		{
			name:  "the outages of other clusters mute nothing",
			shown: []string{"KubelogLeaseLost warning cp-1 lease_lost", on(2, slow)},
		},
	}
}

// labelsOf reads an alert of a fault. Each fault has a cluster of its own.
func (f fault) labelsOf(alert string) alertLabels {
	fields := make([]string, 5)
	copy(fields, strings.Fields(alert))
	labels := alertLabels{Name: fields[0], Severity: fields[1], Cluster: f.name, Instance: fields[2], Condition: fields[3], Threshold: fields[4]}
	if strings.HasPrefix(labels.Name, "KubelogWebhook") {
		labels.Webhook = "policy.example.com"
	}
	return labels
}

func (f fault) fire(t *testing.T, alertmanager string) {
	var alerts []postedAlert
	for _, alert := range slices.Concat(f.shown, f.muted) {
		alerts = append(alerts, postedAlert{Labels: f.labelsOf(alert)})
	}
	body, err := json.Marshal(alerts)
	harness.Must(t, err)
	response, err := http.Post(alertmanager+"/api/v2/alerts", "application/json", bytes.NewReader(body))
	harness.Must(t, err)
	harness.Must(t, response.Body.Close())
	if response.StatusCode != http.StatusOK {
		t.Fatalf("Alertmanager refused %s: %s", body, response.Status)
	}
}

// check compares the fault with the groups that Alertmanager would send.
func (f fault) check(t *testing.T, alertmanager string) error {
	var groups []struct{ Alerts []postedAlert }
	query := url.Values{"inhibited": {"false"}, "filter": {fmt.Sprintf("cluster=%q", f.name)}}
	getJSON(t, alertmanager+"/api/v2/alerts/groups?"+query.Encode(), &groups)
	var shown []alertLabels
	pages := 0
	for _, group := range groups {
		for _, alert := range group.Alerts {
			shown = append(shown, alert.Labels)
		}
		if slices.ContainsFunc(group.Alerts, func(alert postedAlert) bool { return alert.Labels.Severity == "critical" }) {
			pages++
		}
	}
	for _, alert := range f.shown {
		if !slices.Contains(shown, f.labelsOf(alert)) {
			return fmt.Errorf("%s is muted", alert)
		}
	}
	if len(shown) != len(f.shown) || pages != f.pages {
		return fmt.Errorf("%d pages show %v, want %d with only %q", pages, shown, f.pages, f.shown)
	}
	return nil
}

func TestOneFaultPagesOnce(t *testing.T) {
	t.Parallel()
	alertmanager := startAlertmanager(t)
	rules := string(harness.ReadFile(t, harness.Root(t, "deploy", "prometheus", "rules.yaml")))
	for _, f := range faults() {
		f.fire(t, alertmanager)
		for _, alert := range slices.Concat(f.shown, f.muted) {
			if !strings.Contains(rules, "alert: "+f.labelsOf(alert).Name+"\n") {
				t.Errorf("%s is not a shipped alert", alert)
			}
		}
	}
	for _, f := range faults() {
		harness.Eventually(t, f.name, func() error { return f.check(t, alertmanager) })
	}
}
