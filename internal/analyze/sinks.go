package analyze

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// ReportSink builds a report. The builder applies the window itself.
type ReportSink struct{ Builder *report.Builder }

func (ReportSink) needsDetail() bool { return true }

func (s ReportSink) open(name string, _ parser.Component) savedLog {
	return reportedLog{s.Builder.Source(name)}
}

func (s ReportSink) finish(summary input.Summary) {
	s.Builder.Skipped(summary.Skipped)
	for _, problem := range summary.Problems {
		s.Builder.Problem(problem.Error())
	}
	if summary.MoreProblems > 0 {
		s.Builder.Problem(fmt.Sprintf("%d more files could not be read", summary.MoreProblems))
	}
}

type reportedLog struct{ source *report.Log }

func (l reportedLog) setFile(name string)        { l.source.SetFile(name) }
func (l reportedLog) observe(event parser.Event) { l.source.Observe(event) }
func (reportedLog) countBytes(int)               {}

// MetricsSink counts the events in the window.
type MetricsSink struct {
	Window    Window
	Collector *collector.Collector
	// History, if set, also counts them by their times.
	History *backfill.History
}

func (s MetricsSink) needsDetail() bool { return s.History != nil }

func (s MetricsSink) open(name string, component parser.Component) savedLog {
	return &countedLog{sink: s, source: s.Collector.Source(name, component), component: component}
}

func (s MetricsSink) finish(summary input.Summary) {
	for _, problem := range summary.Problems {
		reason := "corrupt"
		switch _, isSystemError := errors.AsType[*fs.PathError](problem.Err); {
		case errors.Is(problem.Err, fs.ErrNotExist):
			reason = "not_found"
		case errors.Is(problem.Err, fs.ErrPermission):
			reason = "permission_denied"
		case isSystemError:
			reason = "read_failed"
		}
		s.Collector.CountError(problem.Component, reason)
		if s.History != nil {
			s.History.Add(metrics.Observation{Metric: metrics.SourceErrors, Labels: metrics.LabelValues{string(problem.Component), reason}, Value: 1}, time.Time{})
		}
	}
	s.Collector.Finish()
}

type countedLog struct {
	sink   MetricsSink
	source *collector.Source
	// component and latest are those of the latest event, which is in the window if counting is set.
	component parser.Component
	latest    time.Time
	counting  bool
	// reached is set once an event was in the window, and replaced once a process started after it.
	reached, replaced bool
}

func (*countedLog) setFile(string) {}

func (l *countedLog) observe(event parser.Event) {
	from := event.From()
	window := l.sink.Window
	switch l.counting = window.Contains(from.Time); {
	case l.counting:
		l.latest, l.reached, l.replaced = from.Time, true, false
		if l.component != parser.APIServer {
			l.component = from.Component
		}
		l.source.Observe(event)
		if l.sink.History != nil {
			l.sink.History.Observe(event)
		}
	case l.reached && window.endsBefore(from.Time):
		// A later trace shows that the window's process logs them. A later
		// process, whose flags precede its banner, says nothing of that one.
		switch event.(type) {
		case *parser.Start:
			l.replaced = true
		case *parser.Trace:
			if !l.replaced {
				l.source.Learn(event)
			}
		}
	default:
		l.source.Learn(event)
	}
}

func (l *countedLog) countBytes(n int) {
	l.source.CountBytes(n)
	if l.sink.History != nil && l.counting {
		l.sink.History.Add(metrics.Observation{Metric: metrics.SourceBytes, Labels: metrics.LabelValues{string(l.component)}, Value: float64(n)}, l.latest)
	}
}

// BothSinks gives everything to two sinks.
type BothSinks [2]Sink

func (s BothSinks) needsDetail() bool { return s[0].needsDetail() || s[1].needsDetail() }

func (s BothSinks) open(name string, component parser.Component) savedLog {
	return bothLogs{s[0].open(name, component), s[1].open(name, component)}
}

func (s BothSinks) finish(summary input.Summary) {
	s[0].finish(summary)
	s[1].finish(summary)
}

type bothLogs [2]savedLog

func (l bothLogs) setFile(name string)        { l[0].setFile(name); l[1].setFile(name) }
func (l bothLogs) observe(event parser.Event) { l[0].observe(event); l[1].observe(event) }
func (l bothLogs) countBytes(n int)           { l[0].countBytes(n); l[1].countBytes(n) }
