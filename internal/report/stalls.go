package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

const (
	// maxEpisodes is how many episodes are listed, and how many periods without a leader.
	maxEpisodes = 50
	// maxSevereEpisodes is how many count towards incidents.
	maxSevereEpisodes = 1000
	// episodeGap is the longest pause within an episode, and how long after its
	// end an event still coincides with it.
	episodeGap = 2 * time.Second
)

// stalls is the union of slow writes, cut into episodes.
type stalls struct {
	// episodes holds at most maxSevereEpisodes, the longest first.
	episodes []episode
	// worstWindow is the five minutes with the most stall.
	worstWindow facts.Interval
	severity    Severity
}

type episode struct {
	facts.Interval
	stalled time.Duration
}

func mostStalledFirst(a, b episode) int {
	return cmp.Or(cmp.Compare(b.stalled, a.stalled), cmp.Compare(a.Start, b.Start))
}

func (d *diagnosis) measureStalls() {
	intervals := d.summary.Stall.Intervals
	totals := &d.report.Totals
	longest := best[episode]{limit: maxSevereEpisodes, compare: mostStalledFirst}
	var current episode
	for i, in := range intervals {
		current.Interval = current.Cover(in)
		current.stalled += in.Duration()
		if i+1 == len(intervals) || !near(in, intervals[i+1], episodeGap) {
			longest.add(current)
			totals.StallEpisodes++
			current = episode{}
		}
	}
	d.stalls.episodes = longest.sorted()

	window, stalled := fullestWindow(intervals)
	totals.WorstStall = Seconds(stalled)
	d.stalls.worstWindow = window
	d.stalls.severity = stallSeverity(stalled, d.slowWrites.slowest.took)

	lostLeases := d.lostLeases.sorted()
	d.report.StallEpisodes = convert(firstOf(d.stalls.episodes, maxEpisodes), func(e episode) Episode {
		return d.correlate(e, lostLeases)
	})
}

// stallSeverity judges the stall in one alert window, and its slowest write.
func stallSeverity(stalled, slowestWrite time.Duration) Severity {
	switch {
	case stalled > catalog.StallCritical || slowestWrite > catalog.TxnCritical:
		return Critical
	case stalled > catalog.StallWarning:
		return Warning
	default:
		return Info
	}
}

// correlate finds what coincided with an episode.
func (d *diagnosis) correlate(e episode, lostLeases []lostLease) Episode {
	described := Episode{Period: periodOf(e.Interval), Stalled: Seconds(e.stalled)}
	if fsyncs := d.fsyncs.series.samplesDuring(e.Interval); len(fsyncs) > 0 {
		described.LongestFsync = Seconds(fsyncs[0].took)
	}
	for _, p := range d.leadership.periods {
		described.Leaderless += Seconds(max(0, p.Overlap(e.Interval)))
	}
	for _, election := range d.leadership.elections {
		if follows(election.span, e.Interval, episodeGap) {
			described.Elections++
		}
	}
	var leases []string
	for _, lease := range lostLeases {
		if follows(lease.at, e.Interval, episodeGap) {
			leases = append(leases, lease.name)
		}
	}
	slices.Sort(leases)
	described.LeasesLost = firstOf(distinct(leases), maxEpisodes)
	return described
}

// Coincided says what else happened in the episode.
func (e Episode) Coincided() string {
	var clauses []string
	if e.LongestFsync > 0 {
		clauses = append(clauses, "fsync was slow (up to "+e.LongestFsync.String()+")")
	}
	switch {
	case e.Leaderless >= Seconds(catalog.LeaderlessWarning):
		clauses = append(clauses, "there was no leader for "+e.Leaderless.String())
	case e.Elections > 0:
		clauses = append(clauses, "etcd elected a leader")
	}
	if len(e.LeasesLost) > 0 {
		clauses = append(clauses, lostTheirLeases(e.LeasesLost, "lease"))
	}
	return strings.Join(clauses, "; ")
}

// duringStall is a sentence if something happened within one of the longest episodes.
func (d *diagnosis) duringStall(span facts.Interval) string {
	for _, e := range firstOf(d.stalls.episodes, maxEpisodes) {
		if span.Start >= e.Start && within(span, e.Interval, episodeGap) {
			return "That was during the write stall from " + d.clockOf(e.Interval) + "."
		}
	}
	return ""
}
