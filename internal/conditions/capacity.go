package conditions

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxGrowths is how many of the largest growths are conditions.
const maxGrowths = 10

// Requests says what a condition's subject asked of the apiserver. It is zero unless those requests are the trouble.
type Requests struct {
	Verb, Resource string
}

// clientSigns returns the signs that no single request shows: storms, and the growth of a resource.
func (t *Tracker) clientSigns() []*sign {
	var signs []*sign
	for _, storm := range t.load.Storms() {
		s := t.clientSign(catalog.ClientLoad, storm.Place, storm.Interval, storm.User, storm.Verb, storm.Resource)
		s.Count = uint64(storm.Requests)
		s.Time = storm.Duration()
		s.storm = &storm
		signs = append(signs, s)
	}
	growths := t.objects.Growths()
	for _, growth := range growths[:min(len(growths), maxGrowths)] {
		s := t.clientSign(catalog.ObjectGrowth, growth.Place, growth.Interval, growth.User, "create", growth.Resource)
		s.Count = uint64(growth.Created)
		// The objects came through any apiserver, so they are on no node.
		s.writer = &writer{writerKey: s.writer.writerKey}
		signs = append(signs, s)
	}
	return signs
}

func (t *Tracker) clientSign(kind string, place activity.Place, span facts.Interval, user, verb string, resource parser.Resource) *sign {
	s := &sign{
		Mark:     Mark{Events: Events{Interval: span, FirstLogged: span.Start}, Source: place.Process.Source},
		writer:   t.writerOf(place.Process),
		kind:     t.rules.Kind(kind),
		subject:  metrics.CleanLabel(user),
		requests: Requests{Verb: verb, Resource: metrics.CleanLabel(resourceName(resource))},
	}
	s.Lead = s.kind.NoticedAfter
	if t.mode == facts.Saved {
		quoted := request{user: user, verb: verb, resource: resource}
		s.quote = &Quote{Event: facts.At(span.From()), File: place.File, Line: place.Line, Text: quoted.describe()}
	}
	return s
}

// takeEtcdSize takes a size that is not near the quota as the end of one that was.
func (t *Tracker) takeEtcdSize(f *facts.Fact, e *parser.EtcdSize) {
	const defaultQuota, nearlyFull = 2 << 30, 0.8
	if e.Size == 0 {
		return
	}
	quota := f.Process.Database.Quota.Bytes
	s := &sighting{kind: catalog.EtcdNearlyFull, Interval: facts.At(f.Time)}
	isNear := float64(e.Size) >= nearlyFull*float64(quota)
	if quota == 0 {
		s.kind = catalog.EtcdNearDefaultQuota
		isNear = float64(e.Size) >= nearlyFull*defaultQuota && e.Size <= defaultQuota
	}
	if !isNear {
		s.role = recoveryRole
	}
	t.sight(f, s)
}
