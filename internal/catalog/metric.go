package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// MaxLabels is the most labels that a rule's metric can have.
const MaxLabels = 4

const (
	builtinPrefix = "kubelog_"
	customPrefix  = "kubelog_custom_"
)

// Measure is the metric key of a rule, as it is written.
type Measure struct {
	Name string `yaml:"name"`
	Help string `yaml:"help,omitempty" json:"-"`
	// Labels are each a key of Fixed, or else a group of the pattern, or else an attribute.
	Labels List              `yaml:"labels,omitempty" json:",omitempty"`
	Fixed  map[string]string `yaml:"fixed,omitempty" json:",omitempty"`
	// Observe is the group or attribute that a histogram observes.
	Observe string `yaml:"observe,omitempty" json:",omitempty"`
	// Builtin serves the metric without "custom_" in its name.
	Builtin bool `yaml:"builtin,omitempty" json:",omitempty"`
}

// Metric is a metric that rules feed, as it is served. Several rules may feed one.
type Metric struct {
	Name   string
	Help   string
	Labels []Label
	// Histogram is false for a counter.
	Histogram bool
}

// Label is closed if it lists its Values. The values of an open one come from
// the log. Only Catalog.Metrics knows the values of every rule that feeds a metric.
type Label struct {
	Name   string
	Values []string
}

func (m *Measure) metric(rule string) *Metric {
	metric := &Metric{
		Name:      customPrefix + m.Name,
		Help:      cmp.Or(m.Help, "Log records that fit the rule "+rule+"."),
		Histogram: m.Observe != "",
	}
	if m.Builtin {
		metric.Name = builtinPrefix + m.Name
	}
	if !metric.Histogram && !strings.HasSuffix(metric.Name, "_total") {
		metric.Name += "_total"
	}
	for _, name := range m.Labels {
		label := Label{Name: labelName(name)}
		if value, fixed := m.Fixed[name]; fixed {
			label.Values = []string{value}
		}
		metric.Labels = append(metric.Labels, label)
	}
	return metric
}

// labelName lets an attribute such as remote-peer-id be a label.
func labelName(attribute string) string { return strings.ReplaceAll(attribute, "-", "_") }

// metricsOf merges the metrics of rules that feed the same one. A label stays
// closed only if every such rule fixes its value.
func metricsOf(rules []*Rule) []*Metric {
	var metrics []*Metric
	byName := map[string]*Metric{}
	for _, rule := range rules {
		if rule.Metric == nil {
			continue
		}
		merged, seen := byName[rule.Metric.Name]
		if !seen {
			first := rule.Measure.metric(rule.Name)
			byName[first.Name] = first
			metrics = append(metrics, first)
			continue
		}
		for i, label := range rule.Metric.Labels {
			merged.Labels[i].Values = mergeValues(merged.Labels[i].Values, label.Values)
		}
	}
	return metrics
}

func mergeValues(a, b []string) []string {
	if a == nil || b == nil {
		return nil
	}
	values := slices.Concat(a, b)
	slices.Sort(values)
	return slices.Compact(values)
}
