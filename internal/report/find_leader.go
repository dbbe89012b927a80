package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const leaderKind = "etcd_leader"

func (d *diagnosis) findLeaderTrouble() {
	l := &d.leadership
	if l.all.count == 0 {
		return
	}
	f := &draft{
		Finding: Finding{
			Kind:     leaderKind,
			Evidence: d.leaderEvidence(),
			Count:    uint64(max(len(l.elections), len(l.periods))),
			Lane:     leaderlessLane,
		},
		rank:   catalog.RankEtcd,
		spells: d.leaderSpells(),
	}
	capped := atLeast(d.leaderEvents.overflowed())
	var worst leaderless
	if len(l.periods) > 0 {
		worst = slices.MinFunc(l.periods, func(a, b leaderless) int { return longestFirst(a.whole, b.whole) })
		f.Location = worst.began.location
		f.NextStep = worst.began.advice
	}
	switch {
	case worst.severity() > Info:
		f.Title = asSentence(d.hadNoLeader(worst)) + " from " + d.clockOf(worst.Interval) + d.leaderlessCutByWindow(worst)
	case len(l.elections) == 0:
		times := capped + wording.Times(len(l.periods))
		f.Title = asSentence(d.namesOf(worst.members)) + " lost the leader " + times + " " + d.when(l.all.span)
	default:
		f.Title = "etcd elected a leader " + capped + wording.Times(len(l.elections)) + " " + d.when(l.all.span)
		f.NextStep = l.elections[0].advice
		f.Lane = electionLane
	}
	d.add(&l.all, f)
}

// severity is that of the whole period, however little of it the window shows.
func (p *leaderless) severity() Severity {
	switch lasted := p.whole.Duration(); {
	case lasted > catalog.LeaderlessCritical:
		return Critical
	case lasted >= catalog.LeaderlessWarning:
		return Warning
	default:
		return Info
	}
}

func (d *diagnosis) hadNoLeader(p leaderless) string {
	return d.namesOf(p.members) + " had no leader for " + atLeast(!p.endSeen) + wording.Duration(p.Duration())
}

func (d *diagnosis) leaderlessCutByWindow(p leaderless) string {
	var cuts string
	if p.whole.Start < p.Start {
		cuts += "; it was lost at " + d.clockOf(p.whole) + ", before the window"
	}
	if p.whole.End > p.End {
		cuts += "; this was still going on at the end of the window"
	}
	return cuts
}

func (d *diagnosis) leaderEvidence() []string {
	l := &d.leadership
	listed := l.longest(maxEvidence)
	slices.SortFunc(listed, func(a, b leaderless) int { return cmp.Compare(a.Start, b.Start) })
	evidence := convert(listed, d.describeLeaderless)
	if len(l.periods) > maxEvidence {
		evidence = append(evidence, fmt.Sprintf("These are the longest of %s periods without a leader, %s in all.",
			wording.Number(len(l.periods)), d.report.Totals.Leaderless))
	}
	if len(l.elections) > 0 {
		terms := convert(l.elections, func(e *leaderEvent) string { return fmt.Sprintf("term %d at %s", e.term, d.clockOf(e.span)) })
		evidence = append(evidence, wording.Count(len(terms), "election")+": "+wording.First(terms, maxEvidence)+".")
	}
	if d.report.Totals.Leaderless >= Seconds(catalog.LeaderlessWarning) && len(d.logsOf(parser.Etcd)) == 1 {
		evidence = append(evidence, "This is one member's view. If it was only cut off, the others may have had a leader.")
	}
	return evidence
}

func (d *diagnosis) describeLeaderless(p leaderless) string {
	beginning := "lost the leader"
	switch {
	case p.began.kind == noLeaderSeen:
		beginning = "began to call elections that found no quorum"
	case d.subjectName(p.began.leader) != p.began.leader:
		beginning += ", " + d.subjectName(p.began.leader)
	}
	var end string
	switch lasted := p.whole.Duration(); {
	case !p.endSeen:
		end = "the end of that is not in what was read"
	case lasted < time.Millisecond:
		end = "found one at once"
	default:
		end = "found a leader " + wording.Duration(lasted) + " later"
	}
	return fmt.Sprintf("%s: %s %s, and %s (%s).", d.clockOf(p.whole), d.namesOf(p.members), beginning, end, d.Where(p.began.location))
}

func (d *diagnosis) leaderSpells() []spell {
	l := &d.leadership
	var spells []spell
	for _, p := range l.longest(maxSevereEpisodes) {
		s := spell{Interval: p.Interval, severity: p.severity(), count: 1, clause: d.hadNoLeader(p), notable: true}
		if s.severity == Info {
			s.clause = d.namesOf(p.members) + " lost the leader for a moment"
		}
		spells = append(spells, s)
	}
	times := convert(l.elections, func(e *leaderEvent) facts.Interval { return e.span })
	periods := len(spells)
	for i, at := range times {
		s := spell{Interval: at, severity: Info, count: 1, clause: "etcd elected a leader", notable: true}
		if isFrequentAt(times, i) {
			s.severity = Warning
			s.clause = "etcd kept electing leaders"
		}
		// An election that ends a period without a leader is counted with that period.
		if slices.ContainsFunc(spells[:periods], func(period spell) bool { return near(period.Interval, at, 0) }) {
			s.count = 0
		}
		spells = append(spells, s)
	}
	return spells
}
