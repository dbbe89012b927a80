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
	incidents := d.keepWorst(joinInTime(trouble))
	d.report.Incidents = []Incident{}
	for index, in := range incidents {
		core := in.Interval
		for _, p := range background {
			if within(p.Interval, core, coincidence) {
				in.take(p)
			}
		}
		d.report.Incidents = append(d.report.Incidents, d.describeIncident(index, in))
	}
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
