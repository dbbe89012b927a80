package report

import (
	"fmt"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// findFatalRecords is about the exits that no rule explains.
func (d *diagnosis) findFatalRecords() {
	s := &d.fatalRecords.stat
	if s.count == 0 {
		return
	}
	who := d.namesOf(s.witnesses)
	d.add(s, &draft{
		Finding: Finding{
			Kind:     "fatal_records",
			Severity: Warning,
			Title:    fmt.Sprintf("%s logged %s %s", asSentence(who), wording.Count(s.count, "fatal error"), d.when(s.span)),
			Evidence: append([]string{d.quote(s.first)}, d.exitEvidence(s.first, func(e ending) bool { return e.rule == nil })...),
			NextStep: "A process exits after a fatal error. Read that line, and those before it.",
		},
		rank:      catalog.RankAPIServer,
		spells:    d.spellsOf(s, func(burst) (Severity, string) { return Warning, who + " exited with a fatal error" }),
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
