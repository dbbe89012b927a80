package render

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

const screenWidth = 100

// style is the parameter of an SGR escape.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "1;36"
)

// styled is a piece of text and how it looks.
type styled struct {
	style style
	text  string
}

func (s style) of(text string) styled { return styled{style: s, text: text} }

// terminal lays out text in screenWidth columns.
type terminal struct {
	colour bool
	out    strings.Builder
}

func width(text string) int { return utf8.RuneCountInString(text) }

func (t *terminal) paint(piece styled) string {
	if !t.colour || piece.style == plain || piece.text == "" {
		return piece.text
	}
	return "\x1b[" + string(piece.style) + "m" + piece.text + "\x1b[0m"
}

func (t *terminal) blankLine() { t.out.WriteByte('\n') }

func (t *terminal) section(title string) {
	t.blankLine()
	t.paragraph(bold.of(title))
}

func (t *terminal) paragraph(body styled) { t.item(styled{}, body) }

// item writes a paragraph after a lead, with later lines indented as far.
func (t *terminal) item(lead, body styled) { t.timedItem(lead, "", body) }

// timedItem is an item with a time, if there is one, between its lead and its paragraph.
func (t *terminal) timedItem(lead styled, clock string, body styled) {
	if clock != "" {
		clock += "  "
	}
	indent := width(lead.text + clock)
	start := t.paint(lead) + t.paint(dim.of(clock))
	for _, line := range wrap(body.text, screenWidth-indent) {
		t.out.WriteString(start + t.paint(body.style.of(line)) + "\n")
		start = spaces(indent).text
	}
}

func spaces(n int) styled { return plain.of(strings.Repeat(" ", n)) }

// wrap never splits a word, so that a path can be copied, nor a number from its unit.
func wrap(text string, columns int) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		isUnit := slices.Contains([]string{"ms", "s", "min", "h"}, strings.TrimRight(word, ".,;:)"))
		if isUnit && len(words) > 0 {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
	}
	var lines []string
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// table writes rows in aligned columns, and leaves out a column that is empty throughout.
// A row of one cell stands outside the columns.
func (t *terminal) table(firstRow style, rows [][]string) {
	const padding = 2
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, padding, ' ', tabwriter.DiscardEmptyColumns)
	for _, row := range rows {
		if len(row) > 1 {
			fmt.Fprintln(columns, strings.Join(row, "\v"))
		}
	}
	_ = columns.Flush() // A strings.Builder takes everything.

	look := firstRow
	rest := aligned.String()
	for _, row := range rows {
		line := row[0]
		if len(row) > 1 {
			line, rest, _ = strings.Cut(rest, "\n")
		}
		t.out.WriteString(t.paint(look.of("  "+strings.TrimRight(line, " "))) + "\n")
		look = plain
	}
}
