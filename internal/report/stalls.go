package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The thresholds of the shipped alerts.
const (
	alertWindow   = 5 * time.Minute
	stallWarning  = 5 * time.Second
	stallCritical = 20 * time.Second
	txnCritical   = 5 * time.Second
)

const (
	maxEpisodes = 50
	// slack is the longest pause within an episode, and how long after its end
	// an event still coincides with it.
	slack = 2 * time.Second
)

func (a *analysis) findEpisodes() {
	union, totals := a.stalls.State(), &a.doc.Totals
	a.stallsForgotten = union.Floor != 0
	longest := best[Episode]{limit: maxEpisodes, compare: func(a, b Episode) int {
		return cmp.Or(cmp.Compare(b.Stalled, a.Stalled), a.Start.Compare(b.Start))
	}}
	var span interval
	var stalled time.Duration
	for i, in := range union.Intervals {
		a.drawn[stallLane].add(in)
		span, stalled = cover(span, in), stalled+in.Duration()
		if next := i + 1; next == len(union.Intervals) || overlap(in, union.Intervals[next]) < -slack {
			longest.add(Episode{Period: periodOf(span), Stalled: Seconds(stalled)})
			totals.StallEpisodes++
			span, stalled = interval{}, 0
		}
	}
	a.doc.StallEpisodes = longest.sorted()
	lostLeases := a.lostLeases.sorted()
	for i := range a.doc.StallEpisodes {
		a.correlate(&a.doc.StallEpisodes[i], lostLeases)
	}
	worst, stalled := worstWindow(union.Intervals)
	a.worstStall, totals.Stall, totals.WorstStall = worst, Seconds(union.Total), Seconds(stalled)
}

// worstWindow finds the most stall in any alertWindow. One such window starts with an interval.
func worstWindow(intervals []interval) (worst interval, most time.Duration) {
	var whole time.Duration
	next := 0
	for _, in := range intervals {
		end := in.Start + int64(alertWindow)
		for ; next < len(intervals) && intervals[next].Start < end; next++ {
			whole += intervals[next].Duration()
		}
		last := intervals[next-1]
		if stalled := whole - time.Duration(max(0, last.End-end)); stalled > most {
			worst, most = interval{Start: in.Start, End: min(last.End, end)}, stalled
		}
		whole -= in.Duration()
	}
	return worst, most
}

func (a *analysis) correlate(e *Episode, lostLeases []moment) {
	span := e.interval()
	near := func(m moment) bool { return m.start >= span.Start && m.start <= span.End+int64(slack) }
	if fsync, found := a.lanes[fsyncLane].longestDuring(span); found {
		e.LongestFsync = Seconds(fsync.Duration())
	}
	for _, p := range a.leadership.periods {
		e.Leaderless += Seconds(max(0, overlap(p.interval(), span)))
	}
	for _, election := range a.leadership.elections {
		if near(election) {
			e.Elections++
		}
	}
	e.LeasesLost = []string{}
	for _, lease := range lostLeases {
		if near(lease) {
			e.LeasesLost = append(e.LeasesLost, lease.name)
		}
	}
	slices.Sort(e.LeasesLost)
	e.LeasesLost = slices.Clone(slices.Compact(e.LeasesLost))
	e.LeasesLost = e.LeasesLost[:min(len(e.LeasesLost), maxEpisodes)]
}

// Coincided says what else happened in the episode.
func (e Episode) Coincided() string {
	var facts []string
	if e.LongestFsync > 0 {
		facts = append(facts, "fsync was slow (up to "+e.LongestFsync.String()+")")
	}
	if e.Leaderless >= Seconds(briefLeaderless) {
		facts = append(facts, "there was no leader for "+e.Leaderless.String())
	} else if e.Elections > 0 {
		facts = append(facts, "etcd elected a leader")
	}
	if len(e.LeasesLost) > 0 {
		facts = append(facts, lostTheirLeases(e.LeasesLost, "lease"))
	}
	return strings.Join(facts, "; ")
}

// lostTheirLeases names holders by their leases, which are named after them.
func lostTheirLeases(leases []string, noun string) string {
	return wording.First(convert(leases, path.Base), 2) + either(len(leases) == 1, " lost its "+noun, " lost their "+noun+"s")
}

func (a *analysis) stallSeverity() Severity {
	switch worst := time.Duration(a.doc.Totals.WorstStall); {
	case worst > stallCritical || a.stalling.longest > txnCritical:
		return Critical
	case worst > stallWarning:
		return Warning
	default:
		return Info
	}
}

func (a *analysis) findStalls() {
	episodes, totals := a.doc.StallEpisodes, a.doc.Totals
	if len(episodes) == 0 {
		return
	}
	longest := episodes[0]
	f := Finding{
		Kind: "etcd_write_stall", Severity: a.stallSeverity(), Location: a.stalling.slowest.location(),
		Title:    fmt.Sprintf("etcd writes stalled for %s from %s", totals.Stall, a.Clock(longest.Start)),
		NextStep: a.stallNextStep(),
	}
	if len(episodes) > 1 {
		f.Title = fmt.Sprintf("etcd writes stalled for %s in %s, the longest (%s) from %s",
			totals.Stall, either(a.stallsForgotten, "at least ", "")+wording.Count(totals.StallEpisodes, "episode"), longest.Stalled, a.Clock(longest.Start))
	}
	var bare []string
	for _, e := range chronological(episodes, func(e Episode) time.Time { return e.Start }) {
		when := fmt.Sprintf("%s for %s", a.Clock(e.Start), e.Stalled)
		if facts := e.Coincided(); facts != "" {
			f.Evidence = append(f.Evidence, when+": "+facts+".")
		} else if len(episodes) > 1 {
			bare = append(bare, when)
		}
	}
	if len(bare) > 0 {
		lead := either(len(f.Evidence) > 0, "Also from ", either(len(episodes) > maxEvidence, "The longest were from ", "From "))
		f.Evidence = append(f.Evidence, lead+wording.And(bare)+".")
	}
	slowest := fmt.Sprintf("The slowest txn took %s (%s)", wording.Duration(a.stalling.longest), a.Where(f.Location))
	if totals.WorstStall != totals.Stall {
		slowest += fmt.Sprintf(". The worst five minutes, from %s, held %s of stall", a.Clock(timeOf(a.worstStall.Start)), totals.WorstStall)
	}
	f.Evidence = append(f.Evidence, slowest+".")
	if txns := a.rows[txnTable]; len(txns) > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("Traces hold %s%s, on %s.", wording.Count(totals.Txns, "txn"),
			either(totals.TxnErrors > 0, " ("+wording.Number(totals.TxnErrors)+" failed)", ""), listCounts(regroup(txns, byName), rowResource)))
	}
	all := a.stalling
	all.count = totals.StallEpisodes
	a.report(&all, f)
}

// stallNextStep follows what coincided with the longest episode that has an explanation.
func (a *analysis) stallNextStep() string {
	for _, e := range a.doc.StallEpisodes {
		switch {
		case e.LongestFsync > 0 && e.LongestFsync >= e.Leaderless/2:
			return "Start with etcd's disk: no write commits until a majority of members have synced it."
		case e.Leaderless >= Seconds(briefLeaderless) || e.Elections > 0:
			return "Start with the loss of the leader: no write commits without one."
		}
	}
	if len(a.logsOf(parser.Etcd)) == 0 {
		return "Add etcd's log of the same time, which shows slow fsyncs and elections. A busy disk is the usual cause."
	}
	return "etcd logs only fsyncs above 1 s, so check `etcd_disk_wal_fsync_duration_seconds` on every member, then their CPU and the network between them."
}

// duringStall is a sentence if something happened within one of the longest episodes.
func (a *analysis) duringStall(span interval) string {
	for _, e := range a.doc.StallEpisodes {
		if in := e.interval(); span.Start >= in.Start && span.End <= in.End+int64(slack) {
			return "That was during the write stall from " + a.Clock(e.Start) + "."
		}
	}
	return ""
}
