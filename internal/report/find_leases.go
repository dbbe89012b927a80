package report

import (
	"fmt"
	"path"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

const leaseKind = "lease_lost"

func (d *diagnosis) findLostLeases() {
	tracks := d.tracksOfKind(leaseKind)
	if len(tracks) == 0 {
		return
	}
	all := sumTracks(tracks)
	leases := subjectsOf(tracks)
	lost := d.lostLeases.sorted()
	f := &draft{
		Finding: Finding{
			Kind:     leaseKind,
			Severity: severityOf(tracks[0].Severity),
			Title:    lostTheirLeases(convert(leases, rowName), "leader lease"),
			NextStep: tracks[0].Advice,
			Lane:     leaseLane,
		},
		rank: catalog.RankClient,
	}
	if all.count > uint64(len(leases)) {
		f.Title += " " + wording.Times(all.count)
	}
	f.Title += " " + d.when(all.span)
	for _, lease := range firstOf(leases, maxEvidence) {
		name := lease.name
		if lease.count > 1 {
			name += ", " + wording.Times(lease.count)
		}
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s (%s): %s", name, d.Where(lease.first.location), lease.first.text))
	}
	if during := d.duringStall(all.span); during != "" {
		f.Evidence = append(f.Evidence, during)
		f.NextStep = "A holder exits when it cannot renew its lease, which is a write to etcd. " +
			"Check that it runs again, and fix the stall."
	}
	f.spells = d.spellsOf(all, func(b burst) (Severity, string) {
		inBurst := filter(lost, func(lease lostLease) bool { return near(lease.at, b.Interval, 0) })
		names := convert(inBurst, func(lease lostLease) string { return lease.name })
		slices.Sort(names)
		return f.Severity, lostTheirLeases(slices.Compact(names), "lease")
	})
	d.add(all, f)
}

// lostTheirLeases names holders by their leases, which are named after them.
func lostTheirLeases(leases []string, noun string) string {
	holders := wording.First(convert(leases, path.Base), 2)
	switch len(leases) {
	case 0:
		return "a holder lost its " + noun
	case 1:
		return holders + " lost its " + noun
	default:
		return holders + " lost their " + noun + "s"
	}
}
