package report

import (
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// findFatalRecords is about the exits that no rule explains.
func (d *diagnosis) findFatalRecords() {
	s := &d.fatalRecords.stat
	if s.count == 0 {
		return
	}
	title := fmt.Sprintf("%s logged %s %s: %s",
		asSentence(d.namesOf(s.witnesses)), wording.Count(s.count, "fatal error"), d.when(s.span), inQuotes(s.first))
	isUnexplained := func(e ending) bool { return e.manner == endedByError && e.rule == nil }
	d.add(s, &draft{
		Finding: Finding{
			Kind:     "fatal_records",
			Severity: Warning,
			Title:    title,
			Evidence: append([]string{d.quote(s.first)}, d.exitEvidence(s.first, isUnexplained)...),
			NextStep: "A process exits after a fatal error. Read that line, and those before it.",
		},
		rank: catalog.RankAPIServer,
		spells: d.spellsOf(s, func(b burst) (Severity, string) {
			i := slices.IndexFunc(d.exits, func(e ending) bool { return isUnexplained(e) && near(e.span, b.Interval, 0) })
			if i < 0 {
				return Warning, "a component exited with a fatal error"
			}
			return Warning, d.nameOf(d.exits[i].by) + " exited with " + inQuotes(d.exits[i].sample)
		}),
		laneLabel: "Fatal errors",
		cells:     d.fatalRecords.series.cells,
	})
}

// exitEvidence follows the quotation of one exit. It quotes the later exits
// that failed differently, and then the last words before the quoted one.
func (d *diagnosis) exitEvidence(quoted sample, belongs func(ending) bool) []string {
	exits := filter(d.exits, func(e ending) bool { return e.manner == endedByError && e.inWindow && belongs(e) })
	seen := map[string]bool{string(appendMasked(nil, []byte(quoted.text))): true}
	var others, lastWords []string
	for _, e := range exits {
		if e.location == quoted.location {
			lastWords = convert(e.lastWords, func(s sample) string { return "Just before that, " + d.quote(s) })
		}
		masked := string(appendMasked(nil, []byte(e.text)))
		if !seen[masked] {
			seen[masked] = true
			others = append(others, "At "+d.clockOf(e.span)+", "+d.quote(e.sample))
		}
	}
	return append(lastWords, firstOf(others, maxEvidence)...)
}
