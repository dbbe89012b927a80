package parser

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// fileDate is after everything in the fixtures.
var fileDate = time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)

// recorder keeps copies of events, and adds up the tallies.
type recorder struct {
	events  []Event
	records [Fatal + 1]uint64
	// unexplained holds those events apart, each as its line, component, severity, caller and text.
	unexplained []string
}

func (r *recorder) observe(event Event) {
	switch e := event.(type) {
	case *Tally:
		for severity, n := range e.Records {
			r.records[severity] += n
		}
	case *Trace:
		e.FillDetail()
		kept := *e
		kept.Txns = slices.Clone(e.Txns)
		kept.Steps = slices.Clone(e.Steps)
		kept.AuditID = slices.Clone(e.AuditID)
		if e.Request != nil {
			kept.Request = new(*e.Request)
		}
		r.events = append(r.events, &kept)
	case *EtcdSlow:
		r.events = append(r.events, new(*e))
	case *WebhookFailure:
		r.events = append(r.events, new(*e))
	case *Match:
		kept := *e
		kept.Labels = slices.Clone(e.Labels)
		r.events = append(r.events, &kept)
	case *Unexplained:
		r.unexplained = append(r.unexplained, fmt.Sprintf("%d %s %s %s %s", e.Line, e.Component, e.Severity, e.Caller, e.Text))
	default:
		r.events = append(r.events, event)
	}
}

func parseWith(options Options, pieces ...string) *recorder {
	if options.Date.IsZero() {
		options.Date = fileDate
	}
	var r recorder
	p := New(options, r.observe)
	for _, piece := range pieces {
		_, _ = io.WriteString(p, piece)
	}
	p.Close()
	return &r
}

func parse(lines ...string) *recorder { return parseWith(Options{}, strings.Join(lines, "\n")+"\n") }

func parseInDetail(lines ...string) *recorder {
	return parseWith(Options{Detail: true}, strings.Join(lines, "\n")+"\n")
}

func only[T Event](r *recorder) []T {
	var found []T
	for _, event := range r.events {
		if e, ok := event.(T); ok {
			found = append(found, e)
		}
	}
	return found
}

// brief is an event without its origin, in one line.
func brief(event Event) string {
	switch e := event.(type) {
	case *Trace:
		text := fmt.Sprintf("trace %s %v", e.Name, e.Duration)
		if r := e.Request; r != nil {
			text += fmt.Sprintf(" %s/%s by %s: %s", r.Resource.Group, r.Resource.Name, r.Client, r.Cause)
		}
		for _, txn := range e.Txns {
			text += fmt.Sprintf(" [%s %s/%s %v", txn.Operation, txn.Resource.Group, txn.Resource.Name, txn.Duration)
			if txn.Failed {
				text += " failed"
			}
			text += "]"
		}
		return text
	case *WebhookFailure:
		return fmt.Sprintf("webhook %s %s %s", e.Webhook, e.Mode, e.Reason)
	case *EtcdSlow:
		kind := [...]string{EtcdRequest: "request", EtcdApply: "apply", EtcdFsync: "fsync"}[e.Kind]
		return fmt.Sprintf("etcd %s %s %s/%s %v", kind, e.Operation, e.Resource.Group, e.Resource.Name, e.Duration)
	case *Match:
		if e.Signal() != "" {
			return strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Signal(), e.Value, e.Subject))
		}
		return strings.TrimSpace(fmt.Sprintf("match %s %s", e.Rule.Name, e.Subject))
	case *Start:
		return fmt.Sprintf("start %s %s", e.Component, e.Version)
	case *EtcdSize:
		return fmt.Sprintf("size %d in use %d quota %d", e.Size, e.InUse, e.Quota)
	case *TxnLogging:
		return "logs txns"
	case *Malformed:
		return "malformed " + string(e.Fault)
	default:
		return fmt.Sprintf("%T", event)
	}
}

func (r *recorder) briefs() []string {
	var all []string
	for _, event := range r.events {
		all = append(all, brief(event))
	}
	return all
}

// timed is briefs with the times, and with the unexplained records and the count of records at the end.
func (r *recorder) timed() []string {
	all := r.briefs()
	for i, event := range r.events {
		all[i] += " at " + event.From().Time.Format(time.RFC3339Nano)
		if trace, ok := event.(*Trace); ok {
			for _, txn := range trace.Txns {
				all[i] += " from " + txn.Start.Format(time.RFC3339Nano)
			}
		}
	}
	for _, numbered := range r.unexplained {
		_, withoutLine, _ := strings.Cut(numbered, " ")
		all = append(all, withoutLine)
	}
	return append(all, fmt.Sprint(r.records))
}

func expectLines(t testing.TB, got []string, want ...string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("from event %d on:\n got %q\nwant %q", i, got[min(i, len(got)):min(i+3, len(got))],
				want[min(i, len(want)):min(i+3, len(want))])
		}
	}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", name))
	if err == nil && strings.HasSuffix(name, ".gz") {
		var content io.Reader
		content, err = gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(content)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mapLines(log string, change func(line string) string) string {
	var out strings.Builder
	for line := range strings.Lines(log) {
		out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

// criPieces frames one line in records of at most size bytes.
func criPieces(line string, size int) string {
	const frame = "2026-12-25T23:52:30.123456789Z stderr "
	var out strings.Builder
	for ; len(line) > size; line = line[size:] {
		out.WriteString(frame + "P " + line[:size] + "\n")
	}
	return out.String() + frame + "F " + line
}

const (
	infoHeader  = "I1225 10:00:01.000000       1 trace.go:236] "
	warnHeader  = "W1225 10:00:01.000000       1 dispatcher.go:210] "
	errorHeader = "E1225 10:00:01.000000       1 status.go:71] "

	refused = warnHeader + `Failed calling webhook, failing open a.test: failed calling webhook "a.test": failed to call webhook: ` +
		`Post "https://a.svc:443/x?timeout=10s": dial tcp 10.0.0.1:443: connect: connection refused`
	refusedEvent = "webhook a.test fail_open connection_refused"
)

// request is the header of a handler's trace, as 1.28 writes it, that starts at 10:00:00.
func request(name, url, agent string, ms int) string {
	return fmt.Sprintf(infoHeader+`Trace[7]: %q accept:*/*,audit-id:id-1,client:::1,protocol:HTTP/2.0,resource:pods,scope:resource,`+
		`url:%s,user-agent:%s,verb:X (25-Dec-2026 10:00:00.000) (total time: %dms):`, name, url, agent, ms)
}

func podRequest(name string, ms int) string {
	return request(name, "/api/v1/namespaces/a/pods", "kubectl/v1", ms)
}

const (
	createSpanLine = `Trace[7]: ["Create etcd3" audit-id:id-1,key:/pods/a/b,type:*core.Pod,resource:pods 600ms (10:00:00.000)`
	txnLine        = `Trace[7]:  ---"Txn call succeeded" 598ms (10:00:00.599)]`
	endLine        = `Trace[7]: [600.5ms] [600.5ms] END`
	createEvent    = "trace Create 600ms /pods by kubectl: etcd_write [create /pods 598ms]"
)

func createBlock() string {
	return strings.Join([]string{podRequest("Create", 600), createSpanLine, txnLine, endLine}, "\n")
}
