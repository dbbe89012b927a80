package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (d *diagnosis) findStalls() {
	if len(d.stalls.episodes) == 0 {
		return
	}
	d.add(&d.slowWrites.stat, &draft{
		Finding: Finding{
			Kind:     "etcd_write_stall",
			Severity: d.stalls.severity,
			Title:    d.stallTitle(),
			Evidence: slices.Concat(d.episodeEvidence(), d.slowWriteEvidence()),
			NextStep: d.stallNextStep(),
			Count:    d.report.Totals.StallEpisodes,
			Location: d.slowWrites.slowest.location,
			Lane:     stallLane,
		},
		rank: catalog.RankStorage,
		// The operator feels the stall, so it is listed before the trouble among etcd's members that may have caused it.
		order:  catalog.RankEtcd.Order(),
		spells: d.stallSpells(),
	})
}

func (d *diagnosis) stallTitle() string {
	stall := d.summary.Stall
	longest := d.stalls.episodes[0]
	writes := "etcd writes"
	if d.datastoreWrite != nil {
		writes = "Writes to the datastore"
	}
	title := writes + " stalled for " + wording.Duration(stall.Total)
	if episodes := d.report.Totals.StallEpisodes; episodes > 1 {
		title += fmt.Sprintf(" in %s%s, the longest (%s)",
			atLeast(stall.Forgotten), wording.Count(episodes, "episode"), wording.Duration(longest.stalled))
	}
	return title + " from " + d.clockOf(longest.Interval) + cutByWindow(stall)
}

// cutByWindow ends a title about a time that reaches out of the window.
func cutByWindow(p facts.Periods) string {
	switch {
	case p.BeganBefore && p.GoesOn:
		return "; this began before the window and was still going on at its end"
	case p.BeganBefore:
		return "; this began before the window"
	case p.GoesOn:
		return "; this was still going on at the end of the window"
	default:
		return ""
	}
}

func (d *diagnosis) episodeEvidence() []string {
	episodes := slices.Clone(firstOf(d.report.StallEpisodes, maxEvidence))
	slices.SortFunc(episodes, func(a, b Episode) int { return a.Start.Compare(b.Start) })
	var explained, bare []string
	for _, e := range episodes {
		when := d.Clock(e.Start) + " for " + e.Stalled.String()
		if coincided := e.Coincided(); coincided != "" {
			explained = append(explained, when+": "+coincided+".")
		} else {
			bare = append(bare, when)
		}
	}
	switch {
	case len(bare) == 0 || len(episodes) == 1:
		return explained
	case len(explained) > 0:
		return append(explained, "Also from "+wording.And(bare)+".")
	case len(d.report.StallEpisodes) > maxEvidence:
		return []string{"The longest were from " + wording.And(bare) + "."}
	default:
		return []string{"From " + wording.And(bare) + "."}
	}
}

func (d *diagnosis) slowWriteEvidence() []string {
	totals := d.report.Totals
	write := "txn"
	if d.datastoreWrite != nil {
		write = "write"
	}
	slowest := d.slowWrites.slowest
	sentence := fmt.Sprintf("The slowest %s took %s (%s).", write, wording.Duration(slowest.took), d.Where(slowest.location))
	if totals.WorstStall != totals.Stall {
		sentence += fmt.Sprintf(" The worst five minutes, from %s, held %s of stall.", d.clockOf(d.stalls.worstWindow), totals.WorstStall)
	}
	if len(d.txnRows) == 0 {
		return []string{sentence}
	}
	txns := wording.Count(totals.Txns, "txn")
	if totals.TxnErrors > 0 {
		txns += " (" + wording.Number(totals.TxnErrors) + " failed)"
	}
	return []string{sentence, "Traces hold " + txns + ", on " + listCounts(regroup(d.txnRows, byName), rowResource) + "."}
}

// stallNextStep follows what coincided with the longest episode that has an explanation.
func (d *diagnosis) stallNextStep() string {
	for _, e := range d.report.StallEpisodes {
		switch {
		case e.LongestFsync > 0 && e.LongestFsync >= e.Leaderless/2:
			return "Start with etcd's disk: no write commits until a majority of members have synced it."
		case e.Leaderless >= Seconds(catalog.LeaderlessWarning) || e.Elections > 0:
			return "Start with the loss of the leader: no write commits without one."
		}
	}
	switch {
	case d.datastoreWrite != nil && d.datastoreWrite.Advice != "":
		return d.datastoreWrite.Advice
	case len(d.logsOf(parser.Etcd)) == 0:
		return "Add etcd's log of the same time, which shows slow fsyncs and elections. A busy disk is the usual cause."
	default:
		return "etcd logs only fsyncs above 1 s, so check `etcd_disk_wal_fsync_duration_seconds` on every member, " +
			"then their CPU and the network between them."
	}
}

func (d *diagnosis) stallSpells() []spell {
	// One write can make an episode critical, even if the window shows little of it.
	var criticalWrites []sample
	for _, c := range d.slowWrites.series.cells {
		criticalWrites = append(criticalWrites, filter(c.samples, func(s sample) bool { return s.took > catalog.TxnCritical })...)
	}
	spells := convert(d.stalls.episodes, func(e episode) spell {
		cutOff := d.summary.Stall.Uncut(e.Interval).Duration() - e.Duration()
		severity := stallSeverity(e.stalled+cutOff, 0)
		if slices.ContainsFunc(criticalWrites, func(write sample) bool { return near(write.span, e.Interval, 0) }) {
			severity = Critical
		}
		return spell{Interval: e.Interval, severity: severity, count: 1, clause: "writes stalled for " + wording.Duration(e.stalled)}
	})
	intervals := d.summary.Stall.Intervals
	spells = raiseTogether(spells, intervals, catalog.StallCritical, Critical, "writes stalled")
	return raiseTogether(spells, intervals, catalog.StallWarning, Warning, "writes stalled")
}

// raiseTogether adds a spell for each time in which short intervals pass a
// threshold only together. Where one spell is that severe alone, the short ones around it
// are left as they are, so that they do not stretch its incident.
func raiseTogether(spells []spell, intervals []facts.Interval, threshold time.Duration, severity Severity, what string) []spell {
	severe := filter(spells, func(s spell) bool { return s.severity >= severity })
	windows := windowsAbove(intervals, threshold)
	slices.SortFunc(windows, longestFirst)
	for _, window := range firstOf(windows, maxSevereEpisodes) {
		if !slices.ContainsFunc(severe, func(s spell) bool { return near(s.Interval, window, 0) }) {
			clause := what + " on and off, for " + wording.Duration(timeWithin(intervals, window)) + " in all"
			spells = append(spells, spell{Interval: window, severity: severity, clause: clause})
		}
	}
	return spells
}
