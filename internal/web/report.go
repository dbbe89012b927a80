package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/render"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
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

// reportRequest is the query of a request for the report.
type reportRequest struct {
	form   rangeForm
	window facts.Window
	// output is html, json or text.
	output string
	// details is as analyze's flag.
	details bool
}

// parseReportQuery returns, even with an error, what it could read.
func parseReportQuery(rawQuery string, now time.Time) (reportRequest, error) {
	query, err := url.ParseQuery(rawQuery)
	request := reportRequest{
		form:    rangeForm{Since: withZoneSign(query.Get("since")), Until: withZoneSign(query.Get("until"))},
		output:  cmp.Or(query.Get("output"), "html"),
		details: query.Has("details"),
	}
	if err != nil {
		return request, err
	}
	for name := range query {
		if name != "since" && name != "until" && name != "output" && name != "details" {
			return request, fmt.Errorf("%q is not since, until, output or details", name)
		}
	}
	if !slices.Contains([]string{"html", "json", "text"}, request.output) {
		return request, fmt.Errorf("output: %q is not html, json or text", request.output)
	}
	request.window, err = analyze.ParseLiveWindow(request.form.Since, request.form.Until, now)
	return request, err
}

func (r reportRequest) write(w http.ResponseWriter, finished *report.Report) error {
	switch r.output {
	case "json":
		setPageHeaders(w, "application/json")
		return render.JSON(w, finished)
	case "text":
		setPageHeaders(w, plainText)
		return render.Text(w, finished, render.TextOptions{Details: r.details})
	default:
		setPageHeaders(w, htmlText)
		return render.ServedHTML(w, finished, reportControls(&r.form))
	}
}

// refusal is a page, unless a program asked for the report.
func (r reportRequest) refusal(title string, err error, status int) *answer {
	return record(func(w http.ResponseWriter) {
		if r.output == "json" || r.output == "text" {
			http.Error(w, title+": "+err.Error(), status)
		} else {
			problemPage{Title: title, Text: err.Error(), Form: &r.form}.write(w, status)
		}
	})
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
	request, err := parseReportQuery(r.URL.RawQuery, time.Now())
	if err != nil {
		h.sender.send(w, r, request.refusal("Bad request", err, http.StatusBadRequest))
		return
	}
	// A report may take longer than the server allows an answer. The sender sets a new deadline.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	h.sender.send(w, r, h.answer(r.Context(), request))
}

const noReport = "There is no report"

func (h *reportHandler) answer(ctx context.Context, request reportRequest) *answer {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return busyAnswer()
	}
	finished, err := h.report(ctx, serve.ReportOptions{Window: request.window, Excerpts: request.output == "html"})
	if err != nil {
		return request.refusal(noReport, err, http.StatusServiceUnavailable)
	}
	a := record(func(w http.ResponseWriter) { err = request.write(w, finished) })
	if err != nil {
		return request.refusal(noReport, err, http.StatusInternalServerError)
	}
	return a
}

// fixedReport serves a report that has no range to choose.
func fixedReport(finished *report.Report) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		setPageHeaders(w, htmlText)
		_ = render.ServedHTML(w, finished, reportControls(nil)) // It fails only if the client has left.
	})
}

func explainNoReport(w http.ResponseWriter, _ *http.Request) {
	const text = "The report quotes log lines, so it is served only with --web.enable-report. The exporter's page shows another way to get it."
	problemPage{Title: noReport, Text: text}.write(w, http.StatusNotFound)
}
