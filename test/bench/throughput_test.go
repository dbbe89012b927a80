package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func BenchmarkDense(b *testing.B) {
	in := dense(b)
	contenders := append(readers(b, in.writeRecent(b, inputSize)), mtail(b, in))
	if binary := os.Getenv("KUBELOG_OTELCOL"); binary != "" {
		contenders = append(contenders, otelcol(b, binary, in))
	} else {
		b.Log("The OpenTelemetry Collector is left out; `make bench-otelcol` includes it.")
	}
	compare("Dense log", contenders...)
}

func BenchmarkQuorumLoss(b *testing.B) {
	in := quorumLoss(b)
	compare("Quorum loss", append(readers(b, in.write(b, inputSize)), mtail(b, in))...)
}

func BenchmarkJSON(b *testing.B) {
	compare("apiserver in JSON", readers(b, apiserverJSON(b).write(b, inputSize))...)
	compare("etcd in JSON", readers(b, etcdJSON(b).write(b, inputSize))...)
}

// readers are the contenders that can read any pod's log.
func readers(b *testing.B, log logFile) []contender {
	contenders := []contender{serve(b, "`serve`", log)}
	if binary := os.Getenv("KUBELOG_BASELINE"); binary != "" {
		contenders = append(contenders, serveWith(b, binary, "`serve` of the baseline", log))
	}
	return append(contenders, command(b, "`grep -cF Txn`", log, "grep", "-cF", "Txn"))
}

func BenchmarkUnexplained(b *testing.B) {
	log := unexplained().write(b, inputSize/4)
	_, metrics := follow(b, harness.ExporterPath(b), log)
	lines := strings.Count(string(harness.ReadFile(b, log.path)), "\n")
	harness.Must(b, metrics.Expect("kubelog_unexplained_records_total", nil, float64(lines)))
	compare("Unexplained errors", serve(b, "`serve`", log), analyze(b, log, "--output=text"))
}

// BenchmarkRules adds rules of a user's own. None matches, so the cost is that of looking.
func BenchmarkRules(b *testing.B) {
	log := dense(b).write(b, inputSize)
	compare("Rules, on the dense log",
		serve(b, "`serve`", log),
		serve(b, "with 100 `starts_with` rules", log, rulesFlag(b, 100, "starts_with")),
		serve(b, "with 1 `contains` rule", log, rulesFlag(b, 1, "contains")),
		serve(b, "with 10 `contains` rules", log, rulesFlag(b, 10, "contains")),
	)
}

func rulesFlag(b *testing.B, count int, key string) string {
	// Many real messages start with these words, so the first letters rule out little.
	starts := []string{"Failed to", "Unable to", "Error while", "Starting", "Adding", "Waiting for", "error", "failed", "Shutting down", "created"}
	var rules strings.Builder
	rules.WriteString("rules:\n")
	for i := range count {
		fmt.Fprintf(&rules, "  - {name: rule_%d, %s: %s gadget %d}\n", i, key, starts[i%len(starts)], i)
	}
	path := filepath.Join(b.TempDir(), "rules.yaml")
	harness.Must(b, os.WriteFile(path, []byte(rules.String()), 0o600))
	return "--rules.file=" + path
}

// BenchmarkReport compares the report with the totals. The window holds the whole log, so that nothing is skipped.
func BenchmarkReport(b *testing.B) {
	log := dense(b).write(b, inputSize)
	compare("`analyze`, on the dense log",
		analyze(b, log, "--output=prom"),
		analyze(b, log, "--output=text"),
		analyze(b, log, "--output=text", "--since=2000-01-01T00:00:00Z"),
	)
}
