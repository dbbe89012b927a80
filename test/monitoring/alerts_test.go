package monitoring

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// everInState lists the alerts that have been in a state, each with its node or webhook.
func (c *cluster) everInState(t *testing.T, state string) []string {
	var alerts []string
	for _, alert := range c.prometheus.Query(t, fmt.Sprintf(`last_over_time(ALERTS{alertstate=%q}[1h])`, state)) {
		alerts = append(alerts, fmt.Sprintf("%s %s%s", alert.Metric["alertname"], alert.Metric["instance"], alert.Metric["webhook"]))
	}
	slices.Sort(alerts)
	return slices.Compact(alerts)
}

type ruleGroups struct {
	Groups []struct {
		Rules []struct {
			Name, LastError string
			LastEvaluation  time.Time
			Alerts          []struct{ Labels, Annotations model.LabelSet }
		}
	}
}

// evaluated waits until every rule has run again, without an error.
func (c *cluster) evaluated(t *testing.T) ruleGroups {
	var rules ruleGroups
	since := time.Now()
	c.prometheus.Eventually(t, "every rule to be evaluated", func() error {
		rules = harness.PrometheusAPI[ruleGroups](t, c.prometheus, "rules", nil)
		for _, group := range rules.Groups {
			for _, rule := range group.Rules {
				if rule.LastError != "" {
					t.Fatalf("%s: %s", rule.Name, rule.LastError)
				}
				if rule.LastEvaluation.Before(since) {
					return fmt.Errorf("%s has not run", rule.Name)
				}
			}
		}
		return nil
	})
	if len(rules.Groups) == 0 {
		t.Fatal("no rules are loaded")
	}
	return rules
}

func (c *cluster) testNothingFires(t *testing.T) {
	c.evaluated(t)
	firing := c.everInState(t, "firing")
	if len(firing) > 0 {
		t.Errorf("firing: %q", firing)
	}
}

func (c *cluster) testAlerts(t *testing.T) {
	firing := []string{
		"KubelogEtcdOutOfSpace incident",
		"KubelogEtcdSlowFsync incident",
		"KubelogEtcdUnavailable etcd-down",
		"KubelogEtcdUnavailable incident",
		"KubelogEtcdWriteStall incident",
		"KubelogEtcdWriteStall stalled",
		"KubelogLeaseLost incident",
		"KubelogParseErrors troubled",
		"KubelogProblemSevere incident",
		"KubelogSeriesOverflow troubled",
		"KubelogSourceErrors troubled",
		"KubelogWebhookFailedClosed new.example.com",
		"KubelogWebhookFailedClosed policy.example.com",
		"KubelogWebhookFailedOpen sidecar.example.com",
	}
	// These wait for minutes. The rules' unit tests see them through.
	pending := []string{
		"KubelogApiserverLogMissing no-logs",
		"KubelogClientThrottled incident",
		"KubelogExporterDown killed",
		"KubelogLatencyNotObservable blind",
		"KubelogRequestsFailing incident",
		"KubelogTracesOff traces-off",
	}
	missing := func(state string, want []string) []string {
		got := c.everInState(t, state)
		return slices.DeleteFunc(slices.Clone(want), func(alert string) bool { return slices.Contains(got, alert) })
	}
	c.prometheus.Eventually(t, "the alerts", func() error {
		absent := append(missing("firing", firing), missing("pending", pending)...)
		if len(absent) > 0 {
			return fmt.Errorf("still quiet: %q", absent)
		}
		return nil
	})

	rules := c.evaluated(t)
	got := c.everInState(t, "firing")
	if !slices.Equal(got, firing) {
		t.Errorf("fired %q, want only %q", got, firing)
	}
	for _, group := range rules.Groups {
		for _, rule := range group.Rules {
			for _, alert := range rule.Alerts {
				subject := alert.Labels["instance"] + alert.Labels["webhook"]
				description := alert.Annotations["summary"] + alert.Annotations["description"]
				if !strings.Contains(string(description), string(subject)) || strings.Contains(string(description), "error expanding") {
					t.Errorf("%s does not name %s: %s", rule.Name, subject, description)
				}
			}
		}
	}
}

func (c *cluster) testRefusedReload(t *testing.T) {
	harness.Must(t, os.WriteFile(c.incident.rulesFile, []byte("rules: [{name: matches_nothing}]\n"), 0o600))
	c.prometheus.WaitForQuery(t, `ALERTS{alertname="KubelogRulesReloadFailed", instance="incident"}`, 1)
}
