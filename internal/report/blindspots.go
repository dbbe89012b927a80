package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// longestSilence is how long an apiserver or etcd may go without a record.
const longestSilence = 15 * time.Minute

func (d *draft) addBlindSpot(kind, text, remedy string) {
	d.report.BlindSpots = append(d.report.BlindSpots, BlindSpot{Kind: kind, Text: text, Remedy: remedy})
}

// findBlindSpots says what the report cannot show, the gravest first.
func (d *draft) findBlindSpots(doubts []Doubt) {
	d.report.BlindSpots = []BlindSpot{}
	for _, doubt := range doubts {
		// To tell saves of one log apart, a doubt gives their paths.
		path := func(log string) string { return d.redactor.File(d.Log(clean(log, longestPath), "")) }
		d.addBlindSpot(doubt.Kind, doubt.Text(path), doubt.Remedy)
	}
	for _, problem := range slices.Compact(d.problems.sorted()) {
		d.addBlindSpot("input_problem", d.shownProblem(problem), "")
	}
	if d.problemCount > maxProblems {
		d.addBlindSpot("input_problem", "And "+wording.Count(d.problemCount-maxProblems, "more problem")+" with the input.", "")
	}
	d.findClusterBlindSpots()
	if d.report.Totals.Records > 0 || len(d.conditions) > 0 {
		d.findMissingTraces()
		d.findAuditBlindSpots()
		d.findUnreadAuditLog()
		d.findMissingLogs()
	}
	d.findUnusedInput()
	d.findLimits()
}

func (d *draft) findMissingTraces() {
	lost := "slow requests and their clients do not show."
	mayBeLost := "slow requests may not show."
	if d.hasAuditLog() {
		lost = "slow requests show only as the audit log has them."
		mayBeLost = lost
	}
	if where, found := d.runsWith(facts.TracesOff); found {
		d.addBlindSpot("traces_off", "Apiserver traces are off"+where+
			": etcd logged slow txns, but the apiserver none, so "+lost, metrics.TracesRemedy)
	}
	if where, found := d.runsWith(facts.TracesUnknown); found {
		d.addBlindSpot("traces_unknown", "Apiserver traces may be off"+where+": it logged none, so "+mayBeLost, metrics.TracesRemedy)
	}
	const needed = " without apiserver traces or the log of etcd 3.5 or later."
	switch {
	case !d.summary.StallObservable && d.estimatesStalls():
		d.addBlindSpot("stalls_not_observable", "Write stalls are only estimated from the audit log. They cannot be measured"+needed, "")
	case !d.summary.StallObservable:
		d.addBlindSpot("stalls_not_observable", "Write stalls cannot be seen"+needed, "")
	case !d.stallsAlwaysShow() && len(d.logsOf(parser.APIServer)) > 0:
		d.addBlindSpot("stalls_not_observable", "For part of the time, write stalls cannot be seen"+needed, "")
	}
}

// runsWith looks for the runs of apiservers in the window whose traces are in a
// state. It says which they are, unless they are all that there is.
func (d *draft) runsWith(state facts.TracesState) (where string, found bool) {
	apiservers := d.logsOf(parser.APIServer)
	var places []string
	whollyInState := 0
	for _, p := range apiservers {
		runs := d.servingRuns(p)
		inState := filter(runs, func(run facts.Run) bool { return run.Traces() == state })
		if len(inState) == 0 {
			continue
		}
		found = true
		if len(inState) == len(runs) {
			whollyInState++
		}
		var place []string
		if len(apiservers) > 1 {
			place = append(place, d.whichAPIServer(p))
		}
		if len(inState) < len(runs) {
			spans := convert(inState, func(run facts.Run) string { return d.when(facts.At(run.Since).Cover(facts.At(run.Last))) })
			place = append(place, "while it ran "+wording.First(spans, 2))
		}
		if len(place) > 0 {
			places = append(places, strings.Join(place, " "))
		}
	}
	if len(places) == 0 || whollyInState == len(apiservers) {
		return "", found
	}
	return " " + wording.First(distinct(places), maxEvidence), found
}

// whichAPIServer gives "on cp1", or names the log if the node is not known.
func (d *draft) whichAPIServer(p *facts.Process) string {
	log := clean(p.Source, longestPath)
	switch {
	case p.Node != "":
		return "on " + d.redactor.Node(p.Node)
	case d.SharedLogs[log] && p.Emitter != "":
		return "in " + d.shownLog(log) + " (" + d.redactor.Node(metrics.CleanLabel(p.Emitter)) + ")"
	default:
		return "in " + d.shownLog(log)
	}
}

// servingRuns returns a process's runs in the window, without those that ended
// as they started. Such a run served nothing, so it hides nothing.
func (d *draft) servingRuns(p *facts.Process) []facts.Run {
	const startUp = 30 * time.Second
	runs := p.RunsIn(d.summary.Window)
	var serving []facts.Run
	for i, run := range runs {
		mayGoOn := i == len(runs)-1 && !d.endedByError(p, run)
		if mayGoOn || run.Last.Sub(run.Since) > startUp {
			serving = append(serving, run)
		}
	}
	return serving
}

func (d *draft) endedByError(p *facts.Process, run facts.Run) bool {
	const longestExit = 15 * time.Second
	return slices.ContainsFunc(d.conditions, func(c *conditions.Condition) bool {
		return c.Exit && slices.ContainsFunc(c.Marks, func(mark *conditions.Mark) bool {
			return mark.Source == p.Source && mark.Near(facts.At(run.Last), longestExit)
		})
	})
}

// stallsAlwaysShow reports whether some process would have logged a slow write in each of its runs in the window.
func (d *draft) stallsAlwaysShow() bool {
	isOfKine := func(c *conditions.Condition) bool { return c.Reason.Name == conditions.DatastoreReason }
	return slices.ContainsFunc(d.conditions, isOfKine) || slices.ContainsFunc(d.summary.Processes, func(p *facts.Process) bool {
		runs := d.servingRuns(p)
		if len(runs) == 0 {
			runs = p.RunsIn(d.summary.Window)
		}
		return len(runs) > 0 && !slices.ContainsFunc(runs, func(run facts.Run) bool { return !p.ShowsStalls(&run) })
	})
}

// shownOnlyBy says what a component's log is needed for.
func (d *draft) shownOnlyBy(component parser.Component) []string {
	switch component {
	case parser.APIServer:
		if d.hasAuditLog() {
			return []string{"errors"}
		}
		return []string{"webhook failures", "slow requests"}
	case parser.Etcd:
		return []string{"slow fsyncs", "elections"}
	default:
		return []string{"lost leases"}
	}
}

func (d *draft) findMissingLogs() {
	var missing, matters []string
	for _, component := range []parser.Component{parser.APIServer, parser.Etcd, parser.ControllerManager, parser.Scheduler} {
		if d.wasFetched(component) {
			continue
		}
		isIts := func(p *facts.Process) bool { return p.Component == component && !identity.OnlyStartsPods(p.Emitter) }
		if !slices.ContainsFunc(d.summary.Processes, isIts) {
			missing = append(missing, string(component))
			matters = append(matters, d.shownOnlyBy(component)...)
		} else if logged, partial := d.isPartial(component); partial {
			d.addBlindSpot("partial_log", fmt.Sprintf("%s has records only %s, so %s at other times may not show.",
				component, d.whenDated(logged), wording.And(d.shownOnlyBy(component))), "")
		}
	}
	if len(missing) == 0 {
		return
	}
	whose := "their"
	if len(missing) == 1 {
		whose = "its"
	}
	// Records of no known component could be theirs.
	doNot := "do not"
	if slices.ContainsFunc(d.report.Sources, func(s Source) bool { return s.Component == parser.UnknownComponent }) {
		doNot = "may not"
	}
	remedy := ""
	if slices.ContainsFunc(d.summary.Processes, func(p *facts.Process) bool { return identity.OnlyStartsPods(p.Emitter) }) {
		remedy = "RKE2's journal counts as the apiserver's, but holds only what its supervisor logs. Add /var/log/pods."
	}
	d.addBlindSpot("missing_logs", fmt.Sprintf("There are no records of %s, so %s %s %s show.",
		wording.Or(missing), whose, wording.And(distinct(matters)), doNot), remedy)
}

// isPartial reports whether a component's records leave out much of the report's
// time. A scheduler or a controller manager can be quiet for hours, so its log
// is partial only if it begins after that time.
func (d *draft) isPartial(component parser.Component) (logged facts.Interval, partial bool) {
	for _, p := range d.logsOf(component) {
		logged = logged.Cover(p.Logged)
	}
	whole := intervalOf(d.report.Period)
	switch {
	case logged.IsZero() || whole.IsZero():
		return logged, false
	case logged.Start > whole.End:
		return logged, true
	case component == parser.APIServer || component == parser.Etcd:
		return logged, time.Duration(max(logged.Start-whole.Start, whole.End-logged.End)) > longestSilence
	default:
		return logged, false
	}
}

// whenDated gives the dates of a time that may lie on another day than the report's.
func (d *draft) whenDated(span facts.Interval) string {
	return Notation{Layout: layoutFor(periodOf(span.Cover(intervalOf(d.report.Period))))}.When(periodOf(span))
}

func (d *draft) findUnusedInput() {
	if len(d.faultRows) > 0 {
		faults := listCounts(d.faultRows, func(r row) string { return wording.Spaced(r.value) })
		first := d.shownPlace(sum(d.faultRows).first.location)
		d.addBlindSpot("parse_errors", "Some input could not be read in full: "+faults+". The first is at "+first+".", "")
	}
	if d.undatedCounted > 0 {
		records := wording.Count(d.undatedCounted, "record")
		d.addBlindSpot("undated_records", records+" had no usable time: counted, but not on the timeline or in stalls.", "")
	}
	if d.undatedLeftOut > 0 {
		d.addBlindSpot("undated_records", wording.Count(d.undatedLeftOut, "record")+" had no usable time, so the window leaves that out.",
			"Read the logs without --since and --until to see it.")
	}
	for _, u := range d.unrecognized.sorted() {
		share := fmt.Sprintf("%s of the %s lines (%d%%)", wording.Number(u.lines), wording.Number(u.total), 100*u.lines/max(u.total, 1))
		d.addBlindSpot("unrecognized_lines", fmt.Sprintf("%s of %s are in no known format, so what they say does not show. One is %s: %s",
			share, d.shownLog(u.example.location.File), d.shownPlace(u.example.location), d.redactor.Text(u.example.text)), "")
	}
	if d.skipped > 0 {
		d.addBlindSpot("skipped_files", d.describeSkipped(), "")
	}
}

func (d *draft) describeSkipped() string {
	text := "Skipped " + wording.Number(d.skipped) + " files that are not control-plane logs"
	if d.skipped == 1 {
		text = "Skipped 1 file that is not a control-plane log"
	}
	names := convert(d.skippedNames, func(name string) string { return d.shownLog(name) })
	switch {
	case len(names) == 0:
		return text + "."
	case uint64(len(names)) < d.skipped:
		return text + ", such as " + wording.And(names) + "."
	default:
		return text + ": " + wording.And(names) + "."
	}
}

func (d *draft) findLimits() {
	reached := func(text string) {
		d.addBlindSpot("limit_reached", text, "Read fewer logs, or narrow the report with --since and --until.")
	}
	if slices.ContainsFunc(d.tables(), (*table).isFolded) {
		reached(`A table had too many rows, so rare names count as "other". Totals are right; a named row may be too low.`)
	}
	if d.summary.ProcessesFolded {
		reached("Sources past the first " + wording.Number(facts.MaxProcesses) + ` count as "other".`)
	}
	if d.summary.Stall.Forgotten {
		kept := wording.Number(facts.MaxSavedIntervals)
		reached("Episodes cover only the newest " + kept + " stalls, and the stall total may be too low.")
	}
	if d.found.Dropped || len(d.reigns) == maxReigns || d.summary.RunsDropped {
		reached("There were too many separate events to keep, so the slightest are in no finding.")
	}
	if d.incidentsLeftOut {
		reached("Trouble came too often for every incident to be listed, so the slightest are left out. The findings count them all.")
	}
}
