package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func expectAll[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func expectText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func expectNoText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in:\n%s", phrase, text)
		}
	}
}

func each[From, To any](items []From, f func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, f(item))
	}
	return converted
}

// prose gives every sentence of a report.
func prose(r *report.Report) string {
	lines := []string{r.Summary}
	for _, in := range r.Incidents {
		lines = append(lines, in.Title)
	}
	for _, f := range r.Findings {
		lines = slices.Concat(lines, []string{f.Title}, f.Evidence, []string{f.NextStep})
	}
	for _, b := range r.BlindSpots {
		lines = append(lines, b.Text+" "+b.Remedy)
	}
	return strings.Join(lines, "\n")
}

func jsonOf(t *testing.T, r *report.Report) string {
	t.Helper()
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// verdicts gives "warning lease_lost" for each finding.
func verdicts(r *report.Report) []string {
	return each(r.Findings, func(f report.Finding) string { return f.Severity.String() + " " + f.Kind })
}

func blindKinds(r *report.Report) []string {
	return each(r.BlindSpots, func(b report.BlindSpot) string { return b.Kind })
}

func findingOf(t *testing.T, r *report.Report, kind string) report.Finding {
	t.Helper()
	i := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return f.Kind == kind })
	if i < 0 {
		t.Fatalf("there is no finding of kind %s, only %q", kind, verdicts(r))
	}
	return r.Findings[i]
}

func laneOf(t *testing.T, r *report.Report, kind string) report.Lane {
	t.Helper()
	i := slices.IndexFunc(r.Timeline, func(l report.Lane) bool { return l.Kind == kind })
	if i < 0 {
		t.Fatalf("there is no lane of kind %q", kind)
	}
	return r.Timeline[i]
}

// at is so many seconds after 10:00:00.
func at(second float64) time.Time {
	return time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC).Add(secs(second))
}

func secs(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func period(start, end float64) report.Period { return report.Period{Start: at(start), End: at(end)} }

func newLogs() *reporttest.Logs { return reporttest.New(facts.Options{}) }

func newWindow(since, until float64) *reporttest.Logs {
	return reporttest.New(facts.Options{Window: facts.Window{Since: at(since), Until: at(until)}})
}

// script writes the events of one component's log. Times are as for at.
type script struct {
	*facts.Source
	component parser.Component
	line      int64
}

func newScript(logs *reporttest.Logs, name string, component parser.Component) *script {
	return &script{Source: logs.Reader.Source(name, parser.UnknownComponent), component: component}
}

// record logs a line that makes no other event.
func (s *script) record(second float64) parser.Origin {
	s.line++
	origin := parser.Origin{Time: at(second), Component: s.component, Line: s.line}
	s.Observe(&parser.Tally{Origin: origin, First: origin.Time, Records: [4]uint64{1}})
	return origin
}

func (s *script) start(second float64, version string) *script {
	origin := s.record(second)
	if s.component == parser.Etcd {
		s.Observe(&parser.TxnLogging{Origin: origin})
	}
	s.Observe(&parser.Start{Origin: origin, Version: version})
	return s
}

// builtin returns the first built-in rule that fits.
func builtin(fits func(*catalog.Rule) bool) *catalog.Rule {
	rules := catalog.Builtin().Rules()
	return rules[slices.IndexFunc(rules, fits)]
}

func (s *script) newSignal(second float64, kind parser.SignalKind, value string) *parser.Match {
	rule := builtin(func(r *catalog.Rule) bool { return r.Signal == string(kind) && (r.Value == "" || r.Value == value) })
	return &parser.Match{Origin: s.record(second), Rule: rule, Value: value, Text: "the message"}
}

func (s *script) signal(second float64, kind parser.SignalKind, value string) {
	s.Observe(s.newSignal(second, kind, value))
}

func (s *script) leader(second float64, verb, id, term string) *script {
	e := s.newSignal(second, parser.EtcdServerEvent, "leader_"+verb)
	e.Subject = term
	e.Detail = id
	s.Observe(e)
	return s
}

func (s *script) unexplained(second float64, level parser.Severity, caller, text string) {
	s.Observe(&parser.Unexplained{Origin: s.record(second), Severity: level, Caller: caller, Text: []byte(text)})
}

func (s *script) etcdSlow(kind parser.EtcdSlowKind, operation parser.Operation, start, took float64) {
	s.Observe(&parser.EtcdSlow{
		Origin: s.record(start + took), Kind: kind, Operation: operation, Resource: parser.Resource{Name: "pods"},
		Start: at(start), Duration: secs(took),
	})
}

func (s *script) slowWrite(start, took float64, client, resource string) {
	r := parser.Resource{Name: resource}
	s.Observe(&parser.Trace{
		Origin: s.record(start + took), Name: "Create", Start: at(start), Duration: secs(took),
		Request: &parser.Request{Verb: "create", Resource: r, Client: client, Cause: parser.CauseEtcdWrite},
		Txns:    []parser.Txn{{Operation: parser.OpCreate, Resource: r, Start: at(start), Duration: secs(took)}},
	})
}

func (s *script) slowList(start, took float64, client string, cause parser.Cause) {
	s.Observe(&parser.Trace{
		Origin: s.record(start + took), Name: "List", Start: at(start), Duration: secs(took),
		Request: &parser.Request{Verb: "list", Resource: parser.Resource{Name: "pods"}, Client: client, Cause: cause},
	})
}

func (s *script) webhook(second float64, name string, mode parser.FailureMode, reason parser.WebhookReason) {
	s.Observe(&parser.WebhookFailure{Origin: s.record(second), Webhook: name, Mode: mode, Reason: reason, Error: "the error"})
}

// failEtcdCalls logs a failed call every five seconds, from one time to another.
func (s *script) failEtcdCalls(from, to float64) {
	for second := from; second <= to; second += 5 {
		s.signal(second, parser.EtcdClientError, "unavailable")
	}
}
