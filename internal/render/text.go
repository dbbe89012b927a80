package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// What fits a terminal, and the first screen of one.
const (
	screenWidth    = 100
	inlineSources  = 4
	inlineFindings = 2
	maxHeadlines   = 8
	screenRows     = 8
	screenRequests = 5
	screenSources  = 50
)

// style is the parameter of an SGR escape.
type style string

const (
	plain style = ""
	bold  style = "1"
	dim   style = "2"
)

func severityStyle(s report.Severity) style { return [...]style{"1;32", "1;36", "1;33", "1;31"}[s] }

func severityLabel(s report.Severity) string { return either(s == report.Info, "note", s.String()) }

// screen is the text of one report.
type screen struct {
	view
	colour bool
	out    strings.Builder
}

// Text writes the report for a terminal of 100 columns. Only a word that
// must stay whole to be copied, such as a path, makes a line longer.
func Text(w io.Writer, finished *report.Report, colour bool) error {
	r := view{finished}
	s := &screen{view: r, colour: colour}
	s.heading()
	s.out.WriteByte('\n')
	s.wrap("", plain, r.Summary, either(r.inconclusive(), bold, severityStyle(r.Severity)))
	// With many findings, their headlines and the blind spots make the first screen.
	if len(r.Findings) > inlineFindings {
		s.headlines()
		s.blindSpots()
		s.section("Evidence and next steps")
		s.findings()
	} else {
		s.findings()
		s.blindSpots()
	}
	if len(r.Findings) > 0 || len(r.Users) > 0 {
		s.tables()
	}
	_, err := io.WriteString(w, s.out.String())
	return err
}

// inconclusive is whether a report without findings must not be shown in green.
func (d view) inconclusive() bool {
	return d.Severity == report.None && (len(d.BlindSpots) > 0 || d.Totals.Records == 0)
}

func (s *screen) paint(text string, st style) string {
	if !s.colour || st == plain || text == "" {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

func width(text string) int { return utf8.RuneCountInString(text) }

// wrap writes text after a lead, with later lines indented as far.
func (s *screen) wrap(lead string, leadStyle style, text string, textStyle style) {
	indent := strings.Repeat(" ", width(lead))
	lead = s.paint(lead, leadStyle)
	line := ""
	for _, word := range unbreakable(text) {
		if line != "" && len(indent)+width(line)+1+width(word) > screenWidth {
			s.out.WriteString(lead + s.paint(line, textStyle) + "\n")
			lead, line = indent, ""
		}
		line += either(line == "", "", " ") + word
	}
	s.out.WriteString(lead + s.paint(line, textStyle) + "\n")
}

// unbreakable splits text into words, and keeps each unit with its number.
func unbreakable(text string) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if len(words) > 0 && slices.Contains([]string{"ms", "s", "min", "h"}, strings.TrimRight(word, ".,;:)")) {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
	}
	return words
}

func (s *screen) section(title string) { s.out.WriteString("\n" + s.paint(title, bold) + "\n") }

func (s *screen) heading() {
	s.wrap("", plain, "Control-plane report, "+s.timeRange(), bold)
	if narrowed := s.narrowed(); narrowed != "" {
		s.wrap("", plain, narrowed, plain)
	}
	read := "Read " + wording.Count(s.Totals.Records, "record") + either(s.Notation.Folder == "", "", " in "+s.Notation.Folder)
	if len(s.Sources) > inlineSources {
		s.wrap("", plain, read+" from "+wording.First(s.versions(), 2*inlineSources)+".", plain)
		return
	}
	s.wrap("", plain, read, plain)
	s.sources()
}

func (s *screen) sources() {
	sources := s.Sources[:min(len(s.Sources), screenSources)]
	s.aligned(make([]column, 4), convert(sources, func(src report.Source) []string {
		return []string{
			string(src.Component), either(src.Version == parser.Unknown, "version unknown", src.Version),
			either(src.Traces == "", "", "traces "+src.Traces), s.Notation.Log(src.Name, src.Emitter),
		}
	}), plain)
	s.more(len(s.Sources) - len(sources))
}

func (s *screen) lead(i int) string {
	digits := len(fmt.Sprint(len(s.Findings)))
	return fmt.Sprintf("%*d %-8s  ", digits+1, i+1, strings.ToUpper(severityLabel(s.Findings[i].Severity)))
}

// headlines returns the findings for the first screen. Where there are many,
// notes give way to warnings, and to the blind spots that follow.
func (d view) headlines() []report.Finding {
	if len(d.Findings) <= maxHeadlines {
		return d.Findings
	}
	first := d.Findings[:maxHeadlines]
	if note := slices.IndexFunc(first, func(f report.Finding) bool { return f.Severity == report.Info }); note > 0 {
		return first[:note]
	}
	return first
}

func (s *screen) headlines() {
	headlines := s.view.headlines()
	for i, f := range headlines {
		s.wrap(s.lead(i), severityStyle(f.Severity), f.Title+".", plain)
	}
	if rest := len(s.Findings) - len(headlines); rest > 0 {
		s.wrap(strings.Repeat(" ", len(s.lead(0))), plain, "and "+wording.Number(rest)+" more below", dim)
	}
}

func (s *screen) findings() {
	for i, f := range s.Findings {
		if i > 0 || len(s.Findings) <= inlineFindings {
			s.out.WriteByte('\n')
		}
		s.wrap(s.lead(i), severityStyle(f.Severity), f.Title+".", bold)
		for _, line := range f.Evidence {
			s.wrap("   - ", dim, line, plain)
		}
		s.wrap("   Next: ", bold, f.NextStep, plain)
	}
}

func (s *screen) blindSpots() {
	if len(s.BlindSpots) > 0 {
		s.section("What these logs cannot show")
	}
	for _, b := range s.BlindSpots {
		s.wrap(" - ", dim, b.Text+" "+b.Remedy, plain)
	}
}

func (s *screen) tables() {
	for _, g := range s.grids() {
		if !g.pageOnly {
			s.table(g)
		}
	}
	if traces := s.SlowestRequests; len(traces) > 0 {
		s.section("Slowest requests")
		for _, t := range traces[:min(len(traces), screenRequests)] {
			lead := fmt.Sprintf("  %7s  ", t.Duration)
			s.wrap(lead, plain, fmt.Sprintf("%s %s by %s (%s)", s.Notation.Clock(t.Start), t.Title(), t.Request.Sender(), t.Request.Cause), plain)
			s.wrap(strings.Repeat(" ", len(lead)), plain, either(t.AuditID == "", "", "audit id "+t.AuditID+", ")+s.Notation.Where(t.Location), dim)
		}
	}
	if len(s.Sources) > inlineSources {
		s.section("Sources")
		s.sources()
	}
}

func (s *screen) table(g grid) {
	// Long columns come last.
	columns := slices.DeleteFunc(slices.Clone(g.Columns), func(c column) bool { return c.Long })
	lines := [][]string{convert(columns, func(c column) string { return c.Name })}
	for _, fields := range g.Rows[:min(len(g.Rows), screenRows)] {
		lines = append(lines, convert(fields[:len(columns)], func(f field) string { return f.Text }))
	}
	// The first column holds the name from the log, and gives way to the others.
	const shortestName = 24
	room := screenWidth - 2*len(columns)
	for _, w := range columnWidths(lines)[1:] {
		room -= w
	}
	for _, line := range lines {
		if name, room := []rune(line[0]), max(room, shortestName); len(name) > room {
			line[0] = string(name[:room-1]) + "…"
		}
	}
	s.section(g.Title)
	s.aligned(columns, lines, dim)
	s.more(len(g.Rows) - screenRows)
}

func (s *screen) more(rows int) {
	if rows > 0 {
		s.wrap("  ", plain, "and "+wording.Count(rows, "more row")+" in --output=html or json", dim)
	}
}

func columnWidths(lines [][]string) []int {
	var widths []int
	for _, line := range lines {
		for i, text := range line {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(text))
		}
	}
	return widths
}

func (s *screen) aligned(columns []column, lines [][]string, first style) {
	widths := columnWidths(lines)
	for i, line := range lines {
		var text strings.Builder
		for j, cell := range line {
			if widths[j] > 0 {
				fmt.Fprintf(&text, "  %*s", either(columns[j].Numeric, widths[j], -widths[j]), cell)
			}
		}
		s.out.WriteString(s.paint(strings.TrimRight(text.String(), " "), either(i == 0, first, plain)) + "\n")
	}
}
