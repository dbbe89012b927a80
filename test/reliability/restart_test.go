package reliability

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// stateDir is the state directory of a series of exporters.
type stateDir struct {
	t    *testing.T
	path string
}

func newStateDir(t *testing.T) stateDir { return stateDir{t: t, path: t.TempDir()} }

func (s stateDir) start(flags ...string) *harness.Exporter {
	s.t.Helper()
	return harness.StartExporter(s.t, append([]string{"serve", "--state.dir=" + s.path}, flags...)...)
}

// finalMark is saved once the log of a replaced pod has ended. Without its quotes, a random label could spell it.
const finalMark = `"final":true`

// saved returns the text of the checkpoint and of its journal, whose quotes are unescaped.
func (s stateDir) saved() string {
	checkpoint := harness.ReadFile(s.t, filepath.Join(s.path, "checkpoint.json"))
	journal, _ := os.ReadFile(filepath.Join(s.path, "checkpoint.journal"))
	return string(checkpoint) + strings.ReplaceAll(string(journal), `\"`, `"`)
}

func (s stateDir) waitUntilSaved(text string) {
	s.t.Helper()
	harness.Eventually(s.t, "a checkpoint with "+text, func() error {
		if !strings.Contains(s.saved(), text) {
			return errors.New("not yet")
		}
		return nil
	})
}

// killBeforeItSaves kills an exporter after work, and puts back the checkpoint from before in case it has saved since.
func (s stateDir) killBeforeItSaves(e *harness.Exporter, work func()) {
	s.t.Helper()
	checkpoint := filepath.Join(s.path, "checkpoint.json")
	before := harness.ReadFile(s.t, checkpoint)
	work()
	e.Kill(s.t)
	harness.Must(s.t, os.WriteFile(checkpoint, before, 0o600))
	harness.Must(s.t, os.RemoveAll(filepath.Join(s.path, "checkpoint.journal")))
}

func TestTwoKillsAndTheDeletionOfAnOldPod(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	pods := t.TempDir()
	log := podLog(t, pods, "kube-apiserver")
	e := state.start("--source.pods-dir=" + pods)
	log.Print(strings.Repeat(failure("hook"), 100))
	e.WaitForSum(t, failures, nil, 100)
	oldPod := log.ReplacePod()
	log.Print(failure("hook"))
	state.waitUntilSaved(finalMark)
	e.Kill(t)

	// The rotation keeps the next run from catching up at once.
	log.Rotate()
	log.Print(failure("hook"))
	harness.LaunchExporter(t, harness.Command{Args: []string{"serve", "--state.dir=" + state.path, "--source.pods-dir=" + pods}}).Kill(t)
	harness.Must(t, os.RemoveAll(oldPod))

	m := state.start("--source.pods-dir=" + pods).Scrape(t)
	harness.Must(t, errors.Join(m.Expect(failures, nil, 102), m.Expect(sourceErrors, nil, 0)))
}

func TestFileIsDroppedAfterAKillAndAddedAgain(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	kept := harness.TempFile(t, "kept.log", failure("kept"))
	dropped := harness.TempFile(t, "dropped.log", strings.Repeat(failure("dropped"), 10))
	without := []string{"--source.file=" + kept}
	with := append(slices.Clone(without), "--source.file=kube-apiserver="+dropped)
	e := state.start(with...)
	e.WaitForSum(t, failures, nil, 11)
	state.killBeforeItSaves(e, func() {
		flood(t, dropped, 2, same(failure("dropped")))
		e.WaitForSum(t, failures, nil, 13)
	})

	e = state.start(without...)
	harness.Must(t, e.Scrape(t).Expect(failures, nil, 13))
	e.WaitForSum(t, "kubelog_source_files", nil, 1)
	flood(t, dropped, 5, same(failure("dropped")))
	flood(t, kept, 1, same(failure("kept-later")))
	e.WaitForSum(t, failures, nil, 14)
	state.waitUntilSaved("kept-later")
	e.Kill(t)

	e = state.start(without...)
	harness.Must(t, e.Scrape(t).Expect(failures, nil, 14))
	e.Kill(t)

	m := state.start(with...).Scrape(t)
	harness.Must(t, errors.Join(m.Expect(failures, webhook("dropped"), 17), m.Expect(sourceErrors, nil, 0)))
}

func TestSourceThatCannotBeReadAgainIsDroppedAfterAKill(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	file := "--source.file=" + harness.TempFile(t, "a.log", failure("file"))
	e := harness.LaunchExporter(t, harness.Command{
		Args:  []string{"serve", "--state.dir=" + state.path, file, "--source.file=-"},
		Stdin: strings.NewReader(failure("piped")),
	})
	state.waitUntilSaved("piped")
	e.Kill(t)

	e = state.start(file)
	if piped := e.Scrape(t).Sum(failures, webhook("piped")); piped != 0 {
		t.Errorf("%g failures from standard input are left, though more may have been served", piped)
	}
	e.WaitForOutput(t, "all counts restart at zero")
}

func TestLowerCapAppliesToRestoredSeries(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	log := harness.TempFile(t, "a.log", "")
	flood(t, log, 50, numbered(failure("hook-NUMBER")))
	e := state.start("--source.file=" + log)
	e.WaitForSum(t, failures, nil, 50)
	e.Stop(t)

	m := state.start("--source.file="+log, "--limits.series=10").Scrape(t)
	harness.Must(t, errors.Join(m.Expect(failures, nil, 50), m.Expect(failures, webhook("other"), 40)))
}
