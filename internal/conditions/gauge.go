package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// Shown is a condition as it stands at some moment.
type Shown struct {
	*Condition
	// Now is its severity at that moment, and is empty if it does not show.
	Now catalog.Severity
}

// ShownAt returns those of the conditions that show at a time of their logs.
func ShownAt(conditions []*Condition, t time.Time) []Shown {
	var shown []Shown
	for _, c := range conditions {
		severity := c.SeverityAt(t)
		if severity != "" {
			shown = append(shown, Shown{Condition: c, Now: severity})
		}
	}
	return shown
}

// Gauge makes the samples of metrics.Condition. The zero value gives the defaults.
type Gauge struct {
	// MaxSeries caps the series that name a subject. Past it, the subjects of the slightest conditions are metrics.Other.
	MaxSeries int
	// AuditUserNames lets the names of people into the subject; see facts.UserLabel.
	AuditUserNames bool
}

// Subject returns the label that says what a condition is about.
func (g Gauge) Subject(c *Condition) string { return g.withoutPerson(c.Kind, c.Culprit()) }

func (g Gauge) withoutPerson(kind *catalog.Kind, subject string) string {
	if kind.SubjectIs == catalog.UserSubject && subject != metrics.Other {
		return facts.UserLabel(subject, g.AuditUserNames)
	}
	return subject
}

// CauseLabel is Cause, except that what a stop or a start excuses is put down to that.
func (c *Condition) CauseLabel() catalog.Cause {
	if c.Excused && !c.Exit {
		return catalog.PlannedRestart
	}
	return c.Cause()
}

// Samples returns one for each kind and subject that shows, with the severity and the cause of its worst condition.
func (g Gauge) Samples(conditions []Shown) []metrics.Sample {
	type name struct{ kind, subject string }
	room := cmp.Or(g.MaxSeries, metrics.DefaultSeriesLimit)
	taken := map[name]bool{}
	var samples []metrics.Sample
	for _, s := range slices.SortedStableFunc(slices.Values(conditions), worstFirst) {
		n := name{kind: s.Kind.Name, subject: g.Subject(s.Condition)}
		if s.Now == "" || taken[n] {
			continue
		}
		switch {
		case n.subject == "" || n.subject == metrics.Other:
		case room > 0:
			room--
		default:
			n.subject = metrics.Other
		}
		if !taken[n] {
			taken[n] = true
			labels := metrics.LabelValues{n.kind, string(s.Now), n.subject, string(s.CauseLabel())}
			samples = append(samples, metrics.Sample{Metric: metrics.Condition, Labels: labels, Value: 1})
		}
	}
	return samples
}

// worstFirst puts the latest of equals first, since its cause is the present one.
func worstFirst(a, b Shown) int {
	return cmp.Or(b.Now.Compare(a.Now), cmp.Compare(b.Start, a.Start))
}
