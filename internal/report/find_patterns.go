package report

import (
	"fmt"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// maxPatternFindings is how many callers get a finding of their own. The others share one.
	maxPatternFindings = 10
	// minVariants is how many patterns must share their first words to be taken for one message.
	minVariants = 10
)

// findPersistentPatterns warns of the records that no rule explains, and that go on.
func (d *diagnosis) findPersistentPatterns() {
	type origin struct {
		component parser.Component
		caller    string
	}
	var origins []origin
	byOrigin := map[origin][]*pattern{}
	for _, p := range d.persistentPatterns() {
		o := origin{component: p.component, caller: p.caller}
		if byOrigin[o] == nil && len(byOrigin) >= maxPatternFindings {
			o = origin{}
		}
		origins = append(origins, o)
		byOrigin[o] = append(byOrigin[o], p)
	}
	for _, o := range distinct(origins) {
		d.reportPatterns(byOrigin[o])
	}
}

// persistentPatterns also finds a message whose variable part is a plain word,
// which masking cannot tell: it makes many short patterns that start alike.
func (d *diagnosis) persistentPatterns() []*pattern {
	type stem struct {
		patternSource
		words string
	}
	var persistent []*pattern
	var stems []stem
	variants := map[stem][]*pattern{}
	for _, p := range d.patterns.sorted() {
		if p.bursts.goOn() {
			persistent = append(persistent, p)
			continue
		}
		s := stem{patternSource: p.patternSource, words: stemOf(p.masked)}
		stems = append(stems, s)
		variants[s] = append(variants[s], p)
	}
	for _, s := range distinct(stems) {
		together := newPattern(s.patternSource, s.words+" "+wildcard)
		for _, p := range variants[s] {
			together.merge(&p.stat)
		}
		if len(variants[s]) >= minVariants && together.bursts.goOn() {
			persistent = append(persistent, together)
		}
	}
	return persistent
}

func (d *diagnosis) reportPatterns(patterns []*pattern) {
	worst := patterns[0]
	all := &stat{}
	var evidence []string
	var spells []spell
	for i, p := range patterns {
		all.merge(&p.stat)
		if i < maxEvidence {
			evidence = append(evidence, fmt.Sprintf("Logged %s at level %s %s, first at %s",
				wording.Times(p.count), p.level, d.whenIn(&p.stat), d.quote(p.first)))
		}
		clause := d.namesOf(p.witnesses) + " kept logging " + inQuotes(p.first)
		for _, b := range filter(p.bursts.all, burst.goesOn) {
			spells = append(spells, spell{Interval: b.Interval, severity: Warning, count: b.count, clause: clause})
		}
	}
	if more := len(patterns) - maxEvidence; more > 0 {
		evidence = append(evidence, "And "+wording.Count(more, "more pattern")+", listed among the unexplained records.")
	}
	d.add(all, &draft{
		Finding: Finding{
			Kind: "unexplained_records",
			Title: fmt.Sprintf("For %s, %s kept logging what no rule explains: %s",
				wording.Duration(worst.bursts.longest().Duration()), d.namesOf(worst.witnesses), inQuotes(worst.first)),
			Evidence: evidence,
			NextStep: "Read the log around that line. If the message is harmless on your cluster, add a rule with `severity: routine` " +
				"to `--rules.file`; if not, give it a rule with its own title and advice.",
			Location: worst.first.location,
			Lane:     unexplainedLane,
		},
		rank:   rankOfComponent(worst.component),
		spells: spells,
	})
}

// rankOfComponent is for trouble of which nothing is known but who logged it.
func rankOfComponent(component parser.Component) catalog.Rank {
	switch component {
	case parser.Etcd:
		return catalog.RankEtcd
	case parser.ControllerManager, parser.Scheduler:
		return catalog.RankClient
	default:
		return catalog.RankAPIServer
	}
}
