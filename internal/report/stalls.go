package report

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

const (
	// maxEpisodes is how many episodes are listed, and how many periods without a leader.
	maxEpisodes = 50
	// episodeGap is the longest pause within an episode, and how long after its
	// end an event still coincides with it.
	episodeGap = 2 * time.Second
)

type episode struct {
	facts.Interval
	stalled time.Duration
}

func mostStalledFirst(a, b episode) int {
	return cmp.Or(cmp.Compare(b.stalled, a.stalled), cmp.Compare(a.Start, b.Start))
}

// fillEpisodes cuts the stall of all logs together into episodes.
func (d *draft) fillEpisodes() {
	intervals := d.summary.Stall.Intervals
	longest := best[episode]{limit: maxEpisodes, compare: mostStalledFirst}
	var current episode
	for i, in := range intervals {
		current.Interval = current.Cover(in)
		current.stalled += in.Duration()
		if i+1 == len(intervals) || !in.Near(intervals[i+1], episodeGap) {
			longest.add(current)
			d.report.Totals.StallEpisodes++
			current = episode{}
		}
	}
	around := surroundings{
		fsyncs:     marksOf(d.ofKinds(catalog.SlowDisk)),
		leaderless: stretchesOf(d.ofKinds(catalog.NoLeader)),
		elections:  d.elections(),
		leasesLost: d.ofKinds(catalog.LeaseLost),
	}
	d.report.StallEpisodes = convert(longest.sorted(), around.correlate)
	d.report.Totals.WorstStall = Seconds(mostInFiveMinutes(intervals))
}

// mostInFiveMinutes returns the most of any five minutes that the sorted intervals fill.
func mostInFiveMinutes(intervals []facts.Interval) time.Duration {
	// whole is the length of the intervals from the current one up to next.
	var most, whole time.Duration
	next := 0
	for _, in := range intervals {
		end := in.Start + int64(5*time.Minute)
		for next < len(intervals) && intervals[next].Start < end {
			whole += intervals[next].Duration()
			next++
		}
		beyond := time.Duration(max(0, intervals[next-1].End-end))
		most = max(most, whole-beyond)
		whole -= in.Duration()
	}
	return most
}

// surroundings is the trouble that may coincide with an episode.
type surroundings struct {
	fsyncs     []*conditions.Mark
	leaderless []facts.Interval
	elections  []sample
	leasesLost []*conditions.Condition
}

// correlate finds what coincided with an episode.
func (around surroundings) correlate(e episode) Episode {
	described := Episode{Period: periodOf(e.Interval), Stalled: Seconds(e.stalled)}
	during := facts.Interval{Start: e.Start, End: e.End + int64(episodeGap)}
	for _, fsync := range around.fsyncs {
		if fsync.Near(e.Interval, 0) {
			described.LongestFsync = max(described.LongestFsync, Seconds(fsync.Longest))
		}
	}
	for _, leaderless := range around.leaderless {
		described.Leaderless += Seconds(max(0, leaderless.Overlap(e.Interval)))
	}
	described.Elections = len(filter(around.elections, func(s sample) bool { return s.span.Near(during, 0) }))
	lost := filter(around.leasesLost, func(c *conditions.Condition) bool {
		return slices.ContainsFunc(c.Marks, func(mark *conditions.Mark) bool { return mark.Near(during, 0) })
	})
	leases := convert(lost, func(c *conditions.Condition) string { return c.Subject })
	slices.Sort(leases)
	described.LeasesLost = firstOf(slices.Compact(leases), maxEpisodes)
	return described
}

// Coincided says what else happened in the episode.
func (e Episode) Coincided() string {
	var clauses []string
	if e.LongestFsync > 0 {
		clauses = append(clauses, "fsync was slow (up to "+e.LongestFsync.String()+")")
	}
	switch {
	case e.Leaderless >= Seconds(time.Second):
		clauses = append(clauses, "there was no leader for "+e.Leaderless.String())
	case e.Elections > 0:
		clauses = append(clauses, "etcd elected a leader")
	}
	if len(e.LeasesLost) > 0 {
		clauses = append(clauses, wording.First(convert(e.LeasesLost, path.Base), 2)+" lost the lease")
	}
	return strings.Join(clauses, "; ")
}
