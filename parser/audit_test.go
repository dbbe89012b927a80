package parser_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// auditEvent is a create by alice that took 2 s, with more members before its times.
func auditEvent(members string) string {
	return `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a1","stage":"ResponseComplete","verb":"create",` +
		`"user":{"username":"alice"},"objectRef":{"resource":"pods"},"responseStatus":{"code":201},` + members +
		`"requestReceivedTimestamp":"2026-12-25T10:00:00.000000Z","stageTimestamp":"2026-12-25T10:00:02.000000Z"}`
}

const auditedCreate = "audit: alice create ok 2s unknown"

// auditEvents keeps a line for each event but the tallies.
type auditEvents []string

func (a *auditEvents) observe(event parser.Event) {
	var text string
	switch e := event.(type) {
	case *parser.AuditedRequest:
		text = fmt.Sprint(e.User, " ", e.Verb, " ", e.Outcome, " ", e.Duration, " ", e.Cause)
	case *parser.Trace:
		text = fmt.Sprint("trace with txns: ", len(e.Txns))
	case *parser.Malformed:
		text = string(e.Fault)
	default:
		return
	}
	*a = append(*a, fmt.Sprint(event.From().Component, ": ", strings.TrimSpace(text)))
}

func expectAudit(t *testing.T, options parser.Options, log string, want ...string) {
	t.Helper()
	for _, writeSize := range []int{len(log), 4000} {
		var got auditEvents
		p := parser.New(options, got.observe)
		for piece := range slices.Chunk([]byte(log), writeSize) {
			_, _ = p.Write(piece)
		}
		p.Close()
		if !slices.Equal(got, want) {
			t.Errorf("in writes of %d bytes:\n got %q\nwant %q", writeSize, got, want)
		}
	}
}

func TestAuditEventsInEveryFraming(t *testing.T) {
	const stamp = "2026-12-25T10:00:02.000000001Z "
	// The body holds a log, which must not be taken for one.
	body := strings.Repeat(`I1225 10:00:00.000000       1 server.go:1] Version: v1.2.3 \n `, 50_000)
	for size, event := range map[string]string{"small": auditEvent(""), "huge": auditEvent(`"requestObject":{"data":"` + body + `"},`)} {
		var cri, docker string
		for piece := range slices.Chunk([]byte(event), 16<<10) {
			cri += stamp + "stdout P " + string(piece) + "\n"
			docker += fmt.Sprintf(`{"log":%q,"stream":"stdout"}`+"\n", piece)
		}
		for name, log := range map[string]string{
			"plain":        event + "\n",
			"no newline":   event,
			"windows":      event + "\r\n",
			"sorted keys":  `{"level":"Metadata",` + event[1:] + "\n",
			"kubectl":      "[pod/kube-apiserver-a/kube-apiserver] " + stamp + event + "\n",
			"unsplit CRI":  stamp + "stdout F " + event + "\n",
			"split CRI":    cri + stamp + "stdout F \n",
			"split Docker": docker + `{"log":"\n","stream":"stdout"}` + "\n",
		} {
			t.Run(size+" "+name, func(t *testing.T) { expectAudit(t, parser.Options{}, log, auditedCreate) })
		}
	}
}

func TestAuditEventsLeaveAnOpenTraceAlone(t *testing.T) {
	trace := []string{
		`I1225 10:00:02.000000       1 trace.go:236] Trace[1]: "Create" url:/api/v1/pods (25-Dec-2026 10:00:00.000) (total time: 2000ms):`,
		`Trace[1]: ["Create etcd3" key:/pods/a/b,type:*core.Pod,resource:pods 2000ms (10:00:00.000)`,
		`Trace[1]:  ---"Txn call succeeded" 2000ms (10:00:02.000)]`,
		`Trace[1]: [2s] [2s] END`,
	}
	var log string
	for _, line := range trace {
		log += "2026-12-25T10:00:02Z stdout F " + auditEvent("") + "\n2026-12-25T10:00:02Z stderr F " + line + "\n"
	}
	want := append(slices.Repeat([]string{auditedCreate}, len(trace)), "kube-apiserver: trace with txns: 1")
	expectAudit(t, parser.Options{Component: parser.APIServer, Framed: true}, log, want...)
}

func TestDamagedAuditEvents(t *testing.T) {
	event := auditEvent("")
	beforeStatus, _, _ := strings.Cut(event, `"responseStatus"`)
	beforeTimes, _, _ := strings.Cut(event, `"stageTimestamp"`)
	expectAudit(t, parser.Options{}, beforeTimes+"\n", "audit: alice create ok 0s", "audit: bad_record")
	expectAudit(t, parser.Options{}, beforeStatus+event+"\n", "audit: bad_record", auditedCreate)
	expectAudit(t, parser.Options{}, event+" "+event+event+"\n", auditedCreate, auditedCreate, auditedCreate)
}

func TestLegacyAuditLines(t *testing.T) {
	const line = `2026-12-25T10:00:02.1Z AUDIT: id="a1" stage="ResponseComplete"` + "\n"
	expectAudit(t, parser.Options{}, line, "audit: legacy_audit_format")
	expectAudit(t, parser.Options{Component: parser.APIServer}, "2026-12-25T10:00:02Z stdout F "+line, "audit: legacy_audit_format")
	const failure = "E1225 10:00:02.000000       1 metrics.go:110] Error in audit plugin 'log' affecting 1 audit events: EOF\n"
	expectAudit(t, parser.Options{Component: parser.APIServer}, failure+"Impacted events:\n"+line)
}

func TestAPauseDoesNotEndAnAuditEvent(t *testing.T) {
	event := auditEvent("")
	for cut := 1; cut < len(event); cut++ {
		var got auditEvents
		p := parser.New(parser.Options{}, got.observe)
		_, _ = io.WriteString(p, event[:cut])
		p.Flush()
		_, _ = io.WriteString(p, event[cut:])
		p.Flush()
		if !slices.Equal(got, []string{auditedCreate}) {
			t.Fatalf("with a pause after %s: %q", event[:cut], got)
		}
	}
}

func TestTheCauseOfAnAuditedRequest(t *testing.T) {
	for layers, want := range map[string]string{
		``:                          "create ok 2s etcd_write",
		`"~etcd":"1.1s",`:           "create ok 2s storage_read",
		`"~apf-queue-wait":"1.5s",`: "create ok 2s queue",
		`"~authentication":"1.5s",`: "create ok 2s authentication",
		`"~authorization":"1.5s",`:  "create ok 2s authorization",
		`"~mutating-webhook":"600ms","~validating-webhook":"600ms",`:                     "create ok 2s webhook",
		`"~serialize-response-object":"900ms","~response-write":"800ms",`:                "create ok 2s etcd_write",
		`"~serialize-response-object":"1.2s",`:                                           "create ok 2s response",
		`"~etcd":"1.1s"},"verb":"delete","annotations":{`:                                "delete ok 2s storage_delete",
		`"~etcd":"900ms"},"verb":"list","annotations":{`:                                 "list ok 2s other",
		`},"verb":"made-up","annotations":{`:                                             "other ok 2s other",
		`},"objectRef":{"subresource":"exec"},"stage":"ResponseStarted","annotations":{`: "create ok 0s",
	} {
		annotations := strings.ReplaceAll(`"annotations":{`+layers+`"~total":"2s"},`, "~", "apiserver.latency.k8s.io/")
		expectAudit(t, parser.Options{}, auditEvent(annotations), "audit: alice "+want)
	}
}
