// Package audit tests the reading of audit logs from outside, live and afterwards.
package audit

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	requests     = "kubelog_audit_requests_total"
	seconds      = "kubelog_audit_request_seconds_total"
	slowRequests = "kubelog_audit_slow_requests_total"
	stall        = "kubelog_audit_write_stall_seconds_total"
	latencyState = "kubelog_audit_latency_state"
	parseErrors  = "kubelog_parse_errors_total"

	shop = "system:serviceaccount:shop:"
	// secret stands in every body, and must show nowhere.
	secret = "s3cret"
)

type sums = map[string]float64

func recording(t *testing.T, elem ...string) string {
	t.Helper()
	return harness.Root(t, append([]string{"testdata", "audit"}, elem...)...)
}

func recordedEvents(t *testing.T, version string) []string {
	t.Helper()
	file, err := os.Open(recording(t, version, "audit.log.gz"))
	harness.Must(t, err)
	defer file.Close()
	content, err := gzip.NewReader(file)
	harness.Must(t, err)
	text, err := io.ReadAll(content)
	harness.Must(t, err)
	return slices.Collect(strings.Lines(string(text)))
}

// bigCreate is an event of level RequestResponse, for a create that took two seconds.
func bigCreate(user string, end time.Time, bodySize int) string {
	body := fmt.Sprintf(`{"kind":"Secret","data":{"a":%q}}`, strings.Repeat(secret+" \n", bodySize/(2*len(secret+`\n `))))
	return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"RequestResponse","auditID":"big","stage":"ResponseComplete",`+
		`"requestURI":"/api/v1/namespaces/a/secrets?x=%[1]s","verb":"create","user":{"username":%q},"objectRef":{"resource":"secrets"},`+
		`"responseStatus":{"message":"%[1]s","code":201},"requestObject":%[3]s,"responseObject":%[3]s,"requestReceivedTimestamp":%q,`+
		`"stageTimestamp":%q,"annotations":{"apiserver.latency.k8s.io/total":"2s"}}`+"\n",
		secret, user, body, end.Add(-2*time.Second).Format(time.RFC3339Nano), end.Format(time.RFC3339Nano))
}

func analyze(t *testing.T, args ...string) string {
	t.Helper()
	return harness.Output(t, harness.ExporterPath(t), append([]string{"analyze"}, args...)...)
}

func totals(t *testing.T, args ...string) harness.Metrics {
	t.Helper()
	return harness.ParseMetrics(t, analyze(t, append([]string{"--output=prom"}, args...)...))
}

func expectSums(t *testing.T, m harness.Metrics, name string, label model.LabelName, want sums) {
	t.Helper()
	if got := m.SumBy(name, label); !maps.Equal(got, want) {
		t.Errorf("%s by %s:\n got %v\nwant %v", name, label, got, want)
	}
}

func appendTo(t *testing.T, path string, text ...string) {
	t.Helper()
	harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	harness.Must(t, err)
	_, err = file.WriteString(strings.Join(text, ""))
	harness.Must(t, errors.Join(err, file.Close()))
}
