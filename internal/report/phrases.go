package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// maxEvidence is how many like things a finding lists.
const maxEvidence = 4

func (d *diagnosis) when(span facts.Interval) string { return d.When(periodOf(span)) }

func (d *diagnosis) clockOf(span facts.Interval) string { return d.Clock(span.From()) }

// whenIn also says whether the events came in separate bursts, so that their span is not taken for one outage.
func (d *diagnosis) whenIn(s *stat) string {
	n := len(s.bursts.all)
	if n < 2 || uint64(n) == s.count {
		return d.when(s.span)
	}
	return "in " + atLeast(s.bursts.dropped) + wording.Count(n, "burst") + " " + d.when(s.span)
}

// atLeast goes before a figure that a limit or the end of the log may have cut short.
func atLeast(cutShort bool) string {
	if cutShort {
		return "at least "
	}
	return ""
}

// quote gives a record as it was logged.
func (d *diagnosis) quote(s sample) string {
	if s.text == "" {
		return "First at " + d.Where(s.location) + "."
	}
	return d.Where(s.location) + ": " + s.text
}

// inQuotes gives as much of a record as a title has room for.
func inQuotes(s sample) string {
	const longest = 140
	return "“" + clean(s.text, longest) + "”"
}

// slowestTook continues a sentence that has counted slow things.
func (d *diagnosis) slowestTook(s *stat) string {
	took := wording.Duration(s.slowest.took) + " from " + d.clockOf(s.slowest.span)
	if s.count == 1 {
		return ", taking " + took
	}
	return ", the slowest taking " + took
}

// wentOn is a sentence if the events went on for long enough to raise an alert.
func wentOn(s *stat) string {
	longest := s.bursts.longest()
	if !longest.goesOn() {
		return ""
	}
	return "It went on for " + wording.Duration(longest.Duration()) + " with no pause above " + wording.Duration(s.bursts.gap) + "."
}

// listCounts gives "a (3 times), b (once) and 5 more", the most frequent first.
func listCounts(rows []row, name func(row) string) string {
	counts := convert(mostFrequentFirst(rows), func(r row) string { return name(r) + " (" + wording.Times(r.count) + ")" })
	return wording.First(counts, maxEvidence)
}

// nameAmong gives "a.example.com and 2 others".
func nameAmong(named row, all []row) string {
	switch {
	case len(all) == 1:
		return named.name
	case slices.ContainsFunc(all, func(r row) bool { return r.name == other }):
		return named.name + " and others"
	default:
		return named.name + " and " + wording.Count(len(all)-1, "other")
	}
}

// wereCounted gives "1 request was" or "3 requests were".
func wereCounted(n uint64, noun string) string {
	if n == 1 {
		return "1 " + noun + " was"
	}
	return wording.Count(n, noun) + " were"
}

func rowName(r row) string     { return r.name }
func rowResource(r row) string { return r.resource().FullName() }

// asSentence starts a clause with a capital, unless it starts with a name that has none.
func asSentence(clause string) string {
	firstWord, _, _ := strings.Cut(clause, " ")
	isName := strings.HasPrefix(firstWord, "etcd") || strings.ContainsAny(firstWord, "-./0123456789")
	if isName || clause == "" {
		return clause
	}
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:]
}

// asClause lets a rule's title stand inside a sentence. A user's title may
// start with a name, so there only an article loses its capital.
func asClause(title string, rule *catalog.Rule) string {
	firstWord, rest, _ := strings.Cut(title, " ")
	lower := strings.ToLower(firstWord)
	isPlainWord := rule.Builtin && firstWord == asSentence(lower)
	if rest != "" && (isPlainWord || slices.Contains([]string{"a", "an", "the"}, lower)) {
		return lower + " " + rest
	}
	return title
}
