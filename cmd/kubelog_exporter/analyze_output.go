package main

import (
	"io"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/render"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// The values of --output.
const (
	outputText        = "text"
	outputJSON        = "json"
	outputHTML        = "html"
	outputProm        = "prom"
	outputOpenMetrics = "openmetrics"
)

func (a *analyzeCommand) writesReport() bool {
	return a.output != outputProm && a.output != outputOpenMetrics
}

func (a *analyzeCommand) write(std streams, outputs analyze.Outputs, findings *report.Report) error {
	switch a.output {
	case outputText:
		return render.Text(std.out, findings, render.TextOptions{Colour: isTerminal(std.out) && os.Getenv("NO_COLOR") == "", Details: a.details})
	case outputJSON:
		return render.JSON(std.out, findings)
	case outputHTML:
		return render.HTML(std.out, findings)
	case outputProm:
		return writeTotals(std.out, outputs.Counts)
	default:
		return writeHistory(std, outputs.History)
	}
}

// gather scrapes the collectors and the build info.
func gather(collectors ...prometheus.Collector) ([]*dto.MetricFamily, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(version.NewCollector(program))
	registry.MustRegister(collectors...)
	return registry.Gather()
}

func writeTotals(out io.Writer, counts *collector.Collector) error {
	families, err := gather(counts.Totals())
	if err != nil {
		return err
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(out, family); err != nil {
			return err
		}
	}
	return nil
}

func writeHistory(std streams, history *backfill.History) error {
	buildInfo, err := gather()
	if err != nil {
		return err
	}
	resolution, err := history.WriteOpenMetrics(std.out, buildInfo)
	if err == nil && !resolution.Finest() {
		tell(std.err, "the logs are long, so samples are %s apart and an event may show up to %s late; "+
			"for more detail, narrow them with --since and --until", resolution.Step, resolution.Delay)
	}
	return err
}
