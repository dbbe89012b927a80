package catalog_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// The report takes its thresholds from this package. These tests hold the
// shipped alerts and the chart's defaults to the same ones.

type shippedAlert struct {
	Name   string        `yaml:"alert"`
	Expr   string        `yaml:"expr"`
	For    time.Duration `yaml:"for"`
	Labels struct{ Severity catalog.Severity }
}

func readDeployFile[T any](t *testing.T, path string) T {
	t.Helper()
	var content T
	text, err := os.ReadFile("../../deploy/" + path)
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(text, &content); err != nil {
		t.Fatal(err)
	}
	return content
}

func shippedAlerts(t *testing.T) map[string]shippedAlert {
	type ruleFile struct {
		Groups []struct{ Rules []shippedAlert }
	}
	alerts := map[string]shippedAlert{}
	for _, group := range readDeployFile[ruleFile](t, "prometheus/rules.yaml").Groups {
		for _, alert := range group.Rules {
			alerts[alert.Name] = alert
		}
	}
	return alerts
}

func TestAlertsHaveTheCatalogsThresholds(t *testing.T) {
	etcdErrors := catalog.Builtin().Rule("etcd_client_errors")
	noLeader := etcdErrors.Explain("no_leader").Escalate[0]
	timeout := etcdErrors.Explain("timeout").Escalate[0]
	unreachable := etcdErrors.Explain("unavailable")
	alerts := shippedAlerts(t)
	for _, want := range []struct {
		alert    string
		severity catalog.Severity
		test     string        // a part of the expression
		window   time.Duration // its first range
		lasting  time.Duration // by how much "for" outlasts that range
	}{
		{
			alert: "KubelogEtcdWriteStall", severity: catalog.Warning, window: catalog.AlertWindow,
			test: fmt.Sprintf("> %g #", catalog.StallWarning.Seconds()),
		},
		{
			alert: "KubelogEstimatedWriteStall", severity: catalog.Warning, window: catalog.AlertWindow,
			test: fmt.Sprintf("> %g #", catalog.StallWarning.Seconds()),
		},
		{
			alert: "KubelogEtcdWriteStallSevere", severity: catalog.Critical, window: catalog.AlertWindow,
			test: fmt.Sprintf("> %g #", catalog.StallCritical.Seconds()),
		},
		{
			alert: "KubelogEtcdTxnVerySlow", severity: catalog.Critical, window: catalog.AlertWindow,
			test: fmt.Sprintf(`le=~"%g(`, catalog.TxnCritical.Seconds()),
		},
		{
			alert: "KubelogEtcdDown", severity: catalog.Critical, window: catalog.AlertWindow,
			test: fmt.Sprintf("> %g #", catalog.UnavailableCritical.Seconds()),
		},
		{alert: "KubelogEtcdDown", severity: catalog.Critical, window: catalog.AlertWindow, test: fmt.Sprintf("< %d\n", catalog.DeadlinesAsProof)},
		{alert: "KubelogEtcdUnavailable", severity: noLeader.To, window: catalog.AlertWindow, test: fmt.Sprintf(">= %d #", noLeader.Count)},
		{alert: "KubelogEtcdUnavailable", severity: timeout.To, window: catalog.AlertWindow, test: fmt.Sprintf(">= %d #", timeout.Count)},
		{
			alert: "KubelogEtcdUnreachable", severity: unreachable.Escalate[0].To, window: unreachable.Gap,
			test: "> 0\n", lasting: unreachable.Escalate[0].After,
		},
		{alert: "KubelogEtcdOutOfSpace", severity: etcdErrors.Explain("no_space").Severity, window: catalog.AlertWindow, test: "> 0\n"},
		{
			alert: "KubelogClientCertificateExpired", window: catalog.AlertWindow, test: "> 0\n",
			severity: catalog.Builtin().Rule("authentication_failures").Explain("certificate_expired").Severity,
		},
		{
			alert: "KubelogCrashLoop", severity: catalog.Warning, window: catalog.FrequentWindow,
			test: fmt.Sprintf(">= %d\n", catalog.FrequentCount),
		},
		{
			alert: "KubelogClientThrottled", severity: catalog.Warning, window: catalog.AuditWindow,
			test: fmt.Sprintf(">= %d #", catalog.ThrottledCount), lasting: catalog.AuditGoesOnAfter,
		},
		{
			alert: "KubelogRequestsFailing", severity: catalog.Warning, window: catalog.AuditWindow,
			test: fmt.Sprintf(">= %d\n", catalog.FailedCount), lasting: catalog.AuditGoesOnAfter,
		},
		{
			alert: "KubelogRequestsFailing", severity: catalog.Warning, window: catalog.AuditWindow,
			test: fmt.Sprintf("> %g #", catalog.FailedShare), lasting: catalog.AuditGoesOnAfter,
		},
	} {
		alert := alerts[want.alert]
		firstRange := fmt.Sprintf("[%gm1s]", want.window.Minutes())
		if !strings.Contains(alert.Expr, want.test) || regexp.MustCompile(`\[\w+\]`).FindString(alert.Expr) != firstRange {
			t.Errorf("%s does not test %q over %s:\n%s", want.alert, want.test, firstRange, alert.Expr)
		}
		if alert.Labels.Severity != want.severity {
			t.Errorf("%s is %s, want %s", want.alert, alert.Labels.Severity, want.severity)
		}
		if max(0, alert.For-want.window) != want.lasting {
			t.Errorf("%s waits for %s, which should outlast its range by %s", want.alert, alert.For, want.lasting)
		}
	}
}

func TestChartDefaultsAreThoseOfTheAlerts(t *testing.T) {
	type values struct {
		PrometheusRule struct{ Thresholds map[string]string } `yaml:"prometheusRule"`
	}
	defaults := readDeployFile[values](t, "helm/kubelog-exporter/values.yaml").PrometheusRule.Thresholds
	// This one is a bucket's bound, and has no mark.
	used := map[string]bool{"txnCriticalSeconds": true}
	if defaults["txnCriticalSeconds"] != fmt.Sprint(catalog.TxnCritical.Seconds()) {
		t.Errorf("txnCriticalSeconds is %s, want %s", defaults["txnCriticalSeconds"], catalog.TxnCritical)
	}
	mark := regexp.MustCompile(`([0-9.]+) # chart: (\w+)`)
	for _, alert := range shippedAlerts(t) {
		for _, match := range mark.FindAllStringSubmatch(alert.Expr, -1) {
			number, name := match[1], match[2]
			used[name] = true
			if defaults[name] != number {
				t.Errorf("%s has %s for %s, and the chart %q", alert.Name, number, name, defaults[name])
			}
		}
	}
	for name := range defaults {
		if !used[name] {
			t.Errorf("no alert takes the chart's %s", name)
		}
	}
}

func TestInhibitionsNameBuiltinRules(t *testing.T) {
	text, err := os.ReadFile("../../deploy/prometheus/alertmanager.yaml")
	if err != nil {
		t.Fatal(err)
	}
	matchers := regexp.MustCompile(`'problem =~? "?([\w|]+)`).FindAllStringSubmatch(string(text), -1)
	if len(matchers) == 0 {
		t.Fatal("no inhibition names a problem")
	}
	for _, matcher := range matchers {
		for name := range strings.SplitSeq(matcher[1], "|") {
			if catalog.Builtin().Rule(name) == nil {
				t.Errorf("there is no rule %s", name)
			}
		}
	}
}
