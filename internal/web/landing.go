package web

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/version"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
)

// landingHandler serves the page that says what is wrong, what is blind, what is read
// and what has been counted. It shows no label whose values come from the log.
type landingHandler struct {
	config   Config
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
	// Since is when the counts began.
	Since       string
	Now, Recent conditionList

	LiveReport  bool
	FixedReport bool
	Form        rangeForm
	// AnalyzeArguments are empty if there can be no report.
	AnalyzeArguments string
}

type logRow struct {
	serve.LogStatus
	StateText      string
	LastRecordText string
}

func (h *landingHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.sender.send(w, r, h.renderer.render(r.Context(), view{audience: visitors}, h.write))
}

func (h *landingHandler) write(w http.ResponseWriter) {
	page, err := h.page()
	if err == nil {
		setOwnPageHeaders(w)
		err = templates.ExecuteTemplate(w, "landing.html", page)
	}
	if err != nil {
		h.config.Logger.Error("Cannot render the landing page", slog.Any("err", err))
		http.Error(w, "Cannot render this page; see the exporter's log.", http.StatusInternalServerError)
	}
}

func (h *landingHandler) page() (landingPage, error) {
	logs := h.config.Pipeline.Logs()
	page := landingPage{
		Version:          version.Version,
		TelemetryPath:    h.config.TelemetryPath,
		BlindSpots:       blindLogs(logs),
		CatchingUp:       !h.config.Pipeline.Ready(),
		LiveReport:       h.config.LiveReport != nil,
		FixedReport:      h.config.FixedReport != nil,
		Form:             rangeForm{Since: "1h"},
		AnalyzeArguments: analyzeArguments(h.config, logs),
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
	page.Since = utc(counts.began())
	page.Now, page.Recent = listConditions(h.config.Pipeline.Conditions())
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
	return utc(t) + " UTC"
}
