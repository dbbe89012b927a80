package main

import (
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
)

const tileHeight = 3

// statView shows a number plainly. An empty panel takes the color of the first threshold.
func statView(states []state) *stat.PanelBuilder {
	return stat.NewPanelBuilder().
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		GraphMode(common.BigValueGraphModeNone).
		ColorMode(common.BigValueColorModeValue).
		TextMode(common.BigValueTextModeValue).
		Orientation(common.VizOrientationAuto).
		Text(common.NewVizTextDisplayOptionsBuilder().ValueSize(20)).
		Mappings(mappings(states)).
		Thresholds(thresholds(purple, state{value: 0, color: plain}))
}

func thresholds(base color, steps ...state) *dashboard.ThresholdsConfigBuilder {
	all := []dashboard.Threshold{{Color: string(base)}}
	for _, step := range steps {
		all = append(all, dashboard.Threshold{Value: &step.value, Color: string(step.color)})
	}
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(all)
}

func mappings(states []state) []dashboard.ValueMapping {
	if len(states) == 0 {
		return []dashboard.ValueMapping{}
	}
	values := dashboard.ValueMap{Type: dashboard.MappingTypeValueToText, Options: map[string]dashboard.ValueMappingResult{}}
	for i, s := range states {
		values.Options[fmt.Sprint(s.value)] = dashboard.ValueMappingResult{
			Text:  &s.text,
			Color: cog.ToPtr(string(s.color)),
			Index: cog.ToPtr(int32(i)),
		}
	}
	return []dashboard.ValueMapping{{ValueMap: &values}}
}

// tile shows one number, or the state that stands for it.
func (p panel) tile(expression string, c coverage, states ...state) panel {
	return p.with(statView(states), tileHeight, c.brief, instantQuery(expression))
}

// banner is a tile that is filled with its state's color.
func (p panel) banner(expression string, c coverage, states ...state) panel {
	view := statView(states).
		ColorMode(common.BigValueColorModeBackgroundSolid).
		Text(common.NewVizTextDisplayOptionsBuilder().ValueSize(28))
	return p.with(view, tileHeight, c.brief, instantQuery(expression))
}

// total shows how much a counter grew in the time range.
func (p panel) total(c counter) panel {
	return p.tile(firstOf(c.grown(wholeRange()), c.coverage.zero()), c.coverage)
}

// worstNode shows the most that a counter grew on one node in the time range.
func (p panel) worstNode(c counter) panel {
	return p.tile(firstOf("max("+c.grown(wholeRange(), node)+")", c.coverage.zero()), c.coverage)
}
