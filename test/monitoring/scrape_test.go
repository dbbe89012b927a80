package monitoring

import (
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/internal/totals"
)

func TestPrometheusReturnsTheTotalsOfARealLog(t *testing.T) {
	t.Parallel()
	totals.Each(t, []string{"1.34.3-vmodule"}, func(t *testing.T, sample totals.Sample) {
		exporter := harness.StartExporter(t, "serve", "--source.file="+sample.Path, "--web.zero-first-hold=0s")
		prometheus := startPrometheus(t, &node{Exporter: exporter, name: "recorded"})
		prometheus.Eventually(t, "the totals", func() error {
			// Prometheus stores the bound "1" as "1.0".
			return sample.Check(prometheus.Query(t, `label_replace({job="`+job+`"}, "le", "$1", "le", "(.+)[.]0")`))
		})

		scrape, err := harness.Get(exporter.URL("/metrics"), nil)
		harness.Must(t, err)
		harness.Must(t, scrape.Err())
		lint := harness.Run(t, harness.Command{
			Path:  harness.Program(t, "promtool"),
			Args:  []string{"check", "metrics"},
			Stdin: strings.NewReader(scrape.Body),
		})
		if lint.ExitCode != 0 {
			t.Errorf("promtool check metrics: %s%s", lint.Stdout, lint.Stderr)
		}
	})
}
