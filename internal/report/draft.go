package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// draft is a Finding, with what the incidents and the timeline need to know of it.
type draft struct {
	Finding
	// rank places it between the likely origin of an incident and its symptoms.
	rank catalog.Rank
	// order places it among the findings of its severity. It is that of its rank, unless it is set.
	order  int
	spells []spell
	// laneLabel, cells and periods make its own lane, if Finding.Lane names no standing one.
	laneLabel string
	cells     []cell
	periods   *facts.Periods
}

// spell is one stretch of time in which a finding held.
type spell struct {
	facts.Interval
	severity Severity
	count    uint64
	// clause tells it in an incident's story: "writes stalled for 16.4 s".
	clause string
	// rank is set if it is not that of its finding.
	rank catalog.Rank
	// notable spells make an incident even if they are only info. Other info
	// is always there on a busy cluster, and would join every incident into one.
	notable bool
	// planned marks a restart that was asked for.
	planned bool
}

// isTrouble reports whether the spell is enough to make an incident.
func (s spell) isTrouble() bool { return s.severity >= Warning || s.notable }

// spellsOf makes a spell of each burst.
func (d *diagnosis) spellsOf(s *stat, judge func(burst) (Severity, string)) []spell {
	return convert(s.bursts.all, func(b burst) spell {
		severity, clause := judge(b)
		if severity >= Warning && s.bursts.dropped && s.bursts.limit == maxTrackBursts {
			d.cutShort = true
		}
		return spell{Interval: b.Interval, severity: severity, count: b.count, clause: clause}
	})
}

// add completes a draft about the occurrences in s, and keeps it. It is as
// severe as its worst spell, or as its own Severity, which covers undated events.
func (d *diagnosis) add(s *stat, f *draft) {
	f.Count = cmp.Or(f.Count, s.count)
	f.Period = periodOf(s.span)
	f.Sources = sourceNames(s.witnesses)
	f.Location = cmp.Or(f.Location, s.first.location)
	f.order = cmp.Or(f.order, f.rank.Order())
	for _, one := range f.spells {
		f.Severity = max(f.Severity, one.severity)
	}
	// With one log of each component, file and line already name the source.
	if slices.ContainsFunc(s.witnesses, func(p *process) bool { return len(d.logsOf(p.component)) > 1 }) {
		f.Evidence = append(f.Evidence, "Seen in "+d.witnessList(s.witnesses)+".")
	}
	f.Evidence = slices.DeleteFunc(distinct(f.Evidence), func(sentence string) bool { return sentence == "" })
	d.drafts = append(d.drafts, f)
}

// severityOf returns None for what is routine.
func severityOf(s catalog.Severity) Severity {
	switch s {
	case catalog.Critical:
		return Critical
	case catalog.Warning:
		return Warning
	case catalog.Info:
		return Info
	default:
		return None
	}
}
