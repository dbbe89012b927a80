package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// aftermath is how long after trouble ends its effects may still begin, such as an exit.
const aftermath = time.Minute

// story is about the worst part of an incident. It rests on coincidence in time
// and on the ranks of the catalog, so its words say "likely".
type story struct {
	origin part
	// began is when the origin or the worst part began, whichever is first. A crash shows only as the later restart.
	began    facts.Interval
	followed []part
	affected []part
}

// storyOf takes an incident whose parts are in the order of causesFirst.
func storyOf(in *incident) story {
	worst := slices.MinFunc(in.parts, worstFirst)
	s := story{origin: worst}
	for _, p := range in.parts {
		if p.mayHaveCaused(worst) {
			s.origin = p
			break
		}
	}

	s.began = startOf(s.origin.Cover(worst.Interval))

	told := map[string]bool{s.origin.kind: true}
	trouble := s.origin.Cover(worst.Interval)
	for _, p := range slices.SortedStableFunc(slices.Values(in.parts), worstFirst) {
		isLater := p.Start >= s.origin.Start-int64(coincidence) && near(p.Interval, trouble, aftermath)
		isEffect := p == worst || isLater && s.origin.mayLeadTo(p)
		// What is only info is worth telling if it is what users felt, or if nothing is worse.
		matters := p.severity >= Warning || p.rank == catalog.RankClient || in.severity == Info
		if told[p.kind] || !isEffect || !matters {
			continue
		}
		told[p.kind] = true
		if p.rank == catalog.RankClient && s.origin.rank != catalog.RankClient {
			s.affected = append(s.affected, p)
		} else {
			s.followed = append(s.followed, p)
		}
	}
	s.followed = worthTelling(s.followed)
	s.affected = worthTelling(s.affected)
	return s
}

// worthTelling keeps a story short. Of parts that come worst first it keeps
// one, and a second if that is a warning too and both are brief.
func worthTelling(parts []part) []part {
	const brief = 120
	if len(parts) > 1 && parts[1].severity >= Warning && len(parts[0].clause)+len(parts[1].clause) <= brief {
		return parts[:2]
	}
	return firstOf(parts, 1)
}

// worstFirst prefers, of equally severe parts, the one nearest the origin, and then that of the leading finding.
func worstFirst(a, b part) int {
	return cmp.Or(
		cmp.Compare(b.severity, a.severity),
		trueFirst(a.isTrouble(), b.isTrouble()),
		cmp.Compare(a.rank.Order(), b.rank.Order()),
		cmp.Compare(a.finding, b.finding),
		longestFirst(a.Interval, b.Interval),
	)
}

// mayHaveCaused requires that a cause is under way when its effect begins. One
// that had long been there without that effect is not blamed.
func (p part) mayHaveCaused(effect part) bool {
	isDeeper := p.rank != effect.rank && p.mayLeadTo(effect)
	isUnderWay := near(p.Interval, startOf(effect.Interval), coincidence)
	isNew := time.Duration(effect.Start-p.Start) <= catalog.IncidentGap
	return isDeeper && p.isTrouble() && isUnderWay && isNew
}

// mayLeadTo follows the ranks. A service that the apiserver calls fails on its own, whatever etcd does.
func (p part) mayLeadTo(effect part) bool {
	if effect.rank == catalog.RankDependency {
		return p.rank == catalog.RankDependency
	}
	return p.rank.Order() <= effect.rank.Order()
}

func (d *diagnosis) incidentTitle(s story, in *incident) string {
	clauses := func(parts []part) string {
		return strings.Join(convert(parts, func(p part) string { return p.clause }), ", and ")
	}
	title := "Likely origin"
	if s.origin.planned && in.severity == Info {
		title = "Likely a planned restart"
	}
	if time.Duration(s.began.Start-in.Start) > coincidence {
		title += " of the worst part, from " + d.clockOf(s.began)
	}
	title += ": " + s.origin.clause
	if len(s.followed) > 0 {
		title += ". Then " + clauses(s.followed)
	}
	if len(s.affected) > 0 {
		title += ". Affected: " + clauses(s.affected)
	}
	return title
}
