// Package reporttest makes reports for the tests of their renderers.
package reporttest

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Read reports on the logs that match a pattern under the project's testdata,
// which must be two folders up. Their names are relative to testdata.
func Read(t testing.TB, pattern string) *report.Report {
	t.Helper()
	const fixtures = "../../testdata/"
	paths, err := filepath.Glob(fixtures + pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixture is named %s: %v", pattern, err)
	}
	b := report.NewBuilder(report.Options{})
	for _, path := range paths {
		options := parser.Options{Component: parser.ComponentOfPath(path), Date: time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC), Detail: true}
		p := parser.New(options, b.Source(strings.TrimPrefix(path, fixtures)).Observe)
		if err := copyLog(p, path); err != nil {
			t.Fatal(err)
		}
		p.Close()
	}
	return b.Report()
}

func copyLog(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var log io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		log, err = gzip.NewReader(file)
		if err != nil {
			return err
		}
	}
	_, err = io.Copy(w, log)
	return err
}

// EveryEvent puts text wherever a log, or the name of one, can.
func EveryEvent(text string, when time.Time, took time.Duration) *report.Report {
	b := report.NewBuilder(report.Options{})
	b.Problem(text)
	for _, emitter := range []string{text, text + "2"} {
		s := b.Source(text + "/" + text)
		s.SetFile(text + "/" + text + ".1")
		o := parser.Origin{Time: when, Component: parser.APIServer, Emitter: emitter, Line: 7}
		r := parser.Resource{Group: text, Name: text}
		steps := []parser.Step{{Name: text, Detail: text, Duration: took, Cause: parser.CauseEtcdWrite}}
		for _, e := range []parser.Event{
			&parser.Tally{Origin: o, First: when, Records: [4]uint64{1, 1, 1, 1}},
			&parser.Start{Origin: o, Version: text},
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
			&parser.Signal{Origin: o, Kind: parser.WebhookDenial, Value: text, Text: ` Message:"\x1b[2J"` + text},
			&parser.Signal{Origin: o, Kind: parser.LeaseLost, Value: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdServerEvent, Value: "leader_lost", Subject: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdServerEvent, Value: "leader_changed", Subject: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdClientError, Value: "timeout", Text: text},
			&parser.Signal{Origin: o, Kind: parser.APIServerEvent, Value: "watch_cache_reset", Subject: text, Text: text},
			&parser.Malformed{Origin: o, Fault: parser.BadRecord},
		} {
			s.Observe(e)
		}
	}
	return b.Report()
}

// Empty returns the report of no logs.
func Empty() *report.Report { return report.NewBuilder(report.Options{}).Report() }
