// Package web serves the exporter's HTTP endpoints.
package web

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/common/version"
	toolkit "github.com/prometheus/exporter-toolkit/web"

	"github.com/kubelogexporter/kubelog_exporter/collector"
)

// Config describes the endpoints.
type Config struct {
	Collector     *collector.Collector
	TelemetryPath string
	ZeroFirstHold time.Duration
	// Ready reports whether the counts may be served.
	Ready func() bool
	// Report is an HTML page for /report, or nil. It holds log text.
	Report []byte
	Logger *slog.Logger
}

// The routes other than the telemetry path.
const (
	HealthyPath = "/-/healthy"
	ReadyPath   = "/-/ready"
	ReportPath  = "/report"
)

// NewHandler returns all the endpoints.
func NewHandler(config Config) (http.Handler, error) {
	routes := map[string]http.Handler{
		HealthyPath: plainText("Healthy.\n"),
		ReadyPath:   whenReady(config.Ready, plainText("Ready.\n")),
	}
	links := []toolkit.LandingLinks{{Address: config.TelemetryPath, Text: "Metrics"}, {Address: HealthyPath, Text: "Health"}, {Address: ReadyPath, Text: "Readiness"}}
	if config.Report != nil {
		routes[ReportPath] = page("text/html; charset=utf-8", string(config.Report))
		links = append(links, toolkit.LandingLinks{Address: ReportPath, Text: "Incident report"})
	}
	landing, err := toolkit.NewLandingPage(toolkit.LandingConfig{
		Name: "kubelog_exporter", Description: "Prometheus metrics from the logs of a Kubernetes control plane",
		Version: version.Info(), Links: links, Profiling: "false",
	})
	if err != nil {
		return nil, fmt.Errorf("landing page: %w", err)
	}
	routes["/"] = landing
	routes[config.TelemetryPath] = whenReady(config.Ready, newMetricsHandler(config, newRenderer(), &sender{}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if route := routes[r.URL.Path]; route != nil {
			route.ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	}), nil
}

func plainText(text string) http.Handler { return page("text/plain; charset=utf-8", text) }

func page(contentType, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

func whenReady(ready func() bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !ready() {
			http.Error(w, "Reading what was logged since the checkpoint.", http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
}
