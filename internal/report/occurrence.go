package report

import (
	"cmp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
)

// occurrence is what all events have in common.
type occurrence struct {
	// span is zero if the event has no usable time.
	span     facts.Interval
	location Location
	took     time.Duration
	failed   bool
	// text is raw log text. Whatever keeps it must clean it.
	text string
}

// setSpan makes the occurrence something that took time.
func (o *occurrence) setSpan(start time.Time, took time.Duration) {
	o.span = facts.Lasting(start, took)
	o.took = max(took, 0)
}

// sample is an occurrence that is kept, to be quoted or pointed at.
type sample struct {
	span     facts.Interval
	location Location
	took     time.Duration
	text     string
}

// sample leaves out the text, which is worth cleaning only once the sample is sure to be kept.
func (o *occurrence) sample() sample { return sample{span: o.span, location: o.location, took: o.took} }

// follows reports whether the occurrence is plainly later than a sample, as most are.
func (o *occurrence) follows(s *sample) bool { return s.span.Start > 0 && o.span.Start > s.span.Start }

// quoted returns a sample with its text.
func (o *occurrence) quoted() sample {
	s := o.sample()
	s.text = clean(o.text, longestText)
	return s
}

// earliestFirst puts undated samples last.
func earliestFirst(a, b sample) int {
	if a.span.IsZero() != b.span.IsZero() {
		return sorting.TrueFirst(b.span.IsZero(), a.span.IsZero())
	}
	if a.span.Start != b.span.Start {
		return cmp.Compare(a.span.Start, b.span.Start)
	}
	return compareLocations(a.location, b.location)
}

func slowestFirst(a, b sample) int {
	if a.took != b.took {
		return cmp.Compare(b.took, a.took)
	}
	return earliestFirst(a, b)
}

func compareLocations(a, b Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
