package report

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const slowEtcdKind = "etcd_slow_operations"

// verySlow is the time above which one request or read is a warning.
const verySlow = 10 * time.Second

func (d *diagnosis) findSlowDisk() {
	s := &d.fsyncs.stat
	if s.count == 0 {
		return
	}
	disk := func(count uint64, longest time.Duration) string {
		if count == 1 {
			return "1 fsync took " + wording.Duration(longest)
		}
		return wording.Count(count, "fsync") + " took up to " + wording.Duration(longest)
	}
	slowDisk := "etcd's disk was slow"
	if names := d.namesOf(s.witnesses); names != string(parser.Etcd) {
		slowDisk = "the disk of " + names + " was slow"
	}
	d.add(s, &draft{
		Finding: Finding{
			Kind:     "etcd_slow_disk",
			Severity: Warning,
			Title:    asSentence(slowDisk) + ": " + disk(s.count, s.slowest.took) + " " + d.whenIn(s),
			Evidence: []string{
				"etcd logs only fsyncs above 1 s; a healthy one takes under 10 ms. The slowest is at " + d.Where(s.slowest.location) + ".",
				d.duringStall(s.span),
			},
			NextStep: "Check the disk's latency and IOPS limit, and what else wrote to it then (image pulls, backups, logs). " +
				"etcd needs a fast disk of its own.",
			Location: s.slowest.location,
			Lane:     fsyncLane,
		},
		rank: catalog.RankRoot,
		spells: d.spellsOf(s, func(b burst) (Severity, string) {
			return Warning, slowDisk + " (" + disk(b.count, b.longest) + ")"
		}),
	})
}

// slowSeverity is for slow work that no alert covers. Where writes stalled, it is only a symptom.
func (d *diagnosis) slowSeverity(longest time.Duration) Severity {
	if longest > verySlow && d.stalls.severity < Warning {
		return Warning
	}
	return Info
}

// slowSpells gives each very slow event a spell of its own, because slow work can come in one burst that lasts all day.
func (d *diagnosis) slowSpells(t *track, noun string) []spell {
	spells := d.spellsOf(&t.stat, func(b burst) (Severity, string) {
		return Info, wording.Count(b.count, "slow "+noun) + " took up to " + wording.Duration(b.longest)
	})
	for _, c := range t.series.cells {
		slowest := c.slowest()
		if severity := d.slowSeverity(slowest.took); severity > Info {
			clause := "a " + noun + " took " + wording.Duration(slowest.took)
			spells = append(spells, spell{Interval: slowest.span, severity: severity, clause: clause})
		}
	}
	return spells
}

// findSlowEtcd reports etcd's slow operations other than txns, which count as stalls.
func (d *diagnosis) findSlowEtcd() {
	waits := d.tracksOfKind(slowEtcdKind)
	waited := sumTracks(waits)
	var waitedSentence string
	if waited.count > 0 {
		waitedSentence = "etcd warned " + wording.Times(waited.count) + " that a read was waiting for the leader's confirmation."
	}

	slow := d.slowEtcdReads
	rows := filter(ofKind(d.etcdRows, EtcdRequest), func(r row) bool { return r.value != string(parser.OpTxn) })
	noun := "request"
	switch {
	case slow.count == 0 && d.slowEtcdApplies.count == 0:
		d.reportRules(waits)
		return
	case slow.count == 0:
		// The line of an apply is all that etcd 3.4 writes.
		slow = d.slowEtcdApplies
		rows = ofKind(d.etcdRows, EtcdApply)
		noun = "operation"
	case len(ofValue(rows, string(parser.OpRange))) == len(rows):
		noun = "read"
	}
	all := sum(rows)
	d.add(all, &draft{
		Finding: Finding{
			Kind:     slowEtcdKind,
			Severity: d.slowSeverity(all.slowest.took),
			Title:    "etcd logged " + wording.Count(all.count, "slow "+noun) + d.slowestTook(all),
			Evidence: []string{
				"By resource: " + listCounts(regroup(rows, byName), rowResource) + ".",
				"The slowest is at " + d.Where(all.slowest.location) + ".",
				waitedSentence,
			},
			NextStep: "If one resource stands out, look for a client that lists it often or without a limit. " +
				"If all are slow at once, look at etcd's disk, CPU and leader.",
			Location: all.slowest.location,
		},
		rank:      catalog.RankStorage,
		order:     catalog.RankClient.Order(),
		spells:    d.slowSpells(slow, noun+" in etcd"),
		laneLabel: "Slow etcd " + noun + "s",
		cells:     slow.series.cells,
	})
}
