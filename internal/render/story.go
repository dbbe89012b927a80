package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// How many incidents are told in full, and how much of each.
const (
	maxStories  = 3
	maxFollowed = 4
	maxSuffered = 3
)

// story is an incident as the text and the page tell it.
type story struct {
	report.Incident
	// Heading gives "Incident 2 of 3, 10:08:44 to 10:09:23 (39.0 s)". Numbers follow the order of time.
	Heading  string
	Chapters []chapter
}

// chapter answers one question about an incident.
type chapter struct {
	Label string
	Lines []storyLine
}

// storyLine is a sentence, with its time if it has one.
type storyLine struct{ Clock, Text string }

// stories returns the worst incident first, and of two that are as severe the later.
func (v view) stories() []story {
	var stories []story
	for i := range slices.Backward(v.Incidents) {
		stories = append(stories, v.story(i))
	}
	slices.SortStableFunc(stories, func(a, b story) int { return cmp.Compare(b.Severity, a.Severity) })
	return stories
}

func (v view) story(index int) story {
	in := v.Incidents[index]
	s := story{Incident: in, Heading: v.span(in.Period)}
	if len(v.Incidents) > 1 {
		s.Heading = fmt.Sprintf("Incident %d of %d, %s", index+1, len(v.Incidents), s.Heading)
	}
	if in.MayGoOn {
		s.Heading += ", up to the end of the logs"
	}
	tell := func(role report.Role, most int) []storyLine {
		parts := slices.DeleteFunc(slices.Clone(in.Parts), func(p report.Part) bool { return p.Role != role })
		told := firstOf(parts, most)
		slices.SortStableFunc(told, func(a, b report.Part) int { return a.Start.Compare(b.Start) })
		return convert(told, v.partLine)
	}
	chapters := []chapter{
		{Label: "Cause", Lines: untimed(in.Cause...)},
		{Label: "Changed", Lines: untimed(in.Changed...)},
		{Label: "Followed", Lines: tell(report.Followed, maxFollowed)},
		{Label: "Suffered", Lines: append(tell(report.Affected, maxSuffered), untimed(in.Users)...)},
		{Label: "Elsewhere", Lines: untimed(in.Elsewhere)},
		{Label: "Proof", Lines: untimed(in.Proof...)},
	}
	s.Chapters = slices.DeleteFunc(chapters, func(c chapter) bool { return len(c.Lines) == 0 })
	return s
}

func (v view) partLine(part report.Part) storyLine {
	if part.Start.IsZero() {
		return storyLine{Text: part.Sentence()}
	}
	return storyLine{Clock: v.Notation.Clock(part.Start), Text: part.Sentence()}
}

// untimed leaves out a sentence that is empty.
func untimed(sentences ...string) []storyLine {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return sentence == "" })
	return convert(sentences, func(sentence string) storyLine { return storyLine{Text: sentence} })
}

// span gives "10:08:44 to 10:09:23 (39.0 s)".
func (v view) span(p report.Period) string {
	start := v.Notation.Clock(p.Start)
	end := v.Notation.Clock(p.End)
	if start == end {
		return start
	}
	return fmt.Sprintf("%s to %s (%s)", start, end, wording.Duration(p.Length()))
}
