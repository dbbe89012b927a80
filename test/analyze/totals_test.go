// Package analyze tests the analyze command from outside.
package analyze

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/internal/totals"
)

func TestEveryLogGivesItsTotals(t *testing.T) {
	totals.Each(t, []string{""}, func(t *testing.T, sample totals.Sample) {
		output := harness.Output(t, harness.ExporterPath(t), "analyze", "--output=prom", sample.Path)
		harness.Must(t, sample.Check(harness.ParseMetrics(t, output)))
	})
}
