package conditions

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// floods are the mixes of sightings that make an evaluation compare most.
func floods() map[string][]sighting {
	var everyKind []sighting
	for _, kind := range catalog.Builtin().Kinds() {
		everyKind = append(everyKind, sighting{kind: kind.Name})
	}
	start := sighting{kind: catalog.Starting, role: startRole}
	stop := sighting{kind: catalog.Starting, role: stopRole}
	return map[string][]sighting{
		"every kind": everyKind,
		"restarts":   {start, stop, {kind: catalog.FatalRecords, role: exitRole}},
		"excuses":    {start, stop, {kind: catalog.EtcdUnavailable}, {kind: catalog.SlowRequests}},
		"peers":      {{kind: catalog.PeerUnreachable}, {kind: catalog.NoLeader}, {kind: catalog.EtcdUnavailable}},
		"stand-ins":  {{kind: catalog.WebhookRejecting}, {kind: catalog.AuditWebhookRejecting}, {kind: catalog.AuditWriteStall}},
	}
}

// fullTracker has had more sightings in the hour before now, and of more subjects, than it can keep.
func fullTracker(flood []sighting, nodes int, now time.Time) *Tracker {
	random := rand.New(rand.NewPCG(1, 1))
	t := New(Options{Mode: facts.Live})
	var processes []*facts.Process
	for node := range nodes {
		for _, component := range []parser.Component{parser.Etcd, parser.APIServer} {
			p := &facts.Process{Source: fmt.Sprint(node, component), Component: component, Node: fmt.Sprint(node)}
			if component == parser.Etcd {
				p.Member = p.Node
			}
			w := t.writerOf(p)
			w.Logged = facts.Lasting(now.Add(-memory), memory)
			w.Clock.Running = true
			processes = append(processes, p)
		}
	}
	for i := 0; i < 3*t.limits.marks || t.markCount < t.limits.marks*9/10 && i < 6*t.limits.marks; i++ {
		s := flood[random.IntN(len(flood))]
		s.Interval = facts.Lasting(now.Add(-time.Duration(random.Int64N(int64(memory)))), time.Duration(random.IntN(2))*time.Second)
		if t.rules.Kind(s.kind).NamesSubject() && s.kind != catalog.Starting {
			s.subject = fmt.Sprint(random.IntN(min(nodes, 2*t.limits.subjects)))
		}
		t.sight(&facts.Fact{Process: processes[random.IntN(len(processes))]}, &s)
	}
	return t
}

func TestALiveTrackerKeepsToItsLimits(t *testing.T) {
	now := time.Now()
	tracker := fullTracker(floods()["every kind"], maxLiveWriters, now)
	tracker.Forget(now)
	marks := 0
	for _, s := range tracker.series {
		marks += len(s.marks)
	}
	if marks == 0 || marks > tracker.limits.marks || marks != tracker.markCount || len(tracker.writers) != maxLiveWriters {
		t.Errorf("it has %d writers and %d marks, and counts %d", len(tracker.writers), marks, tracker.markCount)
	}
	for kind, subjects := range tracker.subjects {
		if len(subjects) > tracker.limits.subjects+1 {
			t.Errorf("%s has %d subjects", kind, len(subjects))
		}
	}
	tracker.Forget(now.Add(longestMemory + memory))
	if len(tracker.series) > 0 {
		t.Errorf("a day later it has %d series", len(tracker.series))
	}
}

// BenchmarkScrapeAtTheLimits is what conditions can add to a scrape.
//
//	go test ./internal/conditions -run '^$' -bench ScrapeAtTheLimits
func BenchmarkScrapeAtTheLimits(b *testing.B) {
	now := time.Now()
	for _, name := range slices.Sorted(maps.Keys(floods())) {
		for _, nodes := range []int{3, maxLiveWriters / 2} {
			b.Run(fmt.Sprintf("%s on %d nodes", name, nodes), func(b *testing.B) {
				tracker := fullTracker(floods()[name], nodes, now)
				b.ReportAllocs()
				for b.Loop() {
					Gauge{}.Samples(tracker.Recent(now))
				}
				b.ReportMetric(float64(tracker.markCount), "marks")
			})
		}
	}
}
