package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestStandardInput(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	harness.Must(t, err)
	defer reader.Close()
	defer writer.Close()
	e := harness.LaunchExporter(t, harness.Command{Args: []string{"serve", "--source.file=kube-apiserver=-"}, Stdin: reader})
	write := func(text string) {
		_, err := writer.WriteString(strings.TrimSuffix(text, "\n"))
		harness.Must(t, err)
	}

	write(failure("whole") + failure("idle"))
	m := waitForFailures(t, e, counts{"whole": 1, "idle": 1})
	harness.Must(t, m.Expect("kubelog_log_lines_total", component("kube-apiserver"), 2))

	write("\n" + failure("last"))
	harness.Must(t, writer.Close())
	e.WaitForOutput(t, "Standard input has ended")
	e.WaitForSum(t, sourceFiles, nil, 0)
	waitForFailures(t, e, counts{"whole": 1, "idle": 1, "last": 1})
	mustStop(t, e)
}

func TestGlob(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := filepath.Join(dir, "node-1", "kube-apiserver.log")
	appendTo(t, first, failure("first"))
	appendTo(t, filepath.Join(dir, "node-1", "notes.txt"), failure("unmatched"))
	// A file that two flags name is still one file.
	e := harness.StartExporter(t, "serve", "--source.file="+filepath.Join(dir, "*", "*.log"), "--source.file="+first)
	appendTo(t, filepath.Join(dir, "node-2", "kube-apiserver.log"), failure("later"))
	appendTo(t, first, failure("first"))
	m := waitForFailures(t, e, counts{"first": 2, "later": 1})
	harness.Must(t, m.Expect(sourceFiles, component("kube-apiserver"), 2))
}

func TestComponentOfNamedFile(t *testing.T) {
	t.Parallel()
	line := harness.KlogLine('I', time.Now(), "main.go:1", "nothing to tell it by")
	e := harness.StartExporter(t, "serve",
		"--source.file=kube-controller-manager="+harness.TempFile(t, "etcd.log", line),
		"--source.file="+harness.TempFile(t, "kube-scheduler.log", line),
		"--source.file="+harness.TempFile(t, "a.log", harness.EtcdStart(time.Now(), "3.6.5")),
		"--source.file="+harness.TempFile(t, "key=value.log", line))
	for _, name := range []string{"kube-controller-manager", "kube-scheduler", "etcd", "unknown"} {
		e.WaitForSum(t, "kubelog_log_lines_total", component(name), 1)
	}
}

func TestContentOverrulesAMisleadingFileName(t *testing.T) {
	t.Parallel()
	log := harness.TempFile(t, "etcd-outage.log", harness.APIServerStart(time.Now(), "v1.34.3"))
	e := harness.StartExporter(t, "serve", "--source.file="+log)
	e.WaitForSum(t, "kubelog_log_lines_total", component("kube-apiserver"), 1)
}

func TestMissingFileIsAwaited(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "later", "kube-apiserver.log")
	e := harness.StartExporter(t, "serve", "--source.file="+path, "--source.start=end")
	waitForSourceError(t, e, "not_found")
	mustContain(t, e.Output(t), path, "remedy=")
	harness.Must(t, e.Scrape(t).Expect(sourceFiles, nil, 0))
	appendTo(t, path, failure("later"))
	waitForFailures(t, e, counts{"later": 1})
}

// Each round has a line that is written just before the rotation, which the exporter has had no time to read.
func TestRotationOfNamedFile(t *testing.T) {
	t.Parallel()
	copyAndTruncate := func(t *testing.T, path string) {
		harness.Must(t, errors.Join(os.WriteFile(path+".1", harness.ReadFile(t, path), 0o644), os.Truncate(path, 0)))
	}
	rename := func(t *testing.T, path string) { harness.Must(t, os.Rename(path, path+".1")) }
	for name, c := range map[string]struct {
		rotate func(t *testing.T, path string)
		suffix string
	}{
		"copy and truncate":               {copyAndTruncate, ""},
		"copy and truncate, under a glob": {copyAndTruncate, "*"},
		"rename":                          {rename, ""},
		"rename, under a glob":            {rename, "*"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := harness.TempFile(t, "kube-apiserver.log", failure("first"))
			e := harness.StartExporter(t, "serve", "--source.file="+path+c.suffix)
			waitForFailures(t, e, counts{"first": 1})
			for round := 1.0; round <= 2; round++ {
				e.Pause(t)
				appendTo(t, path, failure("before"))
				if round > 1 {
					harness.Must(t, os.Rename(path+".1", path+".2"))
				}
				c.rotate(t, path)
				// The file outgrows the old offset, so its size does not show the truncation.
				appendTo(t, path, strings.Repeat(failure("after"), 5))
				e.Signal(t, syscall.SIGCONT)
				m := waitForFailures(t, e, counts{"first": 1, "before": round, "after": 5 * round})
				harness.Must(t, errors.Join(m.Expect(sourceErrors, nil, 0), m.Expect("kubelog_parse_errors_total", nil, 0)))
			}
		})
	}
}
