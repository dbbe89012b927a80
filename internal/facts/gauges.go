package facts

import (
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (r *Reader) gauges(summary *Summary, running []*Process, sources []*Source) []metrics.Sample {
	gauges := []metrics.Sample{
		{Metric: metrics.StallObservable, Value: oneIf(summary.StallObservable)},
		{Metric: metrics.ReloadSuccessful, Value: oneIf(!r.reloadRefused)},
	}
	if summary.Traces != "" {
		gauges = append(gauges, r.stateGauge(metrics.TracesState, string(summary.Traces))...)
	}
	if summary.AuditLatency != "" {
		gauges = append(gauges, r.stateGauge(metrics.AuditLatencyState, string(summary.AuditLatency))...)
	}
	for component, t := range r.lastLine {
		labels := metrics.LabelValues{string(component)}
		gauges = append(gauges, metrics.Sample{Metric: metrics.SourceLastLine, Labels: labels, Value: unixSeconds(t)})
	}
	return slices.Concat(gauges, r.sourceGauges(sources), r.problemGauges(), versionGauges(running), memberGauges(running), databaseGauges(running))
}

// stateGauge returns a series for each state of a metric: 1 for the current one, and 0 for the others.
func (r *Reader) stateGauge(metric metrics.ID, current string) []metrics.Sample {
	var gauges []metrics.Sample
	for _, labels := range r.table.Metrics[metric].ZeroSeries() {
		gauges = append(gauges, metrics.Sample{Metric: metric, Labels: labels, Value: oneIf(labels[0] == current)})
	}
	return gauges
}

func (r *Reader) sourceGauges(sources []*Source) []metrics.Sample {
	var gauges []metrics.Sample
	for _, labels := range r.table.Metrics[metrics.SourceFiles].ZeroSeries() {
		files := metrics.Sample{Metric: metrics.SourceFiles, Labels: labels}
		lag := metrics.Sample{Metric: metrics.SourceLag, Labels: labels}
		for _, source := range sources {
			if string(source.component) != labels[0] {
				continue
			}
			if source.status.Reading {
				files.Value += float64(source.logs)
			}
			lag.Value += float64(source.status.Lag)
		}
		gauges = append(gauges, files, lag)
	}
	return gauges
}

// problemGauges gives each severity that a problem reaches, and how
// soon. It tells only three durations apart, so others are rounded up.
func (r *Reader) problemGauges() []metrics.Sample {
	steps := []struct {
		label  string
		lasted time.Duration
	}{
		{label: "0s", lasted: 0},
		{label: "1m", lasted: time.Minute},
		{label: "5m", lasted: 5 * time.Minute},
	}
	var gauges []metrics.Sample
	for _, rule := range r.table.Catalog.Rules() {
		if !metrics.CountsAsProblem(rule) {
			continue
		}
		kind := r.table.Catalog.Kind(rule.Feeds(""))
		reached := catalog.Routine
		for _, step := range steps {
			severity := kind.SeverityAfter(step.lasted)
			if severity.Above(reached) {
				reached = severity
				labels := metrics.LabelValues{rule.Name, string(severity), step.label, rankOf(rule, kind)}
				gauges = append(gauges, metrics.Sample{Metric: metrics.ProblemInfo, Labels: labels, Value: 1})
			}
		}
	}
	return gauges
}

// rankOf says roughly how near to an origin a problem is.
func rankOf(rule *catalog.Rule, kind *catalog.Kind) string {
	switch {
	case kind.Cause != "":
		return "root"
	case len(rule.Components) == 0:
		return "dependency"
	case rule.Components[0] == string(parser.Etcd):
		return "etcd"
	case rule.Components[0] != string(parser.APIServer):
		return "client"
	case strings.HasPrefix(rule.Name, "etcd_") || strings.HasPrefix(rule.Name, "datastore_"):
		return "storage"
	default:
		return "apiserver"
	}
}

func versionGauges(running []*Process) []metrics.Sample {
	var gauges []metrics.Sample
	for _, p := range running {
		labels := metrics.LabelValues{metrics.CleanLabel(string(p.Component)), metrics.CleanLabel(p.Version)}
		gauge := metrics.Sample{Metric: metrics.ComponentInfo, Labels: labels, Value: 1}
		if p.HasBanner() && !slices.Contains(gauges, gauge) {
			gauges = append(gauges, gauge)
		}
	}
	return gauges
}

func memberGauges(running []*Process) []metrics.Sample {
	var gauges []metrics.Sample
	for _, p := range running {
		gauge := metrics.Sample{Metric: metrics.EtcdMemberInfo, Labels: metrics.LabelValues{metrics.CleanLabel(p.Member)}, Value: 1}
		if p.Member != "" && !slices.Contains(gauges, gauge) {
			gauges = append(gauges, gauge)
		}
	}
	return gauges
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
