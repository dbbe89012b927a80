package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
)

//nolint:staticcheck // See render.
type grafanaDashboard = dashboard.Dashboard

func TestMain(m *testing.M) {
	plugins.RegisterDefaultPlugins()
	m.Run()
}

func committed(t *testing.T, b board) []byte {
	t.Helper()
	content, err := os.ReadFile(b.file())
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestCommittedFilesAreCurrent(t *testing.T) {
	for _, b := range boards() {
		rendered, err := b.render()
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(rendered, committed(t, b)) {
			t.Errorf("%s is out of date: run make generate-dashboards generate-deploy", b.file())
		}
	}
	if files, _ := filepath.Glob("*.json"); len(files) != len(boards()) {
		t.Errorf("found %q, but only %d dashboards are generated", files, len(boards()))
	}
}

func TestDashboardsPassLint(t *testing.T) {
	for _, b := range boards() {
		if err := lint(committed(t, b)); err != nil {
			t.Errorf("%s:\n%v", b.file(), err)
		}
	}
}

func TestLintFindsFaults(t *testing.T) {
	for _, fault := range []struct{ old, new, want string }{
		{`"graphMode"`, `"grafMode"`, "grafMode"},
		{`"id": 3,`, `"id": 2,`, "id of its own"},
		{`"x": 8,`, `"x": 7,`, "overlaps"},
		{`"w": 24,`, `"w": 25,`, "outside"},
		{`"noValue": "No exporter"`, `"noValue": ""`, "empty"},
		{`"color": "purple"`, `"color": "green"`, "green"},
		{`"refId": "B"`, `"refId": "A"`, "refId"},
		{`, instance=~\"$instance\"`, ``, "chosen nodes"},
		{`[$__range]`, `[$range]`, "$range"},
		{`/d/kubelog-overview`, `/d/kubelog-over`, "link"},
		{`"color": "text"`, `"color": "red"`, "judges"},
		{`"mode": "shades"`, `"mode": "palette-classic"`, "first series green"},
		{`"id": "noValue"`, `"id": "displayName"`, "empty cell"},
		{`cluster, instance`, `instance`, "merges"},
	} {
		content := string(committed(t, etcdLatency()))
		broken := strings.ReplaceAll(content, fault.old, fault.new)
		if err := lint([]byte(broken)); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("with %s for %s, lint gives %.200v, want a complaint about %s", fault.new, fault.old, err, fault.want)
		}
	}
}

// lint decodes a dashboard strictly, and checks what Grafana would accept but show wrongly.
func lint(content []byte) error {
	var d grafanaDashboard
	strictErr := strictFaults(new(grafanaDashboard).UnmarshalJSONStrict(content))
	if err := errors.Join(strictErr, json.Unmarshal(content, &d)); err != nil {
		return err
	}
	faults := []error{d.Validate(), lintVariables(d, content)}
	ids := map[uint32]bool{}
	var taken []image.Rectangle
	var area, height int
	for _, item := range d.Panels {
		var id uint32
		var at *dashboard.GridPos
		if p := item.Panel; p != nil && p.Id != nil {
			id = *p.Id
			at = p.GridPos
			for _, fault := range lintPanel(p) {
				faults = append(faults, fmt.Errorf("panel %d %s", id, fault))
			}
		} else if item.RowPanel != nil {
			id = item.RowPanel.Id
			at = item.RowPanel.GridPos
		}
		if id == 0 || ids[id] || at == nil {
			faults = append(faults, fmt.Errorf("panel %d lacks an id of its own or a position", id))
			continue
		}
		box := image.Rect(int(at.X), int(at.Y), int(at.X+at.W), int(at.Y+at.H))
		if box.Empty() || box.Max.X > gridWidth {
			faults = append(faults, fmt.Errorf("panel %d lies outside the grid", id))
		}
		if slices.ContainsFunc(taken, box.Overlaps) {
			faults = append(faults, fmt.Errorf("panel %d overlaps another", id))
		}
		ids[id] = true
		taken = append(taken, box)
		area += box.Dx() * box.Dy()
		height = max(height, box.Max.Y)
	}
	if area < height*gridWidth {
		faults = append(faults, errors.New("the grid has holes"))
	}
	return errors.Join(faults...)
}

// strictFaults turns the empty list that the SDK's strict decoders return on success into nil.
func strictFaults(err error) error {
	if faults, isList := errors.AsType[cog.BuildErrors](err); isList && len(faults) == 0 {
		return nil
	}
	return err
}

func lintVariables(d grafanaDashboard, content []byte) error {
	known := []string{"__all", "__all_variables", "__from", "__to", "__interval", "__range", "__url_time_range"}
	for _, variable := range d.Templating.List {
		known = append(known, variable.Name)
	}
	for _, use := range regexp.MustCompile(`\$\{?(\w+)`).FindAllSubmatch(content, -1) {
		if !slices.Contains(known, string(use[1])) {
			return fmt.Errorf("%s is not defined", use[0])
		}
	}
	return nil
}

func lintPanel(p *dashboard.Panel) (faults []string) {
	require := func(ok bool, fault string) {
		if !ok {
			faults = append(faults, fault)
		}
	}
	set := func(text *string) bool { return text != nil && *text != "" }
	if p.FieldConfig == nil {
		return []string{"has no field configuration"}
	}
	defaults := p.FieldConfig.Defaults
	require(set(p.Title) && set(p.Description) && set(defaults.Unit), "lacks a title, a description or a unit")
	require(set(defaults.NoValue), "does not say why it is empty")
	if p.Type == "stat" {
		require(defaults.Thresholds != nil && defaults.Thresholds.Steps[0].Color != string(green), "is green when empty")
	}
	if p.Type == "timeseries" {
		require(defaults.Color != nil && defaults.Color.Mode != dashboard.FieldColorModeIdPaletteClassic, "paints its first series green")
	}
	if p.Type == "table" {
		for _, column := range p.FieldConfig.Overrides {
			require(column.Properties[0].Id == "noValue", "shows the text of an empty table in an empty cell")
		}
	}
	style, err := json.Marshal(p.FieldConfig)
	givesVerdict := p.Type != "timeseries" && regexp.MustCompile(`"(green|orange|red)"`).Match(style)
	require(err == nil, "has a field configuration that is not JSON")
	require(p.Datasource != nil && p.Datasource.Equals(datasource()), "ignores the data source variable")
	for _, link := range defaults.Links {
		require(slices.ContainsFunc(boards(), func(b board) bool {
			return set(link.Url) && strings.HasPrefix(*link.Url, "/d/"+b.name.uid()+"?")
		}), "has a broken link")
	}
	require(len(p.Targets) > 0, "has no query")
	selector := regexp.MustCompile(`\b(?:kubelog_\w+|up)\b(\{job=~"\$job", cluster=~"\$cluster", instance=~"\$instance")?`)
	for i, target := range p.Targets {
		var query prometheus.Dataquery
		encoded, err := json.Marshal(target)
		require(err == nil && strictFaults(query.UnmarshalJSONStrict(encoded)) == nil, "has a query that is not for Prometheus")
		require(set(query.RefId) && *query.RefId == refID(i), "has a wrong refId")
		require(!strings.Contains(query.Expr, "rate("), "shows events as a rate, not as a count")
		require(!strings.Contains(query.Expr, "vector("), "makes up a value, which hides a missing exporter")
		require(!strings.Contains(query.Expr, "histogram_quantile(0"), "shows a percentile of slow requests only")
		require(!givesVerdict || strings.Contains(query.Expr, "kubelog_condition"), "judges by something other than the conditions")
		require(!strings.Contains(query.Expr, "(instance"), "merges the nodes of one name in different clusters")
		require(!strings.Contains(query.Expr, "$__interval") || set(p.Interval), "has steps that may be shorter than a scrape")
		for _, match := range selector.FindAllStringSubmatch(query.Expr, -1) {
			namesPeers := match[0] == "kubelog_etcd_member_info"
			require(match[1] != "" || namesPeers, "reads "+match[0]+" from more than the chosen nodes")
		}
	}
	return faults
}
