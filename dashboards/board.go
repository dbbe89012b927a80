package main

import (
	"cmp"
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
	clientsBoard      boardName = "clients"
)

func (n boardName) uid() string { return tag + "-" + string(n) }

type board struct {
	name               boardName
	title, description string
	sections           []section
}

// A section is some lines of panels under a heading. The first has no title, to leave the room to its panels.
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
		Link(reportLink()).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(labelVariable("job", "Job", "kubelog_etcd_write_stall_seconds_total").
			Current(option("kubelog-exporter", "kubelog-exporter"))).
		// "All" also matches series that have no cluster label.
		WithVariable(labelVariable("cluster", "Cluster", `up{job=~"$job"}`).
			IncludeAll(true).AllValue(".*").Current(option("All", "$__all"))).
		// From up, so that a node whose exporter is down can be chosen.
		WithVariable(labelVariable("instance", "Node", `up{job=~"$job", cluster=~"$cluster"}`).
			Multi(true).IncludeAll(true).AllValue(".+").Current(option("All", "$__all")))

	var id uint32
	for _, s := range b.sections {
		if s.title != "" {
			id++
			builder.WithRow(dashboard.NewRowBuilder(s.title).Id(id))
		}
		for _, l := range s.lines {
			for i, p := range l {
				id++
				left := i * gridWidth / len(l)
				right := (i + 1) * gridWidth / len(l)
				p.id = id
				p.width = cmp.Or(p.width, uint32(right-left))
				builder.WithPanel(p)
			}
		}
	}
	built, err := builder.Build()
	if err != nil {
		return nil, err
	}
	for i := range built.Links {
		built.Links[i].Placement = nil // The SDK's default hides the links in a menu.
	}
	content, err := json.MarshalIndent(built, "", "  ")
	// The SDK's marshalers escape these for HTML, which makes queries hard to review.
	readable := strings.NewReplacer(`\u003e`, ">", `\u003c`, "<", `\u0026`, "&")
	return []byte(readable.Replace(string(content)) + "\n"), err
}

// reportLink opens the report of the dashboard's time range, through a forwarded port.
func reportLink() *dashboard.DashboardLinkBuilder {
	return dashboard.NewDashboardLinkBuilder("Report").
		Type(dashboard.DashboardLinkTypeLink).
		Icon("doc").
		TargetBlank(true).
		Url("http://localhost:10142/report?since=${__from:date:iso}&until=${__to:date:iso}").
		Tooltip("The log lines behind this time range. The exporter needs --web.enable-report. " +
			"First run, for the node's exporter: kubectl -n kube-system port-forward POD 10142")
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
