package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// node is an apiserver's log, and a state directory for the exporters that follow it in turn.
type node struct {
	t          *testing.T
	log        *harness.PodLog
	args       []string
	checkpoint string
}

func newNode(t *testing.T) *node {
	t.Helper()
	pods, state := t.TempDir(), filepath.Join(t.TempDir(), "state")
	n := &node{t, apiserverLog(t, pods), []string{"serve", "--source.pods-dir=" + pods, "--state.dir=" + state}, filepath.Join(state, "checkpoint.json")}
	n.log.Print(harness.APIServerStart(time.Now(), "v1.29.4"), failure("old"))
	return n
}

func (n *node) start() *harness.Exporter {
	n.t.Helper()
	return harness.StartExporter(n.t, n.args...)
}

// startAndCount returns an exporter that has counted one failure of the webhook "first".
func (n *node) startAndCount() *harness.Exporter {
	n.t.Helper()
	e := n.start()
	n.log.Print(failure("first"))
	waitForFailures(n.t, e, counts{"first": 1})
	return e
}

func (n *node) waitUntilSaved(webhook string) {
	n.t.Helper()
	harness.Eventually(n.t, "a checkpoint with "+webhook, func() error {
		if !bytes.Contains(harness.ReadFile(n.t, n.checkpoint), []byte(strconv.Quote(webhook))) {
			return errors.New("not yet")
		}
		return nil
	})
}

// rotate writes one failure of the webhook "missed" into each new file.
func (n *node) rotate(times int) {
	for range times {
		n.log.Rotate()
		n.log.Print(failure("missed"))
	}
}

func TestRestartGoesOnWhereItLeftOff(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	mustStop(t, n.startAndCount())
	n.rotate(3)
	n.log.Restart()
	n.log.Print(failure("missed"))
	n.log.ReplacePod()
	n.log.Print(failure("missed"))

	// The very first scrape has it all.
	m := n.start().Scrape(t)
	harness.Must(t, errors.Join(m.Expect(failures, harness.Labels{"webhook": "first"}, 1), m.Expect(failures, nil, 6), m.Expect(sourceErrors, nil, 0)))
}

func TestRestartWithAnEmptyLiveFile(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	mustStop(t, n.startAndCount())
	n.log.Rotate()
	m := waitForFailures(t, n.start(), counts{"first": 1})
	harness.Must(t, m.Expect("kubelog_component_info", harness.Labels{"version": "v1.29.4"}, 1))
}

func TestDeletedLogsAreAGap(t *testing.T) {
	t.Parallel()
	// Five files are kept, so the one with the position and the next are gone.
	const rotations, kept = 6, 5
	check := func(n *node, want counts) {
		e := n.start()
		harness.Must(n.t, waitForFailures(n.t, e, want).Expect(sourceErrors, harness.Labels{"component": "kube-apiserver", "reason": "gap"}, 1))
		mustContain(n.t, e.Output(n.t), "reason=gap", "containerLogMaxFiles")
	}
	t.Run("after a clean stop the counts go on", func(t *testing.T) {
		t.Parallel()
		n := newNode(t)
		mustStop(t, n.startAndCount())
		n.rotate(rotations)
		check(n, counts{"first": 1, "missed": kept})
	})
	t.Run("after a kill they restart at zero", func(t *testing.T) {
		t.Parallel()
		n := newNode(t)
		e := n.startAndCount()
		n.waitUntilSaved("first")
		e.Kill(t)
		n.rotate(rotations)
		check(n, counts{"missed": kept})
	})
}

func TestDamagedCheckpointIsSetAside(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"empty":       func([]byte) []byte { return nil },
		"cut short":   func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":      func(b []byte) []byte { return make([]byte, len(b)) },
		"wrong count": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`"total":1`), []byte(`"total":7`)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			mustStop(t, n.startAndCount())
			damaged := damage(harness.ReadFile(t, n.checkpoint))
			harness.Must(t, os.WriteFile(n.checkpoint, damaged, 0o600))

			e := n.start()
			n.log.Print(failure("second"))
			m := waitForFailures(t, e, counts{"second": 1})
			harness.Must(t, m.Expect(sourceErrors, harness.Labels{"component": "exporter", "reason": "checkpoint_damaged"}, 1))
			aside := e.WaitForOutput(t, `level=warn.*damaged checkpoint.* path=("[^"]+"|\S+)`)[1]
			if !bytes.Equal(harness.ReadFile(t, aside), damaged) {
				t.Errorf("%s is not the damaged checkpoint", aside)
			}
		})
	}
}

func TestNewerCheckpointIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	const newer = `{"version":999,"anything":"else"}`
	appendTo(t, n.checkpoint, newer)
	mustRefuse(t, n.args, 1, n.checkpoint, "newer", "999")
	if got := string(harness.ReadFile(t, n.checkpoint)); got != newer {
		t.Errorf("the checkpoint became %.100s", got)
	}
}

func TestStateDirectoryIsLocked(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	e := n.startAndCount()
	mustRefuse(t, n.args, 1, filepath.Dir(n.checkpoint), "locked")
	// The lock ends with its process.
	e.Kill(t)
	waitForFailures(t, n.start(), counts{"first": 1})
}

// A limit on the size of files stands in for a full disk, which takes privileges to make.
// It would cut the exporter's own log short too, unless Tee made that a pipe.
func TestFullStateDirectory(t *testing.T) {
	t.Parallel()
	const full = "--fsize=100:unlimited"
	prlimit := harness.Program(t, "prlimit")
	startOnFullDisk := func(n *node) *harness.Exporter {
		args := append([]string{full, harness.ExporterPath(n.t)}, n.args...)
		e := harness.LaunchExporter(n.t, harness.Command{Path: prlimit, Args: args, Tee: io.Discard})
		e.WaitReady(n.t)
		return e
	}
	t.Run("at the start", func(t *testing.T) {
		t.Parallel()
		n := newNode(t)
		e := startOnFullDisk(n)
		n.log.Print(failure("first"))
		waitForSourceError(t, e, "checkpoint_write")
		waitForFailures(t, e, counts{"first": 1})
		mustContain(t, e.Output(t), "cannot write to the state directory", filepath.Dir(n.checkpoint))

		harness.Output(t, prlimit, "--pid="+strconv.Itoa(e.Pid()), "--fsize=unlimited")
		e.WaitForOutput(t, "Saved the checkpoint again")
		e.Kill(t)
		waitForFailures(t, n.start(), counts{"first": 1})
	})
	t.Run("after a clean stop, and then a gap", func(t *testing.T) {
		t.Parallel()
		n := newNode(t)
		n.startAndCount().Stop(t)
		startOnFullDisk(n).Kill(t)
		n.rotate(7)
		mustContain(t, n.start().Output(t), "all counts restart at zero")
	})
	t.Run("later", func(t *testing.T) {
		t.Parallel()
		n := newNode(t)
		e := harness.LaunchExporter(t, harness.Command{Args: n.args, Tee: io.Discard})
		pid := "--pid=" + strconv.Itoa(e.Pid())
		harness.Output(t, prlimit, pid, full)
		n.log.Print(failure("first"))
		waitForSourceError(t, e, "checkpoint_write")
		e.WaitForOutput(t, `level=error.*Cannot save the checkpoint`)
		n.log.Print(failure("second"))
		waitForFailures(t, e, counts{"first": 1, "second": 1})

		harness.Output(t, prlimit, pid, "--fsize=unlimited")
		n.waitUntilSaved("second")
		e.Kill(t)
		waitForFailures(t, n.start(), counts{"first": 1, "second": 1})
	})
}

func TestRestartOnANamedFile(t *testing.T) {
	t.Parallel()
	// The first line counts with no newline, and must not count again when that comes.
	path := harness.TempFile(t, "kube-apiserver.log", strings.TrimSuffix(failure("first"), "\n"))
	args := []string{"serve", "--source.file=" + path, "--state.dir=" + t.TempDir()}
	e := harness.StartExporter(t, args...)
	waitForFailures(t, e, counts{"first": 1})
	mustStop(t, e)

	// Two rounds of logrotate, with delaycompress.
	appendTo(t, path, "\n", failure("second"))
	harness.Must(t, os.Rename(path, path+".2"))
	harness.Output(t, harness.Program(t, "gzip"), path+".2")
	appendTo(t, path+".1", failure("third"))
	appendTo(t, path, failure("fourth"))
	for range 2 {
		e = harness.StartExporter(t, args...)
		harness.Must(t, waitForFailures(t, e, counts{"first": 1, "second": 1, "third": 1, "fourth": 1}).Expect(sourceErrors, nil, 0))
		e.Kill(t)
	}
}
