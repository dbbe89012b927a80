package collector

import (
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// descriptor is a metric as client_golang wants it.
type descriptor struct {
	metric *metrics.Metric
	desc   *prometheus.Desc
	// byName holds the indexes of the labels, sorted by name as the exposition wants them.
	byName []int
}

func newDescriptor(metric *metrics.Metric) descriptor {
	var names []string
	var byName []int
	for i, label := range metric.Labels {
		names = append(names, label.Name)
		byName = append(byName, i)
	}
	slices.SortFunc(byName, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return descriptor{metric: metric, desc: prometheus.NewDesc(metric.Name, metric.Help, names, nil), byName: byName}
}

// scraped is a copy of one series, and a prometheus.Metric.
type scraped struct {
	descriptor *descriptor
	labels     metrics.LabelValues
	created    time.Time
	value      value
}

func (s *scraped) Desc() *prometheus.Desc { return s.descriptor.desc }

func (s *scraped) Write(out *dto.Metric) error {
	metric := s.descriptor.metric
	pairs := make([]dto.LabelPair, len(metric.Labels))
	out.Label = make([]*dto.LabelPair, len(pairs))
	for at, i := range s.descriptor.byName {
		pairs[at].Name = &metric.Labels[i].Name
		pairs[at].Value = &s.labels[i]
		out.Label[at] = &pairs[at]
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

// Scrape is a copy of the series at one moment. It is a prometheus.Collector.
type Scrape []scraped

// Describe announces nothing, because the metrics change with the rules.
func (Scrape) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s Scrape) Collect(ch chan<- prometheus.Metric) {
	for i := range s {
		ch <- &s[i]
	}
}

// Totals is the scrape of saved logs, after Conclude.
func (c *Collector) Totals() Scrape { return c.Scrape(c.summary, 0) }

// Scrape copies the counts, and takes the gauges from the summary.
//
// A series whose labels come from the log shows as 0 until hold has passed since
// its birth. Prometheus's increase() cannot see a series that is born at 1, and
// the first failure of a webhook is just that.
func (c *Collector) Scrape(summary *facts.Summary, hold time.Duration) Scrape {
	now := c.options.Now()
	all := make(Scrape, 0, c.seriesCount()+len(summary.Gauges))
	for id, set := range c.sets {
		if set == nil {
			continue
		}
		canBeBornLate := set.Metric.Capped() || set.Metric.FromRules
		for _, series := range set.Series {
			s := scraped{descriptor: &c.descriptors[id], labels: series.Labels, created: series.Created}
			if !canBeBornLate || !c.isHeld(series.Created, now, hold) {
				s.value = value{total: series.Data.total, histogram: series.Data.histogram.clone()}
			}
			for _, measured := range summary.Measured {
				if measured.Metric == metrics.ID(id) {
					s.value.total = measured.Total.Seconds()
				}
			}
			all = append(all, s)
		}
	}
	for _, gauge := range summary.Gauges {
		all = append(all, scraped{descriptor: &c.descriptors[gauge.Metric], labels: gauge.Labels, value: value{total: gauge.Value}})
	}
	if hold > 0 {
		c.lastHeld = now
	}
	return all
}

// isHeld waits for one scrape to see the zero, since scrapes fail in the very
// outages that matter. It does not wait for ever, or old events would pass for new.
func (c *Collector) isHeld(born, now time.Time, hold time.Duration) bool {
	const mostHolds = 10
	// A birth far in the future is a clock that was set back, and must not hide a series for as long.
	age := now.Sub(born).Abs()
	neverScraped := born.After(c.lastHeld)
	return age < hold || neverScraped && age/mostHolds < hold
}

func (c *Collector) seriesCount() int {
	count := 0
	for _, set := range c.sets {
		if set != nil {
			count += len(set.Series)
		}
	}
	return count
}
