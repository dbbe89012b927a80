package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/render"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// reportHandler makes one report at a time. Other clients wait for their turn.
type reportHandler struct {
	report ReportFunc
	// turn holds a token while a report is being made.
	turn   chan struct{}
	sender *sender
}

func newReportHandler(report ReportFunc, sender *sender) *reportHandler {
	return &reportHandler{report: report, turn: make(chan struct{}, 1), sender: sender}
}

// reportOutput is one value of the output parameter.
type reportOutput struct {
	contentType string
	write       func(io.Writer, *report.Report) error
}

func parseOutput(name string) (reportOutput, error) {
	switch cmp.Or(name, "html") {
	case "html":
		return reportOutput{contentType: htmlText, write: render.HTML}, nil
	case "json":
		return reportOutput{contentType: "application/json", write: render.JSON}, nil
	case "text":
		return reportOutput{contentType: plainText, write: writePlainReport}, nil
	default:
		return reportOutput{}, fmt.Errorf("output: %q is not html, json or text", name)
	}
}

func writePlainReport(w io.Writer, finished *report.Report) error {
	return render.Text(w, finished, false)
}

func parseReportQuery(rawQuery string) (facts.Window, reportOutput, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return facts.Window{}, reportOutput{}, err
	}
	for name := range query {
		if name != "since" && name != "until" && name != "output" {
			return facts.Window{}, reportOutput{}, fmt.Errorf("%q is not since, until or output", name)
		}
	}
	output, err := parseOutput(query.Get("output"))
	if err != nil {
		return facts.Window{}, reportOutput{}, err
	}
	window, err := analyze.ParseWindow(withZoneSign(query.Get("since")), withZoneSign(query.Get("until")), time.Now())
	return window, output, err
}

// withZoneSign mends 2026-12-25T10:06:34+01:00, whose plus sign reads as a space when it is pasted into a URL.
func withZoneSign(text string) string {
	clock, zone, found := strings.Cut(text, " ")
	startsWithDigit := zone != "" && scan.IsDigit(zone[0])
	if found && strings.Contains(clock, "T") && startsWithDigit {
		return clock + "+" + zone
	}
	return text
}

func (h *reportHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	window, output, err := parseReportQuery(r.URL.RawQuery)
	if err != nil {
		http.Error(w, "Bad request: "+err.Error(), http.StatusBadRequest)
		return
	}
	// A report may take longer than the server allows an answer. The sender sets a new deadline.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	h.sender.send(w, r, h.answer(r.Context(), window, output))
}

func (h *reportHandler) answer(ctx context.Context, window facts.Window, output reportOutput) *answer {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return busyAnswer()
	}
	finished, err := h.report(ctx, window)
	if err != nil {
		return noReport(err, http.StatusServiceUnavailable)
	}
	a := record(func(w http.ResponseWriter) {
		setPageHeaders(w, output.contentType)
		err = output.write(w, finished)
	})
	if err != nil {
		return noReport(err, http.StatusInternalServerError)
	}
	return a
}

func noReport(err error, status int) *answer {
	return record(func(w http.ResponseWriter) { http.Error(w, "There is no report: "+err.Error(), status) })
}

// setPageHeaders is for answers that are out of date at once, and must not be taken for another type.
func setPageHeaders(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
}

func explainNoReport(w http.ResponseWriter, _ *http.Request) {
	const text = "The report quotes log lines, so it is served only with --web.enable-report. The page at / shows another way to get it."
	http.Error(w, text, http.StatusNotFound)
}
