package web

import (
	_ "embed" // For the page.
	"html/template"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/version"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
)

//go:embed landing.html
var landingTemplate string

// landingHandler serves the page that says what is read, what is blind and what
// has been counted. It shows no label whose values come from the log.
type landingHandler struct {
	config   Config
	template *template.Template
	renderer *renderer
	sender   *sender
}

// landingPage is the template's data.
type landingPage struct {
	Version       string
	TelemetryPath string
	Logs          []logRow
	BlindSpots    []string
	// CatchingUp is set while there are no counts to show.
	CatchingUp bool
	Counters   []counterRow

	LiveReport  bool
	FixedReport bool
	// AnalyzePaths are the arguments with which analyze reads the same logs.
	AnalyzePaths string
}

type logRow struct {
	serve.LogStatus
	StateText      string
	LastRecordText string
}

func newLandingHandler(config Config, renderer *renderer, sender *sender) *landingHandler {
	return &landingHandler{
		config:   config,
		template: template.Must(template.New("landing").Parse(landingTemplate)),
		renderer: renderer,
		sender:   sender,
	}
}

func (h *landingHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.sender.send(w, r, h.renderer.render(r.Context(), view{audience: visitors}, h.write))
}

func (h *landingHandler) write(w http.ResponseWriter) {
	page, err := h.page()
	if err == nil {
		setPageHeaders(w, htmlText)
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'")
		err = h.template.Execute(w, page)
	}
	if err != nil {
		h.config.Logger.Error("Cannot render the landing page", slog.Any("err", err))
		http.Error(w, "Cannot render this page; see the exporter's log.", http.StatusInternalServerError)
	}
}

func (h *landingHandler) page() (landingPage, error) {
	logs := h.config.Pipeline.Logs()
	page := landingPage{
		Version:       version.Version,
		TelemetryPath: h.config.TelemetryPath,
		BlindSpots:    blindLogs(logs),
		CatchingUp:    !h.config.Pipeline.Ready(),
		LiveReport:    h.config.LiveReport != nil,
		FixedReport:   h.config.FixedReport != nil,
		AnalyzePaths:  analyzePaths(logs),
	}
	for _, log := range logs {
		page.Logs = append(page.Logs, logRow{LogStatus: log, StateText: stateText(log), LastRecordText: timeText(log.LastRecord)})
	}
	if page.CatchingUp {
		return page, nil
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(h.config.Pipeline.Scrape(0))
	families, err := registry.Gather()
	if err != nil {
		return page, err
	}
	counts := newScrape(families, metrics.NewTable(h.config.Pipeline.Rules()))
	page.BlindSpots = append(page.BlindSpots, blindCounts(counts)...)
	page.Counters = counts.counters()
	return page, nil
}

func stateText(log serve.LogStatus) string {
	switch log.State {
	case serve.Reading:
		return "being read"
	case serve.Unreadable:
		return "cannot be read: " + string(log.Fault)
	case serve.Unrecognized:
		return "not recognized"
	default:
		return "ended"
	}
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return "none since the start"
	}
	return t.UTC().Format(time.DateTime) + " UTC"
}

func analyzePaths(logs []serve.LogStatus) string {
	var paths []string
	for _, log := range logs {
		switch log.Kind {
		case tailer.Container:
			podsDir := filepath.Dir(filepath.Dir(log.Path))
			paths = append(paths, podsDir)
		case tailer.Named, tailer.Matched:
			paths = append(paths, log.Path)
		default:
		}
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), " ")
}
