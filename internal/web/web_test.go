package web

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestEndpoints(t *testing.T) {
	counts := collector.New(collector.Options{})
	counts.Source("a", parser.APIServer).Observe(&parser.Signal{Kind: parser.WebhookDenial, Value: "a.test"})
	const denials = `kubelog_webhook_denials_total{webhook="a.test"} `
	for _, test := range []struct {
		path           string
		ready, scraper bool
		status         int
		text           string
	}{
		{"/m", true, false, http.StatusOK, denials + "1"},
		{"/m", true, true, http.StatusOK, denials + "0"},
		{"/m", true, true, http.StatusOK, "kubelog_exporter_build_info{"},
		{"/m", false, false, http.StatusServiceUnavailable, "checkpoint"},
		{"/-/ready", false, false, http.StatusServiceUnavailable, "checkpoint"},
		{"/-/ready", true, false, http.StatusOK, "Ready"},
		{"/-/healthy", false, false, http.StatusOK, "Healthy"},
		{"/", true, false, http.StatusOK, `href="/m"`},
		{"/report", true, false, http.StatusNotFound, ""},
		{"/debug/pprof/", true, false, http.StatusNotFound, ""},
	} {
		handler, err := NewHandler(Config{
			Collector: counts, TelemetryPath: "/m", ZeroFirstHold: time.Hour, Ready: func() bool { return test.ready }, Logger: slog.New(slog.DiscardHandler),
		})
		if err != nil {
			t.Fatal(err)
		}
		request, response := httptest.NewRequest(http.MethodGet, test.path, nil), httptest.NewRecorder()
		if test.scraper {
			request.Header.Set(scraperHeader, "10")
		}
		if handler.ServeHTTP(response, request); response.Code != test.status || !strings.Contains(response.Body.String(), test.text) {
			t.Errorf("%+v: got %d %.200s", test, response.Code, response.Body)
		}
	}
}
