package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

const (
	maxIncidents = 100
	// coincidence is how far apart two things may be and still have happened together.
	coincidence = 10 * time.Second
)

// part is a spell within an incident.
type part struct {
	spell
	// finding is an index into the drafts.
	finding int
	kind    string
}

type incident struct {
	facts.Interval
	severity Severity
	parts    []part
}

func (i *incident) take(p part) {
	i.Interval = i.Cover(p.Interval)
	i.severity = max(i.severity, p.severity)
	i.parts = append(i.parts, p)
}

// groupIncidents groups the findings' spells in time, and gives each finding its share of each incident.
func (d *diagnosis) groupIncidents() {
	var trouble, background []part
	for i, f := range d.drafts {
		f.Incidents = []Share{}
		for _, s := range f.spells {
			if s.IsZero() {
				continue
			}
			s.rank = cmp.Or(s.rank, f.rank)
			p := part{spell: s, finding: i, kind: f.Kind}
			if s.isTrouble() {
				trouble = append(trouble, p)
			} else {
				background = append(background, p)
			}
		}
	}
	var incidents []*incident
	for _, in := range joinInTime(trouble) {
		incidents = append(incidents, in.splitAtLulls()...)
	}
	incidents = d.keepWorst(incidents)
	addBackground(incidents, background)
	d.report.Incidents = []Incident{}
	for index, in := range incidents {
		d.report.Incidents = append(d.report.Incidents, d.describeIncident(index, in))
	}
}

// isLastingWarning is true of a fault that a cluster can live with for days, such as a dead metrics server.
func (p part) isLastingWarning() bool {
	return p.severity == Warning && p.Duration() >= catalog.GoesOnAfter
}

// splitAtLulls parts the outbreaks of trouble that only lasting warnings join.
// Those warnings then make incidents of their own, which overlap the others.
func (i *incident) splitAtLulls() []*incident {
	outbreaks := joinInTime(filter(i.parts, func(p part) bool { return !p.isLastingWarning() }))
	serious := filter(outbreaks, func(in *incident) bool { return in.severity >= Warning })
	if len(serious) < 2 {
		return []*incident{i}
	}
	var standing []part
	for _, p := range filter(i.parts, part.isLastingWarning) {
		if own := shortestAround(serious, p.Interval, aftermath); own != nil {
			own.take(p)
		} else {
			standing = append(standing, p)
		}
	}
	return append(outbreaks, joinInTime(standing)...)
}

// addBackground gives each note to the incident in which it lies. A note stretches no incident towards the next note.
func addBackground(incidents []*incident, notes []part) {
	owners := convert(notes, func(p part) *incident { return shortestAround(incidents, p.Interval, coincidence) })
	for i, owner := range owners {
		if owner != nil {
			owner.take(notes[i])
		}
	}
}

// shortestAround returns the shortest incident out of which a span sticks by at most margin, or nil.
func shortestAround(incidents []*incident, span facts.Interval, margin time.Duration) *incident {
	around := filter(incidents, func(in *incident) bool { return within(span, in.Interval, margin) })
	if len(around) == 0 {
		return nil
	}
	return slices.MinFunc(around, func(a, b *incident) int { return cmp.Compare(a.Duration(), b.Duration()) })
}

func joinInTime(parts []part) []*incident {
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.Start, b.Start) })
	var incidents []*incident
	for _, p := range parts {
		last := len(incidents) - 1
		if last < 0 || time.Duration(p.Start-incidents[last].End) >= catalog.IncidentGap {
			incidents = append(incidents, &incident{})
		}
		incidents[len(incidents)-1].take(p)
	}
	return incidents
}

// keepWorst keeps at most maxIncidents, oldest first.
func (d *diagnosis) keepWorst(incidents []*incident) []*incident {
	d.cutShort = d.cutShort || len(incidents) > maxIncidents
	slices.SortStableFunc(incidents, func(a, b *incident) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), longestFirst(a.Interval, b.Interval))
	})
	incidents = firstOf(incidents, maxIncidents)
	slices.SortFunc(incidents, func(a, b *incident) int { return cmp.Compare(a.Start, b.Start) })
	return incidents
}

func (d *diagnosis) describeIncident(index int, in *incident) Incident {
	slices.SortStableFunc(in.parts, causesFirst)
	s := storyOf(in)
	findings := []int{s.origin.finding}
	for _, p := range in.parts {
		findings = append(findings, p.finding)
		d.drafts[p.finding].share(index, p.spell)
	}
	findings = distinct(findings)
	return Incident{
		Period:   periodOf(in.Interval),
		Severity: in.severity,
		Title:    d.incidentTitle(s, in),
		Kinds:    distinct(convert(findings, func(i int) string { return d.drafts[i].Kind })),
		Findings: findings,
	}
}

func causesFirst(a, b part) int {
	return cmp.Or(cmp.Compare(a.rank.Order(), b.rank.Order()), cmp.Compare(a.Start, b.Start))
}

// share adds a spell to the finding's share of an incident. Incidents must come in order.
func (f *draft) share(incident int, s spell) {
	if last := len(f.Incidents) - 1; last < 0 || f.Incidents[last].Incident != incident {
		f.Incidents = append(f.Incidents, Share{Incident: incident})
	}
	share := &f.Incidents[len(f.Incidents)-1]
	share.Period = periodOf(intervalOf(share.Period).Cover(s.Interval))
	share.Severity = max(share.Severity, s.severity)
	share.Count += s.count
}
