package render

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

func at(minute int) report.Period {
	start := morning.Add(time.Duration(minute) * time.Minute)
	return report.Period{Start: start, End: start.Add(time.Second)}
}

// crowdedReport has 300 of everything, with long messages.
func crowdedReport() *report.Report {
	const many = 300
	message := strings.Repeat("x", 400)
	r := &report.Report{Severity: report.Critical, Charts: []report.Chart{{Axis: report.Period{Start: morning, End: at(many).End}}}}
	r.Notation.Layout = time.TimeOnly
	for i := range many {
		lane := report.Lane{Kind: fmt.Sprint("kind_", i), Label: fmt.Sprint("Lane ", i)}
		for minute := range 240 {
			event := report.Event{Time: at(minute).Start, Message: message, Location: report.Location{Line: int64(i)}}
			lane.Marks = append(lane.Marks, report.Mark{Period: at(minute), Count: 3, Events: []report.Event{event, event}})
		}
		r.Charts[0].Lanes = append(r.Charts[0].Lanes, lane)
		r.Findings = append(r.Findings, report.Finding{Severity: report.Warning, Title: fmt.Sprint("Finding ", i)})
		r.Incidents = append(r.Incidents, report.Incident{Period: at(i), Severity: report.Warning, Cause: []string{fmt.Sprint("Story ", i, ".")}})
		r.WebhookFailures = append(r.WebhookFailures, report.WebhookRow{Tally: report.Tally{Example: message}})
	}
	r.Incidents[7].Severity = report.Critical
	r.Findings[many-1].Severity = report.Info
	return r
}

func TestACrowdedPageIsBoundedAndKeepsEveryLane(t *testing.T) {
	r := crowdedReport()
	page := pageOf(t, r)
	if len(page) > 3<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
	expect(t, "lanes", strings.Count(page, "data-kind="), len(r.Charts[0].Lanes))
	expectText(t, page, "1,800 events; dense marks list only some", "the first 200 of 300 rows")
}

func TestTheWorstIncidentLeadsAndTheRestAreCounted(t *testing.T) {
	expectText(t, briefOf(t, crowdedReport()),
		"CRITICAL Incident 8 of 300, 10:07:00 to 10:07:01 (1.0 s) Cause Story 7. WARNING Incident 300 of 300", "and 292 more incidents")
}

func TestAFindingGivesItsTimesInEachIncident(t *testing.T) {
	r := crowdedReport()
	r.Findings[0].Incidents = []report.Share{{Incident: 0, Period: at(0)}, {Incident: 9, Period: at(9)}}
	const times = "In incident 1 from 10:00:00 to 10:00:01 and incident 10 from 10:09:00 to 10:09:01."
	expectText(t, textOf(t, r), times)
	expectText(t, pageOf(t, r), times)
}
