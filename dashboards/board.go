package main

import (
	"encoding/json"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

const (
	tag       = "kubelog"
	gridWidth = 24
)

// boardName is a dashboard's file name, and the end of its uid.
type boardName string

const (
	overviewBoard     boardName = "overview"
	etcdLatencyBoard  boardName = "etcd-latency"
	webhooksBoard     boardName = "webhooks"
	slowRequestsBoard boardName = "slow-requests"
)

func (n boardName) uid() string { return tag + "-" + string(n) }

type board struct {
	name               boardName
	title, description string
	sections           []section
}

// A section is a titled row of lines. The panels of a line share its width equally.
type section struct {
	title string
	lines []line
}

type line []panel

func (b board) file() string { return string(b.name) + ".json" }

func (b board) render() ([]byte, error) {
	//nolint:staticcheck // Its successor writes a format that only the newest Grafana imports.
	builder := dashboard.NewDashboardBuilder("Kubelog / "+b.title).
		Uid(b.name.uid()).
		Description(b.description).
		Tags([]string{tag}).
		Time("now-3h", "now").
		Refresh("1m").
		Tooltip(dashboard.DashboardCursorSyncCrosshair).
		Link(dashboard.NewDashboardLinkBuilder("Kubelog").
			Type(dashboard.DashboardLinkTypeDashboards).Tags([]string{tag}).IncludeVars(true).KeepTime(true)).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(labelVariable("job", "Job", "kubelog_etcd_write_stall_seconds_total").
			Current(option("kubelog-exporter", "kubelog-exporter"))).
		// From up, so that a node whose exporter is down can be chosen.
		WithVariable(labelVariable("instance", "Node", `up{job=~"$job"}`).
			Multi(true).IncludeAll(true).AllValue(".+").Current(option("All", "$__all")))

	var id uint32
	for _, s := range append([]section{coverageSection()}, b.sections...) {
		id++
		builder.WithRow(dashboard.NewRowBuilder(s.title).Id(id))
		for _, l := range s.lines {
			for i, p := range l {
				id++
				p.id, p.width = id, uint32((i+1)*gridWidth/len(l)-i*gridWidth/len(l))
				builder.WithPanel(p)
			}
		}
	}
	built, err := builder.Build()
	if err != nil {
		return nil, err
	}
	built.Links[0].Placement = nil // The SDK's default hides the links in a menu.
	content, err := json.MarshalIndent(built, "", "  ")
	// The SDK's marshalers escape these for HTML, which makes queries hard to review.
	readable := strings.NewReplacer(`\u003e`, ">", `\u003c`, "<", `\u0026`, "&")
	return []byte(readable.Replace(string(content)) + "\n"), err
}

func datasource() common.DataSourceRef {
	return common.DataSourceRef{Type: cog.ToPtr("prometheus"), Uid: cog.ToPtr("${datasource}")}
}

func labelVariable(label, title, series string) *dashboard.QueryVariableBuilder {
	query := "label_values(" + series + ", " + label + ")"
	return dashboard.NewQueryVariableBuilder(label).
		Label(title).
		Datasource(datasource()).
		Query(dashboard.StringOrMap{String: &query}).
		Definition(query).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).
		Sort(dashboard.VariableSortAlphabeticalAsc)
}

func option(text, value string) dashboard.VariableOption {
	return dashboard.VariableOption{
		Text:  dashboard.StringOrArrayOfString{String: &text},
		Value: dashboard.StringOrArrayOfString{String: &value},
	}
}
