package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// The most bytes of a message and of a file name that a report keeps.
const (
	longestText = 400
	longestPath = 1024
)

// clean replaces whatever is not printable, such as an escape or a bidi
// control. It shortens text in the middle, as errors end with their cause.
func clean(text string, limit int) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			text = strings.Map(printable, text)
			break
		}
	}
	if len(text) <= limit {
		return strings.Clone(text)
	}
	half := (limit - len("…")) / 2
	return strings.ToValidUTF8(text[:half]+"…"+text[len(text)-half:], "")
}

func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return ' '
	case !unicode.IsPrint(r):
		return utf8.RuneError
	}
	return r
}

// quote gives the first occurrence as it was logged.
func (w Notation) quote(s *stat) string {
	if s.text == "" {
		return "First at " + w.Where(s.first.location()) + "."
	}
	return w.Where(s.first.location()) + ": " + s.text
}

func (w Notation) witnesses(processes []*process) string {
	names := slices.Compact(convert(processes, func(p *process) string { return w.Log(p.source, metrics.CleanLabel(p.emitter)) }))
	if len(processes) >= maxWitnesses {
		// There may be more than were kept, so they cannot be counted.
		names = append(names[:min(len(names), maxWitnesses/2)], "others")
	}
	return wording.And(names)
}

// slowestTook goes on a sentence that has counted slow things.
func (w Notation) slowestTook(s *stat) string {
	return either(s.count > 1, ", the slowest taking ", ", taking ") + wording.Duration(s.longest) + " from " + w.Clock(timeOf(s.slowest.start))
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// listCounts gives "a (3), b (2) and 5 more", the most frequent first.
func listCounts(rows []row, name func(row) string) string {
	const named = 4
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, mostFrequentFirst)
	return wording.First(convert(rows, func(r row) string { return name(r) + " (" + wording.Number(r.count) + ")" }), named)
}

func mostFrequentFirst(a, b row) int { return cmp.Compare(b.count, a.count) }

func rowName(r row) string     { return r.name }
func rowResource(r row) string { return r.resource().FullName() }

func (w Notation) when(span interval) string { return w.When(periodOf(span)) }

func periodOf(in interval) Period { return Period{timeOf(in.Start), timeOf(in.End)} }

func (p Period) interval() interval { return interval{Start: nanos(p.Start), End: nanos(p.End)} }

func (p place) location() Location { return Location{p.file, p.line} }

func (k key) resource() GroupResource { return GroupResource{k.group, k.name} }

func (s *stat) timing() Timing {
	return Timing{s.count, float64(s.micros) / 1e6, Seconds(s.longest), s.slowest.location()}
}

func (s *stat) tally() Tally { return Tally{s.count, periodOf(s.span), s.text, s.first.location()} }
