package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func get(t *testing.T, url string, status int) string {
	t.Helper()
	response, err := harness.Get(url, nil)
	harness.Must(t, err)
	if response.Status != status {
		t.Errorf("GET %s: status %d, want %d", url, response.Status, status)
	}
	return response.Body
}

func TestEndpoints(t *testing.T) {
	t.Parallel()
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+t.TempDir(), "--web.telemetry-path=/custom")
	mustContain(t, get(t, e.URL("/"), http.StatusOK), "<html", "kubelog_exporter", `href="/custom"`)
	mustContain(t, get(t, e.URL("/custom"), http.StatusOK), "kubelog_exporter_build_info{")
	get(t, e.URL("/-/healthy"), http.StatusOK)
	// Only demo serves a report, which holds log text.
	for _, path := range []string{"/metrics", "/report", "/debug/pprof/"} {
		get(t, e.URL(path), http.StatusNotFound)
	}
}

func TestTLSAndBasicAuth(t *testing.T) {
	t.Parallel()
	// The hash is bcrypt, at its lowest cost.
	const user, password, hash = "prometheus", "right", "$2a$04$kubelogexportertestsauiNdbt60vdmoqZ05m2bgLJYSPDX65xoy"
	ca := harness.NewCA(t)
	serving := ca.Issue(t)
	config := harness.TempFile(t, "web.yml", fmt.Sprintf("tls_server_config: {cert_file: %q, key_file: %q}\nbasic_auth_users: {%s: %q}\n",
		harness.TempFile(t, "tls.crt", serving.CertPEM), harness.TempFile(t, "tls.key", serving.KeyPEM), user, hash))
	e := harness.LaunchExporter(t, harness.Command{Args: []string{"serve", "--source.pods-dir=" + t.TempDir(), "--web.config.file=" + config}})
	client := http.Client{Timeout: harness.Patience, Transport: &http.Transport{TLSClientConfig: ca.ClientConfig()}}
	defer client.CloseIdleConnections()

	for credentials, want := range map[string]int{
		user + ":" + password + "@": http.StatusOK,
		user + ":wrong@":            http.StatusUnauthorized,
		"":                          http.StatusUnauthorized,
	} {
		response, err := client.Get("https://" + credentials + e.Address + "/metrics")
		harness.Must(t, err)
		body, err := io.ReadAll(response.Body)
		harness.Must(t, errors.Join(err, response.Body.Close()))
		if served := strings.Contains(string(body), "kubelog_"); response.StatusCode != want || served != (want == http.StatusOK) {
			t.Errorf("as %q: status %d, metrics served %t; want status %d", credentials, response.StatusCode, served, want)
		}
	}
	// The server may reset the connection before its refusal is read.
	if response, err := harness.Get(e.URL("/metrics"), nil); err == nil && response.Status != http.StatusBadRequest {
		t.Errorf("plain HTTP got status %d", response.Status)
	}
}

func TestPrometheusSeesANewSeriesAtZeroFirst(t *testing.T) {
	t.Parallel()
	log := harness.TempFile(t, "kube-apiserver.log", failure("new")+harness.SlowWrite{End: time.Now(), Duration: time.Second}.Trace())
	const txns = "kubelog_etcd_txn_duration_seconds_count"
	start := func(t *testing.T, hold string) *harness.Exporter {
		e := harness.StartExporter(t, "serve", "--source.file="+log, "--web.zero-first-hold="+hold)
		e.WaitForSum(t, txns, nil, 1)
		return e
	}
	shows := func(m harness.Metrics, want float64) error {
		// A closed label set was at zero from the start, and is never held.
		return errors.Join(m.Expect(failures, nil, want), m.Expect(txns, nil, want), m.Expect("kubelog_traces_total", nil, 1))
	}
	t.Run("held", func(t *testing.T) {
		e := start(t, "1h")
		harness.Must(t, errors.Join(shows(e.ScrapeAsPrometheus(t), 0), shows(e.Scrape(t), 1), shows(e.ScrapeAsPrometheus(t), 0)))
	})
	t.Run("released", func(t *testing.T) {
		e := start(t, "1s")
		e.Eventually(t, "the true values", func() error { return shows(e.ScrapeAsPrometheus(t), 1) })
	})
	t.Run("off", func(t *testing.T) { harness.Must(t, shows(start(t, "0").ScrapeAsPrometheus(t), 1)) })
}
