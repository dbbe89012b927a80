package report_test

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The tests of package catalog hold the alerts to its thresholds. These hold
// them to the severities that this package decides.

type shippedAlert struct {
	Name   string `yaml:"alert"`
	Expr   string
	Labels struct{ Severity string }
}

func shippedAlerts(t *testing.T) map[string]shippedAlert {
	t.Helper()
	text, err := os.ReadFile("../../deploy/prometheus/rules.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Groups []struct{ Rules []shippedAlert }
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	alerts := map[string]shippedAlert{}
	for _, group := range file.Groups {
		for _, alert := range group.Rules {
			alerts[alert.Name] = alert
		}
	}
	return alerts
}

func TestFindingsAreAsSevereAsTheirAlerts(t *testing.T) {
	once := []float64{0}
	goingOn := []float64{0, catalog.GoesOnAfter.Seconds() / 2, catalog.GoesOnAfter.Seconds()}
	failClosed := func(s *script, second float64) { s.webhook(second, "hook", parser.FailClosed, parser.ReasonTimeout) }
	failOpen := func(s *script, second float64) { s.webhook(second, "hook", parser.FailOpen, parser.ReasonTimeout) }
	loseLease := func(s *script, second float64) { s.signal(second, parser.LeaseLost, "kube-system/kube-scheduler") }
	complain := func(s *script, second float64) { s.unexplained(second, parser.Error, "new.go", "something new") }
	syncSlowly := func(s *script, second float64) { s.etcdSlow(parser.EtcdFsync, "", second, 2) }

	alerts := shippedAlerts(t)
	for _, c := range []struct {
		alert     string
		component parser.Component
		log       func(s *script, second float64)
		seconds   []float64
	}{
		{alert: "KubelogWebhookFailedClosed", component: parser.APIServer, log: failClosed, seconds: once},
		{alert: "KubelogWebhookKeepsFailingClosed", component: parser.APIServer, log: failClosed, seconds: goingOn},
		{alert: "KubelogWebhookFailedOpen", component: parser.APIServer, log: failOpen, seconds: once},
		{alert: "KubelogWebhookKeepsFailingOpen", component: parser.APIServer, log: failOpen, seconds: goingOn},
		{alert: "KubelogUnexplainedErrors", component: parser.APIServer, log: complain, seconds: goingOn},
		{alert: "KubelogLeaseLost", component: parser.Scheduler, log: loseLease, seconds: once},
		{alert: "KubelogEtcdSlowFsync", component: parser.Etcd, log: syncSlowly, seconds: once},
	} {
		logs := newLogs()
		s := newScript(logs, "log", c.component)
		for _, second := range c.seconds {
			c.log(s, second)
		}
		expect(t, c.alert, logs.Report().Severity.String(), alerts[c.alert].Labels.Severity)
	}
}

func TestWebhookAlertsLeaveOutJustTheRoutineReasons(t *testing.T) {
	alerts := shippedAlerts(t)
	for _, name := range []string{
		"KubelogWebhookFailedClosed", "KubelogWebhookKeepsFailingClosed", "KubelogWebhookFailedOpen", "KubelogWebhookKeepsFailingOpen",
	} {
		for _, reason := range catalog.WebhookReasons() {
			isLeftOut := strings.Contains(alerts[name].Expr, `reason!="`+reason.Name+`"`)
			expect(t, name+" leaves out "+reason.Name, isLeftOut, reason.Routine)
		}
	}
}
