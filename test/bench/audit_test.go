package bench

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	auditFixture  = "audit/1.33.4/audit.log.gz"
	auditRequests = "kubelog_audit_requests_total"
)

// BenchmarkAuditLog compares serve and the report with jq printing each event's user.
func BenchmarkAuditLog(b *testing.B) {
	round := strings.Join(records(b, auditFixture), "")
	nextDay := onEachDay(round, time.Date(2026, time.December, 25, 0, 0, 0, 0, time.UTC))
	rounds := inputSize / len(round)
	log := writeAuditLog(b, rounds, nextDay)
	_, metrics := follow(b, harness.ExporterPath(b), log)
	harness.Must(b, metrics.Expect(auditRequests, harness.Labels{"outcome": "throttled"}, float64(5*rounds)))

	short := writeAuditLog(b, peerInputSize/len(round), nextDay)
	compare("Audit log", serve(b, "`serve`", log), jq(b, short))
	compare("The report on it", analyze(b, log), jq(b, short))
}

// BenchmarkEverydayAuditLog compares the report with jq on the log of a healthy apiserver.
// In the other log, one request in seven is slow, and each 400 kB make several incidents.
func BenchmarkEverydayAuditLog(b *testing.B) {
	round := harness.Output(b, "tar", "-xzOf", harness.Root(b, "testdata", "clients", "busy-day.tar.gz"))
	day := time.Date(2026, time.December, 29, 0, 0, 0, 0, time.UTC)
	log := writeAuditLog(b, inputSize/len(round), onEachDay(round, day))
	short := writeAuditLog(b, peerInputSize/len(round), onEachDay(round, day))
	compare("The report on a healthy audit log", analyze(b, log), jq(b, short))
}

func jq(b *testing.B, log logFile) contender {
	return command(b, "`jq -r .user.username`", log, "jq", "-r", ".user.username")
}

// onEachDay repeats the log of one day on others, in order.
func onEachDay(round string, day time.Time) func(n int) string {
	return func(n int) string {
		return strings.ReplaceAll(round, day.Format(time.DateOnly), day.AddDate(0, 0, n-2000).Format(time.DateOnly))
	}
}

// BenchmarkAuditUsers gives every request a user and an object of its own.
func BenchmarkAuditUsers(b *testing.B) {
	const event = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"%[1]d","stage":"ResponseComplete","verb":"create",` +
		`"user":{"username":"user-%[1]d"},"objectRef":{"resource":"daemonsets","namespace":"team-%[1]d","name":"agent-%[1]d","apiGroup":"apps"},` +
		`"responseStatus":{"code":201},"requestReceivedTimestamp":%[2]q,"stageTimestamp":%[2]q}` + "\n"
	start := time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC)
	fmt.Println()
	for _, users := range []int{100_000, 1_000_000} {
		log := writeAuditLog(b, users, func(n int) string {
			return fmt.Sprintf(event, n, start.Add(time.Duration(n)*10*time.Millisecond).Format(time.RFC3339Nano))
		})
		served, metrics := follow(b, harness.ExporterPath(b), log, "--audit.user-names")
		harness.Must(b, metrics.Expect(auditRequests, nil, float64(users)))
		analyzed, _ := runToEnd(b, "LC_ALL=C", harness.ExporterPath(b), "analyze", log.path)
		fmt.Printf("peak resident with %7d users: serve %.1f MiB, analyze %.1f MiB\n", users, served.peakMiB, analyzed.peakMiB)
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

func writeAuditLog(b *testing.B, parts int, part func(n int) string) logFile {
	path := filepath.Join(b.TempDir(), "audit.log")
	return logFile{path: path, size: writeParts(b, path, parts, part), sourceFlag: "--source.file=audit=" + path}
}
