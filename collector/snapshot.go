package collector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Snapshot is a copy of a collector's counts. Its JSON is part of the checkpoint.
type Snapshot struct {
	// Series is keyed by metric name.
	Series      map[string][]savedSeries `json:"series"`
	Definitions metrics.Definitions      `json:"rules,omitzero"`
}

type savedSeries struct {
	Labels []string `json:"labels,omitempty"`
	// Created and Touched are in Unix nanoseconds and seconds.
	Created   int64      `json:"created"`
	Touched   int64      `json:"touched,omitzero"`
	Total     float64    `json:"total,omitzero"`
	Histogram *histogram `json:"histogram,omitempty"`
}

func (s *savedSeries) isValid() bool {
	isDirty := func(label string) bool { return label != metrics.CleanLabel(label) }
	return !slices.ContainsFunc(s.Labels, isDirty) && s.Total >= 0 && (s.Histogram == nil || s.Histogram.isValid())
}

// Check refuses a snapshot from outside that no collector could have made.
func (s *Snapshot) Check() error {
	for name, list := range s.Series {
		for _, series := range list {
			if !series.isValid() {
				return fmt.Errorf("a series of %q is inconsistent", name)
			}
		}
	}
	return nil
}

// Snapshot copies the counts.
func (c *Collector) Snapshot() Snapshot {
	saved := Snapshot{Series: map[string][]savedSeries{}, Definitions: c.definitions}
	for _, set := range c.sets {
		if set == nil {
			continue
		}
		capped := set.Metric.Capped()
		list := make([]savedSeries, 0, len(set.Series))
		for _, series := range set.Series {
			one := savedSeries{
				// A series' labels never change, so they need no copy.
				Labels:    series.Labels[:len(set.Metric.Labels)],
				Created:   series.Created.UnixNano(),
				Total:     series.Data.total,
				Histogram: series.Data.histogram.clone(),
			}
			if capped {
				one.Touched = series.Touched.Unix()
			}
			list = append(list, one)
		}
		// In a stable order, two snapshots differ only where the counts do.
		slices.SortFunc(list, func(a, b savedSeries) int { return slices.Compare(a.Labels, b.Labels) })
		saved.Series[set.Metric.Name] = list
	}
	return saved
}

// Restore replaces the counts by those of a snapshot. The series of a rule that
// has changed since are left out, and those past this collector's caps are folded.
func (c *Collector) Restore(saved Snapshot) {
	c.Reset()
	countedUnder := saved.Definitions
	for id, set := range c.sets {
		if set == nil || countedUnder.Metrics[set.Metric.Name] != c.definitions.Metrics[set.Metric.Name] {
			continue
		}
		// If the caps have been lowered, the series that were busy last keep their names.
		for _, one := range slices.SortedFunc(slices.Values(saved.Series[set.Metric.Name]), latestFirst) {
			if len(one.Labels) == len(set.Metric.Labels) && c.stillMeansTheSame(metrics.ID(id), one.Labels, countedUnder) {
				c.restoreSeries(set, one)
			}
		}
	}
}

func latestFirst(a, b savedSeries) int {
	return cmp.Or(cmp.Compare(b.Touched, a.Touched), slices.Compare(a.Labels, b.Labels))
}

// stillMeansTheSame is for the two metrics that name a rule, or a rule's metric, in a label.
func (c *Collector) stillMeansTheSame(id metrics.ID, labels []string, countedUnder metrics.Definitions) bool {
	switch id {
	case metrics.Problems:
		rule := labels[1]
		return countedUnder.Problems[rule] == c.definitions.Problems[rule]
	case metrics.Overflow:
		metric := labels[0]
		return countedUnder.Metrics[metric] == c.definitions.Metrics[metric]
	default:
		return true
	}
}

// restoreSeries adds to the set, because several saved series may fold into one.
func (c *Collector) restoreSeries(set *metrics.Set[value], saved savedSeries) {
	var labels metrics.LabelValues
	copy(labels[:], saved.Labels)
	for i, label := range set.Metric.Labels {
		// Names must not outlast the option that showed them.
		if label.IsUser && labels[i] != metrics.Other {
			labels[i] = facts.UserLabel(labels[i], c.options.AuditUserNames)
		}
		// Version 0.2.0 took an e-mail address for a client's name.
		if label.IsClient && strings.Contains(labels[i], "@") {
			labels[i] = parser.Unknown
		}
	}
	series := set.Adopt(labels, time.Unix(saved.Touched, 0))
	created := time.Unix(0, saved.Created)
	if series.Data == (value{}) || created.Before(series.Created) {
		series.Created = created
	}
	series.Data.total += saved.Total
	series.Data.histogram = series.Data.histogram.plus(saved.Histogram)
}
