// Package analyze reads saved logs once, into a report, totals or a history.
package analyze

import (
	"context"
	"fmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// Options say which saved logs to read, and how.
type Options struct {
	Input  input.Options
	Window facts.Window
	// Catalog is nil for the built-in one.
	Catalog *catalog.Catalog
	// AuditUserNames lets the names of people into metrics. A report always has them.
	AuditUserNames bool
	// Manifests are those of the bundles among the input. AddBundle and FindBundles set them.
	Manifests []cluster.Manifest
}

// Outputs are the sinks to fill. Those that are not wanted are nil.
type Outputs struct {
	Report  *report.Builder
	Counts  *collector.Collector
	History *backfill.History
}

// Result is what became of the saved logs, besides what the outputs took.
type Result struct {
	input.Summary
	// Unrecognized holds a few files at most, those with the most such lines first.
	Unrecognized []UnrecognizedFile
	Facts        *facts.Summary
}

// Run reads saved logs once. Every output takes the same facts.
func Run(ctx context.Context, options Options, outputs Outputs) Result {
	reading := facts.Options{Catalog: options.Catalog, Window: options.Window, AuditUserNames: options.AuditUserNames, Manifests: options.Manifests}
	reader := facts.NewReader(reading, outputs.sinks()...)
	files := &fileReader{
		facts:    reader,
		catalog:  options.Catalog,
		detail:   outputs.Report != nil,
		bySecond: outputs.History != nil || options.Window.IsBounded(),
		overlap:  overlap{covered: map[string][]*coverage{}},
		buffer:   make([]byte, 64<<10),
	}
	summary := input.Read(ctx, options.Input, files.read)
	files.closeParser()

	for kind, count := range summary.ProblemCounts {
		for range count {
			reader.CountError(kind.Component, string(kind.Reason))
		}
	}
	if outputs.Report != nil {
		noteInput(outputs.Report, summary, files.unrecognized)
	}
	return Result{Summary: summary, Unrecognized: files.unrecognized, Facts: reader.Finish()}
}

func (o Outputs) sinks() []facts.Sink {
	var sinks []facts.Sink
	if o.Report != nil {
		sinks = append(sinks, o.Report)
	}
	if o.Counts != nil {
		sinks = append(sinks, o.Counts)
	}
	if o.History != nil {
		sinks = append(sinks, o.History)
	}
	return sinks
}

// noteInput tells the report what it lacks.
func noteInput(builder *report.Builder, summary input.Summary, unrecognized []UnrecognizedFile) {
	builder.Skipped(summary.Skipped, summary.SkippedNames)
	for _, file := range unrecognized {
		builder.Unrecognized(file.Name, file.Lines, file.Total, file.Sample, file.SampleLine)
	}
	for _, problem := range summary.Problems {
		builder.Unreadable(problem.Name, problem.Reason, problem.Error())
	}
	if summary.MoreProblems > 0 {
		builder.Problem(fmt.Sprintf("%d more files could not be read", summary.MoreProblems))
	}
}
