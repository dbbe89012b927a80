package report

import (
	"fmt"
	"slices"
)

// Doubt is a blind spot that showed as the logs were read.
type Doubt struct {
	Kind string
	// Format has a %s for each of the Logs, and no other text of the input.
	Format string
	Logs   []string
	Remedy string
}

// Text fills in the logs, as show names them.
func (d Doubt) Text(show func(log string) string) string {
	return fmt.Sprintf(d.Format, convert(d.Logs, func(log string) any { return show(log) })...)
}

// ReportWith returns the Report with the doubts as its first blind spots, since they bear on all of it.
func (b *Builder) ReportWith(doubts []Doubt) *Report {
	r := b.Report()
	notation := Notation{Folder: b.folder}
	show := func(log string) string { return b.redactor.File(notation.Log(clean(log, longestPath), "")) }
	spots := convert(doubts, func(d Doubt) BlindSpot { return BlindSpot{Kind: d.Kind, Text: d.Text(show), Remedy: d.Remedy} })
	r.BlindSpots = slices.Insert(r.BlindSpots, 0, spots...)
	return r
}
