package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/heatmap"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

type unit string

const (
	unitCount   unit = "locale" // every digit, where "short" would round
	unitSeconds unit = "s"
	unitShare   unit = "percentunit"
	unitBytes   unit = "bytes"
)

func (u unit) decimals() float64 {
	if u == unitCount {
		return 0
	}
	return 1
}

type color string

const (
	green  color = "green"
	yellow color = "yellow"
	orange color = "orange"
	red    color = "red"
	purple color = "purple"
	blue   color = "blue"
)

// A state names a value of a query: the first of a list is 0, the next 1.
type state struct {
	text  string
	color color
}

const (
	captionHeight = 3
	tileHeight    = 4
	graphHeight   = 8
)

// A panel starts as a literal of its first fields; one of its methods then gives it a view and queries.
type panel struct {
	title, description string
	unit               unit      // default unitCount
	opens              boardName // where a click leads

	view              cog.Builder[dashboard.Panel]
	queries           []*prometheus.DataqueryBuilder
	whenEmpty         string
	overTime          bool
	id, width, height uint32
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
	if p.overTime {
		// Steps wide enough to see as bars, and to hold a few scrapes.
		built.Interval = cog.ToPtr("1m")
		built.MaxDataPoints = cog.ToPtr(180.0)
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
	p.height = height
	p.whenEmpty = whenEmpty
	p.queries = queries
	return p
}

func (p panel) withGraph(view cog.Builder[dashboard.Panel], c coverage, queries ...*prometheus.DataqueryBuilder) panel {
	p.overTime = true
	return p.with(view, graphHeight, c.remedy, queries...)
}

// statView is green from zero and takes the given color above it. An empty
// panel takes the base color, which therefore must not be green.
func statView(aboveZero color) *stat.PanelBuilder {
	return stat.NewPanelBuilder().
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		GraphMode(common.BigValueGraphModeNone).
		ColorMode(common.BigValueColorModeValue).
		TextMode(common.BigValueTextModeValue).
		Orientation(common.VizOrientationAuto).
		Thresholds(dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps([]dashboard.Threshold{
			{Color: string(purple)},
			{Value: cog.ToPtr(0.0), Color: string(green)},
			{Value: cog.ToPtr(0.001), Color: string(aboveZero)},
		}))
}

// tile shows one number.
func (p panel) tile(expression string, c coverage, aboveZero color) panel {
	return p.with(statView(aboveZero), tileHeight, c.brief, instantQuery(expression))
}

// total shows how much a counter grew in the time range.
func (p panel) total(c counter, aboveZero color) panel {
	return p.tile(firstOf(c.grown(wholeRange), c.coverage.zero()), c.coverage, aboveZero)
}

// worstNode shows the most that a counter grew on one node in the time range.
func (p panel) worstNode(c counter, aboveZero color) panel {
	return p.tile(firstOf("max("+c.grown(wholeRange, "instance")+")", c.coverage.zero()), c.coverage, aboveZero)
}

// distinct shows for how many values of a label a counter grew in the time range.
func (p panel) distinct(c counter, label string, aboveZero color) panel {
	return p.tile(firstOf("count("+c.grown(wholeRange, label)+")", c.coverage.zero()), c.coverage, aboveZero)
}

// status shows one of some states.
func (p panel) status(expression string, c coverage, states ...state) panel {
	return p.with(statView(red).Mappings(mappings(states)), tileHeight, c.brief, instantQuery(expression))
}

// timeline shows one of some states for each node over time.
func (p panel) timeline(expression string, c coverage, states ...state) panel {
	view := statetimeline.NewPanelBuilder().
		Mappings(mappings(states)).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor(string(purple))).
		MergeValues(true).
		ShowValue(common.VisibilityModeAuto).
		NeverSpanNulls().
		Legend(legend()).
		Tooltip(tooltip())
	return p.withGraph(view, c, rangeQuery(expression, "{{instance}}"))
}

func mappings(states []state) []dashboard.ValueMapping {
	values := dashboard.ValueMap{Type: dashboard.MappingTypeValueToText, Options: map[string]dashboard.ValueMappingResult{}}
	for i, s := range states {
		values.Options[strconv.Itoa(i)] = dashboard.ValueMappingResult{
			Text:  &s.text,
			Color: cog.ToPtr(string(s.color)),
			Index: cog.ToPtr(int32(i)),
		}
	}
	return []dashboard.ValueMapping{{ValueMap: &values}}
}

func legend() *common.VizLegendOptionsBuilder {
	return common.NewVizLegendOptionsBuilder().ShowLegend(true).
		DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom).Calcs([]string{})
}

// tooltip shows one series: a list of all would repeat the panel's text for
// emptiness beside each series that has no bar at that time.
func tooltip() *common.VizTooltipOptionsBuilder {
	return common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeSingle).Sort(common.SortOrderNone)
}

// lines shows a value for each series over time.
func (p panel) lines(expression, legendFormat string, c coverage) panel {
	view := timeseries.NewPanelBuilder().
		Min(0).
		FillOpacity(15).
		LineInterpolation(common.LineInterpolationStepBefore).
		Legend(legend().Calcs([]string{"max"})).
		Tooltip(tooltip())
	return p.withGraph(view, c, rangeQuery(expression, legendFormat))
}

// bars shows the events of each step, stacked by some labels. No bar looks the
// same as a bar of zero, so a line along the axis marks when there was coverage.
func (p panel) bars(c counter, by ...string) panel {
	view := timeseries.NewPanelBuilder().
		Min(0).AxisSoftMax(1).
		DrawStyle(common.GraphDrawStyleBars).
		BarAlignment(common.BarAlignmentBefore).
		FillOpacity(80).
		ShowPoints(common.VisibilityModeNever).
		Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal).Group("A")).
		Legend(legend().DisplayMode(common.LegendDisplayModeTable).Placement(common.LegendPlacementRight).
			Calcs([]string{"sum"}).SortBy("Total").SortDesc(true)).
		Tooltip(tooltip()).
		OverrideByQuery(refID(1), []dashboard.DynamicConfigValue{
			{Id: "custom.drawStyle", Value: common.GraphDrawStyleLine},
			{Id: "custom.lineWidth", Value: 3},
			{Id: "custom.stacking", Value: common.StackingConfig{Mode: cog.ToPtr(common.StackingModeNone)}},
			{Id: "color", Value: dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: cog.ToPtr(string(green))}},
		})
	return p.withGraph(view, c.coverage,
		rangeQuery(c.grown(oneStep, by...), "{{"+strings.Join(by, "}} {{")+"}}"),
		rangeQuery(c.coverage.zero(), "(watched)"))
}

// heatmapCaption goes above a heatmap, which has no text of its own for when it is empty.
func heatmapCaption(heatmapTitle string, h counter) line {
	caption := panel{
		title:       "Heatmap of " + heatmapTitle,
		description: "Whether an empty heatmap below means that nothing was slow, or that slowness cannot be seen.",
	}.status(
		firstOf("group("+h.part("count").grown(wholeRange)+")", h.coverage.zero()),
		h.coverage,
		state{text: "Empty, because nothing was slow in this time range", color: green},
		state{text: "Shows only what was slow enough to be logged", color: blue})
	caption.whenEmpty = h.coverage.remedy
	caption.height = captionHeight
	return line{caption}
}

// durations shows a histogram over time.
func (p panel) durations(h counter, exemplars bool) panel {
	// Grafana subtracts neighbouring buckets point by point, so at each step all
	// bounds must have a value or none. The fsync histogram lends its bounds to
	// the zeros, as it is the one that exists before any event.
	expression := firstOf(
		fmt.Sprintf("sum by (le) %s\nand on () %s", h.part("bucket").growth(oneStep), h.part("count").grown(oneStep)),
		fmt.Sprintf("0 * group by (le) (%s) and on () %s",
			series("kubelog_etcd_server_fsync_duration_seconds_bucket"), h.coverage.condition),
	)
	view := heatmap.NewPanelBuilder().
		Calculate(false).
		Color(heatmap.NewHeatmapColorOptionsBuilder().Mode(heatmap.HeatmapColorModeScheme).
			Scheme("Oranges").Fill("dark-orange").Steps(64).Exponent(0.5)).
		FilterValues(heatmap.NewFilterValueRangeBuilder().Le(1e-9)).
		YAxis(heatmap.NewYAxisConfigBuilder().Unit(string(unitSeconds)).AxisPlacement(common.AxisPlacementLeft)).
		Tooltip(heatmap.NewHeatmapTooltipBuilder().Mode(common.TooltipDisplayModeSingle)).
		ExemplarsColor("rgba(255,0,255,0.7)").
		ShowLegend()
	return p.withGraph(view, h.coverage, rangeQuery(expression, "{{le}}").Format(prometheus.PromQueryFormatHeatmap).Exemplar(exemplars))
}

// A column of a table is one query. One without a title is hidden.
type column struct {
	title      string
	unit       unit
	expression string
}

// ranking lists how much a counter grew in the time range, by some labels.
func (p panel) ranking(c counter, title string, by ...string) panel {
	return p.ranked(c.coverage, by, column{title: title, unit: unitCount, expression: c.grown(wholeRange, by...)})
}

// slowest lists the time in a histogram over the time range, by some labels.
func (p panel) slowest(h counter, by ...string) panel {
	seconds := h.part("sum").grown(wholeRange, by...)
	count := h.part("count").grown(wholeRange, by...)
	return p.ranked(h.coverage, by,
		column{title: "Total time", unit: unitSeconds, expression: seconds},
		column{title: "Count", unit: unitCount, expression: count},
		column{title: "Mean", unit: unitSeconds, expression: seconds + "\n/ " + count})
}

// ranked is a table that says "none" when there was coverage and no event.
func (p panel) ranked(c coverage, by []string, columns ...column) panel {
	for i := range columns {
		columns[i].expression += fmt.Sprintf("\nor on () label_replace(%s, %q, \"none\", \"\", \"\")", c.zero(), by[0])
	}
	return p.table(c.remedy, by, columns...)
}

// organize holds the options of Grafana's transformation of that name, by field.
type organize struct {
	Exclude map[string]bool   `json:"excludeByName"`
	Index   map[string]int    `json:"indexByName"`
	Rename  map[string]string `json:"renameByName"`
}

// table joins its columns on some labels, and sorts by the first column.
func (p panel) table(whenEmpty string, labels []string, columns ...column) panel {
	sortOrder := common.NewTableSortByFieldStateBuilder().DisplayName(columns[0].title).Desc(true)
	view := table.NewPanelBuilder().
		Filterable(true).
		Footer(common.NewTableFooterOptionsBuilder().Show(false).Reducer([]string{})).
		SortBy([]cog.Builder[common.TableSortByFieldState]{sortOrder})
	options := organize{Exclude: map[string]bool{"Time": true}, Index: map[string]int{}, Rename: map[string]string{}}
	fields := slices.Clone(labels)
	var queries []*prometheus.DataqueryBuilder
	for i, c := range columns {
		field := "Value"
		if len(columns) > 1 {
			field += " #" + refID(i)
		}
		fields = append(fields, field)
		queries = append(queries, instantQuery(c.expression).Format(prometheus.PromQueryFormatTable))
		if c.title == "" {
			options.Exclude[field] = true
			continue
		}
		options.Rename[field] = c.title
		view.OverrideByName(c.title, []dashboard.DynamicConfigValue{
			{Id: "unit", Value: c.unit},
			{Id: "decimals", Value: c.unit.decimals()},
		})
	}
	for i, field := range fields {
		options.Index[field] = i
	}
	view.WithTransformation(dashboard.DataTransformerConfig{Id: "merge", Options: struct{}{}}).
		WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: options})
	return p.with(view, graphHeight, whenEmpty, queries...)
}
