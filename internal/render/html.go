package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// page is what page.html shows. Bars are SVG with positions in percent, so
// that they stretch, need no script, and need no inline style.
type page struct {
	*report.Report
	Policy string
	Style  template.CSS
	Script template.JS

	Range, Narrowed, Folder, Read string
	Inconclusive                  bool
	Headlines                     []report.Finding
	Charts                        []chart
	Requests, OtherTraces         []waterfall
	Grids                         []grid
}

type chart struct {
	Title string
	Ticks []tick
	Lanes []chartLane
}

type tick struct {
	X     float64
	Label string
}

type chartLane struct {
	Kind, Label, Total string
	Bars               []bar
}

type bar struct {
	X, Y, Width, Height float64
	Hint                string
}

type waterfall struct {
	report.Trace
	Clock, Where string
	Bars         []waterfallStep
}

type waterfallStep struct {
	report.Step
	bar
	Indent int
}

// HTML writes the report as one page that needs nothing else, and whose
// content security policy lets it load nothing else.
func HTML(w io.Writer, finished *report.Report) error {
	r := view{finished}
	t, err := template.New("page").Funcs(template.FuncMap{
		"label": severityLabel,
		// Only next steps are split, as they hold no log text.
		"ticked": func(text string) []string { return strings.Split(text, "`") },
		"odd":    func(i int) bool { return i%2 == 1 },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	p := page{
		Report: r.Report,
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'", hash(pageCSS), hash(pageJS)),
		Style:  template.CSS(pageCSS), Script: template.JS(pageJS),
		Inconclusive: r.inconclusive(), Headlines: r.headlines(),
		Range: r.timeRange(), Narrowed: r.narrowed(), Folder: r.Notation.Folder,
		Read:     wording.Count(r.Totals.Records, "record") + either(len(r.Sources) > 0, " from "+wording.First(r.versions(), 2*inlineSources), ""),
		Requests: convert(r.SlowestRequests, r.waterfall), OtherTraces: convert(r.SlowestOther, r.waterfall),
		Grids: append(r.grids(), r.sourceGrid()),
	}
	whole := r.chart("All events", r.Axis, r.Timeline)
	p.Charts = []chart{whole}
	if r.CloseUp != nil {
		p.Charts = []chart{r.chart("Close-up, "+r.Notation.When(r.CloseUp.Axis), r.CloseUp.Axis, r.CloseUp.Lanes), whole}
	}
	p.Charts = slices.DeleteFunc(p.Charts, func(c chart) bool { return len(c.Lanes) == 0 })
	var out bytes.Buffer
	if err := t.Execute(&out, p); err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

func hash(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func percent(part, whole float64) float64 {
	return math.Round(min(max(part/max(whole, 1), 0), 1)*1e4) / 100
}

// placed returns a bar from start to end on an axis of the given length, wide enough to be seen.
func placed(start, end, length time.Duration) bar {
	const thinnest = 0.35
	x := min(percent(float64(start), float64(length)), 100-thinnest)
	return bar{X: x, Width: max(math.Round((percent(float64(end), float64(length))-x)*100)/100, thinnest), Height: 100}
}

func (r view) chart(title string, axis report.Period, lanes []report.Lane) chart {
	c := chart{Title: title, Ticks: ticks(axis)}
	origin := axis.Start
	for _, l := range lanes {
		if len(l.Marks) == 0 {
			continue
		}
		var most uint64
		var longest report.Seconds
		for _, m := range l.Marks {
			most, longest = max(most, m.Count), max(longest, m.Longest)
		}
		drawn := chartLane{Kind: l.Kind, Label: l.Label, Total: l.Figure}
		for _, m := range l.Marks {
			b := placed(m.Start.Sub(origin), m.End.Sub(origin), axis.Length())
			const lowest = 25
			switch {
			case l.Height == report.HeightByLongest:
				b.Height = max(lowest, math.Round(percent(float64(m.Longest), float64(longest))))
			case l.Height == report.HeightByCount:
				b.Height = max(lowest, math.Round(percent(float64(m.Count), float64(most))))
			}
			b.Y = 100 - b.Height
			b.Hint = fmt.Sprintf("%s: %s %s", l.Label, wording.Number(m.Count), r.Notation.When(m.Period))
			if m.Longest > 0 {
				b.Hint += either(m.Count > 1, ", the longest ", ", ") + m.Longest.String()
			}
			drawn.Bars = append(drawn.Bars, b)
		}
		c.Lanes = append(c.Lanes, drawn)
	}
	return c
}

// ticks returns a few round times, clear of the edges.
func ticks(span report.Period) []tick {
	const day, most, edge = 24 * time.Hour, 7, 4
	length := span.Length()
	every := (length/most/day + 1) * day
	for _, n := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600} {
		if length/(n*time.Second) < most {
			every = n * time.Second
			break
		}
	}
	layout := time.TimeOnly
	switch {
	case length > 180*day:
		layout = time.DateOnly
	case every >= day:
		layout = "Jan 2"
	case length > day:
		layout = "Jan 2 15h"
	case every >= time.Minute:
		layout = "15:04"
	}
	var ticks []tick
	start := span.Start
	for t := start.Truncate(every); !t.After(span.End); t = t.Add(every) {
		if x := percent(float64(t.Sub(start)), float64(length)); x >= edge && x <= 100-edge {
			ticks = append(ticks, tick{x, t.Format(layout)})
		}
	}
	return ticks
}

func (r view) waterfall(t report.Trace) waterfall {
	const deepest = 4
	return waterfall{
		Trace: t, Clock: r.Notation.Clock(t.Start), Where: r.Notation.Where(t.Location),
		Bars: convert(t.Steps, func(s report.Step) waterfallStep {
			return waterfallStep{s, placed(time.Duration(s.Offset), time.Duration(s.Offset+s.Duration), time.Duration(t.Duration)), min(s.Depth, deepest)}
		}),
	}
}
