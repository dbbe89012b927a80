package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

// readProcField returns the number after a label in a file of /proc/PID.
func readProcField(pid int, file, label string) (n int64, err error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), label)
	_, err = fmt.Sscan(rest, &n)
	return n, err
}

func procField(b *testing.B, pid int, file, label string) int64 {
	n, err := readProcField(pid, file, label)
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

// runToEnd measures a program that exits by itself, and returns its output.
func runToEnd(b *testing.B, env string, name string, args ...string) (usage, string) {
	var output strings.Builder
	cmd := exec.Command(harness.Program(b, name), args...)
	cmd.Env = append(os.Environ(), env)
	cmd.Stdout = &output
	harness.Must(b, cmd.Start())
	peak := make(chan float64)
	go func() { peak <- watchPeakMiB(cmd.Process.Pid) }()
	harness.Must(b, cmd.Wait())
	return usage{cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMiB: <-peak}, output.String()
}

// watchPeakMiB returns once the process has ended. The figure that comes with
// an exit status is of no use: it is never below the parent's own peak.
func watchPeakMiB(pid int) float64 {
	var peak int64
	for {
		kib, err := readProcField(pid, "status", "VmHWM:")
		if err != nil {
			return float64(peak) / 1024
		}
		peak = kib
		time.Sleep(5 * time.Millisecond)
	}
}

// follow measures `serve`, with a checkpoint, until it has read a log.
func follow(b *testing.B, binary string, log logFile, flags ...string) (usage, harness.Metrics) {
	args := append([]string{"serve", "--source.start=beginning", "--state.dir=" + b.TempDir(), log.sourceFlag}, flags...)
	exporter := harness.LaunchExporter(b, harness.Command{Path: binary, Args: args})
	defer exporter.Stop(b)
	waitUntilRead(b, exporter.Process, log)
	exporter.WaitReady(b)
	metrics := exporter.WaitForSum(b, "kubelog_source_read_bytes_total", nil, float64(log.size))
	return usageOf(b, exporter.Pid()), metrics
}

// waitUntilRead looks from outside, since answering a scrape would cost the process time.
func waitUntilRead(b *testing.B, process *harness.Process, log logFile) {
	process.Eventually(b, "the log to be read", func() error {
		read := procField(b, process.Pid(), "io", "rchar:")
		if read < log.size {
			return fmt.Errorf("%d bytes are left", log.size-read)
		}
		return nil
	})
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
