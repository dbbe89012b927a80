package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Up to so many sources and findings are written out in full on the first screen.
const (
	inlineSources  = 4
	inlineFindings = 2
)

// screen is the text of one report.
type screen struct {
	view
	terminal
}

// Text writes the report for a terminal of 100 columns. Only a word that
// must stay whole to be copied, such as a path, makes a line longer.
func Text(w io.Writer, finished *report.Report, colour bool) error {
	s := &screen{view: view{finished}, terminal: terminal{colour: colour}}
	s.writeHeading()
	s.writeSummary()
	s.writeIncidents()
	// With many findings, their headlines and the blind spots make the first screen.
	if len(s.Findings) > inlineFindings {
		s.writeHeadlines()
		s.writeBlindSpots()
		s.writeFindings("Evidence and next steps")
	} else {
		s.writeFindings("Findings")
		s.writeBlindSpots()
	}
	s.writeUnexplained()
	if len(s.Findings) > 0 || len(s.Users) > 0 {
		s.writeDetails()
	}
	_, err := io.WriteString(w, s.out.String())
	return err
}

func severityStyle(s report.Severity) style {
	return [...]style{report.None: green, report.Info: cyan, report.Warning: yellow, report.Critical: red}[s]
}

// numbered gives " 3 WARNING   ", as wide for every item of a list of this length.
func numbered(number, length int, severity report.Severity) styled {
	digits := len(strconv.Itoa(length))
	return severityStyle(severity).of(fmt.Sprintf(" %*d %-8s  ", digits, number, strings.ToUpper(severityLabel(severity))))
}

func (s *screen) writeHeading() {
	s.paragraph(bold.of("Control-plane report, " + s.timeRange()))
	s.paragraph(plain.of(s.narrowed()))
	read := "Read " + wording.Count(s.Totals.Records, "record")
	if s.Notation.Folder != "" {
		read += " in " + s.Notation.Folder
	}
	if len(s.Sources) > inlineSources {
		s.paragraph(plain.of(read + " from " + s.versions() + "."))
		return
	}
	s.paragraph(plain.of(read))
	s.writeSources()
}

func (s *screen) writeSources() {
	const most = 50
	s.table(plain, convert(firstOf(s.Sources, most), func(source report.Source) []string {
		version := source.Version
		if version == parser.Unknown {
			version = "version unknown"
		}
		var traces string
		if source.Traces != "" {
			traces = "traces " + source.Traces
		}
		return []string{string(source.Component), version, traces, s.Notation.Log(source.Name, source.Emitter)}
	}))
	s.writeMore(len(s.Sources)-most, "row")
}

func (s *screen) writeSummary() {
	look := severityStyle(s.Severity)
	if s.isInconclusive() {
		look = bold
	}
	s.blankLine()
	s.paragraph(look.of(s.Summary))
}

func (s *screen) writeIncidents() {
	if len(s.Incidents) == 0 {
		return
	}
	s.section("Incidents")
	for _, incident := range s.worstIncidents(maxIncidents) {
		s.item(numbered(incident.Number, len(s.Incidents), incident.Severity), plain.of(incident.When+". "+incident.Title+"."))
		if changes := incident.OtherChanges(); changes != "" {
			s.item(dim.of("   - "), plain.of(changes))
		}
	}
	s.writeMore(len(s.Incidents)-maxIncidents, "incident")
}

func (s *screen) writeHeadlines() {
	s.section("Findings")
	var lead styled
	for i, finding := range s.headlines() {
		lead = numbered(i+1, len(s.Findings), finding.Severity)
		s.item(lead, plain.of(finding.Title+"."))
	}
	if more := s.moreFindings(); more != "" {
		s.item(spaces(width(lead.text)), dim.of("and "+more+" below"))
	}
}

func (s *screen) writeFindings(title string) {
	for i, finding := range s.Findings {
		if i == 0 {
			s.section(title)
		} else {
			s.blankLine()
		}
		s.item(numbered(i+1, len(s.Findings), finding.Severity), bold.of(finding.Title+"."))
		s.item(dim.of("   - "), plain.of(s.timesInIncidents(finding)))
		for _, line := range finding.Evidence {
			s.item(dim.of("   - "), plain.of(line))
		}
		s.item(bold.of("   Next: "), plain.of(finding.NextStep))
	}
}

func (s *screen) writeBlindSpots() {
	if len(s.BlindSpots) > 0 {
		s.section("What these logs cannot show")
	}
	for _, spot := range s.BlindSpots {
		s.item(dim.of(" - "), plain.of(spot.Text+" "+spot.Remedy))
	}
}

// writeMore says how many things were left out, if any were.
func (s *screen) writeMore(count int, noun string) {
	if count > 0 {
		s.item(spaces(2), dim.of("and "+wording.Count(count, "more "+noun)+" in --output=html or json"))
	}
}
