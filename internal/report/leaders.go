package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxReigns is how many are kept.
const maxReigns = 8192

// reign is one member leading etcd in one raft term.
type reign struct{ leader, term string }

// reignSeen holds when any member first logged that it had found a leader, and that it had lost it.
type reignSeen struct{ found, lost sample }

func (b *Builder) takeLeaderEvent(e *parser.Match, o *occurrence) {
	r := reign{leader: e.Detail, term: e.Subject}
	seen, known := b.reigns[r]
	if o.span.IsZero() || !known && len(b.reigns) == maxReigns {
		return
	}
	first := &seen.found
	switch e.Value {
	case "leader_lost":
		first = &seen.lost
	case "leader_changed":
		// The line names the old leader first, and always stands for a new term.
		r.leader = ""
		seen = b.reigns[r]
	}
	if earliestFirst(o.sample(), *first) < 0 {
		*first = o.quoted()
	}
	b.reigns[r] = seen
}

// elections returns the first sight of each term's, in order. A member that starts, or finds its old leader again, holds none.
func (d *draft) elections() []sample {
	seenAsElections := marksOf(d.ofKinds(catalog.Elections))
	byTerm := map[string]sample{}
	for r, seen := range d.reigns {
		earlier := byTerm[r.term]
		isReturn := earliestFirst(seen.lost, seen.found) < 0
		if !isReturn && earliestFirst(seen.found, earlier) < 0 {
			byTerm[r.term] = seen.found
		}
	}
	var elections []sample
	for _, found := range byTerm {
		if slices.ContainsFunc(seenAsElections, func(mark *conditions.Mark) bool { return mark.Near(found.span, 0) }) {
			elections = append(elections, found)
		}
	}
	slices.SortFunc(elections, earliestFirst)
	return elections
}

// fillLeadership makes one period of those of several members that overlap.
func (d *draft) fillLeadership() {
	all := d.ofKinds(catalog.NoLeader)
	periods := convert(stretchesOf(all), func(whole facts.Interval) LeaderlessPeriod {
		members := filter(all, func(c *conditions.Condition) bool { return c.Near(whole, 0) })
		last := latestOf(members)
		sources := convert(members, func(c *conditions.Condition) string { return clean(c.Marks[0].Source, longestPath) })
		slices.Sort(sources)
		return LeaderlessPeriod{
			Period:   periodOf(d.shown(whole)),
			Resolved: last.Recovered && d.shown(whole).End == whole.End,
			Sources:  slices.Compact(sources),
			Location: locationOf(proofOf(members[0]).Quote()),
		}
	})
	for _, period := range periods {
		d.report.Totals.Leaderless += Seconds(period.Length())
	}
	slices.SortStableFunc(periods, func(a, b LeaderlessPeriod) int { return cmp.Compare(b.Length(), a.Length()) })
	d.report.LeaderlessPeriods = firstOf(periods, maxEpisodes)
	d.report.Totals.Elections = uint64(len(d.elections()))
}
