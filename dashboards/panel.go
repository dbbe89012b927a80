package main

import (
	"cmp"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
)

type unit string

const (
	unitCount   unit = "locale" // every digit, where "short" would round
	unitSeconds unit = "s"
	unitShare   unit = "percentunit"
	unitBytes   unit = "bytes"
	unitTime    unit = "dateTimeAsIso" // of milliseconds since 1970
)

func (u unit) decimals() float64 {
	if u == unitCount || u == unitShare {
		return 0
	}
	return 1
}

type color string

// These colors have one meaning each. Only the exporter's conditions color a tile or a timeline red or orange.
const (
	green  color = "green"  // healthy
	orange color = "orange" // a warning
	red    color = "red"    // critical
	purple color = "purple" // cannot be seen
	plain  color = "text"   // a number, with no verdict
	gray   color = "#808080"
)

// A state is how one value of a query is shown.
type state struct {
	value float64
	text  string
	color color
}

// A panel starts as a literal of its first fields; one of its methods then gives it a view and queries.
type panel struct {
	title, description string
	unit               unit      // default unitCount
	opens              boardName // where a click leads
	width, height      uint32    // in cells of the grid; default an equal share of the line, and the view's height

	view      cog.Builder[dashboard.Panel]
	queries   []*prometheus.DataqueryBuilder
	whenEmpty string
	// shortestStep is empty for a panel that does not show time.
	shortestStep string
	id           uint32
}

// Build adds to the view what every panel has.
func (p panel) Build() (dashboard.Panel, error) {
	built, err := p.view.Build()
	if err != nil {
		return built, err
	}
	built.Id = &p.id
	built.Title = &p.title
	built.Description = &p.description
	built.GridPos = &dashboard.GridPos{W: p.width, H: p.height}
	built.Datasource = cog.ToPtr(datasource())
	for i, query := range p.queries {
		target, err := query.RefId(refID(i)).Datasource(datasource()).EditorMode(prometheus.QueryEditorModeCode).Build()
		if err != nil {
			return built, err
		}
		built.Targets = append(built.Targets, target)
	}
	if p.shortestStep != "" {
		built.Interval = &p.shortestStep
		built.MaxDataPoints = cog.ToPtr(180.0) // so that bars are wide enough to see
	}
	if built.FieldConfig == nil {
		built.FieldConfig = dashboard.NewFieldConfigSource()
	}
	if built.FieldConfig.Overrides == nil {
		built.FieldConfig.Overrides = []dashboard.DashboardFieldConfigSourceOverrides{}
	}
	defaults := &built.FieldConfig.Defaults
	p.unit = cmp.Or(p.unit, unitCount)
	defaults.NoValue = &p.whenEmpty
	defaults.Unit = cog.ToPtr(string(p.unit))
	defaults.Decimals = cog.ToPtr(p.unit.decimals())
	if p.opens != "" {
		url := "/d/" + p.opens.uid() + "?${__url_time_range}&${__all_variables}"
		defaults.Links = []dashboard.DashboardLink{{Title: "Details", Type: dashboard.DashboardLinkTypeLink, Url: &url, Tags: []string{}}}
	}
	return built, nil
}

func refID(index int) string { return string(rune('A' + index)) }

func instantQuery(expression string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().Expr(expression).Instant()
}

func rangeQuery(expression, legend string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().Expr(expression).LegendFormat(legend).Range()
}

func (p panel) with(view cog.Builder[dashboard.Panel], height uint32, whenEmpty string, queries ...*prometheus.DataqueryBuilder) panel {
	p.view = view
	p.height = cmp.Or(p.height, height)
	p.whenEmpty = whenEmpty
	p.queries = queries
	return p
}
