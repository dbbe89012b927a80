package parser

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestNoEventHoldsACredential(t *testing.T) {
	const header = "E1225 10:00:01.000000       1 status.go:71] "
	for name, log := range map[string]string{
		"an unexplained record":   header + `"Cannot reach it" err="Get \"https://a/b?sig=hunter2\": EOF"`,
		"a multi-line error":      header + "\"Cannot reach it\" err=<\n\tpassword=hunter2\n >",
		"a message that is cut":   header + `"` + strings.Repeat("x", 990) + ` postgres://k3s:hunter2@db" err="EOF"`,
		"a fatal record of k3s":   `time="2026-12-25T09:00:01Z" level=fatal msg="parse \"postgres://k3s:hunter2#@db/k3s\""`,
		"a webhook's failure":     "W" + header[1:] + `Failed calling webhook, failing open a.b: Post "https://jo:hunter2@a/b": EOF`,
		"a webhook's denial":      "W" + header[1:] + `rejected by webhook "a.b": &errors.StatusError{ErrStatus:v1.Status{ Message:"no DB_PASSWORD=\"hunter2\""}}`,
		"a line of no known form": "export TOKEN=hunter2",
		"a trace": infoHeader + `Trace[7]: "Get" url:/a?code=hunter2,user-agent:hunter2@example.com/1,client:10.0.0.7 ` +
			"(25-Dec-2026 10:00:00.000) (total time: 1000ms):\n" +
			"Trace[7]: ---\"Write to database call failed\" len:1,err:password=hunter2 900ms (10:00:00.900)\nTrace[7]: [1.0s] [1.0s] END",
		"an audit event": `{"kind":"Event","apiVersion":"audit.k8s.io/v1","stage":"ResponseComplete","verb":"get","userAgent":"sync token=hunter2",` +
			`"requestReceivedTimestamp":"2026-12-25T10:00:00.000000Z","stageTimestamp":"2026-12-25T10:00:01.000000Z"}`,
	} {
		var kept strings.Builder
		p := New(Options{Detail: true, Date: fileDate}, func(event Event) {
			switch e := event.(type) {
			case *Trace:
				e.FillDetail()
			case *Unexplained:
				kept.Write(e.Text)
			}
			if err := json.NewEncoder(&kept).Encode(event); err != nil {
				t.Fatal(err)
			}
		})
		fmt.Fprintln(p, log)
		p.Close()
		kept.WriteString(p.TakeUnrecognized().Sample)
		if text := kept.String(); strings.Contains(text, "hun") || !strings.Contains(text, "***") {
			t.Errorf("%s gives %s", name, text)
		}
	}
}
