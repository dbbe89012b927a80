package backfill

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"

	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// WriteOpenMetrics writes the series of a concluded history, for `promtool tsdb
// create-blocks-from openmetrics`. The gauges describe the logs as a whole, so
// they keep their values throughout, as do the constants, such as the build info.
func (h *History) WriteOpenMetrics(out io.Writer, constants []*dto.MetricFamily) (Resolution, error) {
	p, err := h.plan()
	if err != nil {
		return Resolution{}, err
	}
	w := writer{out: bufio.NewWriterSize(out, 64<<10), history: h, plan: p}
	w.family("up", metrics.Gauge, "1 for the times that the saved logs cover.")
	for _, t := range h.targets {
		w.constant("up{"+t.labels+"}", 1)
	}
	for _, family := range constants {
		w.constantFamily(family)
	}
	for id, set := range h.sets {
		w.family(set.Metric.Name, set.Metric.Type, set.Metric.Help)
		for _, t := range h.targets {
			w.metric(t, metrics.ID(id), set.Metric)
		}
	}
	_, _ = w.out.WriteString("# EOF\n")
	resolution := Resolution{
		Step:  time.Duration(p.step) * time.Second,
		Delay: time.Duration(max(p.step, h.gains.slotSeconds)) * time.Second,
	}
	return resolution, w.out.Flush()
}

// writer leaves errors to the Flush of out.
type writer struct {
	out     *bufio.Writer
	history *History
	plan    plan
}

func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text)
}

func labelPair(name, value string) string { return "," + name + `="` + escape(value) + `"` }

func (t *target) labelsOf(metric *metrics.Metric, values metrics.LabelValues) string {
	labels := t.labels
	for i, label := range metric.Labels {
		labels += labelPair(label.Name, values[i])
	}
	return labels
}

func (w writer) family(name string, kind metrics.Type, help string) {
	if kind == metrics.Counter {
		name = strings.TrimSuffix(name, "_total")
	}
	fmt.Fprintf(w.out, "# HELP %s %s\n# TYPE %s %s\n", name, escape(help), name, kind)
}

func (w writer) sample(series string, value float64, at int64) {
	line := append(w.out.AvailableBuffer(), series...)
	line = append(line, ' ')
	line = strconv.AppendFloat(line, value, 'f', -1, 64)
	line = append(line, ' ')
	line = strconv.AppendInt(line, at, 10)
	_, _ = w.out.Write(append(line, '\n'))
}

func (w writer) constant(series string, value float64) {
	for at := range w.plan.times(0) {
		w.sample(series, value, at)
	}
}

func (w writer) constantFamily(family *dto.MetricFamily) {
	w.family(family.GetName(), metrics.Gauge, family.GetHelp())
	for _, m := range family.GetMetric() {
		labels := ""
		for _, pair := range m.GetLabel() {
			labels += labelPair(pair.GetName(), pair.GetValue())
		}
		for _, t := range w.history.targets {
			w.constant(family.GetName()+"{"+t.labels+labels+"}", m.GetGauge().GetValue())
		}
	}
}

func (w writer) metric(t *target, id metrics.ID, metric *metrics.Metric) {
	measured := slices.IndexFunc(t.measured, func(m facts.Measured) bool { return m.Metric == id })
	// Only a gauge that events give samples of has a history.
	isConstant := metric.Type == metrics.Gauge && id != metrics.SourceLastLine && id != metrics.EtcdSize
	switch {
	case measured >= 0:
		w.periods(metric.Name+"{"+t.labels+"}", t.measured[measured].Periods)
	case id == metrics.Condition:
		w.conditions(t, metric)
	case isConstant:
		w.gauge(t, id, metric)
	default:
		for _, labels := range slices.SortedFunc(maps.Keys(t.series[id]), compareLabels) {
			w.series(t, metric, labels, t.series[id][labels])
		}
	}
}

func compareLabels(a, b metrics.LabelValues) int { return slices.Compare(a[:], b[:]) }

func (w writer) gauge(t *target, id metrics.ID, metric *metrics.Metric) {
	for _, gauge := range t.gauges {
		if gauge.Metric == id {
			w.constant(metric.Name+"{"+t.labelsOf(metric, gauge.Labels)+"}", gauge.Value)
		}
	}
}

// conditions writes each series at the times at which a scrape would have had it.
func (w writer) conditions(t *target, metric *metrics.Metric) {
	times := map[metrics.LabelValues][]int64{}
	pending := t.conditions
	var begun []*conditions.Condition
	for at := range w.plan.times(0) {
		now := time.Unix(at, 0)
		for len(pending) > 0 && !pending[0].From().After(now) {
			begun = append(begun, pending[0])
			pending = pending[1:]
		}
		begun = slices.DeleteFunc(begun, func(c *conditions.Condition) bool { return c.SeverityAt(now) == "" })
		for _, sample := range w.history.gauge.Samples(conditions.ShownAt(begun, now)) {
			times[sample.Labels] = append(times[sample.Labels], at)
		}
	}
	for _, labels := range slices.SortedFunc(maps.Keys(times), compareLabels) {
		name := metric.Name + "{" + t.labelsOf(metric, labels) + "}"
		for _, at := range times[labels] {
			w.sample(name, 1, at)
		}
	}
}

func (w writer) series(t *target, metric *metrics.Metric, own metrics.LabelValues, id seriesID) {
	labels := t.labelsOf(metric, own)
	name := metric.Name + "{" + labels + "}"
	parts := histogramParts(metric.Name, labels)
	pending := w.history.gains.of(id)
	dueAt := func(one gain) int64 { return max(w.history.gains.endOf(one), w.plan.spans[0].first) }
	var birth int64
	if metric.Capped() && len(pending) > 0 && !slices.Contains(metric.Presets, own) {
		birth = dueAt(pending[0])
	}

	var values [highest + 1]float64
	for at := range w.plan.times(birth) {
		if len(pending) > 0 && dueAt(pending[0]) <= at {
			values[highest] = 0
		}
		for len(pending) > 0 && dueAt(pending[0]) <= at {
			f := pending[0].field
			values[f] = f.combine(values[f], pending[0].value)
			pending = pending[1:]
		}
		switch {
		case metric.Type == metrics.Counter:
			w.sample(name, values[total], at)
		case metric.Type == metrics.Histogram:
			w.histogram(parts, values[:total], values[total], at)
		case values[highest] > 0:
			w.sample(name, values[highest], at)
		}
	}
}

// histogramNames names the series of a histogram.
type histogramNames struct {
	buckets    []string
	count, sum string
}

func histogramParts(name, labels string) histogramNames {
	var bounds []string
	for _, bound := range metrics.Buckets {
		// OpenMetrics, and so Prometheus 3, writes a whole number as 1.0.
		text := strconv.FormatFloat(bound, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		bounds = append(bounds, text)
	}
	names := histogramNames{count: name + "_count{" + labels + "}", sum: name + "_sum{" + labels + "}"}
	for _, bound := range append(bounds, "+Inf") {
		names.buckets = append(names.buckets, name+"_bucket{"+labels+`,le="`+bound+`"}`)
	}
	return names
}

func (w writer) histogram(names histogramNames, buckets []float64, sum float64, at int64) {
	var count float64
	for i, n := range buckets {
		count += n
		w.sample(names.buckets[i], count, at)
	}
	w.sample(names.count, count, at)
	w.sample(names.sum, sum, at)
}

// periods counts each second when it passed, not when it was logged.
func (w writer) periods(name string, periods *facts.Periods) {
	// What is left is the time of the intervals that there was no room for.
	passed := periods.Total
	for _, in := range periods.Intervals {
		passed -= in.Duration()
	}
	pending := periods.Intervals
	for at := range w.plan.times(0) {
		now := at * int64(time.Second)
		for len(pending) > 0 && pending[0].End <= now {
			passed += pending[0].Duration()
			pending = pending[1:]
		}
		value := passed
		if len(pending) > 0 && pending[0].Start < now {
			value += time.Duration(now - pending[0].Start)
		}
		w.sample(name, value.Seconds(), at)
	}
}
