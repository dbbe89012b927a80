package monitoring

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestVictoriaMetricsLoadsTheScrapeConfig(t *testing.T) {
	t.Parallel()
	harness.Output(t, harness.Program(t, "victoria-metrics"), "-promscrape.config.dryRun", "-promscrape.config.strictParse=false",
		"-promscrape.config="+harness.Root(t, "deploy", "prometheus", "scrape-config.yaml"))
}

// VictoriaMetrics' increase() counts the first sample of a series as growth.
func TestVictoriaMetricsFiresOnlyForNewFailures(t *testing.T) {
	t.Parallel()
	n := startNode(t, "cp-1").withAPIServer(t, "v1.26.15")
	n.apiserver.Print(strings.Repeat(etcdClientError("Unavailable", "etcdserver: request timed out"), 6))
	n.WaitForSum(t, "kubelog_etcd_client_errors_total", nil, 6)

	database := startVictoriaMetrics(t, n)
	alerter := startVMAlert(t, database.URL)
	n.apiserver.Print(harness.WebhookFailure(ago(0), "new.example.com", "closed", "context deadline exceeded"))

	// The old failures were scraped first, so by now they would have fired too.
	want := []string{"KubelogWebhookFailedClosed new.example.com Cause: failing or slow webhook (webhook)."}
	var firing []string
	database.Eventually(t, "the new failure to fire", func() error {
		firing = firingInVMAlert(t, alerter)
		if !slices.Contains(firing, want[0]) {
			return fmt.Errorf("firing: %q", firing)
		}
		return nil
	})
	if !slices.Equal(firing, want) {
		t.Errorf("firing: %q, want only %q", firing, want)
	}
}

// startVictoriaMetrics returns once the node has been scraped. The server has Prometheus' query API.
func startVictoriaMetrics(t *testing.T, n *node) *harness.Prometheus {
	config := fmt.Sprintf("scrape_configs: [{job_name: %s, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]", job, n.Address)
	address := harness.FreeAddress(t)
	process := harness.Start(t, harness.Command{Path: harness.Program(t, "victoria-metrics"), Args: []string{
		"-httpListenAddr=" + address,
		"-storageDataPath=" + t.TempDir(),
		"-promscrape.config=" + harness.TempFile(t, "scrape.yaml", config),
		"-search.latencyOffset=1s",
	}})
	database := &harness.Prometheus{Process: process, URL: "http://" + address}
	waitForHTTP(t, process, database.URL+"/health")
	database.WaitForQuery(t, "last_over_time(kubelog_etcd_client_errors_total[1m])", 6)
	return database
}

// startVMAlert evaluates the shipped rules each second, and returns its address.
func startVMAlert(t *testing.T, databaseURL string) string {
	url := "http://" + harness.FreeAddress(t)
	process := harness.Start(t, harness.Command{Path: harness.Program(t, "vmalert"), Args: []string{
		"-httpListenAddr=" + strings.TrimPrefix(url, "http://"),
		"-datasource.url=" + databaseURL,
		"-notifier.url=" + startAlertmanager(t),
		"-rule=" + harness.Root(t, "deploy", "prometheus", "rules.yaml"),
		"-evaluationInterval=1s",
	}})
	waitForHTTP(t, process, url+"/health")
	return url
}

func firingInVMAlert(t *testing.T, url string) []string {
	var rules struct {
		Data struct {
			Groups []struct {
				Rules []struct {
					Name, LastError string
					Alerts          []struct {
						State       string
						Labels      struct{ Webhook string }
						Annotations struct{ Description string }
					}
				}
			}
		}
	}
	getJSON(t, url+"/api/v1/rules", &rules)
	var firing []string
	for _, group := range rules.Data.Groups {
		for _, rule := range group.Rules {
			if rule.LastError != "" {
				t.Fatalf("%s: %s", rule.Name, rule.LastError)
			}
			for _, alert := range rule.Alerts {
				if alert.State == "firing" {
					cause, _, _ := strings.Cut(alert.Annotations.Description, "\n")
					firing = append(firing, rule.Name+" "+alert.Labels.Webhook+" "+cause)
				}
			}
		}
	}
	return firing
}

func waitForHTTP(t *testing.T, server *harness.Process, url string) {
	t.Helper()
	server.Eventually(t, url, func() error {
		response, err := harness.Get(url, nil)
		if err != nil {
			return err
		}
		return response.Err()
	})
}

func getJSON[T any](t *testing.T, url string, into *T) {
	t.Helper()
	response, err := harness.Get(url, nil)
	harness.Must(t, err)
	harness.Must(t, response.Err())
	harness.Must(t, json.Unmarshal([]byte(response.Body), into))
}
