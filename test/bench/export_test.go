package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// BenchmarkExport reports on an export beside jq printing its messages, and then on one ten times as large.
// Both are one JSON document, newest first, in which three apiservers have a record for each line of their traces.
func BenchmarkExport(b *testing.B) {
	const usualWrites = 25_000
	usual := writeExport(b, usualWrites)
	large := writeExport(b, 10*usualWrites)
	metrics := harness.ParseMetrics(b, harness.Output(b, harness.ExporterPath(b), "analyze", "--output=prom", large.path))
	harness.Must(b, metrics.Expect("kubelog_traces_total", nil, 10*usualWrites))
	report := func(log logFile) contender {
		return command(b, fmt.Sprintf("The report on %d MB", log.size/1e6), log, harness.ExporterPath(b), "analyze")
	}
	const filter = ".events[].message"
	compare("An export, newest first", report(usual), command(b, "`jq -r '"+filter+"'`", usual, "jq", "-r", filter), report(large))
}

// writeExport writes slow writes as `aws logs filter-log-events` wraps them.
func writeExport(b *testing.B, writes int) logFile {
	type event struct {
		Stream    string `json:"logStreamName"`
		Timestamp int64  `json:"timestamp"`
		Message   string `json:"message"`
		ID        string `json:"eventId"`
	}
	path := filepath.Join(b.TempDir(), "export.json")
	file, err := os.Create(path)
	harness.Must(b, err)
	defer file.Close()
	w := bufio.NewWriter(file)
	separator := `{"events": [`
	end := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	for n := range writes {
		at := end.Add(-time.Duration(n) * 100 * time.Millisecond)
		lines := strings.Split(strings.TrimSpace(harness.SlowWrite{End: at, Duration: time.Second}.Trace()), "\n")
		for i := len(lines) - 1; i >= 0; i-- {
			stream := fmt.Sprintf("kube-apiserver-0a1%d", n%3)
			e := event{Stream: stream, Timestamp: at.UnixMilli(), Message: lines[i], ID: fmt.Sprint(n, "-", i)}
			text, err := json.MarshalIndent(e, "", "    ")
			harness.Must(b, err)
			fmt.Fprintf(w, "%s\n%s", separator, text)
			separator = ","
		}
	}
	fmt.Fprintln(w, "]}")
	harness.Must(b, w.Flush())
	info, err := file.Stat()
	harness.Must(b, err)
	return logFile{path: path, size: info.Size()}
}
