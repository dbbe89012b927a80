// Package reliability tests that the real binary counts every line once, and
// stays small, through kills, rotation, floods and hostile input.
package reliability

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var (
	full = flag.Bool("full", false, "run the long forms of the tests, and hold the backlog test to its two seconds")
	seed = flag.Uint64("seed", 1, "seed of the torture test")
)

const (
	failures     = "kubelog_webhook_failures_total"
	txns         = "kubelog_etcd_txn_duration_seconds"
	stall        = "kubelog_etcd_write_stall_seconds_total"
	sourceErrors = "kubelog_source_errors_total"
	parseErrors  = "kubelog_parse_errors_total"

	mib = 1 << 20
)

// failure is one failed call of the named webhook, now.
func failure(webhook string) string {
	return harness.WebhookFailure(time.Now(), webhook, "open", "context deadline exceeded")
}

func webhook(name string) harness.Labels { return harness.Labels{"webhook": harness.Value(name)} }
func reason(name string) harness.Labels  { return harness.Labels{"reason": harness.Value(name)} }

func podLog(t *testing.T, podsDir, container string) *harness.PodLog {
	t.Helper()
	return harness.NewPodLog(t, podsDir, harness.PodLogOptions{Container: container})
}

// frame makes CRI records of whole lines, for floods that a PodLog would be too slow for.
func frame(lines string) string {
	prefix := time.Now().UTC().Format(time.RFC3339Nano) + " stderr F "
	return prefix + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+prefix) + "\n"
}

// flood appends n pieces to a file as they are.
func flood(t *testing.T, path string, n int, piece func(i int) string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o640)
	harness.Must(t, err)
	writer := bufio.NewWriterSize(file, mib)
	for i := range n {
		_, _ = writer.WriteString(piece(i)) // Flush reports it.
	}
	harness.Must(t, errors.Join(writer.Flush(), file.Close()))
}

func same(piece string) func(int) string { return func(int) string { return piece } }

// numbered puts a number where the template has NUMBER.
func numbered(template string) func(int) string {
	parts := strings.Split(template, "NUMBER")
	return func(i int) string { return strings.Join(parts, strconv.Itoa(i)) }
}

// memory returns a field of /proc/PID/status in MiB: VmRSS is what is resident, and VmHWM its peak.
func memory(t *testing.T, e *harness.Exporter, field string) float64 {
	t.Helper()
	return procField(t, e, "status", field) / 1024
}

func procField(t *testing.T, e *harness.Exporter, file, field string) float64 {
	t.Helper()
	text := harness.ReadFile(t, fmt.Sprintf("/proc/%d/%s", e.Pid(), file))
	match := regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(text)
	if match == nil {
		t.Fatalf("%s has no %s", e, field)
	}
	return number(t, string(match[1]))
}

// openFiles returns what each of the exporter's descriptors refers to.
func openFiles(t *testing.T, e *harness.Exporter) []string {
	t.Helper()
	paths, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", e.Pid()))
	harness.Must(t, err)
	for i, path := range paths {
		paths[i], _ = os.Readlink(path) // It may have been closed meanwhile.
	}
	return paths
}

// Limits on resident memory, in MiB. The last is that of the shipped pod.
const (
	usualMemory    = 64
	stressedMemory = 96
	podMemory      = 128
)

func checkPeakMemory(t *testing.T, e *harness.Exporter, limit float64) {
	t.Helper()
	peak := memory(t, e, "VmHWM")
	t.Logf("peak resident memory: %.1f MiB", peak)
	if peak >= limit {
		t.Errorf("want less than %g MiB", limit)
	}
}

// ioBytes returns a field of /proc/PID/io: rchar counts the bytes read, and wchar those written.
func ioBytes(t *testing.T, e *harness.Exporter, field string) float64 {
	return procField(t, e, "io", field)
}

// cpuSeconds returns the CPU time that the exporter has used.
func cpuSeconds(t *testing.T, e *harness.Exporter) float64 {
	t.Helper()
	const userField, systemField, ticksPerSecond = 13, 14, 100
	fields := strings.Fields(string(harness.ReadFile(t, fmt.Sprintf("/proc/%d/stat", e.Pid()))))
	return (number(t, fields[userField]) + number(t, fields[systemField])) / ticksPerSecond
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	harness.Must(t, err)
	return value
}

// get returns the body of a page that must be served.
func get(t *testing.T, e *harness.Exporter, path string) string {
	t.Helper()
	response, err := harness.Get(e.URL(path), nil)
	harness.Must(t, err)
	harness.Must(t, response.Err())
	return response.Body
}

func atLeast(name string, labels harness.Labels, want float64) func(harness.Metrics) error {
	return func(m harness.Metrics) error {
		if got := m.Sum(name, labels); got < want {
			return fmt.Errorf("%s%v = %g, want at least %g", name, labels, got, want)
		}
		return nil
	}
}
