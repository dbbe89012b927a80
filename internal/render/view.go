package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// How much of each kind the first screen shows.
const (
	maxHeadlines = 8
	maxIncidents = 5
	maxVersions  = 8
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

// versions gives "etcd 3.6.5 (3 logs) and kube-apiserver v1.34.3".
func (v view) versions() string {
	logs := map[string]int{}
	for _, source := range v.Sources {
		logs[programName(source)]++
	}
	mostLogsFirst := func(a, b string) int { return cmp.Or(cmp.Compare(logs[b], logs[a]), cmp.Compare(a, b)) }
	names := slices.SortedFunc(maps.Keys(logs), mostLogsFirst)
	for i, name := range names {
		if logs[name] > 1 {
			names[i] += " (" + wording.Count(logs[name], "log") + ")"
		}
	}
	return wording.First(names, maxVersions)
}

func programName(source report.Source) string {
	name := string(source.Component)
	if source.Component == parser.UnknownComponent {
		name = "an unknown component"
	}
	if source.Version == parser.Unknown {
		return name
	}
	return name + " " + source.Version
}

// headlines returns the findings for the first screen. Where there are many,
// notes give way to warnings, and to the blind spots that follow.
func (v view) headlines() []report.Finding {
	if len(v.Findings) <= maxHeadlines {
		return v.Findings
	}
	first := v.Findings[:maxHeadlines]
	if note := slices.IndexFunc(first, func(f report.Finding) bool { return f.Severity == report.Info }); note > 0 {
		return first[:note]
	}
	return first
}

// moreFindings gives "9 more warnings and 3 notes" for those that are no headline. It is empty if there are none.
func (v view) moreFindings() string {
	shown := v.headlines()
	var counts [report.Critical + 1]int
	for _, finding := range v.Findings[len(shown):] {
		counts[finding.Severity]++
	}
	var parts []string
	for severity := report.Critical; severity > report.None; severity-- {
		noun := severity.Noun()
		if len(shown) > 0 && severity == shown[len(shown)-1].Severity {
			noun = "more " + noun
		}
		if counts[severity] > 0 {
			parts = append(parts, wording.Count(counts[severity], noun))
		}
	}
	return wording.And(parts)
}

// numberedIncident is an incident and its number, which counts from 1 in the order of time.
type numberedIncident struct {
	report.Incident
	Number int
	// When gives "10:08:44 to 10:09:23 (39.0 s)".
	When string
}

// worstIncidents returns at most n, oldest first. Of two that are as severe, it keeps the later.
func (v view) worstIncidents(n int) []numberedIncident {
	var all []numberedIncident
	for i, incident := range v.Incidents {
		all = append(all, numberedIncident{Incident: incident, Number: i + 1, When: v.span(incident.Period)})
	}
	slices.SortFunc(all, func(a, b numberedIncident) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Number, a.Number))
	})
	worst := firstOf(all, n)
	slices.SortFunc(worst, func(a, b numberedIncident) int { return cmp.Compare(a.Number, b.Number) })
	return worst
}

func (v view) span(p report.Period) string {
	start := v.Notation.Clock(p.Start)
	end := v.Notation.Clock(p.End)
	if start == end {
		return start
	}
	return fmt.Sprintf("%s to %s (%s)", start, end, wording.Duration(p.Length()))
}

// timesInIncidents is a sentence if the report has several incidents to tell apart.
func (v view) timesInIncidents(finding report.Finding) string {
	if len(v.Incidents) < 2 || len(finding.Incidents) == 0 {
		return ""
	}
	times := convert(finding.Incidents, func(share report.Share) string {
		return fmt.Sprintf("incident %d %s", share.Incident+1, v.Notation.When(share.Period))
	})
	return "In " + wording.First(times, maxIncidents) + "."
}
