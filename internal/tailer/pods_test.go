package tailer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

func TestDiscovery(t *testing.T) {
	w := newWorld(t)
	w.append("tenant_kube-apiserver-a_1/kube-apiserver/0.log", "tenant\n")
	w.append("kube-system_kube-apiserver-a_1/kube-apiserver-sidecar/0.log", "sidecar\n")
	w.append("kube-system_stray-file", "")
	w.expect("")
	if !strings.Contains(w.log.String(), "No control-plane log") {
		t.Errorf("no warning in %q", &w.log)
	}
	w.append(live, "later\n")
	w.expect("later\n")
	w.expectReading(1)
}

func TestOldestFirst(t *testing.T) {
	w := newWorld(t)
	for name, text := range map[string]string{
		"9.log.20260101-000000": "a", "9.log.20260101-000010": "b", "9.log.20260101-000010.tmp": "tmp",
		"9.log": "c", "10.log": "d", "notes.txt": "x",
	} {
		w.append(apiserverDir+name, text)
	}
	w.compress(apiserverDir + "9.log.20260101-000000")
	w.compress(apiserverDir + "9.log.20260101-000010")
	w.append(apiserverDir+"9.log.20260101-000010", "b")
	w.expect("abc|d")
}

func TestStartAtTheEnd(t *testing.T) {
	w := newWorld(t)
	w.config.Start = StartAuto
	w.append(live, "banner\n")
	w.rotate(".1", "old\nhalf")
	w.compress(live + ".1")
	w.expect("half")
	if w.preview.String() != "banner\n" {
		t.Errorf("the preview is %q", &w.preview)
	}
	w.append("kube-system_kube-apiserver-b_2/kube-apiserver/0.log", "whole\n")
	w.expect("whole\n")
}

func TestRecallsWhatPrecedesTheEnd(t *testing.T) {
	w := newWorld(t)
	w.config.Start = StartAuto
	w.append(apiserverDir+"0.log", strings.Repeat("x", recallSize)+"\ncrash\n")
	w.append(apiserverDir+"1.log", "banner\nhalf")
	w.expect("half")
	if w.recalled.String() != "crash\nbanner\n" {
		t.Errorf("it recalled %.40q", w.recalled.String())
	}
}

func TestLateWritesToARenamedFile(t *testing.T) {
	w := newWorld(t)
	w.config.Timing.Linger = time.Hour
	w.append(live, "a")
	w.expect("a")
	w.rename(live, live+".1")
	w.append(live+".1", "b")
	w.expect("b")
	w.append(live, "d")
	w.expect("")
	if lag := w.statuses[podID+strings.TrimSuffix(apiserverDir, "/")].Lag; lag != 1 {
		t.Errorf("the lag is %d", lag)
	}
	w.append(live+".1", "c")
	w.expect("c")
	// The next rotation ends the wait.
	w.rotate(".2", "e")
	w.expect("d")
	w.setTiming(func(timing *Timing) { timing.Linger = 0 })
	w.expect("e")
}

func TestWriterThatHasNotReopened(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.expect("a")
	w.rotate(".1", "")
	w.expect("")
	w.append(live+".1", "b")
	w.append(live, "c")
	w.expect("bc")
}

func TestRenamedBack(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.expect("a")
	w.rename(live, live+".1")
	w.expect("")
	w.rename(live+".1", live)
	w.append(live, "b")
	w.expect("b")
	w.rotate(".2", "c")
	w.expect("c")
}

func TestSeveralRotationsBetweenScans(t *testing.T) {
	w := newWorld(t)
	w.append(live, "same")
	w.expect("same")
	w.append(live, "!")
	w.rotate(".1", "same!")
	w.compress(live + ".1")
	w.rotate(".2", "c")
	w.compress(live + ".2")
	w.rotate(".3", "d")
	w.expect("!same!cd")
}

func TestRotatedNamesGoBackInTime(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.rotate(".20261025-025900", "b")
	w.expect("ab")
	w.rotate(".20261025-020100", "c")
	w.expect("c")
	w.stop()
	w.rotate(".20261025-020200", "d")
	w.expect("d")
}

func TestReplacedWithNoCopy(t *testing.T) {
	w := newWorld(t)
	w.append(live, "")
	w.expect("")
	w.append(live+".tmp", "a")
	w.rename(live+".tmp", live)
	w.expect("a")
}

func TestDockerSymlink(t *testing.T) {
	w := newWorld(t)
	w.append("docker/json.log", "a")
	w.must(os.MkdirAll(w.path(apiserverDir), 0o755))
	w.must(os.Symlink(w.path("docker/json.log"), w.path(live)))
	w.expect("a")
	w.append("docker/json.log", "b")
	w.rename("docker/json.log", "docker/json.log.1")
	w.append("docker/json.log", "c")
	w.expect("bc")

	w.stop()
	w.append("docker/json.log", "d")
	w.rename("docker/json.log.1", "docker/json.log.2")
	w.rename("docker/json.log", "docker/json.log.1")
	w.append("docker/json.log", "e")
	w.expect("de")
	w.stop()
	w.append("docker/json.log", "f")
	w.expect("f")
}

func TestLogThatWasMissingAtARestartGoesOn(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.expect("a")
	w.stop()
	w.rename(apiserverDir, "unmounted")
	w.expect("|", readfault.Gap)
	w.append("unmounted/0.log", "b")
	w.rename("unmounted", apiserverDir)
	w.expect("b")
}

func TestNewPodDirectory(t *testing.T) {
	const next = "kube-system_kube-apiserver-a_2/kube-apiserver/0.log"
	w := newWorld(t)
	w.append(live, "a")
	w.must(os.Chtimes(w.path(live), time.Time{}, time.Now().Add(-time.Minute)))
	w.expect("a")
	w.append(live, "b")
	w.append(next, "c")
	w.expect("b|c")
	w.expectReading(1)

	// The old one was read to its end, so it is no loss, however many starts come before its deletion.
	w.stop()
	w.start()
	w.stop()
	w.must(os.Chtimes(w.path(live), time.Time{}, time.Now().Add(time.Minute)))
	w.expect("")
	if !w.statuses[podID+filepath.Dir(next)].Reading {
		t.Error("the old pod has taken over again")
	}
	w.stop()
	w.remove("kube-system_kube-apiserver-a_1")
	w.expect("|")
	if !w.tailer.Resumed() || len(w.positions) != 1 {
		t.Errorf("resumed: %v, with %v", w.tailer.Resumed(), w.positions)
	}
}

func TestDeletedLogIsDrainedAndClosed(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.expect("a")
	w.append(live, "b")
	w.remove(apiserverDir)
	w.expect("b|")
	w.expect("")
	if len(w.tailer.held.count)+len(w.tailer.followers)+len(w.statuses) > 0 {
		t.Errorf("left over: %v %v", w.tailer.held.count, w.tailer.followers)
	}
}

func TestResume(t *testing.T) {
	w := newWorld(t)
	w.config.Start = StartAuto
	w.append(live, "old\n")
	w.rotate(".1", "old\n")
	w.expect("")
	w.append(live, "a")
	w.expect("a")
	w.stop()
	w.append(live, "b")
	w.rotate(".2", "c")
	w.compress(live + ".2")
	w.append(apiserverDir+"1.log", "d")
	w.append("kube-system_kube-apiserver-b_2/kube-apiserver/0.log", "e")
	w.expect("bc|de")
	w.stop()
	w.expect("")
	if !w.tailer.Resumed() {
		t.Error("not resumed")
	}
}

func TestResumeInAFileThatWasEmpty(t *testing.T) {
	w := newWorld(t)
	w.append(live, "")
	w.expect("")
	w.stop()
	w.append(live, "a")
	w.rotate(".1", "b")
	w.expect("ab")
}

func TestGap(t *testing.T) {
	for _, stopped := range []bool{true, false} {
		w := newWorld(t)
		w.append(live, "a")
		w.expect("a")
		want := "cd"
		if stopped {
			w.stop()
			want = "|cd"
		}
		w.rotate(".1", "b")
		w.rotate(".2", "c")
		w.rotate(".3", "d")
		w.remove(live + ".1")
		w.remove(live + ".2")
		w.expect(want, readfault.Gap)
		if w.tailer.Resumed() == stopped {
			t.Errorf("stopped: %v, and resumed too", stopped)
		}
	}
}

func TestTruncatedGzip(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.rotate(".1", "b")
	w.compress(live + ".1")
	w.must(os.Truncate(w.path(live+".1.gz"), int64(len(w.read(live+".1.gz"))-4)))
	w.expect("a|b", readfault.Corrupt)
}

func TestSomethingElseWhereALogShouldBe(t *testing.T) {
	for want, create := range map[readfault.Reason][]func(path string) error{
		readfault.NotAFile: {
			func(path string) error { return os.Mkdir(path, 0o755) },
			func(path string) error { return unix.Mkfifo(path, 0o644) },
		},
		readfault.NotFound: {func(path string) error { return os.Symlink("nowhere", path) }},
	} {
		for _, create := range create {
			w := newWorld(t)
			w.must(os.MkdirAll(w.path(apiserverDir), 0o755))
			w.must(create(w.path(live)))
			w.expect("", want)
			w.expectReading(0)
			w.append(apiserverDir+"1.log", "a")
			w.expect("a")
			if n := strings.Count(w.log.String(), "remedy"); n != 1 {
				t.Errorf("logged %d times: %s", n, &w.log)
			}
		}
	}
}

func TestDeniedAndAllowedAgain(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read any file; test/reliability covers this as another user")
	}
	w := newWorld(t)
	w.config.Start = StartAuto
	w.append(live, "old\n")
	w.must(os.Chmod(w.path(live), 0o200))
	w.expect("", readfault.PermissionDenied)
	w.expectReading(0)
	w.append(live, "a")
	w.must(os.Chmod(w.path(live), 0o644))
	w.expect("a")
	w.expectReading(1)
}

func TestDanglingContainerLink(t *testing.T) {
	w := newWorld(t)
	w.append("kube-system_kube-apiserver-a_1/other", "")
	w.must(os.Symlink("nowhere", w.path(apiserverDir)))
	w.expect("")
	if !slices.Equal(w.tailer.faults.pending, []readfault.Reason{readfault.NotFound}) || len(w.tailer.followers) > 0 {
		t.Errorf("got %v and %v", w.tailer.faults.pending, w.tailer.followers)
	}
}

func TestDirectoryMadeAgain(t *testing.T) {
	w := newWorld(t)
	w.append(live, "")
	w.append(apiserverDir+"1.log", "a")
	w.expect("|a")
	w.remove(apiserverDir)
	w.append(live, "b")
	w.expect("|b")
}

func TestOlderRunWrittenAgain(t *testing.T) {
	w := newWorld(t)
	w.append(live, "a")
	w.append(apiserverDir+"1.log", "b")
	w.expect("a|b")
	w.must(os.Chtimes(w.path(live), time.Time{}, time.Now().Add(time.Minute)))
	w.expect("", readfault.ReadFailed)
}

func TestNewPodWinsOverAClockThatWasAhead(t *testing.T) {
	const next = "kube-system_kube-apiserver-a_2/kube-apiserver"
	w := newWorld(t)
	w.append(live, "a")
	w.must(os.Chtimes(w.path(live), time.Time{}, time.Now().Add(time.Hour)))
	w.expect("a")
	w.append(next+"/0.log", "b")
	w.expect("|b")
	w.expectReading(1)
	if !w.statuses[podID+next].Reading {
		t.Error("the old pod is the one being read")
	}
}

func TestCaughtUpOnlyOnceTheLastRunHasEnded(t *testing.T) {
	w := newWorld(t)
	w.config.Timing.Linger = time.Hour
	w.append(live, "a")
	w.append(apiserverDir+"1.log", "")
	w.expect("a")
	f := w.tailer.followers[podID+strings.TrimSuffix(apiserverDir, "/")]
	early := f.backlog == nil
	w.setTiming(func(timing *Timing) { timing.Linger = 0 })
	w.expect("|")
	if early || f.backlog != nil {
		t.Errorf("caught up early: %v, and at last: %v", early, f.backlog == nil)
	}
}
