package report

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
	document
	Policy string
	Style  template.CSS
	Script template.JS

	Range, Narrowed, Folder, Read string
	Inconclusive                  bool
	Headlines                     []finding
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
	trace
	Title, Clock, Where string
	Bars                []waterfallStep
}

type waterfallStep struct {
	step
	bar
	Indent int
}

// WriteHTML writes the report as one page that needs nothing else, and whose
// content security policy lets it load nothing else.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"label": Severity.label,
		// Only next steps are split, as they hold no log text.
		"ticked": func(text string) []string { return strings.Split(text, "`") },
		"odd":    func(i int) bool { return i%2 == 1 },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	p := page{
		document: r.doc,
		Policy:   fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'", hash(pageCSS), hash(pageJS)),
		Style:    template.CSS(pageCSS), Script: template.JS(pageJS),
		Inconclusive: r.doc.inconclusive(), Headlines: r.doc.headlines(),
		Range: r.timeRange(), Narrowed: r.narrowed(), Folder: r.words.folder,
		Read:     counted(r.doc.Totals.Records, "record") + either(len(r.doc.Sources) > 0, " from "+listFirst(r.versions(), 2*inlineSources), ""),
		Requests: convert(r.doc.SlowestRequests, r.waterfall), OtherTraces: convert(r.doc.SlowestOther, r.waterfall),
		Grids: append(r.grids(), r.sourceGrid()),
	}
	whole := r.chart("All events", r.whole)
	p.Charts = []chart{whole}
	if r.closeUp != nil {
		p.Charts = []chart{r.chart("Close-up, "+r.words.when(r.closeUp.span), *r.closeUp), whole}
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

func (r *Report) chart(title string, t timeline) chart {
	c := chart{Title: title, Ticks: ticks(t.span)}
	origin := timeOf(t.span.Start)
	for i, l := range t.lanes {
		if len(l.Marks) == 0 {
			continue
		}
		style := laneStyles[i]
		var count, most uint64
		var longest seconds
		for _, m := range l.Marks {
			count, most, longest = count+m.Count, max(most, m.Count), max(longest, m.Longest)
		}
		drawn := chartLane{Kind: l.Kind, Label: style.label, Total: either(longest > 0, "up to "+longest.String(), number(count))}
		for _, m := range l.Marks {
			b := placed(m.Start.Sub(origin), m.End.Sub(origin), t.span.Duration())
			const lowest = 25
			switch {
			case style.byLength:
				b.Height = max(lowest, math.Round(percent(float64(m.Longest), float64(longest))))
			case style.byCount:
				b.Height = max(lowest, math.Round(percent(float64(m.Count), float64(most))))
			}
			b.Y = 100 - b.Height
			b.Hint = fmt.Sprintf("%s: %s %s", style.label, number(m.Count), r.words.when(m.interval()))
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
func ticks(span interval) []tick {
	const day, most, edge = 24 * time.Hour, 7, 4
	length := span.Duration()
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
	start := timeOf(span.Start)
	for t := start.Truncate(every); !t.After(timeOf(span.End)); t = t.Add(every) {
		if x := percent(float64(t.Sub(start)), float64(length)); x >= edge && x <= 100-edge {
			ticks = append(ticks, tick{x, t.Format(layout)})
		}
	}
	return ticks
}

func (r *Report) waterfall(t trace) waterfall {
	const deepest = 4
	return waterfall{
		trace: t, Title: t.title(), Clock: r.words.clock(t.Start), Where: r.words.where(t.Location),
		Bars: convert(t.Steps, func(s step) waterfallStep {
			return waterfallStep{s, placed(time.Duration(s.Offset), time.Duration(s.Offset+s.Duration), time.Duration(t.Duration)), min(s.Depth, deepest)}
		}),
	}
}
