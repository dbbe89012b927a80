package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// restart is a start of a process that had run before.
type restart struct {
	moment
	// ended is the last sign of the earlier run's end. Its manner is endedUnannounced if there was none.
	ended ending
}

// downtime runs from the end of the earlier run, if that is known.
func (r *restart) downtime() facts.Interval {
	if r.ended.manner == endedUnannounced {
		return r.span
	}
	return r.span.Cover(r.ended.span)
}

// phrase reads after the name of a process.
func (m manner) phrase() string {
	switch m {
	case endedOnRequest:
		return "was asked to stop"
	case endedByError:
		return "exited with an error"
	case endedByLostLease:
		return "lost its lease"
	default:
		return "ended with no word of why, as after a crash or a kill"
	}
}

// restartsOf returns, in order, those that began in the window.
func (d *diagnosis) restartsOf(described *facts.Process, p *process) []restart {
	endings := filter(d.exits, func(e ending) bool { return e.by == p })
	var restarts []restart
	for i, run := range described.Restarts() {
		if d.summary.Window.Locate(run.Since) != facts.Inside {
			continue
		}
		banner := sample{span: facts.At(run.Since), location: Location{File: clean(run.File, longestPath), Line: run.Line}}
		earlierRun := facts.At(described.Runs[i].Since).Cover(banner.span)
		r := restart{moment: moment{sample: banner, by: p}}
		for _, e := range endings {
			isOnlyAHint := e.manner == endedUnannounced && r.ended.manner != endedUnannounced
			if near(e.span, earlierRun, 0) && !isOnlyAHint {
				r.ended = e
			}
		}
		restarts = append(restarts, r)
	}
	return restarts
}

func (d *diagnosis) findRestarts() {
	processes := d.processesByKey()
	var byProcess [][]restart
	for _, described := range d.summary.Processes {
		if restarts := d.restartsOf(described, processes[keyOf(described)]); len(restarts) > 0 {
			byProcess = append(byProcess, restarts)
		}
	}
	if len(byProcess) == 0 {
		return
	}
	slices.SortStableFunc(byProcess, func(a, b []restart) int { return cmp.Compare(len(b), len(a)) })
	restarts := slices.Concat(byProcess...)
	d.report.Totals.Restarts = uint64(len(restarts))

	all := newTrack(catalog.BurstGap, coarseSeries)
	for _, r := range restarts {
		o := r.occurrence()
		o.text = d.nameOf(r.by) + " started again after it " + r.ended.manner.phrase()
		all.add(o)
	}
	f := &draft{
		Finding:   Finding{Kind: "restarts", Severity: Info, NextStep: restartNextStep(restarts)},
		rank:      catalog.RankAPIServer,
		laneLabel: "Restarts",
		cells:     all.series.cells,
	}
	var looping []*process
	for i, own := range byProcess {
		f.spells = append(f.spells, d.restartSpells(own)...)
		if isCrashLoop(own) {
			looping = append(looping, own[0].by)
		}
		if i < maxEvidence {
			f.Evidence = append(f.Evidence, d.describeRestarts(own)...)
		}
	}
	f.Title = asSentence(d.namesOf(all.witnesses)) + " restarted "
	if len(restarts) > len(byProcess) {
		f.Title += atLeast(d.summary.RunsDropped) + wording.Times(len(restarts)) + " "
	}
	f.Title += d.when(all.span)
	switch {
	case len(looping) > 0:
		f.Title += ", with a crash loop of " + d.namesOf(looping)
	case allPlanned(restarts):
		f.Title += ", on request"
	}
	d.add(&all.stat, f)
}

func allPlanned(restarts []restart) bool {
	return !slices.ContainsFunc(restarts, func(r restart) bool { return r.ended.manner != endedOnRequest })
}

func restartTimes(restarts []restart) []facts.Interval {
	return convert(restarts, func(r restart) facts.Interval { return r.span })
}

func isCrashLoop(restarts []restart) bool {
	return isFrequent(restartTimes(filter(restarts, func(r restart) bool { return r.ended.manner != endedOnRequest })))
}

func (d *diagnosis) restartSpells(restarts []restart) []spell {
	times := restartTimes(restarts)
	who := d.nameOf(restarts[0].by)
	var spells []spell
	for i, r := range restarts {
		s := spell{Interval: d.summary.Window.Clip(r.downtime()), severity: Info, count: 1, notable: true}
		s.planned = r.ended.manner == endedOnRequest
		s.clause = who + " " + r.ended.manner.phrase() + ", and started again"
		if r.ended.manner == endedByLostLease {
			// The lost lease is told by its own finding.
			s.clause = who + " started again"
		}
		if down := r.downtime().Duration(); down > 0 {
			s.clause += " " + wording.Duration(down) + " later"
		}
		if isFrequentAt(times, i) {
			s.severity = Warning
			s.planned = false
			s.clause = who + " kept restarting"
		}
		s.rank = rankOfComponent(r.by.component)
		if r.by.component == parser.Etcd {
			// A member that is away explains the elections among the others.
			s.rank = catalog.RankRoot
		}
		spells = append(spells, s)
	}
	return spells
}

// describeRestarts gives a sentence for each manner in which the runs of one process ended.
func (d *diagnosis) describeRestarts(restarts []restart) []string {
	var sentences []string
	for _, m := range distinct(convert(restarts, func(r restart) manner { return r.ended.manner })) {
		alike := filter(restarts, func(r restart) bool { return r.ended.manner == m })
		clocks := wording.First(convert(restartTimes(alike), d.clockOf), maxEvidence)
		first := alike[0]
		sentences = append(sentences, fmt.Sprintf("%s started again at %s (%s) after it %s.",
			asSentence(d.nameOf(first.by)), clocks, d.Where(first.location), m.phrase()))
		switch last := alike[len(alike)-1].ended; {
		case m == endedByError:
			sentences = append(sentences, d.quote(last.sample))
		case m == endedUnannounced && last.text != "":
			problem := d.clockOf(last.span) + ", " + d.quote(last.sample)
			sentences = append(sentences, "The last problem that it logged before that was at "+problem)
		}
	}
	return sentences
}

func restartNextStep(restarts []restart) string {
	switch {
	case allPlanned(restarts):
		return "That is how an upgrade or a change of flags looks. " +
			"If there was none, look for failed liveness probes in the kubelet's log."
	case slices.ContainsFunc(restarts, func(r restart) bool { return r.ended.manner == endedUnannounced }):
		return "Read the lines before the start, and look for an out-of-memory kill or a reboot in the kubelet's and the kernel's logs."
	default:
		return "Start with the error with which the earlier run ended."
	}
}
