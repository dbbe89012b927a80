package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// ReportOptions say what a report is to hold.
type ReportOptions struct {
	Window facts.Window
	// Excerpts asks for the lines around its references.
	Excerpts bool
}

// Report analyzes the files that the pipeline follows, by the rules in force.
// It reads them anew, and shares nothing with the counting.
func (p *Pipeline) Report(ctx context.Context, wanted ReportOptions) (*report.Report, error) {
	options := analyze.Options{
		Input: p.reportInput(wanted.Window.Since), Window: wanted.Window, Excerpts: wanted.Excerpts, Timezone: p.config.Timezone, Catalog: p.Rules(),
	}
	if len(options.Input.Paths) == 0 {
		return nil, errors.New("no log file is being followed, and standard input cannot be read again")
	}
	result := analyze.Run(ctx, options, func() analyze.Outputs { return analyze.Outputs{Report: report.NewBuilder()} })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if result.Read == 0 {
		return nil, nothingRead(result.Problems)
	}
	return result.Findings, nil
}

func nothingRead(problems []input.Problem) error {
	const mostShown = 10
	var text strings.Builder
	for _, problem := range problems[:min(len(problems), mostShown)] {
		fmt.Fprintf(&text, "\n%q", problem.Error())
	}
	return errors.New("no control-plane log could be read" + text.String())
}

func (p *Pipeline) reportInput(since time.Time) input.Options {
	p.lock()
	// A feed's source and options never change.
	feeds := slices.Collect(maps.Values(p.feeds))
	p.unlock()

	options := input.Options{WrittenSince: since, Components: map[string]parser.Component{}}
	for _, f := range feeds {
		switch f.source.Kind {
		case tailer.Container:
			options.Paths = append(options.Paths, p.config.Tailer.PodsDir)
		case tailer.Named, tailer.Matched:
			for _, path := range filesSince(f.source, since) {
				options.Paths = append(options.Paths, path)
				if f.source.Label != "" {
					options.Components[path] = f.options.Component
				}
			}
		default:
		}
	}
	slices.Sort(options.Paths)
	options.Paths = slices.Compact(options.Paths)
	return options
}

// filesSince returns a named file, and those of its rotations that were written since a time.
func filesSince(source tailer.Source, since time.Time) []string {
	files, err := source.Files()
	if err != nil || len(files) == 0 {
		// The report will say why it cannot be read.
		return []string{source.Path}
	}
	var paths []string
	for i, file := range files {
		if i == len(files)-1 || !file.Modified.Before(since) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
