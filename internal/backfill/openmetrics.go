package backfill

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// targetLabels are those that a scrape would add. The dashboards select by them.
const targetLabels = `job="kubelog-exporter",instance="saved-logs"`

// WriteOpenMetrics writes the series for `promtool tsdb create-blocks-from
// openmetrics`. final is a scrape taken after the last event: its gauges, which
// describe the logs as a whole, keep their values throughout.
func (h *History) WriteOpenMetrics(out io.Writer, final []*dto.MetricFamily) (Resolution, error) {
	p, err := h.plan()
	if err != nil {
		return Resolution{}, err
	}
	w := writer{out: bufio.NewWriterSize(out, 64<<10), history: h, plan: p}
	w.family("up", metrics.Gauge, "1 for the times that the saved logs cover.")
	w.constant("up{"+targetLabels+"}", 1)
	for _, family := range final {
		if family.GetType() == dto.MetricType_GAUGE && family.GetName() != metrics.Table[metrics.SourceLastLine].Name {
			w.gauge(family)
		}
	}
	for i, metric := range metrics.Table {
		id := metrics.ID(i)
		if metric.Type == metrics.Gauge && id != metrics.SourceLastLine {
			continue
		}
		w.family(metric.Name, metric.Type, metric.Help)
		all := h.sets[id].Series
		for _, labels := range slices.SortedFunc(maps.Keys(all), func(a, b metrics.LabelValues) int { return slices.Compare(a[:], b[:]) }) {
			w.series(id, all[labels])
		}
	}
	_, _ = w.out.WriteString("# EOF\n")
	return Resolution{Step: time.Duration(p.step) * time.Second, Delay: time.Duration(max(p.step, h.width)) * time.Second}, w.out.Flush()
}

// writer leaves errors to the Flush of out.
type writer struct {
	out     *bufio.Writer
	history *History
	plan    plan
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func labelPair(name, value string) string { return "," + name + `="` + escaper.Replace(value) + `"` }

func (w writer) family(name string, kind metrics.Type, help string) {
	if kind == metrics.Counter {
		name = strings.TrimSuffix(name, "_total")
	}
	fmt.Fprintf(w.out, "# HELP %s %s\n# TYPE %s %s\n", name, escaper.Replace(help), name, kind)
}

func (w writer) sample(series string, value float64, at int64) {
	_, _ = w.out.WriteString(series)
	b := append(w.out.AvailableBuffer(), ' ')
	b = append(strconv.AppendFloat(b, value, 'f', -1, 64), ' ')
	_, _ = w.out.Write(append(strconv.AppendInt(b, at, 10), '\n'))
}

func (w writer) constant(series string, value float64) {
	for at := range w.plan.times(0) {
		w.sample(series, value, at)
	}
}

func (w writer) gauge(family *dto.MetricFamily) {
	w.family(family.GetName(), metrics.Gauge, family.GetHelp())
	for _, m := range family.GetMetric() {
		labels := targetLabels
		for _, pair := range m.GetLabel() {
			labels += labelPair(pair.GetName(), pair.GetValue())
		}
		w.constant(family.GetName()+"{"+labels+"}", m.GetGauge().GetValue())
	}
}

func (w writer) series(id metrics.ID, series *metrics.Series[uint32]) {
	metric, labels := &metrics.Table[id], targetLabels
	for i, label := range metric.Labels {
		labels += labelPair(label.Name, series.Labels[i])
	}
	name := metric.Name + "{" + labels + "}"
	if id == metrics.WriteStall {
		w.stall(name)
		return
	}
	cells := w.history.cellsOf(series.Data)
	due := func(c cell) int64 { return max(c.key.slot()*w.history.width, w.plan.spans[0].first) }
	var birth int64
	if id.Capped() && len(cells) > 0 {
		birth = due(cells[0])
	}
	parts := histogramParts(metric.Name, labels)
	var values [latest + 1]float64
	for at := range w.plan.times(birth) {
		for ; len(cells) > 0 && due(cells[0]) <= at; cells = cells[1:] {
			f := cells[0].key.field()
			values[f] = f.combine(values[f], cells[0].value)
		}
		switch {
		case metric.Type == metrics.Counter:
			w.sample(name, values[total], at)
		case metric.Type == metrics.Histogram:
			var count float64
			for bucket, n := range values[:total] {
				count += n
				w.sample(parts.buckets[bucket], count, at)
			}
			w.sample(parts.count, count, at)
			w.sample(parts.sum, values[total], at)
		case values[latest] > 0:
			w.sample(name, values[latest], at)
		}
	}
}

// histogram names the series of a histogram.
type histogram struct {
	buckets    []string
	count, sum string
}

func histogramParts(name, labels string) histogram {
	h := histogram{count: name + "_count{" + labels + "}", sum: name + "_sum{" + labels + "}"}
	add := func(bound string) { h.buckets = append(h.buckets, name+"_bucket{"+labels+labelPair("le", bound)+"}") }
	for _, bound := range metrics.Buckets {
		// OpenMetrics, and so Prometheus 3, writes a whole number as 1.0.
		text := strconv.FormatFloat(bound, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		add(text)
	}
	add("+Inf")
	return h
}

// stall counts each stalled second when it passed, not when it was logged.
func (w writer) stall(name string) {
	state := w.history.stall.State()
	// This leaves the intervals that the union had no room for.
	done := state.Total
	for _, in := range state.Intervals {
		done -= in.Duration()
	}
	ahead := state.Intervals
	for at := range w.plan.times(0) {
		now := at * int64(time.Second)
		for ; len(ahead) > 0 && ahead[0].End <= now; ahead = ahead[1:] {
			done += ahead[0].Duration()
		}
		stalled := done
		if len(ahead) > 0 && ahead[0].Start < now {
			stalled += time.Duration(now - ahead[0].Start)
		}
		w.sample(name, stalled.Seconds(), at)
	}
}

// cellsOf needs the cells merged.
func (h *History) cellsOf(series uint32) []cell {
	from := func(series uint32) int {
		return sort.Search(len(h.cells), func(i int) bool { return h.cells[i].key.series() >= series })
	}
	return h.cells[from(series):from(series+1)]
}
