// Package web serves the exporter's HTTP endpoints.
package web

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
)

// Config describes the endpoints.
type Config struct {
	Pipeline      Pipeline
	TelemetryPath string
	ZeroFirstHold time.Duration
	// LiveReport or FixedReport is served at ReportPath. With
	// neither, no log text is served.
	LiveReport  ReportFunc
	FixedReport *report.Report
	// RuleFiles and AnalyzeFlags are the settings that analyze needs to make the same report.
	RuleFiles, AnalyzeFlags []string
	Logger                  *slog.Logger
}

// Pipeline is what follows the logs.
type Pipeline interface {
	// Ready reports whether the counts may be served.
	Ready() bool
	Scrape(hold time.Duration) collector.Scrape
	Logs() []serve.LogStatus
	Conditions() []serve.ConditionStatus
	Rules() *catalog.Catalog
}

// ReportFunc makes a report, and gives up when ctx ends. Its errors are shown to the client.
type ReportFunc func(ctx context.Context, options serve.ReportOptions) (*report.Report, error)

// The routes other than the telemetry path.
const (
	HealthyPath = "/-/healthy"
	ReadyPath   = "/-/ready"
	ReportPath  = "/report"
)

const (
	plainText = "text/plain; charset=utf-8"
	htmlText  = "text/html; charset=utf-8"
)

// NewHandler returns all the endpoints.
func NewHandler(config Config) http.Handler {
	renderer := newRenderer()
	sender := &sender{}
	routes := map[string]http.Handler{
		"/":         &landingHandler{config: config, renderer: renderer, sender: sender},
		HealthyPath: fixedText("Healthy.\n"),
		ReadyPath:   whenReady(config.Pipeline, fixedText("Ready.\n")),
	}
	switch {
	case config.LiveReport != nil:
		routes[ReportPath] = newReportHandler(config.LiveReport, sender)
	case config.FixedReport != nil:
		routes[ReportPath] = fixedReport(config.FixedReport)
	default:
		routes[ReportPath] = http.HandlerFunc(explainNoReport)
	}
	routes[config.TelemetryPath] = whenReady(config.Pipeline, &metricsHandler{config: config, renderer: renderer, sender: sender})
	// A ServeMux would take the user's telemetry path for a pattern.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if route, found := routes[r.URL.Path]; found {
			route.ServeHTTP(w, r)
		} else {
			problemPage{Title: "Page not found", Text: "The exporter has no page at this address."}.write(w, http.StatusNotFound)
		}
	})
}

func fixedText(body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", plainText)
		_, _ = io.WriteString(w, body)
	})
}

func whenReady(pipeline Pipeline, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !pipeline.Ready() {
			http.Error(w, "Reading what was logged since the checkpoint.", http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
}
