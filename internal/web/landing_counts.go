package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// scrape is one gathering of the collector.
type scrape struct {
	table    *metrics.Table
	families map[string]*dto.MetricFamily
}

func newScrape(families []*dto.MetricFamily, table *metrics.Table) scrape {
	s := scrape{table: table, families: map[string]*dto.MetricFamily{}}
	for _, family := range families {
		s.families[family.GetName()] = family
	}
	return s
}

// sumsBy adds up a metric for each value of a label, and leaves out sums of zero. A histogram gives its counts.
func (s scrape) sumsBy(id metrics.ID, label string) map[string]float64 {
	sums := map[string]float64{}
	for _, series := range s.families[s.table.Metrics[id].Name].GetMetric() {
		amount := series.GetCounter().GetValue() + series.GetGauge().GetValue() + float64(series.GetHistogram().GetSampleCount())
		if amount != 0 {
			sums[labelValue(series, label)] += amount
		}
	}
	return sums
}

func (s scrape) sum(id metrics.ID) float64 { return s.sumsBy(id, "")[""] }

// began returns when the oldest counter was made. A checkpoint keeps that through restarts.
func (s scrape) began() time.Time {
	oldest := time.Now()
	for _, family := range s.families {
		for _, series := range family.GetMetric() {
			created := series.GetCounter().GetCreatedTimestamp()
			if created != nil && created.AsTime().Before(oldest) {
				oldest = created.AsTime()
			}
		}
	}
	return oldest
}

func labelValue(series *dto.Metric, name string) string {
	for _, pair := range series.GetLabel() {
		if pair.GetName() == name {
			return pair.GetValue()
		}
	}
	return ""
}

// counterRow is a counter or histogram that is above zero.
type counterRow struct {
	Name  string
	Help  string
	Total string
	Parts string
}

func (s scrape) counters() []counterRow {
	var rows []counterRow
	for i, metric := range s.table.Metrics {
		id := metrics.ID(i)
		total := s.sum(id)
		if metric.Type == metrics.Gauge || total == 0 {
			continue
		}
		firstSentence, _, _ := strings.Cut(metric.Help, ". ")
		row := counterRow{Name: metric.Name, Help: strings.TrimSuffix(firstSentence, "."), Total: amountText(total)}
		if metric.Type == metrics.Histogram {
			row.Name += "_count"
		}
		if label, found := s.labelToShow(id); found {
			row.Parts = partsText(s.sumsBy(id, label))
		}
		rows = append(rows, row)
	}
	return rows
}

// labelToShow returns a metric's most specific label whose values are not log text.
func (s scrape) labelToShow(id metrics.ID) (name string, found bool) {
	if id == metrics.Problems {
		// Its values are the names of rules.
		return "problem", true
	}
	for _, label := range slices.Backward(s.table.Metrics[id].Labels) {
		if !label.IsOpen() {
			return label.Name, true
		}
	}
	return "", false
}

// partsText lists sums, the largest first.
func partsText(sums map[string]float64) string {
	largestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(sums[b], sums[a]), cmp.Compare(a, b)) }
	var parts []string
	for _, value := range slices.SortedFunc(maps.Keys(sums), largestFirst) {
		parts = append(parts, value+": "+amountText(sums[value]))
	}
	return strings.Join(parts, "; ")
}

func amountText(amount float64) string {
	return message.NewPrinter(language.English).Sprint(number.Decimal(amount, number.MaxFractionDigits(1)))
}
