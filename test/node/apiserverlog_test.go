package node

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	fixtureURL   = "http://" + nodeIP + ":8080"
	apiserverDir = "/var/log/pods/kube-system_kube-apiserver-" + nodeName + "_*/kube-apiserver"
	klogTime     = "0102 15:04:05.000000"
	txnSeconds   = 6
)

// An apiserverLog writes through the static pod, and counts what it wrote.
type apiserverLog struct {
	cluster                *cluster
	txns, failures, filler float64
}

// waitForPod waits until a static pod with a log of its own takes requests.
func (l *apiserverLog) waitForPod(t *testing.T, file string) {
	t.Helper()
	l.cluster.vm.Eventually(t, "the static pod to write "+file, func() error {
		if l.cluster.shell(t, "ls "+file+" 2>/dev/null; true") == "" {
			return errors.New("no such file")
		}
		response, err := harness.Get(fixtureURL+"/ready", nil)
		return cmp.Or(err, response.Err())
	})
}

func post(path, body string) error {
	client := http.Client{Timeout: harness.Patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Post(fixtureURL+path, "text/plain", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return harness.Response{Status: response.StatusCode}.Err()
}

// webhookFailure returns a line without its newline.
func webhookFailure(now time.Time) string {
	return "W" + now.Format(klogTime) + `       1 dispatcher.go:217] Failed calling webhook, failing closed policy.example.com: ` +
		`failed calling webhook "policy.example.com": failed to call webhook: Post "https://policy.apps.svc:443/admit?timeout=10s": ` +
		"dial tcp 10.96.0.7:443: connect: connection refused"
}

// writeBatch writes a slow txn, a webhook failure and enough else to fill a file soon.
func (l *apiserverLog) writeBatch(t *testing.T) {
	t.Helper()
	const fillerLines = 20
	end := time.Now().UTC()
	start := end.Add(-txnSeconds * time.Second)
	text := strings.NewReplacer(
		"ID", fmt.Sprint(1000+l.txns), "NOW", end.Format(klogTime), "TOOK", fmt.Sprint(txnSeconds*1000, "ms"),
		"DAY", start.Format("02-Jan-2006"), "FROM", start.Format("15:04:05.000"), "UNTIL", end.Format("15:04:05.000"),
	).Replace(`INOW       1 trace.go:236] Trace[ID]: "Update" api-group:coordination.k8s.io,api-version:v1,name:a,namespace:default,resource:leases,url:/apis/coordination.k8s.io/v1/namespaces/default/leases/a,user-agent:node-test/1.0,verb:PUT (DAY FROM) (total time: TOOK):
Trace[ID]: ["GuaranteedUpdate etcd3" key:/leases/default/a,type:*coordination.Lease,resource:leases.coordination.k8s.io TOOK (FROM)
Trace[ID]:  ---"Txn call completed" TOOK (UNTIL)]
Trace[ID]: [6s] [6s] END
`) + webhookFailure(end) + "\n" +
		strings.Repeat("E"+end.Format(klogTime)+"       1 controller.go:1] an error that no rule is about\n", fillerLines)
	harness.Must(t, post("/log", text))
	l.txns++
	l.failures++
	l.filler += fillerLines
}

// untilRotation calls step until the kubelet has renamed the log, once more.
func (l *apiserverLog) untilRotation(t *testing.T, step func(*testing.T)) {
	t.Helper()
	newest := func() string {
		return l.cluster.shell(t, "ls "+apiserverDir+` | sed -nE 's/^.*\.log\.([0-9-]+).*$/\1/p' | sort | tail -n 1`)
	}
	before := newest()
	l.cluster.vm.Eventually(t, "a rotation", func() error {
		step(t)
		if newest() == before {
			return errors.New("none yet")
		}
		return nil
	})
}

// writeAcrossRotation writes one failure that ends in the next file. Its end
// looks like another failure, to a reader that does not join the two parts.
func (l *apiserverLog) writeAcrossRotation(t *testing.T) {
	t.Helper()
	// Longer than one record, so containerd writes the head at once.
	harness.Must(t, post("/log", webhookFailure(time.Now().UTC())+strings.Repeat(" x", 10_000)))
	l.untilRotation(t, func(t *testing.T) { harness.Must(t, post("/log", strings.Repeat("x", 2_000))) })
	harness.Must(t, post("/log", webhookFailure(time.Now().UTC())+"\n"))
	l.failures++
}

// check compares a scrape with what was written.
func (l *apiserverLog) check(m harness.Metrics) error {
	lines := func(severity model.LabelValue, want float64) error {
		return m.Expect("kubelog_log_lines_total", harness.Labels{"component": "kube-apiserver", "severity": severity}, want)
	}
	return errors.Join(
		m.Expect("kubelog_etcd_txn_duration_seconds_count", harness.Labels{"resource": "leases"}, l.txns),
		m.Expect("kubelog_etcd_txn_duration_seconds_sum", nil, l.txns*txnSeconds),
		m.Expect("kubelog_webhook_failures_total", harness.Labels{"webhook": "policy.example.com", "reason": "connection_refused"}, l.failures),
		lines("info", l.txns), lines("warning", l.failures), lines("error", l.filler),
		m.Expect("kubelog_source_errors_total", nil, 0),
		m.Expect("kubelog_parse_errors_total", nil, 0),
	)
}
