package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// deadlineReason is that of a call to etcd which its caller gave up.
const deadlineReason = "deadline_exceeded"

// Calls that fail within shortestOutage of each other failed together, and
// the time between them says nothing about how long etcd was away.
const shortestOutage = time.Second

// findUnavailableEtcd reports the time in which an apiserver could not reach etcd.
func (d *diagnosis) findUnavailableEtcd() {
	unavailable := d.summary.Unavailable
	failures := filter(d.rules, (*ruleTrack).isEtcdFailure)
	if !slices.ContainsFunc(unavailable.Intervals, d.isWorthTelling) {
		return
	}
	outages := slices.Clone(unavailable.Intervals)
	slices.SortFunc(outages, longestFirst)
	outages = firstOf(outages, maxSevereEpisodes)

	spells := convert(outages, func(outage facts.Interval) spell { return d.outageSpell(outage, failures) })
	worst := slices.MinFunc(spells, func(a, b spell) int { return cmp.Compare(b.severity, a.severity) })
	proven := filter(unavailable.Intervals, func(outage facts.Interval) bool { return d.doubtAbout(outage, failures) == "" })
	spells = raiseTogether(spells, proven, catalog.UnavailableCritical, Critical, "etcd failed to answer the apiserver")

	f := &draft{
		Finding: Finding{
			Kind:     "etcd_unavailable",
			Title:    "etcd did not answer the apiserver for " + wording.Duration(unavailable.Total),
			NextStep: d.outageNextStep(worst.Interval, failures),
			Count:    uint64(len(unavailable.Intervals)),
			Lane:     unavailableLane,
		},
		rank:   catalog.RankStorage,
		spells: spells,
	}
	if len(outages) > 1 {
		f.Title += fmt.Sprintf(" in %s, the worst (%s)", wording.Count(f.Count, "outage"), wording.Duration(worst.Duration()))
	}
	f.Title += " from " + d.clockOf(worst.Interval) + d.whyUnavailable(worst.Interval, failures) + cutByWindow(unavailable)
	if _, failure := causeOf(worst.Interval, failures); failure.text != "" {
		f.Location = failure.location
	}

	listed := slices.Clone(firstOf(outages, maxEvidence))
	slices.SortFunc(listed, func(a, b facts.Interval) int { return cmp.Compare(a.Start, b.Start) })
	for _, outage := range listed {
		f.Evidence = append(f.Evidence, d.describeOutage(outage, failures))
	}
	const mayBeLonger = "An outage runs from the first failure that was logged to the last, so it may have been longer."
	f.Evidence = append(f.Evidence, cmp.Or(d.doubtAbout(worst.Interval, failures), mayBeLonger))

	all := sumTracks(failures)
	all.span = unavailable.Intervals[0].Cover(unavailable.Intervals[len(unavailable.Intervals)-1])
	d.add(all, f)
}

func (d *diagnosis) isWorthTelling(outage facts.Interval) bool {
	whole := d.summary.Unavailable.Uncut(outage)
	return whole.Duration() >= shortestOutage || d.apiserverExitAfter(whole) != nil
}

func (d *diagnosis) outageSpell(outage facts.Interval, failures []*ruleTrack) spell {
	s := spell{Interval: outage, severity: Info, count: 1}
	s.clause = "etcd did not answer the apiserver for " + wording.Duration(outage.Duration())
	if why := d.whyUnavailable(outage, failures); why != "" {
		s.clause += why
		// A member that takes no connections explains the writes that stalled.
		s.rank = catalog.RankEtcd
	}
	whole := d.summary.Unavailable.Uncut(outage)
	isLong := whole.Duration() > catalog.UnavailableCritical
	if isLong && d.doubtAbout(outage, failures) == "" || d.apiserverExitAfter(whole) != nil {
		s.severity = Critical
	}
	return s
}

// doubtAbout says why failures to reach etcd may have been no outage, or returns nothing.
func (d *diagnosis) doubtAbout(outage facts.Interval, failures []*ruleTrack) string {
	whole := d.summary.Unavailable.Uncut(outage)
	switch {
	case d.isOffDuty(whole):
		return "The control plane was starting or stopping then."
	case whole == outage && areLoneDeadlines(outage, failures):
		return "Only two calls ran out of time, so etcd may have answered others in between."
	default:
		return ""
	}
}

func areLoneDeadlines(outage facts.Interval, failures []*ruleTrack) bool {
	around := facts.Interval{Start: outage.End - int64(catalog.AlertWindow), End: outage.End + int64(catalog.UnavailableGap)}
	var deadlines, others uint64
	for _, t := range failures {
		var count uint64
		for _, c := range cellsDuring(t.series.cells, around.Cover(outage)) {
			count += c.count
		}
		if t.value == deadlineReason {
			deadlines += count
		} else {
			others += count
		}
	}
	return others == 0 && deadlines > 0 && deadlines < catalog.DeadlinesAsProof
}

// apiserverExitAfter returns the failure of an apiserver that an outage led up to, or nil.
func (d *diagnosis) apiserverExitAfter(outage facts.Interval) *ending {
	for i := range d.exits {
		e := &d.exits[i]
		if e.manner == endedByError && e.by.component == parser.APIServer && follows(e.span, outage, catalog.UnavailableGap) {
			return e
		}
	}
	return nil
}

// etcdEndingAt returns the stop or the failure of an etcd member with which an outage began, or nil.
func (d *diagnosis) etcdEndingAt(outage facts.Interval) *ending {
	for i := range d.exits {
		e := &d.exits[i]
		if e.by.component == parser.Etcd && e.manner != endedUnannounced && near(e.span, startOf(outage), coincidence) {
			return e
		}
	}
	return nil
}

// causeOf returns the kind of failure that says most about an outage, and one of its
// records. A failed connection names its cause, while a failed call mostly just timed out.
func causeOf(outage facts.Interval, failures []*ruleTrack) (cause *ruleTrack, example sample) {
	var most int
	for _, t := range failures {
		samples := t.series.samplesDuring(outage)
		if len(samples) == 0 {
			continue
		}
		if cause == nil || cmp.Or(trueFirst(t.isDial(), cause.isDial()), cmp.Compare(most, len(samples))) < 0 {
			cause = t
			example = samples[0]
			most = len(samples)
		}
	}
	return cause, example
}

// whyUnavailable continues a sentence about an outage, if failed connections name its cause.
func (d *diagnosis) whyUnavailable(outage facts.Interval, failures []*ruleTrack) string {
	cause, _ := causeOf(outage, failures)
	if cause == nil || !cause.isDial() {
		return ""
	}
	return " (" + asClause(d.describeMatch(cause), cause.rule) + ")"
}

func (t *ruleTrack) isEtcdFailure() bool { return t.isDial() || t.Means.IsFailedEtcdCall() }

func (t *ruleTrack) isDial() bool { return t.Means == catalog.EtcdDialFailed }

func (d *diagnosis) describeOutage(outage facts.Interval, failures []*ruleTrack) string {
	sentence := d.clockOf(outage) + " for " + wording.Duration(outage.Duration())
	if e := d.etcdEndingAt(outage); e != nil {
		sentence += ", after " + d.nameOf(e.by) + " " + e.manner.phrase()
	}
	if e := d.apiserverExitAfter(outage); e != nil {
		sentence += ", until the apiserver gave up and exited"
	}
	if cause, example := causeOf(outage, failures); cause != nil {
		return sentence + ". " + d.quote(example)
	}
	return sentence + "."
}

func (d *diagnosis) outageNextStep(worst facts.Interval, failures []*ruleTrack) string {
	stop := d.etcdEndingAt(worst)
	cause, _ := causeOf(worst, failures)
	switch {
	case stop != nil && stop.manner == endedOnRequest && worst.Duration() <= catalog.UnavailableCritical:
		return "etcd was asked to stop, and the apiserver reconnected by itself. Nothing needs doing if that restart was planned."
	case stop != nil && stop.manner == endedByError:
		return "etcd failed, so start with the finding about that."
	case cause != nil && cause.isDial() && cause.Advice != "":
		return cause.Advice
	case slices.ContainsFunc(d.leadership.periods, func(p leaderless) bool { return near(p.Interval, worst, 0) }):
		return "Start with the loss of the leader: etcd answers no call without one."
	default:
		return "Check that etcd runs and answers, with `etcdctl endpoint health --cluster`. If its own log is silent for that time, " +
			"it was frozen or cut off: look at its node's disk, memory and network."
	}
}
