package metrics

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Table lists every metric of one catalog, apart from the build info. It never
// changes, and two tables of the same catalog give the same IDs.
type Table struct {
	Catalog *catalog.Catalog
	// Metrics is indexed by ID.
	Metrics []Metric

	bySignal map[parser.SignalKind]ID
	byName   map[string]ID
}

// NewTable takes nil for the built-in catalog.
func NewTable(rules *catalog.Catalog) *Table {
	if rules == nil {
		rules = catalog.Builtin()
	}
	t := &Table{Catalog: rules, Metrics: fixedRows(), bySignal: map[parser.SignalKind]ID{}, byName: map[string]ID{}}
	for _, row := range signalRows() {
		t.bySignal[row.kind] = ID(len(t.Metrics))
		label := Label{Name: row.label, Values: catalog.SignalValues(string(row.kind))}
		t.Metrics = append(t.Metrics, Metric{Name: row.name, Type: Counter, Labels: []Label{label}, Help: row.help})
	}
	for _, metric := range rules.Metrics() {
		t.Metrics = append(t.Metrics, metricOfRules(metric))
	}
	t.Metrics[Problems].Presets = problemSeries(rules)

	overflowLabel := &t.Metrics[Overflow].Labels[0]
	for id, metric := range t.Metrics {
		t.byName[metric.Name] = ID(id)
		if metric.Capped() {
			overflowLabel.Values = append(overflowLabel.Values, metric.Name)
		}
	}
	return t
}

// OfSignal returns the counter of a kind of signal.
func (t *Table) OfSignal(kind parser.SignalKind) (id ID, found bool) {
	id, found = t.bySignal[kind]
	return id, found
}

// Named returns the metric of this name.
func (t *Table) Named(name string) (id ID, found bool) {
	id, found = t.byName[name]
	return id, found
}

func metricOfRules(defined *catalog.Metric) Metric {
	metric := Metric{Name: defined.Name, Type: Counter, Help: defined.Help, FromRules: true}
	if defined.Histogram {
		metric.Type = Histogram
	}
	for _, label := range defined.Labels {
		values := slices.Clone(label.Values)
		for i := range values {
			values[i] = CleanLabel(values[i])
		}
		metric.Labels = append(metric.Labels, Label{Name: label.Name, Values: values})
	}
	return metric
}

// CountsAsProblem reports whether a rule's matches count in Problems.
func CountsAsProblem(rule *catalog.Rule) bool {
	return rule.Signal == "" && rule.Severity != catalog.Routine
}

// problemSeries starts a problem at zero wherever its component is known, so
// that an alert sees its first match with no delay.
func problemSeries(rules *catalog.Catalog) []LabelValues {
	var series []LabelValues
	for _, rule := range rules.Rules() {
		if !CountsAsProblem(rule) {
			continue
		}
		for _, component := range rule.Components {
			series = append(series, LabelValues{component, rule.Name})
		}
	}
	return series
}

// Definitions says what the series that depend on users' rules count. Counts
// made under one definition are never continued under another: a line that is
// read again after a kill might no longer match, and to Prometheus a total
// that falls slightly is a burst of the whole total. Its JSON is part of the checkpoint.
type Definitions struct {
	// Problems has a fingerprint for each rule's name, and Metrics for each metric's.
	Problems map[string]string `json:"problems,omitempty"`
	Metrics  map[string]string `json:"metrics,omitempty"`
}

// Definitions leaves out the built-in rules, whose counts carry over from one release to the next.
func (t *Table) Definitions() Definitions {
	definitions := Definitions{Problems: map[string]string{}, Metrics: map[string]string{}}
	byName := func(a, b *catalog.Rule) int { return strings.Compare(a.Name, b.Name) }
	for _, rule := range slices.SortedFunc(slices.Values(t.Catalog.Rules()), byName) {
		builtin := catalog.Builtin().Rule(rule.Name)
		if builtin != nil && builtin.Fingerprint() == rule.Fingerprint() {
			continue
		}
		definitions.Problems[rule.Name] = rule.Fingerprint()
		if rule.Metric != nil {
			definitions.Metrics[rule.Metric.Name] += rule.Fingerprint()
		}
	}
	return definitions
}
