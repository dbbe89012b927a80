package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// etcdErrorsKind is the finding of the apiserver's failed calls to etcd, which has a standing lane.
const etcdErrorsKind = "etcd_client_errors"

// tracksOfKind returns the matches of the built-in rules that feed a finding with its own code.
func (d *diagnosis) tracksOfKind(kind string) []*ruleTrack {
	return filter(d.rules, func(t *ruleTrack) bool { return t.rule.Builtin && t.Finding == kind })
}

func (t *ruleTrack) hasOwnFinder() bool {
	return t.rule.Builtin && slices.Contains([]string{leaderKind, leaseKind, slowEtcdKind}, t.Finding)
}

// findRuleMatches makes a finding of each kind that the catalog's rules name. A
// title that blames a component makes one for each component.
func (d *diagnosis) findRuleMatches() {
	type group struct {
		kind      string
		component parser.Component
	}
	var groups []group
	tracks := map[group][]*ruleTrack{}
	for _, t := range d.rules {
		if t.Severity == catalog.Routine || t.hasOwnFinder() {
			continue
		}
		g := group{kind: t.Finding}
		if strings.Contains(t.Title, "{component}") {
			g.component = t.component
		}
		groups = append(groups, g)
		tracks[g] = append(tracks[g], t)
	}
	for _, g := range distinct(groups) {
		d.reportRules(tracks[g])
	}
}

// judgedTrack is a ruleTrack with its verdict.
type judgedTrack struct {
	*ruleTrack
	spells   []spell
	severity Severity
	// example is from its worst spell.
	example sample
}

// reportRules makes one finding of the tracks. The worst of them gives its title, quotation and next step.
func (d *diagnosis) reportRules(tracks []*ruleTrack) {
	if len(tracks) == 0 {
		return
	}
	judged := convert(tracks, func(t *ruleTrack) judgedTrack { return d.judge(t, tracks) })
	slices.SortStableFunc(judged, func(a, b judgedTrack) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), trueFirst(!a.isReason(), !b.isReason()), cmp.Compare(b.count, a.count))
	})
	worst := judged[0]
	all := sumTracks(tracks)
	f := &draft{
		Finding: Finding{
			Kind:     worst.Finding,
			Severity: worst.severity,
			Title:    d.ruleTitle(judged, all),
			Evidence: d.ruleEvidence(judged, all),
			NextStep: cmp.Or(worst.Advice, worst.rule.Advice, "Read the log around that line."),
			Location: worst.example.location,
		},
		rank:      worst.Rank,
		laneLabel: asSentence(wording.Spaced(worst.Finding)),
		cells:     cellsOf(tracks),
	}
	if worst.Means == catalog.Exit {
		f.Title += ": " + inQuotes(worst.example)
	}
	f.NextStep = clean(f.NextStep, longestPath)
	if worst.rule.Builtin && f.Kind == etcdErrorsKind {
		f.Lane = etcdErrorLane
	}
	for _, t := range judged {
		f.spells = append(f.spells, t.spells...)
	}
	d.add(all, f)
}

func (d *diagnosis) judge(t *ruleTrack, siblings []*ruleTrack) judgedTrack {
	judged := judgedTrack{ruleTrack: t, severity: severityOf(t.Severity), example: t.first}
	counted := cellsOf(filter(siblings, t.escalatesWith))
	what := d.describeMatch(t)
	judged.spells = d.spellsOf(&t.stat, func(b burst) (Severity, string) {
		around := facts.Interval{Start: b.Start - int64(t.Gap), End: b.End + int64(t.Gap)}
		most := mostInAlertWindow(cellsDuring(counted, around))
		severity := severityOf(t.SeverityOf(b.Duration(), int(most)))
		return severity, t.clause(what, b)
	})
	for i := range judged.spells {
		s := &judged.spells[i]
		if t.isEtcdFailure() && d.isOffDuty(s.Interval) {
			s.severity = severityOf(t.Severity)
		}
		// An apiserver that cannot connect at its start makes no call, and gives up within half a minute.
		if t.isDial() && d.apiserverExitAfter(s.Interval) != nil {
			s.severity = max(s.severity, Warning)
			s.rank = catalog.RankEtcd
		}
		if s.severity <= judged.severity {
			continue
		}
		judged.severity = s.severity
		judged.example = t.exampleDuring(s.Interval)
	}
	return judged
}

// exampleDuring falls back on the track's first record.
func (t *ruleTrack) exampleDuring(span facts.Interval) sample {
	samples := t.series.samplesDuring(span)
	if len(samples) == 0 || near(t.first.span, span, 0) {
		return t.first
	}
	return samples[0]
}

// clause tells one burst in an incident's story. what is from describeMatch.
func (t *ruleTrack) clause(what string, b burst) string {
	switch {
	case t.isReason():
		return t.countedTitle(b.count) + " because " + what
	case t.Means == catalog.Exit:
		return asClause(what, t.rule) + ": " + inQuotes(t.exampleDuring(b.Interval))
	case b.Duration() >= time.Second:
		return asClause(what, t.rule) + " (for " + wording.Duration(b.Duration()) + ")"
	default:
		return asClause(what, t.rule)
	}
}

// escalatesWith reports whether the alert adds the matches of another track to
// this one's: those of the same rule, whose reasons have the same thresholds.
func (t *ruleTrack) escalatesWith(other *ruleTrack) bool {
	return t.rule == other.rule && slices.Equal(t.Escalate, other.Escalate)
}

// isReason reports whether the track's title reads after "because", in the finding of its rule.
func (t *ruleTrack) isReason() bool {
	return t.Explanation != &t.rule.Explanation && t.Finding == t.rule.Finding
}

// countedTitle gives "3 calls to etcd failed".
func (t *ruleTrack) countedTitle(count uint64) string {
	return wording.Number(count) + " " + inNumber(t.rule.Title, count == 1)
}

// inNumber resolves the plural marks of a title.
func inNumber(title string, singular bool) string {
	if singular {
		return strings.ReplaceAll(title, "(s)", "")
	}
	return strings.ReplaceAll(title, "(s)", "s")
}

// describeMatch returns a track's title with its component and subjects filled in.
func (d *diagnosis) describeMatch(t *ruleTrack) string {
	if t.Title == "" {
		return "Records matched the rule " + t.rule.Name
	}
	subjects := convert(namedSubjects([]*ruleTrack{t}), func(r row) string { return d.subjectName(r.name) })
	title := t.TitleFor(d.namesOf(t.witnesses), cmp.Or(wording.First(subjects, 2), "(not named)"))
	title = inNumber(title, len(subjects) <= 1)
	return clean(strings.TrimSuffix(strings.TrimSpace(title), "."), longestPath)
}

// namedSubjects returns a row for each subject, the most frequent first.
func namedSubjects(tracks []*ruleTrack) []row {
	return mostFrequentFirst(filter(regroup(subjectsOf(tracks), byName), func(r row) bool { return r.name != "" }))
}

func (d *diagnosis) ruleTitle(judged []judgedTrack, all *stat) string {
	worst := judged[0]
	what := d.describeMatch(worst.ruleTrack)
	switch {
	case worst.isReason() && len(judged) > 1:
		return fmt.Sprintf("%s %s, %s because %s", worst.countedTitle(all.count), d.whenIn(all), wording.Number(worst.count), what)
	case worst.isReason():
		return fmt.Sprintf("%s %s because %s", worst.countedTitle(all.count), d.whenIn(all), what)
	case all.count == 1 && strings.Contains(what, ", "):
		return asSentence(what) + ", " + d.when(all.span)
	case all.count == 1:
		return asSentence(what) + " " + d.when(all.span)
	default:
		return fmt.Sprintf("%s, logged %s %s", asSentence(what), wording.Times(all.count), d.whenIn(all))
	}
}

func (d *diagnosis) ruleEvidence(judged []judgedTrack, all *stat) []string {
	worst := judged[0]
	tracks := convert(judged, func(t judgedTrack) *ruleTrack { return t.ruleTrack })
	var evidence []string
	if worst.isReason() && len(judged) > 1 {
		shares := convert(tracks, func(t *ruleTrack) string { return wording.Number(t.count) + " because " + d.describeMatch(t) })
		evidence = append(evidence, "By reason: "+wording.And(shares)+".")
	}
	subjects := namedSubjects(tracks)
	if len(subjects) > 1 || len(subjects) == 1 && !strings.Contains(worst.Title, "{subject}") {
		evidence = append(evidence, "It concerns "+listCounts(subjects, func(r row) string { return d.subjectName(r.name) })+".")
	}
	if all.slowest.took > 0 {
		evidence = append(evidence, "The slowest took "+wording.Duration(all.slowest.took)+" ("+d.Where(all.slowest.location)+").")
	}
	if worst.isDial() && d.apiserverExitAfter(all.span) == nil && worst.severity > Info &&
		!slices.ContainsFunc(d.summary.Unavailable.Intervals, func(in facts.Interval) bool { return near(in, all.span, 0) }) {
		evidence = append(evidence, "The log shows no outage of etcd meanwhile, so its other members probably answered.")
	}
	evidence = append(evidence, d.duringStall(all.span), wentOn(&worst.stat), d.quote(worst.example))
	for _, t := range firstOf(judged[1:], maxEvidence-1) {
		// A reason that changes nothing needs no quotation of its own.
		if !t.isReason() || t.severity > Info {
			evidence = append(evidence, d.quote(t.example))
		}
	}
	return append(evidence, d.exitEvidence(worst.example, func(e ending) bool {
		return slices.ContainsFunc(tracks, func(t *ruleTrack) bool { return t.rule == e.rule && t.component == e.by.component })
	})...)
}
