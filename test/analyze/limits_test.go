package analyze

import (
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// analyzeWithinLimits gives analyze 20 s of CPU and 208 MiB of memory. Past either, the kernel ends it.
func analyzeWithinLimits(t *testing.T, path string) harness.Result {
	t.Helper()
	return harness.Run(t, harness.Command{
		Path: harness.Program(t, "prlimit"),
		Args: []string{"--cpu=20", "--data=218103808", harness.ExporterPath(t), "analyze", "--output=prom", path},
	})
}

func TestAHugeSparseMemberIsRefused(t *testing.T) {
	result := analyzeWithinLimits(t, harness.Root(t, "internal", "input", "testdata", "sparse-gnu.tgz"))
	if result.ExitCode != 1 || !strings.Contains(result.Stderr, "expands past the limit") {
		t.Errorf("exit status %d: %.300s", result.ExitCode, result.Stderr)
	}
}

func TestJoinedXZStreamsFitInMemory(t *testing.T) {
	stream := harness.ReadFile(t, harness.Root(t, "internal", "input", "testdata", "wide.xz"))
	result := analyzeWithinLimits(t, harness.TempFile(t, "kube-apiserver.log.xz", strings.Repeat(string(stream), 300)))
	if result.ExitCode != 0 {
		t.Errorf("exit status %d: %.300s", result.ExitCode, result.Stderr)
	}
}
