// Package reporttest makes reports for the tests of the report and of its renderers.
package reporttest

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Fixtures is the project's testdata, as seen from a package directly under internal.
const Fixtures = "../../testdata/"

// Logs feeds a report.Builder through a facts.Reader, as analyze does.
type Logs struct {
	*report.Builder
	Reader  *facts.Reader
	tracker *conditions.Tracker
	catalog *catalog.Catalog
}

// New returns logs that are read with these options.
func New(options facts.Options) *Logs {
	builder := report.NewBuilder()
	tracker := conditions.New(conditions.Options{Catalog: options.Catalog, Window: options.Window})
	return &Logs{Builder: builder, Reader: facts.NewReader(options, builder, tracker), tracker: tracker, catalog: options.Catalog}
}

// Report reports on what has been fed so far.
func (l *Logs) Report() *report.Report {
	l.Reader.Finish()
	l.SetConditions(l.tracker.Evaluate(time.Time{}))
	return l.Builder.Report()
}

// Parse feeds the text of a log, whose name tells its component.
func (l *Logs) Parse(t testing.TB, name string, log io.Reader) *Logs {
	t.Helper()
	component := identity.OfPath(name)
	date := time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC)
	options := parser.Options{Component: component, Catalog: l.catalog, Date: date, Detail: true, TallyBySecond: true}
	p := parser.New(options, l.Reader.Source(name, component).Observe)
	if _, err := io.Copy(p, log); err != nil {
		t.Fatal(err)
	}
	p.Close()
	return l
}

// Files returns the names, relative to Fixtures, of the logs that match a pattern.
func Files(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(Fixtures + pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixture is named %s: %v", pattern, err)
	}
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, Fixtures)
	}
	return paths
}

// ParseFiles feeds the fixtures of these names.
func (l *Logs) ParseFiles(t testing.TB, names ...string) *Logs {
	t.Helper()
	for _, name := range names {
		data, err := os.ReadFile(Fixtures + name)
		if err != nil {
			t.Fatal(err)
		}
		var log io.Reader = bytes.NewReader(data)
		if strings.HasSuffix(name, ".gz") {
			log, err = gzip.NewReader(log)
			if err != nil {
				t.Fatal(err)
			}
		}
		l.Parse(t, name, log)
	}
	return l
}

// Read reports on the fixtures that match a pattern.
func Read(t testing.TB, pattern string) *report.Report {
	t.Helper()
	return New(facts.Options{}).ParseFiles(t, Files(t, pattern)...).Report()
}

// Empty returns the report of no logs.
func Empty() *report.Report { return New(facts.Options{}).Report() }

// EveryEvent puts text wherever a log, or the name of one, can.
func EveryEvent(text string, when time.Time, took time.Duration) *report.Report {
	return WithEveryEvent(text, when, took).Report()
}

// WithEveryEvent returns the logs behind EveryEvent.
func WithEveryEvent(text string, when time.Time, took time.Duration) *Logs {
	logs := New(facts.Options{})
	logs.Unreadable(text, readfault.Corrupt, text)
	logs.Skipped(1, []string{text})
	logs.Unrecognized(text, 1, 2, text, 1)
	for _, emitter := range []string{text, text + "2"} {
		source := logs.Reader.Source(text+"/"+text, parser.UnknownComponent)
		source.SetFile(text + "/" + text + ".1")
		for _, e := range everyEvent(parser.Origin{Time: when, Component: parser.APIServer, Emitter: emitter, Line: 7}, text, took) {
			source.Observe(e)
		}
	}
	return logs
}

func everyEvent(o parser.Origin, text string, took time.Duration) []parser.Event {
	when := o.Time
	r := parser.Resource{Group: text, Name: text}
	steps := []parser.Step{{Name: text, Detail: text, Duration: took, Cause: parser.CauseEtcdWrite}}
	rules := catalog.Builtin()
	signal := func(rule, value string) parser.Event {
		return &parser.Match{Origin: o, Rule: rules.Rule(rule), Value: value, Subject: text, Text: text, Detail: text}
	}
	audited := func(outcome parser.Outcome) parser.Event {
		return &parser.AuditedRequest{
			Origin: o, AuditID: []byte(text), User: text, Verb: "list", Resource: r, Subresource: text, Outcome: outcome,
			Timing: parser.Annotated, Duration: took, Cause: parser.CauseQueue, EtcdWait: took, Deprecated: true, RemovedRelease: text,
			Webhooks: []parser.WebhookResult{{Webhook: text, Outcome: parser.WebhookFailedOpen}},
			Detail: parser.AuditDetail{
				UserAgent: text, Address: text, ForwardedFor: text, Impersonated: text, Namespace: text, Path: text,
			},
		}
	}
	return []parser.Event{
		&parser.Tally{Origin: o, First: when, Records: [4]uint64{1, 1, 1, 1}},
		&parser.Start{Origin: o, Version: text},
		&parser.Unexplained{Origin: o, Severity: parser.Fatal, Caller: text, Text: []byte(text)},
		&parser.Start{Origin: o, Version: text},
		&parser.Trace{Origin: o, Name: text, Start: when, Duration: took, Steps: steps},
		&parser.Trace{
			Origin: o, Name: text, Start: when, Duration: took, AuditID: []byte(text), Steps: steps,
			Request: &parser.Request{Verb: "create", Resource: r, Client: text, Cause: parser.CauseEtcdWrite, URL: text},
			Txns:    []parser.Txn{{Operation: parser.OpCreate, Resource: r, Start: when, Duration: took}},
		},
		&parser.EtcdSlow{Origin: o, Kind: parser.EtcdRequest, Operation: parser.OpRange, Resource: r, Start: when, Duration: took},
		&parser.EtcdSlow{Origin: o, Kind: parser.EtcdFsync, Start: when, Duration: took},
		&parser.WebhookFailure{Origin: o, Webhook: text, Mode: parser.FailClosed, Reason: parser.ReasonDNS, Error: text},
		signal("webhook_denials", text),
		signal("lease_lost", text),
		signal("etcd_leader_lost", "leader_lost"),
		signal("etcd_leader_changed", "leader_changed"),
		signal("etcd_client_errors", "timeout"),
		signal("watch_cache_reset", "watch_cache_reset"),
		&parser.Match{
			Origin: o, Rule: rules.Rule("datastore_slow_read"), Subject: text, Text: text, Labels: []string{"read"}, Amount: 1, HasAmount: true,
		},
		audited(parser.OutcomeThrottled),
		audited(parser.OutcomeTimeout),
		audited(parser.OutcomeForbidden),
		&parser.Malformed{Origin: o, Fault: parser.BadRecord},
	}
}
