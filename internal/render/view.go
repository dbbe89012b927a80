package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// view is a report, with the wording that the text and the page have in common.
type view struct {
	*report.Report
}

func severityLabel(s report.Severity) string {
	if s == report.Info {
		return "note"
	}
	return s.String()
}

// isInconclusive is whether a report without findings must not be shown in green.
func (v view) isInconclusive() bool {
	return v.Severity == report.None && (len(v.BlindSpots) > 0 || len(v.Unexplained) > 0 || v.Totals.Records == 0)
}

// timeRange is the heading's "2026-01-02 10:05:14 to 10:06:58 UTC (1 min 44 s)".
func (v view) timeRange() string {
	if v.Start.IsZero() {
		return "no dated records"
	}
	end := v.End.Format(time.DateTime)
	if v.Notation.Layout == time.TimeOnly {
		end = v.End.Format(time.TimeOnly)
	}
	return fmt.Sprintf("%s to %s UTC (%s)", v.Start.Format(time.DateTime), end, wording.Duration(v.Length()))
}

// narrowed is a sentence if the report has a window.
func (v view) narrowed() string {
	var bounds []string
	if !v.Since.IsZero() {
		bounds = append(bounds, "since "+v.Since.Format(time.DateTime))
	}
	if !v.Until.IsZero() {
		bounds = append(bounds, "until "+v.Until.Format(time.DateTime))
	}
	if len(bounds) == 0 {
		return ""
	}
	return "Narrowed to what was logged " + wording.And(bounds) + " UTC."
}

// read gives "3,249 records of Kubernetes v1.34.3 and etcd 3.6.5, on cp1 and cp2".
func (v view) read() string {
	const mostNodes, mostPrograms = 5, 8
	text := wording.Count(v.Totals.Records, "record")
	if len(v.Sources) == 0 {
		return text
	}
	hasAll := true
	for _, component := range kubernetes() {
		hasAll = hasAll && slices.ContainsFunc(v.Sources, func(s report.Source) bool { return s.Component == component })
	}
	programs := sortedSet(convert(v.Sources, func(s report.Source) string { return programName(s, hasAll) }))
	// A log without a start has no version, and is most likely of the one that another log gives.
	programs = slices.DeleteFunc(slices.Clone(programs), func(name string) bool {
		return slices.ContainsFunc(programs, func(other string) bool { return strings.HasPrefix(other, name+" ") })
	})
	text += " of " + wording.First(programs, mostPrograms)
	nodes := sortedSet(convert(v.Sources, func(s report.Source) string { return s.Node }))
	if nodes[0] == "" {
		// To name some nodes would seem to name all.
		return text
	}
	return text + ", on " + wording.First(nodes, mostNodes)
}

func kubernetes() []parser.Component {
	return []parser.Component{parser.APIServer, parser.ControllerManager, parser.Scheduler}
}

func sortedSet(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

func programName(source report.Source, joinKubernetes bool) string {
	name := string(source.Component)
	switch {
	case source.Component == parser.UnknownComponent:
		name = "an unknown component"
	case source.Component == parser.Audit:
		name = "the audit log"
	case joinKubernetes && slices.Contains(kubernetes(), source.Component):
		name = "Kubernetes"
	}
	if source.Version == parser.Unknown {
		return name
	}
	return name + " " + source.Version
}

// timesInIncidents is a sentence if the report has several incidents to tell apart.
func (v view) timesInIncidents(finding report.Finding) string {
	const mostTimes = 5
	if len(v.Incidents) < 2 || len(finding.Incidents) == 0 {
		return ""
	}
	times := convert(finding.Incidents, func(share report.Share) string {
		return fmt.Sprintf("incident %d %s", share.Incident+1, v.Notation.When(share.Period))
	})
	return "In " + wording.First(times, mostTimes) + "."
}
