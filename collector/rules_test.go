package collector_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	keptRule    = "{name: kept, starts_with: A, metric: {name: kept, labels: [who]}}"
	changedRule = "{name: changed, starts_with: %s, metric: {name: changed}}"
	removedRule = "{name: removed, starts_with: C, metric: {name: removed, labels: [who]}}"
	timedRule   = "{name: timed, starts_with: D, metric: {name: timed_seconds, observe: took}}"
)

func catalogOf(t *testing.T, rules ...string) *catalog.Catalog {
	t.Helper()
	text := "rules:\n"
	for _, rule := range rules {
		text += "  - " + rule + "\n"
	}
	parsed, err := catalog.Parse(catalog.File{Name: "rules.yaml", Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func match(rule string, labels ...string) *parser.Match {
	return &parser.Match{Origin: parser.Origin{Component: parser.APIServer}, Rule: &catalog.Rule{Kind: catalog.Kind{Name: rule}}, Labels: labels}
}

func problems(rule string) string {
	return `problems_total{component="kube-apiserver",problem="` + rule + `"}`
}

func TestOnlyUnchangedRulesKeepTheirCounts(t *testing.T) {
	before := catalogOf(t, keptRule, fmt.Sprintf(changedRule, "B"), removedRule)
	after := catalogOf(t, fmt.Sprintf(changedRule, "Bb"), keptRule)
	for name, change := range map[string]func(*bench) *bench{
		"reload": func(b *bench) *bench {
			b.SetCatalog(after)
			b.counts.SetCatalog(after)
			return b
		},
		"restart": func(b *bench) *bench { return restoredInto(t, b, collector.Options{Catalog: after}) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(collector.Options{Catalog: before})
			for _, event := range []parser.Event{match("kept", "a"), match("changed"), match("removed", "a"), failure("hook")} {
				b.Source("log", parser.APIServer).Observe(event)
			}
			b = change(b)
			b.Source("log", parser.APIServer).Observe(match("kept", "a"))

			s := scrapeOf(t, b)
			s.expect(t, scrape{problems("kept"): 2, `custom_kept_total{who="a"}`: 2, "custom_changed_total": 0, failures("hook"): 1})
			s.expect(t, scrape{`problem_info{after="0s",problem="kept",rank="dependency",severity="info"}`: 1})
			removedInfo := `problem_info{after="0s",problem="removed",rank="dependency",severity="info"}`
			for _, gone := range []string{removedInfo, problems("changed"), problems("removed"), `custom_removed_total{who="a"}`} {
				if _, exists := s[gone]; exists {
					t.Errorf("%s is still served", gone)
				}
			}
		})
	}
}

func TestARulesMetricIsCappedAndHeldAtZero(t *testing.T) {
	b := newBench(collector.Options{Catalog: catalogOf(t, keptRule, fmt.Sprintf(changedRule, "B")), MaxSeries: 2})
	source := b.Source("log", parser.APIServer)
	source.Observe(match("changed"))
	for i := range 5 {
		source.Observe(match("kept", fmt.Sprint(i)))
	}
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{"custom_changed_total": 0, `custom_kept_total{who="0"}`: 0, problems("kept"): 0})
	b.now = b.now.Add(time.Minute)
	scrapeOf(t, b.held(time.Minute)).expect(t, scrape{
		"custom_changed_total":           1,
		`custom_kept_total{who="other"}`: 3,
		problems("kept"):                 5,
		`series_overflow_total{metric="kubelog_custom_kept_total"}`: 3,
	})
}

func TestAValueThatIsNoAmountIsACountedSkip(t *testing.T) {
	b := newBench(collector.Options{Catalog: catalogOf(t, timedRule)})
	source := b.Source("log", parser.APIServer)
	source.Observe(match("timed"))
	timed := match("timed")
	timed.Amount = 1.5
	timed.HasAmount = true
	source.Observe(timed)
	scrapeOf(t, b).expect(t, scrape{
		"custom_timed_seconds_sum":   1.5,
		"custom_timed_seconds_count": 1,
		problems("timed"):            2,
		`parse_errors_total{component="kube-apiserver",reason="bad_duration"}`: 1,
	})
}
