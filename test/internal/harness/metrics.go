package harness

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Labels selects the series that have all of these values.
type Labels = model.LabelSet

// Value is the type of a value in Labels.
type Value = model.LabelValue

// Metrics is one scrape, or the result of one query. A histogram appears as its
// _count, _sum and _bucket series, with bounds written as in le="1".
type Metrics model.Vector

// ParseMetrics reads the Prometheus text format.
func ParseMetrics(t testing.TB, text string) Metrics {
	t.Helper()
	decoder := expfmt.SampleDecoder{
		Dec:  expfmt.NewDecoder(strings.NewReader(text), expfmt.NewFormat(expfmt.TypeTextPlain)),
		Opts: &expfmt.DecodeOptions{},
	}
	var metrics Metrics
	for {
		var family model.Vector
		err := decoder.Decode(&family)
		if errors.Is(err, io.EOF) {
			return metrics
		}
		Must(t, err)
		metrics = append(metrics, family...)
	}
}

func scrape(t testing.TB, url string, header http.Header) Metrics {
	t.Helper()
	response, err := Get(url, header)
	Must(t, err)
	Must(t, response.Err())
	return ParseMetrics(t, response.Body)
}

// Select returns the series with that name and those labels. An empty name matches any.
func (m Metrics) Select(name string, labels Labels) Metrics {
	var selected Metrics
	for _, sample := range m {
		matches := name == "" || string(sample.Metric[model.MetricNameLabel]) == name
		for label, value := range labels {
			matches = matches && sample.Metric[label] == value
		}
		if matches {
			selected = append(selected, sample)
		}
	}
	return selected
}

// Sum adds up the selected series. It is 0 when there are none; use Select or
// Expect to tell that from a series at zero.
func (m Metrics) Sum(name string, labels Labels) float64 {
	var sum float64
	for _, sample := range m.Select(name, labels) {
		sum += float64(sample.Value)
	}
	return sum
}

// SumBy adds up a metric for each value of one label, leaving out sums of zero.
func (m Metrics) SumBy(name string, label model.LabelName) map[string]float64 {
	sums := map[string]float64{}
	for _, sample := range m.Select(name, nil) {
		if sample.Value != 0 {
			sums[string(sample.Metric[label])] += float64(sample.Value)
		}
	}
	return sums
}

// Expect returns an error unless the selected series exist and add up to want,
// give or take the rounding of floats.
func (m Metrics) Expect(name string, labels Labels, want float64) error {
	return m.ExpectNear(name, labels, want, 1e-6)
}

// ExpectNear is Expect with an absolute tolerance.
func (m Metrics) ExpectNear(name string, labels Labels, want, tolerance float64) error {
	if len(m.Select(name, labels)) == 0 {
		return fmt.Errorf("%s%v is absent, want %g", name, labels, want)
	}
	if got := m.Sum(name, labels); math.IsNaN(got) || math.Abs(got-want) > tolerance {
		return fmt.Errorf("%s%v = %g, want %g", name, labels, got, want)
	}
	return nil
}

func (m Metrics) String() string { return model.Vector(m).String() }
