package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (a *analysis) blind(kind, text, remedy string) {
	a.doc.BlindSpots = append(a.doc.BlindSpots, BlindSpot{kind, text, remedy})
}

// findBlindSpots says what the report cannot show, the gravest first.
func (a *analysis) findBlindSpots() {
	for _, problem := range slices.Compact(a.problems.sorted()) {
		a.blind("input_problem", problem, "")
	}
	if a.problemCount > maxProblems {
		a.blind("input_problem", "And "+wording.Count(a.problemCount-maxProblems, "more problem")+" with the input.", "")
	}
	if a.doc.Totals.Records > 0 {
		a.findMissingTraces()
		a.findMissingLogs()
	}
	if faults := a.rows[faultTable]; len(faults) > 0 {
		a.blind("parse_errors", fmt.Sprintf("Some input could not be read in full: %s. The first is at %s.",
			listCounts(faults, func(r row) string { return wording.Spaced(r.value) }), a.Where(sum(faults).first.location())), "")
	}
	if a.undated > 0 {
		a.blind("undated_records", wording.Count(a.undated, "record")+" had no usable time: counted, but not on the timeline or in stalls.", "")
	}
	if a.skipped > 0 {
		a.blind("skipped_files", "Skipped "+wording.Count(a.skipped, "file")+either(a.skipped == 1, " that is not a control-plane log.", " that are not control-plane logs."), "")
	}
	a.findLimits()
}

func (a *analysis) findMissingTraces() {
	apiservers := a.logsOf(parser.APIServer)
	in := func(state tracestate.State) (where string, found bool) {
		var names []string
		for _, s := range apiservers {
			if s.Traces == string(state) {
				names = append(names, a.Log(s.Name, s.Emitter))
			}
		}
		return either(len(apiservers) > 1, " in "+wording.First(names, maxEvidence), ""), len(names) > 0
	}
	if where, found := in(tracestate.Off); found {
		a.blind("traces_off", "Apiserver traces are off"+where+": etcd logged slow txns, but the apiserver none, so slow requests and their clients do not show.", tracestate.Remedy)
	}
	if where, found := in(tracestate.Unknown); found {
		a.blind("traces_unknown", "Apiserver traces may be off"+where+": there are none since the last start, so slow requests may not show.", tracestate.Remedy)
	}
	if !a.doc.Totals.StallObservable {
		a.blind("stalls_not_observable", "Write stalls cannot be seen without apiserver traces or the log of etcd 3.5 or later.", "")
	}
}

// shownOnlyBy is what each component's log is needed for.
var shownOnlyBy = []struct {
	component parser.Component
	matters   []string
}{
	{parser.APIServer, []string{"webhook failures", "slow requests"}},
	{parser.Etcd, []string{"slow fsyncs", "elections"}},
	{parser.ControllerManager, []string{"lost leases"}},
	{parser.Scheduler, []string{"lost leases"}},
}

func (a *analysis) findMissingLogs() {
	// A quiet component can go this long without a line.
	const silence = 15 * time.Minute
	var missing, matters []string
	whole := a.doc.interval()
	for _, c := range shownOnlyBy {
		logs := a.logsOf(c.component)
		if len(logs) == 0 {
			missing, matters = append(missing, string(c.component)), append(matters, c.matters...)
			continue
		}
		var seen interval
		for _, s := range logs {
			seen = cover(seen, s.interval())
		}
		busy := c.component == parser.APIServer || c.component == parser.Etcd
		if busy && seen.Start != 0 && time.Duration(max(seen.Start-whole.Start, whole.End-seen.End)) > silence {
			a.blind("partial_log", fmt.Sprintf("%s has records only %s, so %s at other times may not show.", c.component, a.when(seen), wording.And(c.matters)), "")
		}
	}
	if len(missing) == 0 {
		return
	}
	text := fmt.Sprintf("There are no records of %s, so %s %s not show.", wording.Or(missing),
		either(len(missing) == 1, "its ", "their ")+wording.And(slices.Compact(matters)), either(len(a.logsOf(parser.UnknownComponent)) > 0, "may", "do"))
	a.blind("missing_logs", text, "")
}

func (a *analysis) findLimits() {
	for _, limit := range []struct {
		reached bool
		text    string
	}{
		{a.folded, `A table had more than ` + wording.Number(maxRows) + ` rows, so rare names count as "other". Totals are right; a named row may be too low.`},
		{a.processesFolded, `Sources past the first ` + wording.Number(maxProcesses) + ` count as "other".`},
		{a.stallsForgotten, "Episodes cover only the newest " + wording.Number(stall.AnalyzeLimit) + " stalls, and the stall total may be too low."},
		{a.leaderEvents.overflowed(), "Elections and periods without a leader cover only " + wording.Number(maxMoments) + " leader events, the newest."},
		{a.starts.overflowed(), "Restarts cover only " + wording.Number(maxMoments) + " starts, the newest."},
	} {
		if limit.reached {
			a.blind("limit_reached", limit.text, "Read fewer logs, or narrow the report with --since and --until.")
		}
	}
}

// summary is the verdict. It clears only the matters that the logs would have shown.
func (a *analysis) summary() string {
	d := &a.doc
	var bySeverity [Critical + 1]int
	for _, f := range d.Findings {
		bySeverity[f.Severity]++
	}
	var verdict string
	switch {
	case d.Severity >= Warning:
		var parts []string
		for severity := Critical; severity > None; severity-- {
			if n := bySeverity[severity]; n > 0 {
				parts = append(parts, wording.Count(n, [...]string{Info: "note", Warning: "warning", Critical: "critical finding"}[severity]))
			}
		}
		verdict = wording.And(parts) + "."
	case d.Severity == Info:
		verdict = "No warnings in what these logs can show; " + wording.Count(bySeverity[Info], "note") + "."
	case d.Totals.Records == 0:
		verdict = "There are no log records" + either(a.window == Options{}, "", " in the time asked for") + ", so nothing can be said."
	default:
		verdict = "No problems found in what these logs can show"
		if cleared := a.cleared(); len(cleared) > 0 {
			verdict += ": no " + wording.Or(cleared)
		}
		verdict += "."
	}
	return strings.TrimSpace(either(d.Complete, "", "This report is incomplete. ") + verdict)
}

func (a *analysis) cleared() []string {
	apiservers := a.logsOf(parser.APIServer)
	hasEtcd := len(a.logsOf(parser.Etcd)) > 0
	traced := !slices.ContainsFunc(apiservers, func(s Source) bool { return s.Traces != string(tracestate.On) })
	var cleared []string
	for _, matter := range []struct {
		shown bool
		name  string
	}{
		{a.doc.Totals.StallObservable, "write stalls"},
		{hasEtcd, "slow fsyncs"},
		{hasEtcd, "leader changes"},
		{len(apiservers) > 0, "webhook failures"},
		{len(apiservers) > 0 && traced, "slow requests"},
		{len(a.logsOf(parser.ControllerManager)) > 0 && len(a.logsOf(parser.Scheduler)) > 0, "lost leases"},
	} {
		if matter.shown {
			cleared = append(cleared, matter.name)
		}
	}
	return cleared
}
