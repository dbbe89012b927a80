package render

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/page.css
	styleSheet string
	//go:embed page/tables.js
	tablesScript string
	//go:embed page/timeline.js
	timelineScript string
	//go:embed page/references.js
	referencesScript string
)

// maxPageRows is the most rows of a table that a page shows. The JSON has them all.
const maxPageRows = 200

// page is what page.html shows. Bars are SVG with positions in percent, so
// that they stretch, need no script, and need no inline style.
type page struct {
	*report.Report
	Policy string
	Style  template.CSS
	Script template.JS
	// Controls are those of the server that serves the page, if one does.
	Controls template.HTML

	Range, Narrowed, Read string
	Inconclusive          bool
	// Short is what the button copies.
	Short        string
	ExcerptReach int
	Contents     []link

	// Stories lead the page, and OtherStories are folded.
	Stories, OtherStories []story
	Articles              []article
	Charts                []chart
	// LeadingTables come before the findings.
	LeadingTables, Tables  []pageTable
	Requests, OtherTraces  []waterfall
	SourceTable, FileTable pageTable
}

type link struct{ ID, Label string }

// article is a finding in full.
type article struct {
	report.Finding
	Times string
}

// pageTable is the first rows of a grid.
type pageTable struct {
	grid
	Size string
}

// HTML writes the report as one page that needs nothing else, and whose
// content security policy lets it load nothing else.
func HTML(w io.Writer, finished *report.Report) error { return ServedHTML(w, finished, "") }

// ServedHTML is HTML with a server's links and forms at its top.
func ServedHTML(w io.Writer, finished *report.Report, controls template.HTML) error {
	functions := template.FuncMap{
		"label": severityLabel,
		"join":  strings.Join,
		"odd":   func(i int) bool { return i%2 == 1 },
		// Only a next step marks code with backticks, as it alone holds no log text.
		"wordsAndCode": func(advice string) []string { return strings.Split(advice, "`") },
		"lower":        strings.ToLower,
	}
	parsed, err := template.New("page.html").Funcs(functions).ParseFS(templates, "page/*.html")
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, view{finished}.page(controls)); err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

func (v view) page(controls template.HTML) page {
	script := tablesScript + timelineScript + referencesScript
	formAction := "'none'"
	if controls != "" {
		formAction = "'self'"
	}
	p := page{
		Report: v.Report,
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action %s",
			hash(styleSheet), hash(script), formAction),
		Controls:     controls,
		Style:        template.CSS(styleSheet),
		Script:       template.JS(script),
		Range:        v.timeRange(),
		Narrowed:     v.narrowed(),
		Read:         v.read(),
		Inconclusive: v.isInconclusive(),
		Articles:     convert(v.Findings, v.article),
		Charts:       v.charts(),
		Requests:     convert(v.SlowestRequests, v.waterfall),
		OtherTraces:  convert(v.SlowestOther, v.waterfall),
		SourceTable:  tableOf(v.sourceGrid()),
		FileTable:    tableOf(v.fileGrid()),
	}
	for _, g := range v.grids() {
		if g.leads {
			p.LeadingTables = append(p.LeadingTables, tableOf(g))
		} else {
			p.Tables = append(p.Tables, tableOf(g))
		}
	}
	stories := v.stories()
	// More would push the timeline and the first tables too far down.
	const unfolded = 1
	p.Stories = firstOf(stories, unfolded)
	p.OtherStories = stories[len(p.Stories):]
	p.Short = v.short(firstOf(stories, maxStories))
	p.ExcerptReach = report.ExcerptReach
	p.Contents = p.contents()
	return p
}

// short is the report in a few lines, for a ticket or a chat.
func (v view) short(stories []story) string {
	lines := []string{"Control-plane report, " + v.timeRange(), v.Summary}
	for _, told := range stories {
		lines = append(lines, "", strings.ToUpper(severityLabel(told.Severity))+" "+told.Heading, "Cause: "+told.Cause[0])
		if len(told.Changes) > 0 && told.Changes[0].Linked {
			lines = append(lines, "Changed: "+told.Changed[0])
		}
		if told.NextStep != "" {
			lines = append(lines, "Next: "+told.NextStep)
		}
	}
	if len(v.BlindSpots) > 0 {
		lines = append(lines, "", "The report lists "+wording.Count(len(v.BlindSpots), "thing")+" that these logs cannot show.")
	}
	return strings.Join(lines, "\n")
}

func hash(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (v view) article(finding report.Finding) article {
	return article{Finding: finding, Times: v.timesInIncidents(finding)}
}

func tableOf(g grid) pageTable {
	const worthCounting = 10
	table := pageTable{grid: g}
	switch {
	case len(g.Rows) > maxPageRows:
		table.Size = fmt.Sprintf("the first %d of %s", maxPageRows, wording.Count(len(g.Rows), "row"))
		table.Rows = g.Rows[:maxPageRows]
	case len(g.Rows) > worthCounting:
		table.Size = wording.Count(len(g.Rows), "row")
	}
	return table
}

// contents lists the sections that the page has, in their order.
func (p *page) contents() []link {
	var links []link
	add := func(exists bool, id, label string) {
		isListed := len(links) > 0 && links[len(links)-1].Label == label
		if exists && !isListed {
			links = append(links, link{ID: id, Label: label})
		}
	}
	add(true, "summary", "Summary")
	add(len(p.Charts) > 0, "timeline", "Timeline")
	for _, table := range p.LeadingTables {
		add(true, table.ID, table.Label)
	}
	add(len(p.Articles) > 0, "findings", "Findings")
	for _, table := range p.Tables {
		add(true, table.ID, table.Label)
	}
	add(len(p.Requests) > 0, "slowest", "Slowest traces")
	add(len(p.OtherTraces) > 0, "other-traces", "Slowest traces")
	add(true, p.SourceTable.ID, p.SourceTable.Label)
	return links
}
