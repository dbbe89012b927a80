package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

type fakePipeline struct {
	catchingUp bool
	logs       []serve.LogStatus
	conditions []serve.ConditionStatus
}

func (p fakePipeline) Ready() bool                         { return !p.catchingUp }
func (p fakePipeline) Logs() []serve.LogStatus             { return p.logs }
func (p fakePipeline) Conditions() []serve.ConditionStatus { return p.conditions }
func (fakePipeline) Rules() *catalog.Catalog               { return catalog.Builtin() }

// Scrape has counted one failure of the webhook secret.test.
func (fakePipeline) Scrape(hold time.Duration) collector.Scrape {
	counts := collector.New(collector.Options{})
	reader := facts.NewReader(facts.Options{Mode: facts.Live, Now: time.Now}, counts)
	reader.Source("a", parser.APIServer).Observe(&parser.WebhookFailure{Webhook: "secret.test", Mode: parser.FailOpen, Reason: "timeout"})
	return counts.Scrape(reader.Summary(), hold)
}

func newConfig(pipeline fakePipeline) Config {
	return Config{
		Pipeline:      pipeline,
		TelemetryPath: "/m",
		ZeroFirstHold: time.Hour,
		Logger:        slog.New(slog.DiscardHandler),
	}
}

func get(ctx context.Context, handler http.Handler, target string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	request.Header = header
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func TestMetricsAreFilteredByName(t *testing.T) {
	const target = "/m?name[]=kubelog_webhook_failures_total&name[]=go_goroutines"
	handler := NewHandler(newConfig(fakePipeline{}))
	filtered := get(t.Context(), handler, target, nil).Body.String()
	if strings.Count(filtered, "# TYPE") != 2 || !strings.Contains(filtered, "secret.test") {
		t.Errorf("got %s", filtered)
	}
	if whole := get(t.Context(), handler, "/m", nil).Body.String(); !strings.Contains(whole, "kubelog_traces_total") {
		t.Errorf("the filter outlasted its request: %s", whole)
	}
}

func TestEndpoints(t *testing.T) {
	const failures = `kubelog_webhook_failures_total{mode="fail_open",reason="timeout",webhook="secret.test"} `
	prometheus := http.Header{scraperHeader: {"10"}}
	for _, test := range []struct {
		path       string
		header     http.Header
		catchingUp bool
		status     int
		text       string
	}{
		{path: "/m", status: http.StatusOK, text: failures + "1"},
		{path: "/m", header: prometheus, status: http.StatusOK, text: failures + "0"},
		{path: "/m", header: prometheus, status: http.StatusOK, text: "kubelog_exporter_build_info{"},
		{path: "/m", header: http.Header{"Accept": {"application/openmetrics-text;version=1.0.0"}}, status: http.StatusOK, text: "# EOF"},
		{path: "/m", catchingUp: true, status: http.StatusServiceUnavailable, text: "checkpoint"},
		{path: "/-/ready", catchingUp: true, status: http.StatusServiceUnavailable, text: "checkpoint"},
		{path: "/-/ready", status: http.StatusOK, text: "Ready"},
		{path: "/-/healthy", catchingUp: true, status: http.StatusOK, text: "Healthy"},
		{path: "/", status: http.StatusOK, text: `href="/m"`},
		{path: "/", catchingUp: true, status: http.StatusOK, text: "shows no counts until it has caught up"},
		{path: "/report", status: http.StatusNotFound, text: "--web.enable-report"},
		{path: "/debug/pprof/", status: http.StatusNotFound},
	} {
		response := get(t.Context(), NewHandler(newConfig(fakePipeline{catchingUp: test.catchingUp})), test.path, test.header)
		if response.Code != test.status || !strings.Contains(response.Body.String(), test.text) {
			t.Errorf("%+v: got %d %.200s", test, response.Code, response.Body)
		}
	}
}

func TestAcceptsGzip(t *testing.T) {
	for value, want := range map[string]bool{"": false, "gzip": true, "zstd, gzip;q=0.5": true, "gzip; q=0": false, "identity": false} {
		if got := acceptsGzip(http.Header{"Accept-Encoding": {value}}); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

func TestLandingPageLeadsWithItsConditions(t *testing.T) {
	at := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	status := func(kind string, now, worst catalog.Severity) serve.ConditionStatus {
		return serve.ConditionStatus{
			Kind: &catalog.Kind{Name: kind}, Reason: &catalog.Reason{}, Subject: "secret.test", Severity: now, Worst: worst, Start: at, End: at.Add(time.Minute),
		}
	}
	recovered := status("recovered", catalog.Warning, catalog.Warning)
	recovered.Recovered = true
	origin := status("origin", catalog.Warning, catalog.Warning)
	origin.Cause = "disk_slow"
	page := get(t.Context(), NewHandler(newConfig(fakePipeline{conditions: []serve.ConditionStatus{
		status("slight", catalog.Info, catalog.Info), recovered, status("past", "", catalog.Critical), status("grave", catalog.Critical, catalog.Critical),
		origin,
	}})), "/", nil).Body.String()
	want := regexp.MustCompile(`(?s)<main>[^h]*h2>Conditions now.*origin.*slow disk.*critical</b> <code>grave.*2025-03-04 10:00:00.*2025-03-04 10:01:00.*slight.*` +
		`Over within.*critical</b> <code>past.*recovered.*counting since 20.*Blind spots`)
	if !want.MatchString(page) || strings.Contains(page, "secret.test") {
		t.Errorf("got %s", page)
	}
}

func TestLandingPage(t *testing.T) {
	config := newConfig(fakePipeline{logs: []serve.LogStatus{
		{Path: "/var/log/pods/kube-system_kube-apiserver-a_1/kube-apiserver", Kind: tailer.Container, Component: parser.APIServer},
		{Path: "/logs/<b>.log", Kind: tailer.Named, State: serve.Unreadable, Fault: readfault.PermissionDenied},
		{Path: "/logs/other.log", Kind: tailer.Matched, State: serve.Unrecognized},
	}})
	page := get(t.Context(), NewHandler(config), "/", nil).Body.String()
	for _, want := range []string{
		"kube-system_kube-apiserver-a_1",
		"/logs/&lt;b&gt;.log cannot be read (permission_denied)",
		"Nothing in /logs/other.log is recognized",
		"No etcd log is being read",
		"Write stalls cannot be seen",
		"kubelog_webhook_failures_total",
		"timeout: 1",
		"--web.enable-report",
		"/kubelog_exporter analyze &#39;/logs/&lt;b&gt;.log&#39; /logs/other.log /var/log/pods<",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, unwanted := range []string{"secret.test", "No kube-apiserver log", `href="/report`, "kubelog_traces_total"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
}

func TestWaitingClientsShareOneFreshAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRenderer()
		proceed := make(chan struct{})
		made := 0
		write := func(w http.ResponseWriter) {
			made++
			w.Header().Set("Number", fmt.Sprint(made))
			<-proceed
		}
		answers := make(chan *answer, 100)
		ask := func(ctx context.Context, v view) {
			go func() { answers <- r.render(ctx, v, write) }()
			synctest.Wait()
		}
		ask(t.Context(), view{})
		for range 32 {
			ask(t.Context(), view{})
		}
		leaving, leave := context.WithCancel(t.Context())
		ask(leaving, view{audience: visitors})
		leave()
		if left := <-answers; left.status != http.StatusServiceUnavailable {
			t.Errorf("a client that left got status %d", left.status)
		}

		close(proceed)
		clients := map[string]int{}
		for range 33 {
			a := <-answers
			clients[a.header.Get("Number")]++
		}
		if made != 2 || clients["1"] != 1 || clients["2"] != 32 {
			t.Errorf("%d answers were made, and their clients are %v", made, clients)
		}
	})
}

func TestReportQuery(t *testing.T) {
	nine := time.Date(2026, time.December, 25, 9, 0, 0, 0, time.UTC)
	for query, want := range map[string]facts.Window{
		"":                                 {},
		"since=&until=&output=":            {},
		"since=2026-12-25+09:00":           {Since: nine},
		"until=2026-12-25T10:00:00+01:00":  {Until: nine},
		"until=2026-12-25T10:00:00%2B0100": {Until: nine},
	} {
		got, err := parseReportQuery(query, nine)
		if err != nil || got.window != want {
			t.Errorf("%q: got %v and %v", query, got, err)
		}
	}
	config := newConfig(fakePipeline{})
	config.LiveReport = func(context.Context, serve.ReportOptions) (*report.Report, error) {
		return nil, errors.New("a bad query must not start a report")
	}
	for query, want := range map[string]string{
		"since=noon":             "noon",
		"output=pdf":             "html, json or text",
		"since=noon&output=json": `Bad request: since: "noon"`,
		"from=1h":                "since, until, output or details",
	} {
		response := get(t.Context(), NewHandler(config), "/report?"+query, nil)
		if response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), want) {
			t.Errorf("%q: got %d %s", query, response.Code, response.Body)
		}
	}
}

func TestOneReportAtATimeUntilItsClientLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := make(chan struct{}, 2)
		config := newConfig(fakePipeline{})
		config.LiveReport = func(ctx context.Context, _ serve.ReportOptions) (*report.Report, error) {
			started <- struct{}{}
			<-ctx.Done()
			return nil, ctx.Err()
		}
		handler := NewHandler(config)
		first, leave := context.WithCancel(t.Context())
		go get(first, handler, "/report", nil)
		synctest.Wait()
		go get(t.Context(), handler, "/report", nil)
		synctest.Wait()
		if len(started) != 1 {
			t.Errorf("%d reports run at once", len(started))
		}
		if scrape := get(t.Context(), handler, "/m", nil); scrape.Code != http.StatusOK {
			t.Errorf("a scrape during the report got status %d", scrape.Code)
		}
		leave()
		synctest.Wait()
		if len(started) != 2 {
			t.Error("the second report has not started after the first client left")
		}
	})
}
