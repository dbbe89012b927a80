package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// statusFindings is the exit status for --fail-on.
const statusFindings = 3

// analyzeGCPercent is below Go's 100, so that a decompressor's window is freed before
// the one after next is made. Much less would save 10 MiB, and slow a report by a tenth.
const analyzeGCPercent = 75

type analyzeCommand struct {
	output, failOn  string
	since, until    string
	timezone        timezoneFlag
	paths           []string
	auditUserNames  bool
	redact, details bool
	rules           *ruleFiles
	cluster         *clusterFlags
}

func newAnalyzeCommand(app *kingpin.Application) command {
	a := &analyzeCommand{}
	clause := app.Command("analyze", "Read saved logs or a cluster's once, and write an incident report or metrics to standard output.")
	clause.Flag("output", "What to write: a report as text, json or html; the totals as prom; or timestamped series as openmetrics.").
		Default(outputText).EnumVar(&a.output, outputText, outputJSON, outputProm, outputHTML, outputOpenMetrics)
	clause.Flag("details", "Add every finding, the tables, and the file behind each reference to the text report.").BoolVar(&a.details)
	clause.Flag("since", "Leave out what happened before this time: "+analyze.TimeForms+".").PlaceHolder("TIME").StringVar(&a.since)
	clause.Flag("until", "Leave out what happened after this time, given as for --since.").PlaceHolder("TIME").StringVar(&a.until)
	a.timezone.register(clause)
	clause.Flag("fail-on", "Exit with status 3 if a finding is at least this severe: warning or critical.").
		PlaceHolder("SEVERITY").EnumVar(&a.failOn, "warning", "critical")
	clause.Flag("redact", "Replace addresses and the names of hosts, users, objects and files in the report with stand-ins.").
		BoolVar(&a.redact)
	a.cluster = addClusterFlags(clause)
	a.rules = addRulesFlag(clause)
	addUserNamesFlag(clause, &a.auditUserNames)
	clause.Arg("path", `Log files, directories or archives. "-", or none, is standard input.`).StringsVar(&a.paths)
	return command{clause: clause, run: a.run}
}

func (a *analyzeCommand) run(ctx context.Context, std streams) error {
	options, err := a.options(std)
	if err != nil {
		return exitError{code: statusUsage, err: err}
	}
	options.Catalog, err = a.rules.load(std.err)
	if err != nil {
		return err
	}
	if err := options.FindBundles(); err != nil {
		return err
	}
	if err := a.cluster.check(options); err != nil {
		return exitError{code: statusUsage, err: err}
	}
	if !a.cluster.enabled {
		return a.analyze(ctx, std, options)
	}

	bundle, err := a.cluster.fetch(ctx, std, &options)
	if err != nil {
		return err
	}
	defer bundle.Close()
	// The report is wanted even if the bundle cannot be kept.
	saveErr := a.cluster.keep(bundle)
	err = a.analyze(ctx, std, options)
	return cmp.Or(saveErr, err)
}

func (a *analyzeCommand) analyze(ctx context.Context, std streams, options analyze.Options) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(analyzeGCPercent)
	}
	meter := &progress{out: std.err, now: time.Now}
	if isTerminal(std.err) {
		options.Input.Progress = meter.show
	}
	result := analyze.Run(ctx, options, func() analyze.Outputs { return a.outputs(options) })
	meter.clear()
	if err := ctx.Err(); err != nil {
		return err
	}

	var err error
	if result.Read > 0 {
		err = a.write(std, result.Outputs, result.Findings)
	}
	a.tellWhatIsMissing(std.err, result)
	if err != nil {
		return fmt.Errorf("--output=%s: %w", a.output, err)
	}
	return a.verdict(result)
}

func (a *analyzeCommand) options(std streams) (analyze.Options, error) {
	options := analyze.Options{Input: input.Options{Stdin: std.in}, Timezone: a.timezone.location, AuditUserNames: a.auditUserNames}
	options.Excerpts = a.output == outputHTML
	if a.redact && !a.writesReport() {
		return options, errors.New("--redact works only on a report: text, json or html")
	}
	var err error
	options.Window, err = analyze.ParseWindow(a.since, a.until, time.Now())
	if err != nil {
		return options, err
	}
	for _, path := range a.paths {
		// kingpin turns a lone "-" into an empty argument.
		options.Input.Paths = append(options.Input.Paths, cmp.Or(path, input.StdinPath))
	}
	if len(a.paths) == 0 && !a.cluster.enabled {
		if !isPiped(std.in) {
			return options, errors.New("analyze needs a log file, a directory or an archive, a log on standard input, or --cluster; see --help")
		}
		options.Input.Paths = []string{input.StdinPath}
	}
	return options, nil
}

func (a *analyzeCommand) outputs(options analyze.Options) analyze.Outputs {
	var outputs analyze.Outputs
	if a.writesReport() || a.failOn != "" {
		outputs.Report = report.NewBuilder()
	}
	if a.redact {
		outputs.Report.Redact()
	}
	switch a.output {
	case outputProm:
		outputs.Counts = collector.New(collector.Options{Catalog: options.Catalog})
	case outputOpenMetrics:
		outputs.History = backfill.New(options.Catalog)
	}
	return outputs
}

// tellWhatIsMissing says what the output leaves out.
func (a *analyzeCommand) tellWhatIsMissing(stderr io.Writer, result analyze.Result) {
	if result.Read > 0 && !a.writesReport() {
		tellBlindSpots(stderr, result)
	}
	for _, problem := range result.Problems {
		tell(stderr, "%v", problem)
	}
	if result.MoreProblems > 0 {
		tell(stderr, "%d more files could not be read", result.MoreProblems)
	}
	if missedWindow(result) {
		logged := result.Facts.Logged
		tell(stderr, "no record is within --since and --until: the logs run from %s to %s",
			logged.From().Format(time.RFC3339), logged.To().Format(time.RFC3339))
	}
}

// tellBlindSpots says what a report would say itself.
func tellBlindSpots(stderr io.Writer, result analyze.Result) {
	const mostNamed = 5
	tellUnfetched(stderr, result.Facts.Manifests)
	if result.Skipped > 0 {
		names := result.SkippedNames[:min(len(result.SkippedNames), mostNamed)]
		tell(stderr, "files skipped as not control-plane logs: %d, such as %s", result.Skipped, strings.Join(names, ", "))
	}
	for _, doubt := range result.Doubts {
		tell(stderr, "%s %s", doubt.Text(func(log string) string { return log }), doubt.Remedy)
	}
	for _, file := range result.Unrecognized {
		tell(stderr, "%s: %d of its %d lines are in no known format, such as line %d: %.200s",
			file.Name, file.Lines, file.Total, file.SampleLine, file.Sample)
	}
}

func missedWindow(result analyze.Result) bool {
	return result.Read > 0 && result.Facts.Window.IsBounded() && !result.Facts.InWindow
}

// verdict picks the exit status.
func (a *analyzeCommand) verdict(result analyze.Result) error {
	threshold := report.Warning
	if a.failOn == "critical" {
		threshold = report.Critical
	}
	switch {
	case len(result.Problems) > 0, missedWindow(result) && a.failOn != "":
		return exitError{code: statusFailed}
	case result.Read == 0:
		return errors.New("no control-plane log among the paths")
	case a.failOn != "" && result.Findings.Severity >= threshold:
		return exitError{code: statusFindings, err: fmt.Errorf("there is a finding of severity %s or worse (--fail-on)", a.failOn)}
	default:
		return nil
	}
}
