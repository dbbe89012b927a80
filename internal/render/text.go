package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// TextOptions say how to write the text.
type TextOptions struct {
	Colour bool
	// Details adds every finding, the tables, and the file behind each reference.
	Details bool
}

// The lines that the text without details aims at. The worst incident and the blind spots may take more.
const (
	linesIfHealthy = 15
	linesIfNot     = 60
)

// brevity says how much a screen tells of what it could leave out.
type brevity struct {
	stories, notes, blindSpots int
	remedies                   bool
}

// screen is the text of one report.
type screen struct {
	view
	terminal
	brevity
}

// Text writes the report for a terminal of 100 columns. Only a word that
// must stay whole to be copied, such as a path, makes a line longer.
func Text(w io.Writer, finished *report.Report, options TextOptions) error {
	v := view{finished}
	if options.Details {
		s := v.screen(options.Colour, brevity{stories: len(v.Incidents), blindSpots: len(v.BlindSpots), remedies: true})
		s.writeDetails()
		_, err := io.WriteString(w, s.out.String())
		return err
	}
	_, err := io.WriteString(w, v.briefText(options.Colour))
	return err
}

// briefText returns the fullest text that fits its lines, or else the shortest.
func (v view) briefText(colour bool) string {
	const notes, blindSpots = 3, 12
	room := linesIfHealthy
	if v.Severity >= report.Warning {
		room = linesIfNot
	}
	var text string
	for _, b := range []brevity{
		{stories: maxStories, notes: notes, blindSpots: blindSpots, remedies: true},
		{stories: maxStories, notes: 1, blindSpots: blindSpots, remedies: true},
		{stories: maxStories, notes: 1, blindSpots: blindSpots},
		{stories: 2, notes: 1, blindSpots: blindSpots},
		{stories: 1, blindSpots: blindSpots},
	} {
		s := v.screen(colour, b)
		s.writeFooter()
		text = s.out.String()
		if strings.Count(text, "\n") <= room {
			break
		}
	}
	return text
}

func (v view) screen(colour bool, b brevity) *screen {
	s := &screen{view: v, terminal: terminal{colour: colour}, brevity: b}
	s.paragraph(bold.of("Control-plane report, " + s.timeRange()))
	s.paragraph(dim.of("Read " + s.read() + ". " + s.narrowed()))
	s.writeSummary()
	s.writeIncidents()
	s.writeNotes()
	s.writeBlindSpots()
	return s
}

func severityStyle(s report.Severity) style {
	return [...]style{report.None: green, report.Info: cyan, report.Warning: yellow, report.Critical: red}[s]
}

// label starts a line. All labels are equally wide, so that what follows them forms a column.
func label(look style, text string) styled { return look.of(fmt.Sprintf("%-10s", text)) }

func badge(severity report.Severity) styled {
	return label(severityStyle(severity), strings.ToUpper(severityLabel(severity)))
}

func (s *screen) writeSummary() {
	look := severityStyle(s.Severity)
	if s.isInconclusive() {
		look = bold
	}
	s.blankLine()
	s.paragraph(look.of(s.Summary))
}

// writeIncidents tells the worst in full, and gives a line each to some more.
func (s *screen) writeIncidents() {
	const mostListed = 5
	all := s.view.stories()
	told := 0
	for told < min(len(all), s.brevity.stories) && all[told].Severity >= report.Warning {
		s.writeStory(all[told])
		told++
	}
	if told > 0 && told < len(all) {
		s.blankLine()
	}
	for _, listed := range firstOf(all[told:], mostListed) {
		s.item(badge(listed.Severity), plain.of(listed.Heading+". "+listed.Cause[0]))
	}
	s.writeMore(len(all)-told-mostListed, "incident")
}

func (s *screen) writeStory(told story) {
	s.blankLine()
	s.item(badge(told.Severity), bold.of(told.Heading))
	for _, c := range told.Chapters {
		lead := label(bold, c.Label)
		for _, line := range c.Lines {
			s.timedItem(lead, line.Clock, plain.of(line.Text))
			lead = label(plain, "")
		}
	}
	s.item(label(bold, "Next"), plain.of(told.NextStep))
}

// writeNotes is for a report with nothing worse, and no incident.
func (s *screen) writeNotes() {
	if len(s.Incidents) > 0 {
		return
	}
	for _, finding := range firstOf(s.Findings, s.notes) {
		s.item(badge(finding.Severity), plain.of(finding.Title+"."))
	}
}

func (s *screen) writeBlindSpots() {
	if len(s.BlindSpots) > 0 {
		s.section("What these logs cannot show")
	}
	for _, spot := range firstOf(s.BlindSpots, s.blindSpots) {
		if s.remedies {
			spot.Text += " " + spot.Remedy
		}
		s.item(dim.of(" - "), plain.of(spot.Text))
	}
	s.writeMore(len(s.BlindSpots)-s.blindSpots, "blind spot")
}

func (s *screen) writeFooter() {
	var more []string
	if len(s.Findings) > 0 {
		more = append(more, "the evidence of "+wording.Count(len(s.Findings), "finding"))
	}
	hasRemedy := func(spot report.BlindSpot) bool { return spot.Remedy != "" }
	if !s.remedies && slices.ContainsFunc(s.BlindSpots, hasRemedy) {
		more = append(more, "how to see more")
	}
	s.blankLine()
	s.paragraph(dim.of("--details adds " + wording.And(append(more, "the tables", "the files")) + "."))
}

// writeMore says how many things were left out, if any were.
func (s *screen) writeMore(count int, noun string) {
	if count > 0 {
		s.item(spaces(2), dim.of("and "+wording.Count(count, "more "+noun)+" in --output=html or json"))
	}
}
