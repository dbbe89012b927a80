package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// usage is what a process has cost so far, its start-up included.
type usage struct {
	cpu     time.Duration
	peakMiB float64
}

func (u usage) speed(bytes int64) float64 { return float64(bytes) / 1e6 / u.cpu.Seconds() }

// procField returns the number after a label in a file of /proc/PID.
func procField(b *testing.B, pid int, file, label string) (n int64) {
	_, rest, _ := strings.Cut(string(harness.ReadFile(b, fmt.Sprintf("/proc/%d/%s", pid, file))), label)
	_, err := fmt.Sscan(rest, &n)
	harness.Must(b, err)
	return n
}

// usageOf adds up the scheduler's nanoseconds, user and system alike, over the threads.
func usageOf(b *testing.B, pid int) usage {
	u := usage{peakMiB: float64(procField(b, pid, "status", "VmHWM:")) / 1024}
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	harness.Must(b, err)
	for _, thread := range threads {
		u.cpu += time.Duration(procField(b, pid, "task/"+filepath.Base(thread)+"/schedstat", ""))
	}
	return u
}

// runToEnd measures a program that exits by itself.
func runToEnd(b *testing.B, env string, name string, args ...string) (usage, string) {
	cmd := exec.Command(harness.Program(b, name), args...)
	cmd.Env = append(os.Environ(), env)
	output, err := cmd.Output()
	harness.Must(b, err)
	u := usage{cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if rusage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		u.peakMiB = float64(rusage.Maxrss) / 1024
	}
	return u, string(output)
}

// follow is followSource for a pod log tree.
func follow(b *testing.B, podsDir string, size int64) (usage, harness.Metrics) {
	return followSource(b, size, "--source.pods-dir="+podsDir)
}

// followSource measures `serve`, with a checkpoint, until it has read size bytes.
func followSource(b *testing.B, size int64, flags ...string) (usage, harness.Metrics) {
	args := append([]string{"serve", "--source.start=beginning", "--state.dir=" + b.TempDir()}, flags...)
	exporter := harness.StartExporter(b, args...)
	defer exporter.Stop(b)
	// Scraping costs the exporter time, so wait from outside first.
	exporter.Eventually(b, "the log to be read", func() error {
		if read := procField(b, exporter.Pid(), "io", "rchar:"); read < size {
			return fmt.Errorf("%d bytes are left", size-read)
		}
		return nil
	})
	metrics := exporter.WaitForSum(b, "kubelog_source_read_bytes_total", nil, float64(size))
	return usageOf(b, exporter.Pid()), metrics
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
