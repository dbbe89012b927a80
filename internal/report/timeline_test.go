package report_test

import (
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestEveryWarningHasALaneWithItsEvents(t *testing.T) {
	reports := []*report.Report{reporttest.EveryEvent("x", at(0), 12*time.Second)}
	for _, pattern := range []string{"quorum-loss-default/*.log*", "quorum-loss-v2/*.log*", "versions/*1.29.4*.log"} {
		reports = append(reports, reporttest.Read(t, pattern))
	}
	for _, r := range reports {
		axis := r.Charts[len(r.Charts)-1].Axis
		expect(t, "the axis covers the report", axis.Start.Before(r.Start) && axis.End.After(r.End), true)
		for _, f := range r.Findings {
			if f.Severity < report.Warning {
				continue
			}
			lane := laneOf(t, r, f.Lane)
			expect(t, f.Kind+" has marks", len(lane.Marks) > 0, true)
			for _, mark := range lane.Marks {
				e := mark.Events[0]
				expect(t, f.Kind+" points at a record", e.Message != "" && e.Location.Line > 0 && !e.Time.IsZero(), true)
			}
		}
	}
}

func TestALaneCountsEveryEventAndListsABoundedFew(t *testing.T) {
	const events = 50_000
	logs := newLogs()
	apiserver := newScript(logs, "apiserver", parser.APIServer)
	for i := range events {
		apiserver.slowList(float64(i), 0.5, "kubelet", parser.CauseResponse)
	}
	apiserver.slowList(777, 0.9, "my-operator", parser.CauseResponse)
	var counted uint64
	var messages []string
	for _, mark := range laneOf(t, logs.Report(), "slow_request").Marks {
		counted += mark.Count
		messages = append(messages, each(mark.Events, func(e report.Event) string { return e.Message })...)
	}
	expect(t, "counted", counted, events+1)
	expect(t, "bounded", len(messages) <= report.MaxLaneEvents, true)
	expect(t, "the slowest is listed", slices.Contains(messages, "list pods by my-operator"), true)
}

func TestLongLogGetsACloseUp(t *testing.T) {
	logs := newLogs()
	apiserver := newScript(logs, "log", parser.APIServer)
	apiserver.slowWrite(3600, 30, "kubelet", "pods")
	expect(t, "a close-up of a short log", logs.Report().Charts[0].IsCloseUp, false)
	apiserver.slowWrite(0, 1, "kubelet", "pods")
	expect(t, "the close-up", logs.Report().Charts[0].Axis, period(3590, 3640))
}
