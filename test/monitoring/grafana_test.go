package monitoring

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

type dashboard struct {
	Panels     []panel
	Templating struct{ List []variable }
}

type variable struct{ Name, Type, Query string }

type panel struct {
	Title, Type string
	Targets     []target
	GridPos     struct{ Y int }
	FieldConfig struct {
		Defaults struct {
			NoValue    string
			Mappings   []struct{ Options map[string]look }
			Thresholds struct{ Steps []threshold }
		}
	}
}

// A look is how a panel shows a value.
type look struct{ Text, Color string }

// A threshold colors the values from its own upwards. The first has none, and colors an empty panel too.
type threshold struct {
	Value *float64
	Color string
}

// look applies the panel's thresholds and mappings, as Grafana does.
func (p panel) look(value model.SampleValue) look {
	shown := look{Text: value.String()}
	for _, step := range p.FieldConfig.Defaults.Thresholds.Steps {
		if step.Value == nil || float64(value) >= *step.Value {
			shown.Color = step.Color
		}
	}
	for _, mapping := range p.FieldConfig.Defaults.Mappings {
		if mapped, found := mapping.Options[shown.Text]; found {
			return mapped
		}
	}
	return shown
}

type target struct {
	RefID, Expr       string
	Instant, Exemplar bool
}

func loadDashboards(t *testing.T) map[string]dashboard {
	t.Helper()
	paths, err := filepath.Glob(harness.Root(t, "dashboards", "*.json"))
	harness.Must(t, err)
	dashboards := map[string]dashboard{}
	for _, path := range paths {
		var d dashboard
		harness.Must(t, json.Unmarshal(harness.ReadFile(t, path), &d))
		dashboards[strings.TrimSuffix(filepath.Base(path), ".json")] = d
	}
	if len(dashboards) == 0 {
		t.Fatal("found no dashboard")
	}
	return dashboards
}

// A view is the dashboards with their variables and time range chosen. It runs
// their queries as Grafana would, with steps of one minute.
type view struct {
	*harness.Prometheus
	dashboards map[string]dashboard
	cluster    string // a regular expression
	instance   string // a regular expression
	end        time.Time
	length     time.Duration
}

// newView shows all clusters and nodes for an hour.
func newView(t *testing.T, p *harness.Prometheus, end time.Time) view {
	return view{Prometheus: p, dashboards: loadDashboards(t), cluster: ".*", instance: ".+", end: end, length: time.Hour}
}

func (v view) of(instance string) view {
	v.instance = instance
	return v
}

func (v view) interpolate(expression string) string {
	return strings.NewReplacer(
		"$job", job, "$cluster", v.cluster, "$instance", v.instance,
		"$__range", fmt.Sprintf("%.0fs", v.length.Seconds()), "$__interval", "1m",
	).Replace(expression)
}

// run returns a query's result. That of an instant query has one point for each series.
func (v view) run(t *testing.T, query target) model.Matrix {
	t.Helper()
	start := v.end
	if !query.Instant {
		start = v.end.Add(-v.length)
	}
	return v.QueryRange(t, v.interpolate(query.Expr), start, v.end, time.Minute)
}

// eachQuery calls check with each query's name, DASHBOARD/TITLE/REFID, and result.
func (v view) eachQuery(t *testing.T, check func(name string, p panel, result model.Matrix)) {
	t.Helper()
	for board, d := range v.dashboards {
		for _, p := range d.Panels {
			for _, query := range p.Targets {
				check(board+"/"+p.Title+"/"+query.RefID, p, v.run(t, query))
			}
		}
	}
}

// find takes DASHBOARD/TITLE for a panel's first query, or DASHBOARD/TITLE/REFID.
func (v view) find(t *testing.T, name string) (panel, target) {
	t.Helper()
	parts := append(strings.Split(name, "/"), "A")
	for _, p := range v.dashboards[parts[0]].Panels {
		for _, query := range p.Targets {
			if p.Title == parts[1] && query.RefID == parts[2] {
				return p, query
			}
		}
	}
	t.Fatalf("there is no query %s", name)
	return panel{}, target{}
}

// totals adds up each series of a query over the time range.
func (v view) totals(t *testing.T, name string) harness.Metrics {
	t.Helper()
	_, query := v.find(t, name)
	var totals harness.Metrics
	for _, series := range v.run(t, query) {
		sample := &model.Sample{Metric: series.Metric}
		for _, point := range series.Values {
			sample.Value += point.Value
		}
		totals = append(totals, sample)
	}
	return totals
}

// A total is what some series of a query must add up to.
type total struct {
	query  string
	labels harness.Labels
	want   float64
}

func (v view) expectTotals(t *testing.T, totals ...total) {
	t.Helper()
	for _, c := range totals {
		if err := v.totals(t, c.query).ExpectNear("", c.labels, c.want, 0.002); err != nil {
			t.Errorf("%s of %s: %v", c.query, v.instance, err)
		}
	}
}

// looks returns how a panel shows each series, in order of time and without repeats.
func (v view) looks(t *testing.T, name string) []look {
	t.Helper()
	p, query := v.find(t, name)
	var looks []look
	for _, series := range v.run(t, query) {
		for _, point := range series.Values {
			looks = append(looks, p.look(point.Value))
		}
	}
	if len(looks) == 0 {
		return []look{{Text: p.FieldConfig.Defaults.NoValue, Color: p.look(model.SampleValue(math.Inf(-1))).Color}}
	}
	return slices.Compact(looks)
}

// expectText checks that the last thing that a panel says contains a text.
func (v view) expectText(t *testing.T, name, want string) {
	t.Helper()
	looks := v.looks(t, name)
	if !strings.Contains(looks[len(looks)-1].Text, want) {
		t.Errorf("%s of %s says %q, want %q", name, v.instance, looks, want)
	}
}

// peak is the largest value of a result, NaN if it holds one, and -Inf if it is empty.
func peak(result model.Matrix) float64 {
	largest := math.Inf(-1)
	for _, series := range result {
		for _, point := range series.Values {
			largest = max(largest, float64(point.Value))
		}
	}
	return largest
}
