// Package diagnosis groups conditions into incidents, and finds the origin of each.
//
// Trouble is put down to other trouble only along the catalog's edges, and only if
// that was under way when it began. What no edge joins stays apart, so two faults at
// once are two incidents, and symptoms with no cause behind them have an unknown origin.
package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
)

// IncidentGap is the shortest quiet time between two incidents of one cause.
const IncidentGap = 5 * time.Minute

// Incident is an origin and all that followed from it.
type Incident struct {
	facts.Interval
	Severity catalog.Severity
	Origin   Origin
	// Conditions hold the origin's first, and then the others by the harm that they did.
	Conditions []*conditions.Condition
	// Nodes are those that suffered, in order.
	Nodes []string
}

// Origin is where an incident began.
type Origin struct {
	Cause catalog.Cause
	// Node is empty if the cause is not on one node, or the logs do not say on which.
	Node string
	// Condition shows the cause. If that is unknown, it is the symptom nearest to it.
	Condition *conditions.Condition
	// Filler is the growth of a resource that led up to etcd's quota, if the audit log shows one.
	Filler *conditions.Condition
}

// family is some conditions that nothing explains, and all those that they explain.
type family struct {
	roots, effects []*conditions.Condition
	// Interval spans its trouble.
	facts.Interval
}

// Diagnose takes conditions in order of time, and returns the incidents, oldest first. A note that is part of none is left out.
func Diagnose(graph *catalog.Graph, all []*conditions.Condition) []Incident {
	var incidents []Incident
	var families []*family
	for _, stretch := range stretchesOf(all) {
		families = append(families, joinAlike(familiesOf(graph, stretch))...)
	}
	for _, f := range families {
		incident := f.incident()
		if incident.Origin.Cause == catalog.QuotaCause {
			incident.Origin.Filler = fillerOf(incident.Origin.Condition, all)
		}
		incidents = append(incidents, incident)
	}
	slices.SortStableFunc(incidents, func(a, b Incident) int { return cmp.Compare(a.Start, b.Start) })
	return incidents
}

// stretchesOf cuts conditions apart wherever all is quiet for so long that no incident goes on, which spares comparing each with all.
func stretchesOf(all []*conditions.Condition) [][]*conditions.Condition {
	var stretches [][]*conditions.Condition
	for len(all) > 0 {
		span := all[0].Interval
		n := 1
		for n < len(all) && time.Duration(all[n].Start-span.End) <= IncidentGap {
			span = span.Cover(all[n].Interval)
			n++
		}
		stretches = append(stretches, all[:n])
		all = all[n:]
	}
	return stretches
}

// familiesOf returns a family for each root that is trouble, has led to trouble, or is a planned restart.
func familiesOf(graph *catalog.Graph, all []*conditions.Condition) []*family {
	causes := findCauses(graph, all)
	byRoot := map[*conditions.Condition]*family{}
	for _, c := range all {
		root := causes.rootOf(c)
		f := byRoot[root]
		if f == nil {
			f = &family{roots: []*conditions.Condition{root}}
			byRoot[root] = f
		}
		if c != root {
			f.effects = append(f.effects, c)
		}
		switch {
		case c != root && c.Kind.ReportedAs == catalog.Restarts:
			// A program that stays down does not keep the trouble going that stopped it.
			f.Interval = f.Cover(startOf(c))
		case c == root || c.IsTrouble() || c.Excused:
			f.Interval = f.Cover(c.Interval)
		}
	}
	var families []*family
	for _, c := range all {
		f := byRoot[c]
		// A log that ends as its program is stopped shows no restart.
		isRestart := c.Cause() == catalog.PlannedRestart && c.Recovered
		if f != nil && (f.severity().Above(catalog.Info) || isRestart) {
			families = append(families, f)
		}
	}
	return families
}

// joinAlike makes one family of those that are the same trouble, seen on several nodes or at several times.
// Unexplained records come last, since they join whatever they began with.
func joinAlike(families []*family) []*family {
	slices.SortStableFunc(families, func(a, b *family) int { return sorting.TrueFirst(!a.isUnexplained(), !b.isUnexplained()) })
	var joined []*family
	for _, f := range families {
		i := slices.IndexFunc(joined, f.belongsWith)
		if i < 0 {
			joined = append(joined, f)
			continue
		}
		into := joined[i]
		into.Interval = into.Cover(f.Interval)
		into.effects = append(into.effects, f.effects...)
		if f.isUnexplained() && !into.isUnexplained() {
			into.effects = append(into.effects, f.roots...)
		} else {
			into.roots = append(into.roots, f.roots...)
		}
	}
	return joined
}

func (f *family) isUnexplained() bool { return f.roots[0].Kind.Name == catalog.UnexplainedRecords }

func (f *family) belongsWith(earlier *family) bool {
	root := f.roots[0]
	beganNear := func(gap time.Duration) bool {
		return slices.ContainsFunc(earlier.roots, func(other *conditions.Condition) bool { return startOf(other).Near(startOf(root), gap) })
	}
	sameKind := slices.ContainsFunc(earlier.roots, func(other *conditions.Condition) bool { return other.Kind == root.Kind })
	switch {
	case !f.Near(earlier.Interval, IncidentGap):
		return false
	case f.isUnexplained() && !earlier.isUnexplained():
		return earlier.severity().Above(catalog.Info) && beganNear(time.Minute)
	case root.Cause() != earlier.roots[0].Cause():
		return false
	default:
		// Symptoms that have stood for long do not take in new ones.
		return root.Cause() != "" || sameKind || beganNear(longStanding)
	}
}

func startOf(c *conditions.Condition) facts.Interval {
	return facts.Interval{Start: c.Start, End: c.Start}
}

func (f *family) all() []*conditions.Condition { return slices.Concat(f.roots, f.effects) }

func (f *family) severity() catalog.Severity {
	return slices.MaxFunc(f.all(), func(a, b *conditions.Condition) int { return a.Severity.Compare(b.Severity) }).Severity
}

func (f *family) incident() Incident {
	incident := Incident{Interval: f.Interval, Severity: f.severity(), Origin: f.origin(), Conditions: f.all()}
	slices.SortStableFunc(incident.Conditions, func(a, b *conditions.Condition) int {
		return cmp.Or(sorting.TrueFirst(a == incident.Origin.Condition, b == incident.Origin.Condition), MostHarmFirst(a, b))
	})
	for _, c := range incident.Conditions {
		suffered := c.IsTrouble() && c.Kind.SubjectIs != catalog.PeerSubject || c == incident.Origin.Condition || c.Cause() == catalog.PlannedRestart
		if suffered && c.Node != "" {
			incident.Nodes = append(incident.Nodes, c.Node)
		}
	}
	slices.Sort(incident.Nodes)
	incident.Nodes = slices.Compact(incident.Nodes)
	return incident
}

func (f *family) origin() Origin {
	cause := f.roots[0].Cause()
	node := standsOut(f.roots)
	switch {
	case cause == catalog.CertificateCause:
		// Either end may log a failed handshake, but only the node at fault suffers.
		node = cmp.Or(f.rootWith(f.troubles()), f.rootWith(f.effects))
	case node == "":
		node = f.rootWith(f.troubles())
	}
	if cause.Info().Clusterwide {
		node = ""
	}
	lead := slices.MinFunc(f.roots, func(a, b *conditions.Condition) int {
		return cmp.Or(sorting.TrueFirst(node != "" && a.Site() == node, node != "" && b.Site() == node), MostHarmFirst(a, b))
	})
	return Origin{Cause: cmp.Or(cause, catalog.UnknownCause), Node: node, Condition: lead}
}

// troubles returns the effects that are more than notes.
func (f *family) troubles() []*conditions.Condition {
	return slices.DeleteFunc(slices.Clone(f.effects), func(c *conditions.Condition) bool { return !c.IsTrouble() })
}

// rootWith returns the node that stands out among some effects, if one of the roots is there too.
func (f *family) rootWith(effects []*conditions.Condition) string {
	node := standsOut(effects)
	if slices.ContainsFunc(f.roots, func(c *conditions.Condition) bool { return c.Site() == node }) {
		return node
	}
	return ""
}

// fillerOf returns the largest growth that went on until etcd was seen to be full, or nil.
func fillerOf(full *conditions.Condition, all []*conditions.Condition) (filler *conditions.Condition) {
	// etcd logs its size every five minutes.
	const justBefore = 6 * time.Minute
	var most uint64
	for _, c := range all {
		if c.Kind.Name != catalog.ObjectGrowth || c.Start > full.End || !c.Near(full.Interval, justBefore) {
			continue
		}
		if created := conditions.Count(c); created > most {
			filler = c
			most = created
		}
	}
	return filler
}

// standsOut returns the node that has most of the trouble of some conditions, by far, or nothing.
func standsOut(roots []*conditions.Condition) string {
	const byFar = 3
	harm := map[string]float64{}
	var total float64
	for _, c := range roots {
		harm[c.Site()] += harmOf(c)
		total += harmOf(c)
	}
	for node, own := range harm {
		if own >= byFar*(total-own) {
			return node
		}
	}
	return ""
}

// harmOf is roughly the seconds for which a condition hurt. An event that took no time counts as one.
func harmOf(c *conditions.Condition) float64 {
	var harm float64
	for _, mark := range c.Marks {
		harm += max(1, mark.Time.Seconds())
	}
	return harm
}

// MostHarmFirst orders conditions by their severity, and then by how long they hurt.
func MostHarmFirst(a, b *conditions.Condition) int {
	if a.Severity != b.Severity {
		return b.Severity.Compare(a.Severity)
	}
	return cmp.Compare(harmOf(b), harmOf(a))
}
