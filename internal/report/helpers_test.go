package report

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const fixtures = "../../testdata/"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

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

// expectText ignores where lines were wrapped.
func expectText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func fixtureFiles(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(fixtures + pattern)
	if must(t, err); len(paths) == 0 {
		t.Fatalf("no fixture is named %s", pattern)
	}
	return paths
}

func readFiles(t *testing.T, b *Builder, paths ...string) *Builder {
	t.Helper()
	for _, path := range paths {
		file, err := os.Open(path)
		must(t, err)
		var log io.Reader = file
		if strings.HasSuffix(path, ".gz") {
			log, err = gzip.NewReader(file)
			must(t, err)
		}
		options := parser.Options{Component: parser.ComponentOfPath(path), Date: time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC), Detail: true}
		p := parser.New(options, b.Source(strings.TrimPrefix(path, fixtures)).Observe)
		_, err = io.Copy(p, log)
		must(t, err)
		p.Close()
		must(t, file.Close())
	}
	return b
}

func fixtureReport(t *testing.T, pattern string) *Report {
	t.Helper()
	return readFiles(t, NewBuilder(Options{}), fixtureFiles(t, pattern)...).Report()
}

// verdicts gives "warning lease_lost" for each finding.
func verdicts(r *Report) []string {
	return convert(r.Findings, func(f Finding) string { return f.Severity.String() + " " + f.Kind })
}

func blindKinds(r *Report) []string {
	return convert(r.BlindSpots, func(b BlindSpot) string { return b.Kind })
}

// at is so many seconds after 10:00:00.
func at(second float64) time.Time {
	return time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC).Add(secs(second))
}

func secs(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// script writes the events of one component's log. Times are as for at.
type script struct {
	*Log
	component parser.Component
	line      int64
}

func newScript(b *Builder, name string, component parser.Component) *script {
	return &script{Log: b.Source(name), component: component}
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

func (s *script) signal(second float64, kind parser.SignalKind, value string) {
	s.Observe(&parser.Signal{Origin: s.record(second), Kind: kind, Value: value, Text: "the message"})
}

func (s *script) leader(second float64, verb, id, term string) *script {
	s.Observe(&parser.Signal{
		Origin: s.record(second), Kind: parser.EtcdServerEvent, Value: "leader_" + verb, Subject: term,
		Text: "raft.node: me " + verb + " leader " + id + " at term " + term,
	})
	return s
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

func (s *script) webhook(second float64, name string, mode parser.FailureMode, reason parser.WebhookReason) {
	s.Observe(&parser.WebhookFailure{Origin: s.record(second), Webhook: name, Mode: mode, Reason: reason, Error: "the error"})
}

// textOf gives every sentence and figure of a report.
func textOf(t testing.TB, r *Report) string {
	t.Helper()
	text, err := json.Marshal(r)
	must(t, err)
	return strings.ReplaceAll(string(text), `\"`, `"`)
}
