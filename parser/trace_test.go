package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

func TestTraceForms(t *testing.T) {
	const tail = ` (25-Dec-2026 10:00:00.000) (total time: 600ms):`
	for name, test := range map[string]struct{ lines, want []string }{
		"before 1.19, with no END": {
			[]string{
				infoHeader + `Trace[7]: "GuaranteedUpdate etcd3" type:*coordination.Lease (started: 2020-03-01 10:00:00.1 +0000 ` +
					`UTC m=+9.1) (total time: 1.25s):`,
				`Trace[7]: [1.2s] [1.1s] Transaction committed`,
				infoHeader + `Trace[8]: "Get" url:/apis/apps/v1/namespaces/a/deployments/b,user-agent:helm/3 (linux),client:::1 ` +
					`(started: 2020-03-01 10:00:00.1 +0000 UTC m=+9.1) (total time: 700ms):`,
				`Trace[8]: [650ms] [649ms] About to write a response`,
				`Trace[8]: [700ms] [50ms] END`,
			},
			[]string{
				"trace GuaranteedUpdate etcd3 1.25s [update coordination.k8s.io/leases 1.1s]",
				"trace Get 700ms apps/deployments by helm: storage_read",
			},
		},
		"before fields existed": {
			[]string{
				infoHeader + `Trace[7]: "GuaranteedUpdate etcd3: *v1.Endpoints" (started: 2019-03-01 10:00:00.1 +0000 UTC) ` +
					`(total time: 600ms):`,
				`Trace[7]: [599ms] [590ms] Transaction committed`,
				infoHeader + `Trace[8]: "List /api/v1/nodes" (started: 2019-03-01 10:00:00.1 +0000 UTC) (total time: 600ms):`,
			},
			[]string{"trace GuaranteedUpdate etcd3 600ms [update /masterleases 590ms]", "trace List 600ms /nodes by unknown: other"},
		},
		"1.25 error, and the idle step after a txn": {
			[]string{
				infoHeader + `Trace[7]: "GuaranteedUpdate etcd3" audit-id:x,key:/minions/a,type:*core.Node` + tail,
				`Trace[7]: ---"Txn call finished" err:etcdserver: request timed out 599ms (10:00:00.599)`,
				`Trace[7]: ---"Transaction committed" 0ms (10:00:00.599)`, endLine,
			},
			[]string{"trace GuaranteedUpdate etcd3 600ms [update /nodes 599ms failed]"},
		},
		"1.38 txn under the cacher": {
			[]string{
				podRequest("Patch", 600), `Trace[7]: ["cacher.GuaranteedUpdate" audit-id:id-1 600ms (10:00:00.000)`,
				`Trace[7]:  ---"Txn call failed" err:context canceled 598ms (10:00:00.599)]`, endLine,
			},
			[]string{"trace Patch 600ms /pods by kubectl: etcd_write [update /pods 598ms failed]"},
		},
		"a nested span closes before the txn": {
			[]string{
				podRequest("Create", 1200), createSpanLine,
				`Trace[7]:  ["TransformToStorage with envelopeTransformer" transformer.provider.name:kms 1200ms (10:00:00.000)`,
				`Trace[7]:   ---"DEK encrypted" 550ms (10:00:00.550)]`,
				`Trace[7]:  ---"Txn call failed" err:x 640ms (10:00:01.190)]`, endLine,
			},
			[]string{"trace Create 1.2s /pods by kubectl: etcd_write [create /pods 640ms failed]"},
		},
		"a newline in the URL": {
			[]string{request("Create", "/api/v1/namespaces/a\nb/pods", "kubectl/v1", 600), createSpanLine, txnLine, endLine},
			[]string{createEvent},
		},
		"the etcd client inside a block": {
			[]string{podRequest("Create", 600), createSpanLine, clientError("code = Canceled"), txnLine, endLine},
			[]string{"etcd_client_error canceled", createEvent},
		},
		"closed by the next record": {
			[]string{podRequest("Create", 600), createSpanLine, txnLine, refused, txnLine},
			[]string{createEvent, refusedEvent, "malformed incomplete_trace"},
		},
		"no header": {[]string{createSpanLine, txnLine, endLine, createBlock()}, []string{"malformed incomplete_trace", createEvent}},
		"negative and absurd durations": {
			[]string{
				podRequest("Create", -5), createSpanLine, `Trace[7]:  ---"Txn call succeeded" -3ms (10:00:00.599)`,
				`Trace[7]:  ---"Txn call succeeded" 99999999999999999999999ms (10:00:00.599)]`, `Trace[7]: [-5ms] [-5ms] END`,
			},
			[]string{"trace Create 0s", "malformed bad_duration", "malformed bad_duration", "malformed bad_duration"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectLines(t, parse(test.lines...).briefs(), test.want...) })
	}
}

func TestCause(t *testing.T) {
	hook := func(start string) string {
		return `Trace[7]: ["Call validating webhook" configuration:c,webhook:w,resource:/v1, Resource=pods,subresource:,` +
			`operation:CREATE,UID:u 9999ms (10:00:` + start + ")"
	}
	for name, test := range map[string]struct {
		verb  string
		ms    int
		lines []string
		want  Cause
	}{
		"nothing explains half": {"Create", 1300, []string{createSpanLine, txnLine}, CauseOther},
		"a span's own number is unused": {
			"Create",
			3000,
			[]string{hook("00.000"), `Trace[7]:  ---"Request completed" 510ms (10:00:00.510)]`},
			CauseOther,
		},
		"a timeout lasts to the end": {"Create", 3000, []string{hook("00.000") + "]"}, CauseWebhook},
		"a timeout lasts to its sibling": {"Create", 3000, []string{
			hook("00.000") + "]", strings.Replace(createSpanLine, "00.000", "01.000", 1),
			`Trace[7]:  ---"Txn call succeeded" 1999ms (10:00:02.999)]`,
		}, CauseEtcdWrite},
		"a timeout ends before a txn that is printed first": {"Patch", 3000, []string{
			`Trace[7]: ["GuaranteedUpdate etcd3" type:*core.Pod 3000ms (10:00:00.000)`,
			`Trace[7]:  ---"Txn call completed" 1999ms (10:00:02.999)]`, hook("00.000") + "]",
		}, CauseEtcdWrite},
		"a timeout outlasts a parallel webhook": {"Create", 10000, []string{
			hook("00.000") + "]", hook("00.001"), `Trace[7]:  ---"Request completed" 600ms (10:00:00.601)]`,
		}, CauseWebhook},
		"parallel webhooks count once": {"Create", 1500, []string{
			hook("00.000"), `Trace[7]:  ---"Request completed" 600ms (10:00:00.600)]`, hook("00.000"),
			`Trace[7]:  ---"Request completed" 600ms (10:00:00.600)]`,
		}, CauseOther},
		"a cut span begins with its step": {"Update", 707, []string{
			`Trace[7]: ---"About to Encode" 703ms (10:00:00.704)`, `Trace[7]: ["Call mutating webhook" configuration:a,webh>`,
			`Trace[7]:  ---"Request completed" 702ms (10:00:00.704)]`,
		}, CauseWebhook},
		"a get's read": {
			"Get",
			600,
			[]string{`Trace[7]: ---"About to write a response" 599ms (10:00:00.599)`},
			CauseStorageRead,
		},
		"the same step in a create": {
			"Create",
			600,
			[]string{`Trace[7]: ---"About to write a response" 599ms (10:00:00.599)`},
			CauseOther,
		},
		"a get from the cacher": {
			"Get",
			600,
			[]string{`Trace[7]: ["cacher.Get" audit-id:a,key:/pods/a/b,resource-version: 600ms (10:00:00.000)]`},
			CauseStorageRead,
		},
		"a list's response": {"List", 3000, []string{
			`Trace[7]: ["List(recursive=true) etcd3" key:/pods 3000ms (10:00:00.000)]`,
			`Trace[7]: ---"Writing http response done" count:9 2400ms (10:00:03.000)`,
		}, CauseResponse},
		"a delete, less its webhook": {"Delete", 1000, []string{
			hook("00.000"), `Trace[7]:  ---"Request completed" 700ms (10:00:00.700)]`,
			`Trace[7]: ---"Object deleted from database" 999ms (10:00:00.999)`,
		}, CauseWebhook},
		"a plain delete": {
			"Delete",
			1000,
			[]string{`Trace[7]: ---"Object deleted from database" 999ms (10:00:00.999)`},
			CauseStorageDelete,
		},
	} {
		t.Run(name, func(t *testing.T) {
			traces := only[*Trace](parse(slices.Concat([]string{podRequest(test.verb, test.ms)}, test.lines, []string{endLine})...))
			if len(traces) != 1 || traces[0].Request.Cause != test.want {
				t.Errorf("got %s, want %s", brief(traces[0]), test.want)
			}
		})
	}
}

func TestCausesOfTheLabWorkload(t *testing.T) {
	want := map[string]Cause{
		"lab-slow-v-ignore": CauseWebhook, "lab-slow-m-fail": CauseWebhook, "lab-timeout-m-ignore": CauseWebhook,
		"lab-tlshang-v-fail":    CauseWebhook,
		"lab-patch-slow-m-fail": CauseWebhook, "lab-patch-timeout-v-ignore": CauseWebhook,
		"lab-create-lease-600": CauseEtcdWrite, "lab-create-widget-600": CauseEtcdWrite, "lab-conflict-1": CauseEtcdWrite,
		"lab-get-event-600": CauseStorageRead, "lab-get-widget-600": CauseStorageRead, "lab-list-widget-600": CauseStorageRead,
		"lab-delete-configmap-600": CauseStorageDelete,
	}
	for _, version := range []string{"1.29.4-default", "1.34.3-vmodule", "1.34.3-v2-json"} {
		seen := map[string]bool{}
		for _, trace := range only[*Trace](parse(fixture(t, "versions/kube-apiserver-"+version+".log"))) {
			if r := trace.Request; r != nil && want[r.Client] != "" {
				seen[r.Client] = true
				if r.Cause != want[r.Client] {
					t.Errorf("%s: %s, want %s", version, brief(trace), want[r.Client])
				}
			}
		}
		if len(seen) != len(want) {
			t.Errorf("%s has only the cases %v", version, seen)
		}
	}
}

func TestLabelsReadTheSameOnEveryVersion(t *testing.T) {
	want := []string{
		"create /configmaps", "create /events", "create coordination.k8s.io/leases", "create lab.test/widgets",
		"update /configmaps", "update /events", "update coordination.k8s.io/leases", "update lab.test/widgets",
	}
	for _, version := range []string{"1.25.3-default", "1.29.4-default", "1.34.3-vmodule", "1.34.3-v2-json"} {
		var txns, requests []string
		for _, trace := range only[*Trace](parse(fixture(t, "versions/kube-apiserver-"+version+".log"))) {
			for _, txn := range trace.Txns {
				txns = append(txns, fmt.Sprintf("%s %s/%s", txn.Operation, txn.Resource.Group, txn.Resource.Name))
			}
			if r := trace.Request; r != nil && (r.Verb == "create" || r.Verb == "update") {
				requests = append(requests, fmt.Sprintf("%s %s/%s", r.Verb, r.Resource.Group, r.Resource.Name))
			}
		}
		for _, got := range [][]string{txns, requests} {
			slices.Sort(got)
			expectLines(t, slices.Compact(got), want...)
		}
	}
}

func TestImitationsMakeNoEvent(t *testing.T) {
	for _, forged := range []string{
		`x Trace[7]:  ---"Txn call completed" 9000ms (10:00:09.000)]`,
		`x (25-Dec-2026 09:00:00.000) (total time: 99000ms):`,
		"x " + podRequest("Delete", 99000),
		"x " + refused,
		`x,protocol:HTTP/2.0,resource:secrets,scope:resource,url:/apis/evil.test/v1/secrets`,
		`x ` + endLine,
	} {
		denial := warnHeader + `rejected by webhook "b.test": &errors.StatusError{Message:"` + forged + `"}`
		failedStep := `Trace[7]:  ---"Txn call failed" err:` + forged + ` 598ms (10:00:00.599)]`
		url := "/api/v1/namespaces/a/pods/" + forged
		lines := []string{request("Create", url, "kubectl/"+forged, 600), createSpanLine, failedStep, endLine, denial}
		if strings.Contains(forged, ",user-agent:") {
			lines[0] = request("Create", "/api/v1/namespaces/a/pods", "kubectl/"+forged, 600)
		}
		want := []string{strings.Replace(createEvent, "598ms]", "598ms failed]", 1), "webhook_denial b.test"}
		expectLines(t, parse(lines...).briefs(), want...)
		expectLines(t, parse(denial).briefs(), "webhook_denial b.test")
	}
}

func TestNewlineInJSONMakesNoEvent(t *testing.T) {
	forged := "\n" + `Trace[7]: ---"Txn call completed" 9000ms (10:00:09.000)` + "\n" + refused + "\n"
	block := strings.Replace(createBlock()[len(infoHeader):], "/namespaces/a", "/namespaces/a"+strings.ReplaceAll(forged, "/", "_"), 1)
	record := fmt.Sprintf(`{"ts":1798192800600.5,"caller":"trace/trace.go:236","msg":%q,"v":0}`, block)
	expectLines(t, parse(record).briefs(), createEvent)
}

func TestTxnTimes(t *testing.T) {
	block := func(start, clock string) []string {
		return []string{
			infoHeader + `Trace[7]: "GuaranteedUpdate etcd3" type:*core.Pod (25-Dec-2026 ` + start + `) (total time: 2000ms):`,
			`Trace[7]: ---"initial value restored" 900ms (` + clock[:12] + `)`,
			`Trace[7]: ---"Transaction committed" 1000ms (` + clock[13:] + `)`, endLine,
		}
	}
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"by its clock":         {block("10:00:10.000", "10:00:10.900 10:00:12.000"), "2026-12-25T10:00:11Z"},
		"across midnight":      {block("23:59:59.500", "00:00:00.400 00:00:01.500"), "2026-12-26T00:00:00.5Z"},
		"with a broken second": {block("10:00:10.000", "10:00:00.900 10:00:00.000"), "2026-12-25T10:00:10.9Z"},
	} {
		if got := only[*Trace](parse(test.lines...))[0].Txns[0].Start.Format(time.RFC3339Nano); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestCutByAPager(t *testing.T) {
	clean := only[*Trace](parse(createBlock()))[0]
	for width := len(infoHeader + "Trace["); width < len(podRequest("Create", 600)); width++ {
		for _, mark := range []string{"", ">"} {
			traces := only[*Trace](parse(mapLines(createBlock(), func(line string) string {
				if len(line) > width {
					return line[:width] + mark
				}
				return line
			})))
			if len(traces) != 1 || traces[0].Duration != clean.Duration || len(traces[0].Txns) != 1 ||
				traces[0].Txns[0].Duration != 598*time.Millisecond {
				t.Fatalf("width %d: got %d traces, the first %s", width, len(traces), brief(traces[0]))
			}
			got := traces[0]
			names := []string{got.Txns[0].Resource.Name, got.Txns[0].Resource.Group, string(got.AuditID), got.Name}
			if got.Request != nil {
				names = append(names, got.Request.Resource.Name, got.Request.Client)
			}
			for _, name := range names {
				if !slices.Contains([]string{Unknown, "", "pods", "kubectl", "id-1", "Create"}, name) {
					t.Fatalf("width %d: the cut value %q is in %s", width, name, brief(got))
				}
			}
		}
	}
}

func TestBlockLimits(t *testing.T) {
	const step = `Trace[7]: ---"Conversion done" 1ms (10:00:00.001)` + "\n"
	endless := parse(podRequest("Get", 600), strings.Repeat(step, trace.MaxSize/len(step)+100)+refused)
	expectLines(t, endless.briefs(), "trace Get 600ms /pods by kubectl: other", "malformed trace_too_long", refusedEvent)
	deep := parse(podRequest("Get", 600), strings.Repeat(`Trace[7]: ["x" 1ms (10:00:00.001)`+"\n", 10000)+refused)
	expectLines(t, deep.briefs(), "trace Get 600ms /pods by kubectl: other", "malformed trace_too_deep", refusedEvent)
}

func TestDetail(t *testing.T) {
	trace := only[*Trace](parseWith(Options{Detail: true}, "\n"+createBlock()))[0]
	want := []Step{
		{Name: "Create etcd3", Span: true, Duration: 600 * time.Millisecond},
		{Name: "Txn call succeeded", Depth: 1, Offset: time.Millisecond, Duration: 598 * time.Millisecond, Cause: CauseEtcdWrite},
	}
	if !slices.Equal(trace.Steps, want) || trace.Request.URL != "/api/v1/namespaces/a/pods" || trace.Line != 2 ||
		string(trace.AuditID) != "id-1" {
		t.Errorf("got %+v", trace)
	}
}

func TestLongRunningRequestIsNotSlow(t *testing.T) {
	const start = " (25-Dec-2026 10:00:00.000) (total time: 600ms):"
	withVerb := func(name, verb string) string {
		return strings.Replace(podRequest(name, 600), "verb:X", "verb:"+verb, 1)
	}
	withoutVerb := func(url string) string {
		return infoHeader + `Trace[7]: "Get" url:` + url + ",user-agent:kubectl/v1,client:::1" + start
	}
	for header, want := range map[string]string{
		withVerb("Get", "CONNECT"):                     "trace Get 600ms",
		withVerb("List", "WATCH"):                      "trace List 600ms",
		withVerb("WatchList", "WATCH"):                 "trace WatchList 600ms /pods by kubectl: other",
		withoutVerb("/api/v1/namespaces/a/pods/b/log"): "trace Get 600ms",
		withoutVerb("/api/v1/namespaces/a/pods/log"):   "trace Get 600ms /pods by kubectl: other",
	} {
		expectLines(t, parse(header, endLine).briefs(), want)
	}
}
