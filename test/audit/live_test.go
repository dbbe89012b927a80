package audit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const readBytes = "kubelog_source_read_bytes_total"

// The apiserver rotates and compresses its log while the exporter is down, and once more while it runs.
func TestRotationCountsEachRequestOnce(t *testing.T) {
	t.Parallel()
	events := recordedEvents(t, "1.33.4")
	want := totals(t, recording(t, "1.33.4", "audit.log.gz"))
	dir := t.TempDir()
	live := filepath.Join(dir, "audit.log")
	args := []string{"serve", "--source.file=audit=" + live, "--state.dir=" + t.TempDir()}
	records := harness.Labels{"component": "audit"}

	appendTo(t, live, events[:100]...)
	exporter := harness.StartExporter(t, args...)
	before := exporter.WaitForSum(t, "kubelog_log_lines_total", records, 100)
	expectSums(t, before, latencyState, "state", sums{"unknown": 1})
	exporter.Stop(t)

	appendTo(t, live, events[100:280]...)
	rotated := filepath.Join(dir, "audit-2026-12-25T15-14-40.000.log")
	harness.Must(t, os.Rename(live, rotated))
	harness.Output(t, harness.Program(t, "gzip"), rotated)
	appendTo(t, live, events[280:320]...)
	exporter = harness.StartExporter(t, args...)
	exporter.WaitForSum(t, "kubelog_log_lines_total", records, 320)
	harness.Must(t, os.Rename(live, filepath.Join(dir, "audit-2026-12-25T15-15-00.000.log")))
	appendTo(t, live, events[320:]...)
	exporter.WaitForSum(t, "kubelog_log_lines_total", records, float64(len(events)))
	exporter.Stop(t)

	got := harness.StartExporter(t, args...).WaitForSum(t, latencyState, harness.Labels{"state": "annotated"}, 1)
	expectSums(t, got, requests, "user", want.SumBy(requests, "user"))
	expectSums(t, got, "kubelog_source_files", "component", sums{"audit": 1})
	harness.Must(t, got.Expect(stall, nil, want.Sum(stall, nil)))
}

// onStdout frames a line as containerd does.
func onStdout(line string) string {
	var framed strings.Builder
	pieces := slices.Collect(slices.Chunk([]byte(strings.TrimSuffix(line, "\n")), 16<<10))
	for i, piece := range pieces {
		tag := "P"
		if i == len(pieces)-1 {
			tag = "F"
		}
		fmt.Fprintf(&framed, "%s stdout %s %s\n", time.Now().UTC().Format(time.RFC3339Nano), tag, piece)
	}
	return framed.String()
}

func TestARestartInsideAHugeEventCountsItOnce(t *testing.T) {
	t.Parallel()
	event := bigCreate("system:big", time.Now(), 8<<20)
	for name, test := range map[string]struct{ file, flag, source, text string }{
		"file": {file: "audit.log", flag: "--source.file=audit=", source: "audit.log", text: event},
		"pod":  {file: "kube-system_kube-apiserver-a_1/kube-apiserver/0.log", flag: "--source.pods-dir=", text: onStdout(event)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			stateDir := t.TempDir()
			args := []string{"serve", test.flag + filepath.Join(dir, test.source), "--source.start=beginning", "--state.dir=" + stateDir}
			cut := len(test.text) * 3 / 4

			appendTo(t, filepath.Join(dir, test.file), test.text, test.text[:cut])
			exporter := harness.StartExporter(t, args...)
			exporter.WaitForSum(t, readBytes, nil, float64(len(test.text)+cut))
			exporter.Stop(t)
			if bytes.Contains(harness.ReadFile(t, filepath.Join(stateDir, "checkpoint.json")), []byte(secret)) {
				t.Error("the checkpoint holds a part of the body")
			}

			appendTo(t, filepath.Join(dir, test.file), test.text[cut:])
			m := harness.StartExporter(t, args...).WaitForSum(t, readBytes, nil, float64(2*len(test.text)))
			expectSums(t, m, requests, "user", sums{"system:big": 2})
			expectSums(t, m, seconds, "user", sums{"system:big": 4})
			expectSums(t, m, parseErrors, "reason", sums{})
		})
	}
}

func TestNamesDoNotOutlastTheFlag(t *testing.T) {
	t.Parallel()
	path := harness.TempFile(t, "audit.log", bigCreate("alice", time.Now(), 0)+bigCreate("bob", time.Now(), 0))
	args := []string{"serve", "--source.file=" + path, "--state.dir=" + t.TempDir()}
	exporter := harness.StartExporter(t, append(args, "--audit.user-names")...)
	expectSums(t, exporter.WaitForSum(t, requests, nil, 2), requests, "user", sums{"alice": 1, "bob": 1})
	exporter.Stop(t)
	expectSums(t, harness.StartExporter(t, args...).Scrape(t), requests, "user", sums{"external": 2})
}

func TestManyUsersStayWithinTheCap(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	for i := range 500 {
		log.WriteString(bigCreate(fmt.Sprint(shop, i), time.Now(), 0))
	}
	exporter := harness.StartExporter(t, "serve", "--limits.series=10", "--source.file=audit="+harness.TempFile(t, "a.log", log.String()))
	users := exporter.WaitForSum(t, requests, nil, 500).SumBy(requests, "user")
	if len(users) != 11 || users["other"] != 490 {
		t.Errorf("got %v, want ten users and 490 others", users)
	}
}
