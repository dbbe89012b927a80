package reliability

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// The Collector empties its file when it starts, and fetches the whole log group again.
func TestAReplayedExportCountsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	const failures = "kubelog_webhook_failures_total"
	start := time.Now().Add(-time.Hour).UTC()
	// batches has a failure of the named webhook for each minute from first to last.
	batches := func(webhook string, first, last int) string {
		var text strings.Builder
		for minute := first; minute <= last; minute++ {
			at := start.Add(time.Duration(minute) * time.Minute)
			line := harness.KlogLine('W', at, "dispatcher.go:208", "Context canceled when calling webhook "+webhook)
			fmt.Fprintf(&text, `{"resourceLogs":[{"resource":{"attributes":[{"key":"cloudwatch.log.stream","value":`+
				`{"stringValue":"kube-apiserver-0a1b"}}]},"scopeLogs":[{"logRecords":[{"timeUnixNano":"%d","body":{"stringValue":%q}}]}]}]}`+"\n",
				at.UnixNano(), line)
		}
		return text.String()
	}
	path := filepath.Join(t.TempDir(), "otlp.json")
	args := []string{"--source.start=end", "--source.file=" + path, "--state.dir=" + t.TempDir()}
	// replay sends all that came before, of which the first part was never in the file, and then two new failures.
	history := batches("old.test", -9, 4)
	replay := func(webhook string, minute int) {
		history += batches(webhook, minute, minute+1)
		harness.Must(t, os.WriteFile(path, []byte(history), 0o600))
	}
	harness.Must(t, os.WriteFile(path, []byte(batches("old.test", 0, 4)), 0o600))

	exporter := harness.StartExporter(t, args...)
	replay("a.test", 10)
	metrics := exporter.WaitForSum(t, failures, harness.Labels{"webhook": "a.test"}, 2)
	harness.Must(t, metrics.Expect(failures, nil, 2))
	exporter.Stop(t)

	history = batches("older.test", -20, -10) + history
	replay("b.test", 20)
	metrics = harness.StartExporter(t, args...).WaitForSum(t, failures, harness.Labels{"webhook": "b.test"}, 2)
	harness.Must(t, metrics.Expect(failures, nil, 4))
}
