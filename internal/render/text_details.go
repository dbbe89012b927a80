package render

import (
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How many rows of a table, and how many entries of two lines, a terminal gets.
const (
	screenRows    = 8
	screenEntries = 5
)

func (s *screen) writeUnexplained() {
	if len(s.Unexplained) == 0 {
		return
	}
	s.section(unexplainedTitle)
	for _, pattern := range firstOf(s.Unexplained, screenEntries) {
		about := fmt.Sprintf("%s, %s from %s, %s %s, first at %s:", pattern.Component, pattern.Severity, pattern.Caller,
			wording.Times(pattern.Count), s.Notation.When(pattern.Period), s.Notation.Where(pattern.First))
		s.item(dim.of(" - "), dim.of(about))
		s.item(spaces(len(" - ")), plain.of(pattern.Example))
	}
	s.writeMore(len(s.Unexplained)-screenEntries, "pattern")
}

func (s *screen) writeFindings() {
	for i, finding := range s.Findings {
		if i == 0 {
			s.section("Findings")
		} else {
			s.blankLine()
		}
		s.item(badge(finding.Severity), bold.of(finding.Title+"."))
		s.item(label(dim, "        -"), plain.of(s.timesInIncidents(finding)))
		for _, line := range finding.Evidence {
			s.item(label(dim, "        -"), plain.of(line))
		}
		s.item(label(bold, "    Next"), plain.of(finding.NextStep))
	}
}

func (s *screen) writeDetails() {
	s.writeFindings()
	s.writeUnexplained()
	for _, g := range s.grids() {
		if !g.pageOnly {
			s.writeGrid(g)
		}
	}
	if len(s.SlowestRequests) > 0 {
		s.section("Slowest requests")
	}
	for _, trace := range firstOf(s.SlowestRequests, screenEntries) {
		s.writeRequest(trace)
	}
	s.writeSources()
}

// writeSources also gives every file, so that each reference can be followed.
func (s *screen) writeSources() {
	const most = 50
	if len(s.Sources) == 0 {
		return
	}
	s.section("Sources")
	s.table(plain, convert(firstOf(s.Sources, most), func(source report.Source) []string {
		version := source.Version
		if version == parser.Unknown {
			version = "version unknown"
		}
		var traces string
		if source.Traces != "" {
			traces = "traces " + source.Traces
		}
		return []string{source.Node, string(source.Component), version, traces, s.Notation.Log(source.Name, source.Emitter)}
	}))
	s.writeMore(len(s.Sources)-most, "row")

	files := s.fileGrid()
	s.section(files.Title)
	s.table(plain, convert(files.Rows, func(row []field) []string { return []string{row[0].Text, row[1].Text} }))
}

func (s *screen) writeRequest(trace report.Trace) {
	lead := fmt.Sprintf("  %7s  ", trace.Duration)
	what := fmt.Sprintf("%s %s by %s (%s)", s.Notation.Clock(trace.Start), trace.Title(), trace.Request.Sender(), trace.Request.Cause)
	s.item(plain.of(lead), plain.of(what))

	where := s.Notation.Where(trace.Location)
	if trace.AuditID != "" {
		where = "audit id " + trace.AuditID + ", " + where
	}
	if trace.Request.Address != "" {
		where = "from " + trace.Request.Address + ", " + where
	}
	s.item(spaces(width(lead)), dim.of(where))
}

func (s *screen) writeGrid(g grid) {
	columns := slices.DeleteFunc(slices.Clone(g.Columns), func(c column) bool { return c.Long })
	rows := [][]string{convert(columns, func(c column) string { return c.Name })}
	for _, fields := range firstOf(g.Rows, screenRows) {
		rows = append(rows, convert(fields[:len(columns)], func(f field) string { return f.Text }))
	}

	// The first column holds the name from the log. One that the others leave no room for gets a line of its own.
	const shortestName, gap = 24, 2
	room := screenWidth - gap
	for i := 1; i < len(columns); i++ {
		widest := widestIn(rows, i)
		room -= gap + widest
		if columns[i].Numeric {
			for _, row := range rows {
				row[i] = fmt.Sprintf("%*s", widest, row[i])
			}
		}
	}
	var fitted [][]string
	for _, row := range rows {
		if width(row[0]) > max(room, shortestName) {
			fitted = append(fitted, []string{row[0]})
			row[0] = ""
		}
		fitted = append(fitted, row)
	}

	s.section(g.Title)
	s.table(dim, fitted)
	s.writeMore(len(g.Rows)-screenRows, "row")
}

func widestIn(rows [][]string, column int) int {
	widest := 0
	for _, row := range rows {
		widest = max(widest, width(row[column]))
	}
	return widest
}
