package reliability

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// atOnce keeps the exporter from seeing the steps of a change.
func (n *node) atOnce(change func()) {
	n.Pause(n.t)
	change()
	n.Signal(n.t, syscall.SIGCONT)
}

// warnsOnce waits for a lasting fault to be counted again, and wants it logged only once, with a remedy.
func (n *node) warnsOnce(fault, path string) {
	n.t.Helper()
	n.WaitForScrape(n.t, "the fault to be counted again", atLeast(sourceErrors, reason(fault), 2))
	warnings := 0
	for line := range strings.Lines(n.Output(n.t)) {
		if strings.Contains(line, path) && strings.Contains(line, "reason="+fault) && strings.Contains(line, "remedy=") {
			warnings++
		}
	}
	if warnings != 1 {
		n.t.Errorf("%d warnings about %s, want 1", warnings, path)
	}
}

func TestTruncatedGzip(t *testing.T) {
	t.Parallel()
	const lines = 20_000
	n := newNode(t)
	n.atOnce(func() {
		n.log.Rotate()
		flood(t, n.log.Path(), lines, numbered(frame(strings.Replace(failure("cut"), "timeout=10s", "NUMBER", 1))))
		n.log.Rotate()
		n.log.Print(failure("next"))
		n.log.Rotate()
		compressed, err := filepath.Glob(n.log.Path() + ".*.gz")
		harness.Must(t, err)
		harness.Must(t, os.Truncate(compressed[1], int64(len(harness.ReadFile(t, compressed[1]))/2)))
	})
	m := n.survives()
	harness.Must(t, errors.Join(
		m.Expect(sourceErrors, reason("corrupt"), 1),
		m.ExpectNear(failures, webhook("cut"), lines/2, lines/4),
		m.Expect(failures, webhook("next"), 1),
	))
}

func TestSomethingElseWhereALogShouldBe(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		create func(path string) error
		fault  string
	}{
		"directory":     {func(path string) error { return os.Mkdir(path, 0o755) }, "not_a_file"},
		"FIFO":          {func(path string) error { return syscall.Mkfifo(path, 0o644) }, "not_a_file"},
		"dangling link": {func(path string) error { return os.Symlink("nowhere", path) }, "not_found"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			etcd := podLog(t, n.pods, "etcd")
			etcd.Print(failure("etcd"))
			n.WaitForSum(t, failures, webhook("etcd"), 1)
			etcd.Rename()
			harness.Must(t, c.create(etcd.Path()))
			n.warnsOnce(c.fault, etcd.Path())
			n.countsAGoodLine()

			harness.Must(t, os.Remove(etcd.Path()))
			etcd.Reopen()
			etcd.Print(failure("etcd"))
			n.WaitForSum(t, failures, webhook("etcd"), 2)
			n.survives()
		})
	}
}

func TestUnreadableAndReadableAgain(t *testing.T) {
	t.Parallel()
	for name, target := range map[string]func(live string) string{"file": filepath.Clean, "directory": filepath.Dir} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			etcd, files := podLog(t, n.pods, "etcd"), harness.Labels{"component": "etcd"}
			etcd.Print(failure("etcd"))
			n.WaitForSum(t, failures, webhook("etcd"), 1)
			path := target(etcd.Path())
			// A file that is open stays readable, so it takes a new one.
			n.atOnce(func() {
				etcd.Rotate()
				harness.Must(t, os.Chmod(path, 0))
			})
			etcd.Print(failure("etcd"))
			n.warnsOnce("permission_denied", path)
			n.WaitForOutput(t, "SELinux.*container_logreader_t")
			m := n.countsAGoodLine()
			harness.Must(t, errors.Join(m.Expect("kubelog_source_files", files, 0), m.Expect(failures, webhook("etcd"), 1)))

			harness.Must(t, os.Chmod(path, 0o755))
			n.WaitForSum(t, failures, webhook("etcd"), 2)
			n.WaitForSum(t, "kubelog_source_files", files, 1)
			harness.Must(t, n.survives().Expect(sourceErrors, reason("gap"), 0))
		})
	}
}

func TestStateDirectoryTurnsReadOnly(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	harness.Must(t, os.Chmod(n.state, 0o555))
	defer func() { harness.Must(t, os.Chmod(n.state, 0o755)) }()
	n.countsAGoodLine()
	n.WaitForScrape(t, "a failed checkpoint", atLeast(sourceErrors, reason("checkpoint_write"), 1))
	n.WaitForOutput(t, `level=error.*permission denied`)
	n.survives()
}
