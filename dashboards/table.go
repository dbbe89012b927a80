package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

const tableHeight = 8

// A column of a table shows either a label of the rows or the values of a query. One without a title is hidden.
type column struct {
	title      string
	label      string
	expression string
	unit       unit
	states     []state
	// pixels is the width. The columns without one share what is left.
	pixels int
	order  order
}

// An order says how a column sorts the rows. Of several such columns, the last counts most.
type order string

const (
	largestFirst  order = "largest first"
	smallestFirst order = "smallest first"
)

// labelColumn gives a label whose values are short no more width than they need, which leaves the rest to long names.
func labelColumn(label string) column {
	known := map[string]column{
		"instance":        {title: "Node"},
		"component":       {pixels: 200},
		"severity":        {pixels: 90},
		"verb":            {pixels: 80},
		"operation":       {pixels: 95},
		"outcome":         {pixels: 115},
		"cause":           {pixels: 130},
		"reason":          {pixels: 190},
		"removed_release": {title: "Removed in", pixels: 110},
	}
	c := known[label]
	c.label = label
	if c.title == "" {
		c.title = strings.ToUpper(label[:1]) + label[1:]
	}
	return c
}

func numberColumn(title string, u unit, expression string) column {
	return column{title: title, unit: u, expression: expression, pixels: 20 + 8*max(len(title), 7)}
}

// ranking lists how much a counter grew in the time range, by some labels.
func (p panel) ranking(c counter, title string, by ...string) panel {
	return p.ranked(c.coverage, by, numberColumn(title, unitCount, c.grown(wholeRange(), by...)))
}

// slowest lists the time in a histogram over the time range, by some labels.
func (p panel) slowest(h counter, by ...string) panel {
	seconds := h.part("sum").grown(wholeRange(), by...)
	count := h.part("count").grown(wholeRange(), by...)
	return p.ranked(h.coverage, by,
		numberColumn("Total", unitSeconds, seconds),
		numberColumn("Count", unitCount, count),
		numberColumn("Mean", unitSeconds, seconds+"\n/ "+count))
}

// ranked is a table with the largest of its first numbers on top. It says "none" when there was coverage and no event.
func (p panel) ranked(c coverage, by []string, numbers ...column) panel {
	var columns []column
	for _, label := range by {
		columns = append(columns, labelColumn(label))
	}
	numbers[0].order = largestFirst
	for _, number := range numbers {
		number.expression += fmt.Sprintf("\nor on () label_replace(%s, %q, \"none\", \"\", \"\")", c.zero(), by[0])
		columns = append(columns, number)
	}
	return p.table(c.remedy, columns...)
}

// organize holds the options of Grafana's transformation of that name, by field.
type organize struct {
	Exclude map[string]bool   `json:"excludeByName"`
	Index   map[string]int    `json:"indexByName"`
	Rename  map[string]string `json:"renameByName"`
}

// sortBy holds the options of Grafana's transformation of that name, which heeds only one key.
type sortBy struct {
	Sort [1]sortKey `json:"sort"`
}

type sortKey struct {
	Field      string `json:"field"`
	Descending bool   `json:"desc"`
}

// table joins the queries of its columns on the labels that they share.
func (p panel) table(whenEmpty string, columns ...column) panel {
	view := table.NewPanelBuilder().
		MinWidth(80).
		CellHeight(common.TableCellHeightSm).
		Footer(common.NewTableFooterOptionsBuilder().Show(false).Reducer([]string{})).
		WithTransformation(dashboard.DataTransformerConfig{Id: "merge", Options: struct{}{}})
	options := organize{Exclude: map[string]bool{"Time": true}, Index: map[string]int{}, Rename: map[string]string{}}
	valueColumns := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.expression == "" })
	var queries []*prometheus.DataqueryBuilder
	for i, c := range columns {
		field := c.label
		if c.expression != "" {
			field = "Value"
			if len(valueColumns) > 1 {
				field += " #" + refID(len(queries))
			}
			queries = append(queries, instantQuery(c.expression).Format(prometheus.PromQueryFormatTable))
		}
		if c.order != "" {
			key := sortKey{Field: field, Descending: c.order == largestFirst}
			view.WithTransformation(dashboard.DataTransformerConfig{Id: "sortBy", Options: sortBy{Sort: [1]sortKey{key}}})
		}
		if c.title == "" {
			options.Exclude[field] = true
			continue
		}
		options.Index[field] = i
		options.Rename[field] = c.title
		view.OverrideByName(c.title, c.properties())
	}
	view.WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: options})
	return p.with(view, tableHeight, whenEmpty, queries...)
}

func (c column) properties() []dashboard.DynamicConfigValue {
	// An empty cell would otherwise show the text of an empty table.
	properties := []dashboard.DynamicConfigValue{{Id: "noValue", Value: "-"}}
	add := func(property dashboard.DynamicConfigValue) { properties = append(properties, property) }
	if c.label != "" {
		// A label such as the release 1.30 is no number.
		add(dashboard.DynamicConfigValue{Id: "unit", Value: "string"})
	}
	if c.unit != "" {
		add(dashboard.DynamicConfigValue{Id: "unit", Value: c.unit})
		add(dashboard.DynamicConfigValue{Id: "decimals", Value: c.unit.decimals()})
	}
	if c.pixels > 0 {
		add(dashboard.DynamicConfigValue{Id: "custom.width", Value: c.pixels})
	}
	if len(c.states) > 0 {
		add(fixedColor(plain))
		add(dashboard.DynamicConfigValue{Id: "mappings", Value: mappings(c.states)})
		add(dashboard.DynamicConfigValue{Id: "custom.align", Value: common.FieldTextAlignmentLeft})
		add(dashboard.DynamicConfigValue{Id: "custom.cellOptions", Value: common.NewTableColorTextCellOptions()})
	}
	return properties
}
