// Package analyze reads saved logs into a report, totals or a history.
package analyze

import (
	"context"
	"fmt"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// Options say which saved logs to read, and how.
type Options struct {
	Input  input.Options
	Window facts.Window
	// Timezone is that of the records whose zone nothing in the logs gives. Nil is UTC.
	Timezone *time.Location
	// Catalog is nil for the built-in one.
	Catalog *catalog.Catalog
	// AuditUserNames lets the names of people into metrics. A report always has them.
	AuditUserNames bool
	// Excerpts asks for the lines around the report's references, for which the input is read once more.
	Excerpts bool
	// Manifests are those of the bundles among the input. AddBundle and FindBundles set them.
	Manifests []cluster.Manifest
}

// Outputs are the sinks to fill. Those that are not wanted are nil.
type Outputs struct {
	Report  *report.Builder
	Counts  *collector.Collector
	History *backfill.History
}

// Result is what became of the saved logs.
type Result struct {
	Outputs
	input.Summary
	// Unrecognized holds a few files at most, those with the most such lines first.
	Unrecognized []UnrecognizedFile
	Doubts       []report.Doubt
	Facts        *facts.Summary
	// Findings is nil unless there is an Outputs.Report and a log was read.
	Findings *report.Report
}

// Run reads saved logs. Every output takes the same facts. It asks for new outputs each time that it has to start again.
func Run(ctx context.Context, options Options, newOutputs func() Outputs) Result {
	options.Input.Pipes = &input.Pipes{}
	defer options.Input.Pipes.Close()
	p := &plan{options: options, newOutputs: newOutputs}
	last := p.settle(ctx)

	result := Result{Outputs: last.Outputs, Summary: last.summary, Unrecognized: last.unrecognized, Doubts: p.doubts(last)}
	for kind, count := range result.ProblemCounts {
		for range count {
			last.facts.CountError(kind.Component, string(kind.Reason))
		}
	}
	result.Facts = last.facts.Finish()
	found := last.tracker.Evaluate(time.Time{})
	if result.Report != nil && result.Read > 0 && ctx.Err() == nil {
		noteInput(result.Report, result.Summary, result.Unrecognized)
		result.Report.SetConditions(found)
		result.Findings = result.Report.Report(result.Doubts...)
		if options.Excerpts {
			result.Findings.Excerpts = p.readExcerpts(ctx, result.Report.Excerpter())
		}
	}
	gauge := conditions.Gauge{AuditUserNames: options.AuditUserNames}
	if result.History != nil {
		result.History.SetConditions(found, gauge)
	}
	if result.Counts != nil {
		// Like the other gauges of the totals, this one says how things stood at the end.
		end := options.Window.Clip(result.Facts.Logged).To()
		result.Facts.Gauges = append(result.Facts.Gauges, gauge.Samples(conditions.ShownAt(found.Conditions, end))...)
	}
	return result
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
