package lab

import (
	"errors"
	"flag"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var full = flag.Bool("full", false, "wait until the alerts that take minutes have fired")

// monitor is a real Prometheus that evaluates the shipped rules on one exporter.
type monitor struct{ *harness.Prometheus }

func startMonitor(t *testing.T, exporter *harness.Exporter) monitor {
	t.Helper()
	m := monitor{harness.StartPrometheus(t, harness.PrometheusOptions{Config: fmt.Sprintf(`
global: {scrape_interval: 5s, evaluation_interval: 5s}
rule_files: [%q]
scrape_configs:
  - job_name: kubelog-exporter
    static_configs: [{targets: [%q]}]
`, harness.Root(t, "deploy", "prometheus", "rules.yaml"), exporter.Address)})}
	m.WaitForQuery(t, "up", 1)
	return m
}

// waitForAlert returns the first alerts that fit a selector, such as `severity="critical"`.
func (m monitor) waitForAlert(t *testing.T, selector string) harness.Metrics {
	t.Helper()
	var alerts harness.Metrics
	m.Eventually(t, "an alert with "+selector, func() error {
		alerts = m.Query(t, "ALERTS{"+selector+"}")
		if len(alerts) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
	return alerts
}

// waitUntilScraped waits for a scrape from after this time.
func (m monitor) waitUntilScraped(t *testing.T, after time.Time) {
	t.Helper()
	m.WaitForQuery(t, fmt.Sprintf("count(timestamp(up == 1) > %d)", after.Unix()), 1)
}

// pagedSoFar returns the warning and critical alerts that have ever fired.
func (m monitor) pagedSoFar(t *testing.T) harness.Metrics {
	t.Helper()
	return m.Query(t, `max_over_time(ALERTS{alertstate="firing", severity=~"warning|critical"}[1h])`)
}

// keepSending is a client that sends one request at a time, at most one in each period, until the test ends.
func keepSending(t *testing.T, apiserver *harness.APIServer, period time.Duration, request func(n int) harness.Request) {
	var client sync.WaitGroup
	t.Cleanup(client.Wait)
	client.Go(func() {
		pace := time.NewTicker(period)
		defer pace.Stop()
		for n := 0; t.Context().Err() == nil; n++ {
			_, _ = apiserver.Do(t.Context(), request(n)) // The logs tell its outcome.
			<-pace.C
		}
	})
}
