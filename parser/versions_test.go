package parser

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestListsOfRecentVersions(t *testing.T) {
	const cacheList = `Trace[7]: ["cacher.GetList" audit-id:id-1,type:pods 3600ms (10:00:00.000)`
	const end = `Trace[7]: [3.6s] [3.6s] END`
	for name, test := range map[string]struct {
		root  string
		items []string
		want  Cause
	}{
		"a watch that is slow to send": {"WatchList", []string{
			`Trace[7]: ["WatchServer.HandleHTTP" audit-id:id-1,method:GET 3600ms (10:00:00.000)`,
			`Trace[7]:  ---"Writing initial events done" 3599ms (10:00:03.599)]`,
		}, CauseResponse},
		"a watch that waits for the cache": {"WatchList", []string{
			`Trace[7]: ["cacher.Watch" audit-id:id-1,type:pods 3600ms (10:00:00.000)`,
			`Trace[7]:  ---"watchCache fresh enough" 2900ms (10:00:02.900)]`,
			`Trace[7]: ["WatchServer.HandleHTTP" audit-id:id-1,method:GET 700ms (10:00:02.900)]`,
		}, CauseStorageRead},
		"a list that is slow to send": {"List", []string{
			cacheList, `Trace[7]:  ---"watchCache fresh enough" 600ms (10:00:00.600)]`,
		}, CauseResponse},
		"a list that waits for the cache": {"List", []string{
			cacheList, `Trace[7]:  ---"watchCache fresh enough" 2900ms (10:00:02.900)]`,
		}, CauseStorageRead},
		"a cache that never became fresh": {"List", []string{
			cacheList, `Trace[7]:  ---"watchCache locked acquired" 600ms (10:00:00.600)]`,
		}, CauseStorageRead},
		"a list that went on to etcd": {"List", []string{
			cacheList, `Trace[7]:  ---"watchCache fresh enough" 600ms (10:00:00.600)`,
			`Trace[7]:  ["List(recursive=true) etcd3" key:/pods 3000ms (10:00:00.600)]]`,
		}, CauseStorageRead},
	} {
		t.Run(name, func(t *testing.T) {
			traces := only[*Trace](parseInDetail(podRequest(test.root, 3600), strings.Join(test.items, "\n"), end))
			if len(traces) != 1 || traces[0].Request == nil {
				t.Fatalf("got %v, want one request", traces)
			}
			want := Request{Verb: "list", Resource: Resource{Name: "pods"}, Client: "kubectl", URL: "/api/v1/namespaces/a/pods", Address: "::1", Cause: test.want}
			if got := *traces[0].Request; got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

// TestRecordedWatchList has a trace of Kubernetes 1.37.2, whose client read slowly.
func TestRecordedWatchList(t *testing.T) {
	r := parse(fixture(t, "watchlist-1.37.2.log"))
	expectLines(t, r.briefs(), "trace WatchList 10.598s /configmaps by slow-informer: response")
}

func TestClientAddressBefore126(t *testing.T) {
	const tail = ` (25-Dec-2026 10:00:00.000) (total time: 600ms):`
	for fields, want := range map[string]string{
		"user-agent:a/1 (linux),client:10.0.0.7" + tail:                                "10.0.0.7",
		"user-agent:a/1,audit-id:x,client:fd00::7,accept:*/*,protocol:HTTP/2.0" + tail: "fd00::7",
		"user-agent:a/1,client:10.0.0.1>":                                              "",
		"user-agent:a/1" + tail:                                                        "",
	} {
		trace := only[*Trace](parseInDetail(infoHeader+`Trace[7]: "Get" url:/api/v1/pods,`+fields, endLine))[0]
		if got := trace.Request.Address; got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

// TestTraceAcrossAChangeOfClocks has a trace begin two seconds before 01:00 UTC, when Europe changes its clocks.
func TestTraceAcrossAChangeOfClocks(t *testing.T) {
	for _, test := range []struct{ day, before, after string }{
		{day: "2026-03-29", before: "01", after: "03"},
		{day: "2026-10-25", before: "02", after: "02"},
	} {
		day, err := time.Parse(time.DateOnly, test.day)
		if err != nil {
			t.Fatal(err)
		}
		start := day.Add(time.Hour - 2*time.Second)
		message := strings.Join([]string{
			fmt.Sprintf(`Trace[7]: "GuaranteedUpdate etcd3" type:*core.Pod (%s %s:59:58.000) (total time: 5000ms):`,
				day.Format("02-Jan-2006"), test.before),
			fmt.Sprintf(`Trace[7]: ---"Txn call completed" 1000ms (%s:59:59.000)`, test.before),
			fmt.Sprintf(`Trace[7]: ---"Txn call completed" 3500ms (%s:00:02.500)`, test.after),
			`Trace[7]: [5s] [5s] END`,
		}, "\n")
		header := fmt.Sprintf("I%s %s:00:03.000100       1 trace.go:236] ", day.Format("0102"), test.after)
		for form, log := range map[string]string{
			"text": mapLines(header+message, prefixed(test.day+"T01:00:03.001Z stderr F ")),
			"JSON": fmt.Sprintf(`{"ts":%d,"msg":%s,"v":0}`, start.UnixMilli()+5000, jsonString(message)),
		} {
			trace := only[*Trace](parse(log))[0]
			if !trace.Start.Equal(start) || !trace.Txns[0].Start.Equal(start) || !trace.Txns[1].Start.Equal(start.Add(time.Second)) {
				t.Errorf("%s, %s: got a start at %v and txns %+v", test.day, form, trace.Start, trace.Txns)
			}
		}
	}
}

func TestDetailIsFilledOnlyOnDemand(t *testing.T) {
	log := fixture(t, "versions/kube-apiserver-1.29.4-default.log")
	describe := func(trace *Trace) string { return fmt.Sprint(trace.Request, trace.Steps) }
	var want, got []string
	for _, trace := range only[*Trace](parseWith(Options{Detail: true}, log)) {
		want = append(want, describe(trace))
	}
	p := New(Options{Detail: true, Date: fileDate}, func(event Event) {
		trace, ok := event.(*Trace)
		if !ok {
			return
		}
		if len(trace.Steps) > 0 || trace.Request != nil && trace.Request.URL != "" {
			t.Errorf("got detail before asking: %s", describe(trace))
		}
		trace.FillDetail()
		trace.FillDetail()
		got = append(got, describe(trace))
	})
	_, _ = p.Write([]byte(log))
	p.Close()
	expectLines(t, got, want...)
	if all := strings.Join(got, " "); !strings.Contains(all, "/api/v1/") || !strings.Contains(all, "Txn call") {
		t.Error("the detail has no URL or no step")
	}
}
