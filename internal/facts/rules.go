package facts

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (r *Reader) readMatch(e *parser.Match) {
	if id, found := r.table.OfSignal(e.Signal()); found {
		r.sample(id, 1, e.Value)
	}
	rule := r.table.Catalog.Rule(e.Rule.Name)
	if rule == nil {
		// Only the rules of a killed run, by which its last lines are read again, have this one.
		return
	}
	r.fact.Rule = rule
	if metrics.CountsAsProblem(rule) {
		r.sample(metrics.Problems, 1, string(e.Component), rule.Name)
	}
	if rule.Metric != nil {
		r.sampleRuleMetric(rule.Metric, e)
	}
	if rule.Means == catalog.SlowWrite {
		r.readWrite(e.Time.Add(-e.Took), e.Took)
	}
	r.readEtcdFailure(rule.MeaningOf(e.Value))
}

func (r *Reader) sampleRuleMetric(metric *catalog.Metric, e *parser.Match) {
	id, _ := r.table.Named(metric.Name)
	var labels metrics.LabelValues
	copy(labels[:len(metric.Labels)], e.Labels)
	switch {
	case !metric.Histogram:
		r.sample(id, 1, labels[:]...)
	case e.HasAmount:
		r.sample(id, e.Amount, labels[:]...)
	default:
		r.sample(metrics.ParseErrors, 1, string(e.Component), string(parser.BadDuration))
	}
}
