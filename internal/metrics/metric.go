// Package metrics defines the exported metrics: one table of names and labels,
// and the caps on their series. The collector, the backfill and docs/metrics.md
// are all made from that table.
package metrics

import "slices"

// Type is a Prometheus metric type.
type Type string

// Counters and histograms are counted from events; gauges are computed at each scrape.
const (
	Counter   Type = "counter"
	Histogram Type = "histogram"
	Gauge     Type = "gauge"
)

// Buckets are the upper bounds of every classic histogram, in seconds. They are never changed.
var Buckets = [...]float64{.1, .25, .5, 1, 2.5, 5, 10, 30, 60}

// Bucket returns the index of a value's classic bucket; len(Buckets) is +Inf.
func Bucket(value float64) int {
	i := 0
	for i < len(Buckets) && value > Buckets[i] {
		i++
	}
	return i
}

// Metric is one row of a Table.
type Metric struct {
	Name   string
	Type   Type
	Labels []Label
	Help   string
	// Presets are series that exist before any event, besides those that closed labels give.
	Presets []LabelValues
	// FromRules marks a metric that a rule defines. It can be born at any reload.
	FromRules bool
}

// Label is closed if it lists its Values. The values of an open one come from the log.
type Label struct {
	Name   string
	Values []string
	// IsClient puts an open label under Limits.Clients.
	IsClient bool
	// IsUser marks a label that can hold the name of a person.
	IsUser bool
}

// IsOpen reports whether the label's values come from the log.
func (l Label) IsOpen() bool { return l.Values == nil }

// LabelValues holds the values of a series in the order of its metric's Labels.
type LabelValues [4]string

// Sample is an amount to add to a counter, a value for a histogram, or the value of a gauge.
type Sample struct {
	Metric ID
	// Labels are raw log text; a Set cleans them.
	Labels LabelValues
	Value  float64
}

// Capped reports whether the log decides how many series the metric has.
func (m *Metric) Capped() bool {
	return m.Type != Gauge && slices.ContainsFunc(m.Labels, Label.IsOpen)
}

// ZeroSeries returns the series that exist before any event: the presets, and
// every series of a metric whose labels are all closed.
func (m *Metric) ZeroSeries() []LabelValues {
	all := []LabelValues{{}}
	for i, label := range m.Labels {
		var extended []LabelValues
		for _, values := range all {
			for _, value := range label.Values {
				values[i] = value
				extended = append(extended, values)
			}
		}
		all = extended
	}
	return append(all, m.Presets...)
}

func closed[T ~string](name string, values ...T) Label {
	label := Label{Name: name, Values: []string{}}
	for _, value := range values {
		label.Values = append(label.Values, string(value))
	}
	return label
}
