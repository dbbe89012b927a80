package main

import (
	"cmp"
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/heatmap"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

const graphHeight = 7

func (p panel) withGraph(view cog.Builder[dashboard.Panel], c coverage, queries ...*prometheus.DataqueryBuilder) panel {
	p.shortestStep = cmp.Or(p.shortestStep, "15s")
	return p.with(view, graphHeight, c.remedy, queries...)
}

// legend lies below the graph, where long names take no width from it.
func legend() *common.VizLegendOptionsBuilder {
	return common.NewVizLegendOptionsBuilder().ShowLegend(true).
		DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom).Calcs([]string{})
}

// tooltip shows one series: a list of all would repeat the panel's text for
// emptiness beside each series that has no bar at that time.
func tooltip() *common.VizTooltipOptionsBuilder {
	return common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeSingle).Sort(common.SortOrderNone)
}

func fixedColor(c color) dashboard.DynamicConfigValue {
	fixed := dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: cog.ToPtr(string(c))}
	return dashboard.DynamicConfigValue{Id: "color", Value: fixed}
}

// A palette colors the series of a graph.
type palette struct {
	// shadesOf is the hue of all series. Without one, a series has the color that Grafana derives from its name.
	shadesOf color
	// names, if the series are known, get the warm colors in order.
	names []string
}

// failures keeps a graph of what went wrong from ever being green.
func failures(names ...string) palette { return palette{shadesOf: "dark-orange", names: names} }

// activity is for what is neither good nor bad.
func activity() palette { return palette{shadesOf: "blue"} }

// byName tells many series apart, and gives each the same color wherever it shows.
func byName() palette { return palette{} }

func (c palette) paint(view *timeseries.PanelBuilder) *timeseries.PanelBuilder {
	if c.shadesOf == "" {
		return view.ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdPaletteClassicByName))
	}
	warm := []color{"#E02F44", "#FF9830", "#FADE2A", "#F49AC1", "#A0522D", "#FFCB9E", "#8F1030", "#B8A038"}
	for i, name := range c.names {
		view.OverrideByName(name, []dashboard.DynamicConfigValue{fixedColor(warm[i])})
	}
	return view.ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdShades).FixedColor(string(c.shadesOf)))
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
	return p.withGraph(view, c, rangeQuery(expression, nodeLegend))
}

// linesView draws a line for each series. They are not stacked, since nodes wait for the same etcd at the same time.
func linesView() *timeseries.PanelBuilder {
	return activity().paint(timeseries.NewPanelBuilder()).
		Min(0).AxisSoftMax(1).
		LineWidth(2).
		ShowPoints(common.VisibilityModeNever).
		LineInterpolation(common.LineInterpolationStepAfter).
		Legend(legend().Calcs([]string{"max"})).
		Tooltip(tooltip())
}

// lines shows a value for each node over time, and dashed lines at some limits. The axis reaches the last of those.
func (p panel) lines(expression string, c coverage, limits ...state) panel {
	view := linesView()
	if len(limits) > 0 {
		view.Thresholds(thresholds("transparent", limits...)).
			ThresholdsStyle(common.NewGraphThresholdsStyleConfigBuilder().Mode(common.GraphThresholdsStyleModeDashed)).
			AxisSoftMax(limits[len(limits)-1].value * 1.2)
	}
	return p.withGraph(view, c, rangeQuery(expression, nodeLegend))
}

// linesUnderLimit shows a value for each node over time, and a limit that is a query too.
func (p panel) linesUnderLimit(expression, limit, limitLegend string, c coverage) panel {
	dashed := common.LineStyle{Fill: cog.ToPtr(common.LineStyleFillDash), Dash: []float64{10, 10}}
	view := linesView().OverrideByQuery(refID(1), []dashboard.DynamicConfigValue{fixedColor(red), {Id: "custom.lineStyle", Value: dashed}})
	return p.withGraph(view, c, rangeQuery(expression, nodeLegend), rangeQuery(limit, limitLegend))
}

// bars shows the events of each step, stacked by some labels. No bar looks the
// same as a bar of zero, so a line along the axis marks when there was coverage.
func (p panel) bars(c counter, colors palette, by ...string) panel {
	return p.barsOf(c.grown(oneStep(), by...), legendOf(by), c.coverage, colors)
}

func (p panel) barsOf(expression, legendFormat string, c coverage, colors palette) panel {
	p.shortestStep = "1m" // holds a scrape, so that a steady rate gives even bars
	p.description += " The gray line marks when the log was read."
	view := colors.paint(timeseries.NewPanelBuilder()).
		Min(0).AxisSoftMax(1).
		DrawStyle(common.GraphDrawStyleBars).
		BarAlignment(common.BarAlignmentAfter).
		FillOpacity(80).
		ShowPoints(common.VisibilityModeNever).
		Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal).Group("A")).
		Legend(legend().Calcs([]string{"sum"}).SortBy("Total").SortDesc(true)).
		Tooltip(tooltip()).
		OverrideByQuery(refID(1), []dashboard.DynamicConfigValue{
			{Id: "custom.drawStyle", Value: common.GraphDrawStyleLine},
			{Id: "custom.lineWidth", Value: 3},
			{Id: "custom.stacking", Value: common.StackingConfig{Mode: cog.ToPtr(common.StackingModeNone)}},
			{Id: "custom.hideFrom", Value: common.HideSeriesConfig{Legend: true, Tooltip: true}},
			fixedColor(gray),
		})
	return p.withGraph(view, c, rangeQuery(expression, legendFormat), rangeQuery(c.zero(), "log read"))
}

// durations shows a histogram over time.
func (p panel) durations(h counter) panel {
	return p.heatmap(h.part("bucket").growth(oneStep()), h.coverage)
}

// heatmap shows the growth of some buckets in each step.
func (p panel) heatmap(buckets string, c coverage) panel {
	// Grafana subtracts neighbouring buckets point by point, so at each step all
	// bounds must have a value or none. The fsync histogram lends its bounds to
	// the zeros, as it is the one that exists before any event.
	expression := firstOf(
		fmt.Sprintf("sum by (le) (%s)", buckets),
		fmt.Sprintf("0 * group by (le) (%s) and on () (%s)", series("kubelog_etcd_server_fsync_duration_seconds_bucket"), c.condition),
	)
	view := heatmap.NewPanelBuilder().
		Calculate(false).
		Color(heatmap.NewHeatmapColorOptionsBuilder().Mode(heatmap.HeatmapColorModeScheme).
			Scheme("Oranges").Fill("dark-orange").Steps(64).Exponent(0.5)).
		FilterValues(heatmap.NewFilterValueRangeBuilder().Le(1e-9)).
		YAxis(heatmap.NewYAxisConfigBuilder().Unit(string(unitSeconds)).AxisPlacement(common.AxisPlacementLeft)).
		Tooltip(heatmap.NewHeatmapTooltipBuilder().Mode(common.TooltipDisplayModeSingle)).
		ExemplarsColor("rgba(255,0,255,0.7)").
		HideLegend()
	// Grafana draws a cell before its point, and so one step early.
	return p.withGraph(view, c, rangeQuery(expression, "{{le}}").Format(prometheus.PromQueryFormatHeatmap).Exemplar(true))
}

func legendOf(labels []string) string {
	format := ""
	for _, label := range labels {
		if label == node {
			format += " " + nodeLegend
		} else {
			format += " {{" + label + "}}"
		}
	}
	return format[1:]
}
