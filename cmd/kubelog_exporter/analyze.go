package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/render"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// statusFindings is the exit status for --fail-on.
const statusFindings = 3

// analyzeGCPercent keeps the large buffers, such as a decompressor's window,
// from being matched by as much garbage. They hold no pointers, so it costs little.
const analyzeGCPercent = 25

// The values of --output.
const (
	outputText        = "text"
	outputJSON        = "json"
	outputHTML        = "html"
	outputProm        = "prom"
	outputOpenMetrics = "openmetrics"
)

type analyzeCommand struct {
	output, failOn string
	since, until   string
	paths          []string

	// Those that the flags do not need are nil.
	builder *report.Builder
	counts  *collector.Collector
	history *backfill.History
}

func newAnalyzeCommand(app *kingpin.Application) command {
	a := &analyzeCommand{}
	clause := app.Command("analyze", "Read saved logs once, and write an incident report or metrics to standard output.")
	clause.Flag("output", "What to write: a report as text, json or html; the totals as prom; or timestamped series as openmetrics.").
		Default(outputText).EnumVar(&a.output, outputText, outputJSON, outputProm, outputHTML, outputOpenMetrics)
	clause.Flag("since", "Leave out what happened before this time: "+timeForms+".").PlaceHolder("TIME").StringVar(&a.since)
	clause.Flag("until", "Leave out what happened after this time, given as for --since.").PlaceHolder("TIME").StringVar(&a.until)
	clause.Flag("fail-on", "Exit with status 3 if a finding is at least this severe: warning or critical.").
		PlaceHolder("SEVERITY").EnumVar(&a.failOn, "warning", "critical")
	clause.Arg("path", `Log files, directories or archives. "-", or none, is standard input.`).StringsVar(&a.paths)
	return command{clause, a.run}
}

func (a *analyzeCommand) run(ctx context.Context, std streams) error {
	window, err := parseWindow(a.since, a.until, time.Now())
	if err != nil {
		return exitError{statusUsage, err}
	}
	if len(a.paths) == 0 {
		if !isPiped(std.in) {
			return exitError{statusUsage, errors.New("analyze needs a log file, a directory or an archive, or a log on standard input; see --help")}
		}
		a.paths = []string{input.StdinPath}
	}
	for i, path := range a.paths {
		// kingpin turns a lone "-" into an empty argument.
		a.paths[i] = cmp.Or(path, input.StdinPath)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(analyzeGCPercent)
	}
	options := analyze.Options{Input: input.Options{Paths: a.paths, Stdin: std.in}, Window: window}
	meter := &progress{out: std.err, now: time.Now}
	if isTerminal(std.err) {
		options.Input.Progress = meter.show
	}
	result := analyze.Run(ctx, options, a.sink(window))
	meter.clear()
	if err := ctx.Err(); err != nil {
		return err
	}
	var findings *report.Report
	if result.Read > 0 {
		if a.builder != nil {
			findings = a.builder.Report()
		}
		err = a.write(std, findings)
	}
	return a.conclude(std.err, result, findings, err)
}

func (a *analyzeCommand) sink(window analyze.Window) analyze.Sink {
	wantsReport := a.output != outputProm && a.output != outputOpenMetrics
	if wantsReport || a.failOn != "" {
		a.builder = report.NewBuilder(report.Options{Since: window.Since, Until: window.Until})
	}
	reporting := analyze.ReportSink{Builder: a.builder}
	if wantsReport {
		return reporting
	}
	a.counts = collector.New(collector.Options{SavedLogs: true})
	if a.output == outputOpenMetrics {
		a.history = backfill.New(time.Now())
	}
	counting := analyze.MetricsSink{Window: window, Collector: a.counts, History: a.history}
	if a.builder == nil {
		return counting
	}
	return analyze.BothSinks{counting, reporting}
}

func (a *analyzeCommand) write(std streams, findings *report.Report) error {
	switch a.output {
	case outputText:
		return render.Text(std.out, findings, isTerminal(std.out) && os.Getenv("NO_COLOR") == "")
	case outputJSON:
		return render.JSON(std.out, findings)
	case outputHTML:
		return render.HTML(std.out, findings)
	default:
		return a.writeMetrics(std)
	}
}

func (a *analyzeCommand) writeMetrics(std streams) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(a.counts, version.NewCollector(program))
	families, err := registry.Gather()
	if err != nil {
		return err
	}
	if a.history != nil {
		resolution, err := a.history.WriteOpenMetrics(std.out, families)
		if err == nil && !resolution.Finest() {
			tell(std.err, "the logs are long, so samples are %s apart and an event may show up to %s late; for more detail, narrow them with --since and --until",
				resolution.Step, resolution.Delay)
		}
		return err
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(std.out, family); err != nil {
			return err
		}
	}
	return nil
}

// conclude says what the output leaves out, and picks the exit status.
func (a *analyzeCommand) conclude(stderr io.Writer, result analyze.Analysis, findings *report.Report, writeErr error) error {
	// A report says this itself.
	if result.Skipped > 0 && a.counts != nil && result.Read > 0 {
		tell(stderr, "files skipped as not control-plane logs: %d", result.Skipped)
	}
	for _, problem := range result.Problems {
		tell(stderr, "%v", problem)
	}
	if result.MoreProblems > 0 {
		tell(stderr, "%d more files could not be read", result.MoreProblems)
	}
	missedWindow := result.Read > 0 && !result.InWindow
	if missedWindow {
		tell(stderr, "no record is within --since and --until: the logs run from %s to %s",
			result.First.Format(time.RFC3339), result.Last.Format(time.RFC3339))
	}
	threshold := map[string]report.Severity{"warning": report.Warning, "critical": report.Critical}[a.failOn]
	switch {
	case writeErr != nil:
		return fmt.Errorf("--output=%s: %w", a.output, writeErr)
	case len(result.Problems) > 0, missedWindow && a.failOn != "":
		return exitError{code: statusFailed}
	case result.Read == 0:
		return errors.New("no control-plane log among the paths")
	case a.failOn != "" && findings.Severity >= threshold:
		return exitError{statusFindings, fmt.Errorf("there is a finding of severity %s or worse (--fail-on)", a.failOn)}
	default:
		return nil
	}
}
