package collector_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// bench is a collector and its reader, with a clock that only the test moves.
type bench struct {
	*facts.Reader
	counts *collector.Collector
	now    time.Time
}

func newBench(options collector.Options) *bench { return newBenchOf(facts.Live, options) }

func newBenchOf(mode facts.Mode, options collector.Options) *bench {
	b := &bench{now: time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)}
	options.Now = func() time.Time { return b.now }
	b.counts = collector.New(options)
	b.Reader = facts.NewReader(facts.Options{Catalog: options.Catalog, Mode: mode, Now: options.Now}, b.counts)
	return b
}

func (b *bench) held(hold time.Duration) collector.Scrape { return b.counts.Scrape(b.Summary(), hold) }

func (b *bench) Describe(chan<- *prometheus.Desc) {}

func (b *bench) Collect(ch chan<- prometheus.Metric) { b.held(0).Collect(ch) }

func (b *bench) read(t testing.TB, pattern string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	for _, path := range paths {
		component := identity.OfPath(path)
		p := parser.New(parser.Options{Component: component, Date: b.now}, b.Source(filepath.Base(path), component).Observe)
		if _, err := p.Write(readFixture(t, path)); err != nil {
			t.Fatal(err)
		}
		p.Close()
	}
}

func readFixture(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(path, ".gz") {
		return data
	}
	content, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	data, err = io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func exposition(t testing.TB, c prometheus.Collector, format expfmt.FormatType) string {
	t.Helper()
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	encoder := expfmt.NewEncoder(&text, expfmt.NewFormat(format))
	for _, family := range families {
		if err := encoder.Encode(family); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// scrape maps each series, as the text format spells it without the prefix, to its value.
type scrape map[string]float64

func scrapeOf(t testing.TB, c prometheus.Collector) scrape {
	t.Helper()
	s := scrape{}
	for line := range strings.Lines(exposition(t, c, expfmt.TypeTextPlain)) {
		if line, found := strings.CutPrefix(strings.TrimSpace(line), "kubelog_"); found {
			at := strings.LastIndexByte(line, ' ')
			s[line[:at]], _ = strconv.ParseFloat(line[at+1:], 64)
		}
	}
	return s
}

// sum adds up and counts the series of a name that have the label, which may be empty.
func (s scrape) sum(name, label string) (total float64, count int) {
	for series, value := range s {
		if own, labels, _ := strings.Cut(series, "{"); own == name && strings.Contains(labels, label) {
			total, count = total+value, count+1
		}
	}
	return total, count
}

func (s scrape) expect(t testing.TB, want scrape) {
	t.Helper()
	for series, value := range want {
		if got, exists := s[series]; !exists || got != value {
			t.Errorf("%s is %v (exists: %v), want %v", series, got, exists, value)
		}
	}
}

func failure(webhook string) *parser.WebhookFailure {
	return &parser.WebhookFailure{Webhook: webhook, Mode: parser.FailOpen, Reason: parser.ReasonTimeout}
}

func failures(webhook string) string {
	return `webhook_failures_total{mode="fail_open",reason="timeout",webhook="` + webhook + `"}`
}
