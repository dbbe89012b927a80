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
	Name     string `json:"alertname"`
	Severity string `json:"severity"`
	Cluster  string `json:"cluster"`
	Instance string `json:"instance,omitempty"`
	Problem  string `json:"problem,omitempty"`
	Rank     string `json:"rank,omitempty"`
	Webhook  string `json:"webhook,omitempty"`
}

type postedAlert struct {
	Labels alertLabels `json:"labels"`
}

// A fault is a set of alerts that fire together, each given as
// "NAME SEVERITY", then the node, then a problem's name and rank.
type fault struct {
	name         string
	shown, muted []string
	pages        int // groups that hold a critical alert that is shown
}

func faults() []fault {
	return []fault{
		{
			name:  "etcd is frozen under three apiservers",
			shown: []string{"KubelogEtcdDown critical cp-1", "KubelogEtcdDown critical cp-2", "KubelogEtcdTxnVerySlow critical cp-3"},
			muted: []string{
				"KubelogEtcdUnreachable critical cp-1",
				"KubelogEtcdUnavailable critical cp-1",
				"KubelogEtcdWriteStall warning cp-1",
				"KubelogEtcdWriteStallSevere critical cp-2",
				"KubelogEtcdTxnVerySlow critical cp-2",
				"KubelogProblemGoesOnSevere critical cp-1 etcd_connection_refused storage",
				"KubelogProblemGoesOn warning cp-3 apiserver_unreachable client",
				"KubelogLeaseLost warning cp-3",
				"KubelogRequestsFailing warning cp-1",
			},
			pages: 1,
		},
		{
			name:  "a named cause",
			shown: []string{"KubelogProblemSevere critical cp-1 etcd_data_damaged root"},
			muted: []string{
				"KubelogEtcdDown critical cp-1",
				"KubelogCrashLoop warning cp-1",
				"KubelogProblem warning cp-1 component_failed apiserver",
			},
			pages: 1,
		},
		{
			name:  "a broken member does not hide the next failure",
			shown: []string{"KubelogProblemSevere critical cp-1 etcd_data_damaged root", "KubelogEtcdDown critical cp-2"},
			pages: 1,
		},
		{
			name:  "one client's certificate does not hide an outage",
			shown: []string{"KubelogProblemGoesOnSevere critical cp-1 etcd_certificate_expired root", "KubelogEtcdDown critical cp-1"},
			pages: 1,
		},
		{
			name:  "no quorum",
			shown: []string{"KubelogProblemGoesOnSevere critical cp-1 etcd_no_leader etcd"},
			muted: []string{"KubelogProblemGoesOn warning cp-1 etcd_peer_unreachable etcd", "KubelogEtcdUnavailable critical cp-1"},
			pages: 1,
		},
		{
			name:  "a lost lease",
			shown: []string{"KubelogLeaseLost warning cp-1"},
			muted: []string{"KubelogProblem warning cp-1 leader_election_lost client"},
		},
		{
			name:  "a slow disk",
			shown: []string{"KubelogEtcdWriteStallSevere critical cp-1", "KubelogEtcdSlowFsync warning cp-1"},
			muted: []string{
				"KubelogEtcdWriteStall warning cp-1",
				"KubelogEtcdTxnVerySlow critical cp-1",
				"KubelogEstimatedWriteStall warning cp-1",
			},
			pages: 1,
		},
		{
			name:  "a problem gets worse",
			shown: []string{"KubelogProblemGoesOnSevere critical cp-1 kms dependency", "KubelogProblem warning cp-1 another dependency"},
			muted: []string{"KubelogProblem warning cp-1 kms dependency", "KubelogUnexplainedErrors warning cp-1"},
			pages: 1,
		},
		{
			name:  "a webhook fails while etcd is full",
			shown: []string{"KubelogWebhookKeepsFailingClosed critical", "KubelogEtcdOutOfSpace critical cp-1"},
			muted: []string{"KubelogWebhookFailedClosed warning"},
			pages: 2,
		},
		{
			name:  "the outages of other clusters mute nothing",
			shown: []string{"KubelogLeaseLost warning cp-1", "KubelogEtcdWriteStall warning cp-1"},
		},
	}
}

// labelsOf reads an alert of a fault. Each fault has a cluster of its own.
func (f fault) labelsOf(alert string) alertLabels {
	fields := make([]string, 5)
	copy(fields, strings.Fields(alert))
	labels := alertLabels{Name: fields[0], Severity: fields[1], Cluster: f.name, Instance: fields[2], Problem: fields[3], Rank: fields[4]}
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
