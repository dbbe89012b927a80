package monitoring

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// An auditedRequest is one for configmaps that has just ended.
type auditedRequest struct {
	user, verb  string
	code        int
	took        time.Duration
	annotations string // members of a JSON object
}

func (r auditedRequest) line() string {
	const layout = "2006-01-02T15:04:05.000000Z"
	end := ago(1).UTC()
	return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"1","stage":"ResponseComplete",`+
		`"requestURI":"/api/v1/configmaps","verb":%q,"user":{"username":%q},"objectRef":{"resource":"configmaps","apiVersion":"v1"},`+
		`"responseStatus":{"code":%d},"requestReceivedTimestamp":%q,"stageTimestamp":%q,"annotations":{%s}}`+"\n",
		r.verb, r.user, r.code, end.Add(-r.took).Format(layout), end.Format(layout), r.annotations)
}

const (
	heavyUser  = "system:serviceaccount:shop:lister"
	writerUser = "system:serviceaccount:shop:writer"
)

func writeAuditedIncident(t *testing.T, auditLog string) {
	slowList := auditedRequest{
		user: heavyUser, verb: "list", code: 200, took: 3 * time.Second,
		annotations: `"apiserver.latency.k8s.io/total":"3s","apiserver.latency.k8s.io/etcd":"2.9s"`,
	}
	slowWrite := auditedRequest{
		user: writerUser, verb: "create", code: 201, took: 2 * time.Second,
		annotations: `"apiserver.latency.k8s.io/total":"2s"`,
	}
	failedOpen := auditedRequest{
		user: writerUser, verb: "create", code: 201,
		annotations: `"failed-open.validating.webhook.admission.k8s.io/round_0_index_0":"sidecar.example.com"`,
	}
	deprecated := auditedRequest{
		user: "a person", verb: "get", code: 200,
		annotations: `"k8s.io/deprecated":"true","k8s.io/removed-release":"1.40"`,
	}
	throttled := auditedRequest{user: heavyUser, verb: "list", code: 429}
	timedOut := auditedRequest{user: writerUser, verb: "update", code: 504}
	appendTo(t, auditLog, slowList.line()+slowWrite.line()+failedOpen.line()+deprecated.line())
	appendTo(t, auditLog, strings.Repeat(throttled.line(), 30)+strings.Repeat(timedOut.line(), 10))
}

func (v view) testClients(t *testing.T) {
	type labels = harness.Labels
	v.expectText(t, "clients/Blind spots", "None")
	v.expectTotals(t,
		total{query: "clients/Requests", want: 44},
		total{query: "clients/Throttled", want: 30},
		total{query: "clients/Failed", want: 10},
		total{query: "clients/Estimated write stall", want: 2},
		total{query: "clients/Requests by user", labels: labels{"user": writerUser}, want: 12},
		total{query: "clients/Apiserver time by user", labels: labels{"user": heavyUser, "verb": "list"}, want: 3},
		total{query: "clients/Refused and failed requests", labels: labels{"outcome": "timeout"}, want: 10},
		total{query: "clients/Refused and failed, by user", labels: labels{"user": heavyUser, "outcome": "throttled"}, want: 30},
		total{query: "clients/Slow requests by cause", labels: labels{"cause": "etcd_write"}, want: 1},
		total{query: "clients/Slow requests by user", labels: labels{"user": heavyUser, "cause": "storage_read"}, want: 1},
		total{
			query:  "clients/Webhook outcomes by user",
			labels: labels{"webhook": "sidecar.example.com", "outcome": "failed_open"},
			want:   1,
		},
		total{query: "clients/Deprecated APIs", labels: labels{"user": "external", "removed_release": "1.40"}, want: 1},
	)
}
