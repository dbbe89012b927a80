package bench

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	auditFixture  = "audit/1.33.4/audit.log.gz"
	auditRequests = "kubelog_audit_requests_total"
)

// BenchmarkAuditLog compares serve with jq printing each event's user. jq gets less of the same input, as mtail does.
func BenchmarkAuditLog(b *testing.B) {
	round := strings.Join(records(b, auditFixture), "")
	day := time.Date(2026, time.December, 25, 0, 0, 0, 0, time.UTC)
	nextDay := func(n int) string {
		return strings.ReplaceAll(round, day.Format(time.DateOnly), day.AddDate(0, 0, n-2000).Format(time.DateOnly))
	}
	path, size := writeAuditLog(b, inputSize/len(round), nextDay)
	peerPath, peerSize := writeAuditLog(b, peerInputSize/len(round), nextDay)

	var ours, theirs, ratios, peaks []float64
	for range runs {
		exporter, metrics := followSource(b, size, "--source.file=audit="+path)
		harness.Must(b, metrics.Expect("kubelog_parse_errors_total", nil, 0))
		harness.Must(b, metrics.Expect(auditRequests, harness.Labels{"outcome": "throttled"}, float64(5*(inputSize/len(round)))))
		jq, _ := runToEnd(b, "LC_ALL=C", "jq", "-r", ".user.username", peerPath)
		ours = append(ours, exporter.speed(size))
		theirs = append(theirs, jq.speed(peerSize))
		ratios = append(ratios, exporter.speed(size)/jq.speed(peerSize))
		peaks = append(peaks, exporter.peakMiB)
	}
	fmt.Printf("\naudit log: %.0f MB per CPU second, jq %.0f, ratio %.1f (%.1f, %.1f), peak %.1f MiB resident\n",
		median(ours), median(theirs), median(ratios), slices.Min(ratios), slices.Max(ratios), slices.Max(peaks))
}

// BenchmarkAuditUsers gives every request a user of its own.
func BenchmarkAuditUsers(b *testing.B) {
	event := records(b, auditFixture)[0]
	fmt.Println()
	for _, users := range []int{100_000, 1_000_000} {
		path, size := writeAuditLog(b, users, func(n int) string {
			return strings.Replace(event, `"username":"system:apiserver"`, fmt.Sprintf(`"username":"user-%d"`, n), 1)
		})
		served, metrics := followSource(b, size, "--source.file=audit="+path, "--audit.user-names")
		harness.Must(b, metrics.Expect(auditRequests, nil, float64(users)))
		analyzed, _ := runToEnd(b, "LC_ALL=C", harness.ExporterPath(b), "analyze", path)
		fmt.Printf("peak resident with %7d users: serve %.1f MiB, analyze %.1f MiB\n", users, served.peakMiB, analyzed.peakMiB)
		harness.Must(b, os.Remove(path))
	}
}

// BenchmarkAuditPolicy measures what the recommended policy makes a real kube-apiserver write.
func BenchmarkAuditPolicy(b *testing.B) {
	const objects, configMaps = 100, "/api/v1/namespaces/default/configmaps"
	path := filepath.Join(b.TempDir(), "audit.log")
	server := harness.StartAPIServer(b, harness.APIServerOptions{
		Args: []string{"--audit-log-path=" + path, "--audit-policy-file=" + harness.Root(b, "deploy", "audit-policy.yaml")},
	})
	for i := range objects {
		name := fmt.Sprint("item-", i)
		body := fmt.Sprintf(`{"metadata":{"name":%q}}`, name)
		for _, request := range []harness.Request{
			{Method: http.MethodPost, Path: configMaps, Body: body},
			{Method: http.MethodPut, Path: configMaps + "/" + name, Body: body},
			{Method: http.MethodGet, Path: configMaps + "/" + name},
			{Method: http.MethodGet, Path: configMaps},
		} {
			request.UserAgent = "kubectl/v1.34.3 (linux/amd64) kubernetes/df11db1"
			server.MustDo(b, request)
		}
	}
	server.Kill(b)
	metrics := harness.ParseMetrics(b, harness.Output(b, harness.ExporterPath(b), "analyze", "--output=prom", path))
	harness.Must(b, metrics.Expect(auditRequests, harness.Labels{"user": "external", "verb": "create"}, objects))
	requests := metrics.Sum(auditRequests, nil)
	size := float64(len(harness.ReadFile(b, path)))
	fmt.Printf("\nrecommended audit policy: %.0f bytes per request, over %.0f requests\n", size/requests, requests)
}

// writeAuditLog writes part(0) to part(parts-1) to a new file.
func writeAuditLog(b *testing.B, parts int, part func(n int) string) (path string, size int64) {
	path = filepath.Join(b.TempDir(), "audit.log")
	file, err := os.Create(path)
	harness.Must(b, err)
	out := bufio.NewWriterSize(file, 1<<20)
	for n := range parts {
		written, err := out.WriteString(part(n))
		harness.Must(b, err)
		size += int64(written)
	}
	harness.Must(b, out.Flush())
	harness.Must(b, file.Close())
	return path, size
}
