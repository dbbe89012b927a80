package collector

import (
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
)

// descriptors is indexed by metrics.ID.
type descriptors []descriptor

type descriptor struct {
	desc *prometheus.Desc
	// byName holds the indexes of the labels, sorted by name as the exposition wants them.
	byName []int
}

func newDescriptors() descriptors {
	all := make(descriptors, len(metrics.Table))
	for id, metric := range metrics.Table {
		d := &all[id]
		var names []string
		for i, label := range metric.Labels {
			names, d.byName = append(names, label.Name), append(d.byName, i)
		}
		slices.SortFunc(d.byName, func(a, b int) int { return strings.Compare(names[a], names[b]) })
		d.desc = prometheus.NewDesc(metric.Name, metric.Help, names, nil)
	}
	return all
}

// sample is a copy of one series, and a prometheus.Metric.
type sample struct {
	id         metrics.ID
	descriptor *descriptor
	labels     metrics.LabelValues
	created    time.Time
	value      value
}

func (s *sample) Desc() *prometheus.Desc { return s.descriptor.desc }

func (s *sample) Write(out *dto.Metric) error {
	metric := &metrics.Table[s.id]
	pairs := make([]dto.LabelPair, len(metric.Labels))
	out.Label = make([]*dto.LabelPair, len(pairs))
	for at, i := range s.descriptor.byName {
		pairs[at].Name, pairs[at].Value, out.Label[at] = &metric.Labels[i].Name, &s.labels[i], &pairs[at]
	}
	switch metric.Type {
	case metrics.Gauge:
		out.Gauge = &dto.Gauge{Value: &s.value.total}
	case metrics.Counter:
		out.Counter = &dto.Counter{Value: &s.value.total, CreatedTimestamp: timestamppb.New(s.created)}
	case metrics.Histogram:
		out.Histogram = s.value.histogram.proto()
		out.Histogram.CreatedTimestamp = timestamppb.New(s.created)
	}
	return nil
}

// Describe implements prometheus.Collector.
func (c *Collector) Describe(ch chan<- *prometheus.Desc) {
	for _, d := range c.descs {
		ch <- d.desc
	}
}

// Collect implements prometheus.Collector. It holds up counting only while it copies the counts.
func (c *Collector) Collect(ch chan<- prometheus.Metric) { c.collect(ch, 0) }

// ZeroFirst returns a view of the collector that shows each series whose labels
// come from the log as 0, until hold has passed since its birth. Prometheus's
// increase() cannot see a series that is born at 1, and the first failure of a
// webhook is just that.
func (c *Collector) ZeroFirst(hold time.Duration) prometheus.Collector { return zeroFirst{c, hold} }

type zeroFirst struct {
	*Collector
	hold time.Duration
}

func (z zeroFirst) Collect(ch chan<- prometheus.Metric) { z.collect(ch, z.hold) }

func (c *Collector) collect(ch chan<- prometheus.Metric, hold time.Duration) {
	samples := c.samples(hold)
	for i := range samples {
		ch <- &samples[i]
	}
}

func (c *Collector) samples(hold time.Duration) []sample {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	size := 0
	for _, set := range c.counts.sets {
		if set != nil {
			size += len(set.Series)
		}
	}
	const gauges = 32
	samples := make([]sample, 0, size+gauges)
	for i, set := range c.counts.sets {
		if set == nil {
			continue
		}
		id := metrics.ID(i)
		mayHold := hold > 0 && id.Capped()
		for _, series := range set.Series {
			s := sample{id: id, descriptor: &c.descs[id], labels: series.Labels, created: series.Created}
			// A birth in the future is a clock that was set back, and must not hide a series for as long.
			if age := now.Sub(series.Created); !mayHold || age >= hold || age < -hold {
				s.value = value{series.Data.total, series.Data.histogram.clone()}
			}
			if id == metrics.WriteStall {
				s.value.total = c.counts.stall.State().Total.Seconds()
			}
			samples = append(samples, s)
		}
	}
	c.gauges(func(id metrics.ID, labels metrics.LabelValues, v float64) {
		samples = append(samples, sample{id: id, descriptor: &c.descs[id], labels: labels, value: value{total: v}})
	})
	return samples
}

func (c *Collector) gauges(gauge func(metrics.ID, metrics.LabelValues, float64)) {
	for _, labels := range metrics.SourceFiles.ZeroSeries() {
		var files, lag float64
		for _, s := range c.sources {
			if string(s.component) == labels[0] {
				files, lag = files+oneIf(s.status.Reading), lag+float64(s.status.Lag)
			}
		}
		gauge(metrics.SourceFiles, labels, files)
		gauge(metrics.SourceLag, labels, lag)
	}
	for component, t := range c.counts.lastLine {
		gauge(metrics.SourceLastLine, metrics.LabelValues{string(component)}, float64(t.UnixMicro())/1e6)
	}

	processes := c.counts.processes.Processes()
	traces, observable := tracestate.Summary(processes)
	gauge(metrics.StallObservable, metrics.LabelValues{}, oneIf(observable))
	if traces != "" {
		for _, labels := range metrics.TracesState.ZeroSeries() {
			gauge(metrics.TracesState, labels, oneIf(labels[0] == string(traces)))
		}
	}
	versions := map[metrics.LabelValues]bool{}
	for _, p := range processes {
		labels := metrics.LabelValues{metrics.CleanLabel(string(p.Component)), metrics.CleanLabel(p.Version)}
		if p.Version != "" && !versions[labels] && len(versions) < c.limits.Series {
			versions[labels] = true
			gauge(metrics.ComponentInfo, labels, 1)
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
