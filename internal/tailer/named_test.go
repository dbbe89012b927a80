package tailer

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

func TestMissingFileIsRetried(t *testing.T) {
	w := newWorld(t, "later/app.log", "other.log")
	w.append("other.log", "a")
	w.expect("a", readfault.NotFound)
	w.append("later/app.log", "b")
	w.expect("b")
	w.remove("later")
	w.expect("|")
	w.append("later/app.log", "b")
	w.expect("b")
}

func TestLogrotate(t *testing.T) {
	for _, pattern := range []string{"app.log", "app.log*", "*"} {
		w := newWorld(t, pattern)
		shift := func(text string) {
			_ = os.Rename(w.path("app.log.2.gz"), w.path("app.log.3.gz"))
			if exists(w.path("app.log.1")) {
				w.rename("app.log.1", "app.log.2")
				w.compress("app.log.2")
			}
			w.rename("app.log", "app.log.1")
			w.append("app.log", text)
		}
		w.append("app.log", "a")
		w.expect("a")
		shift("b")
		w.expect("b")
		w.stop()
		w.append("app.log", "c")
		shift("d")
		shift("e")
		w.expect("cde")
	}
}

func TestOnlyMatchingFilesAreReadAtFirst(t *testing.T) {
	for pattern, want := range map[string]string{"app.log": "c", "app.log*": "abc", "app.log.1": "b", "*.gz": "a"} {
		w := newWorld(t, pattern)
		w.append("app.log.10", "a")
		w.compress("app.log.10")
		w.append("app.log.1", "b")
		w.append("app.log", "c")
		w.expect(want)
	}
}

func TestCopyAndTruncate(t *testing.T) {
	for _, pattern := range []string{"app.log", "app.log*"} {
		w := newWorld(t, pattern)
		w.append("app.log", "a")
		w.expect("a")
		w.append("app.log", "b")
		w.append("app.log.1", w.read("app.log"))
		w.must(os.Truncate(w.path("app.log"), 0))
		w.append("app.log", "longer than before")
		w.expect("blonger than before")

		// With no copy to be found, and the same first bytes.
		w.must(os.Truncate(w.path("app.log"), 0))
		w.append("app.log", "longer")
		w.expect("|longer")
	}
}

func TestGlobDoesNotReadAMovedFileAgain(t *testing.T) {
	w := newWorld(t, "*.log")
	w.append("app.log", "a")
	w.expect("a")
	w.rename("app.log", "app-2026-01-01T00-00-00.000.log")
	w.append("app.log", "b\n")
	w.expect("b\n")
	w.rename("app.log", "saved.log")
	w.append("app.log", "c")
	w.expect("c")
	w.expect("")
	// Another file may start with the same bytes.
	w.append("twin.log", "c")
	w.expect("c")
}

func TestLargeFileComesInChunks(t *testing.T) {
	w := newWorld(t, "app.log*")
	text := strings.Repeat("0123456789", chunkSize/4)
	w.append("app.log.1", text)
	w.compress("app.log.1")
	w.append("app.log", "x"+text)
	w.expect(text + "x" + text)
}

func TestWakerSeesAWriteToADeletedFile(t *testing.T) {
	w := newWorld(t, "app.log")
	w.append("app.log", "a")
	w.expect("a")
	f := w.tailer.followers[fileID+w.path("app.log")]
	writer, err := os.OpenFile(w.path("app.log"), os.O_WRONLY|os.O_APPEND, 0)
	w.must(err)
	defer writer.Close()
	w.remove("app.log")
	f.waker.watch(f.queue[0])
	if f.waker.changes == nil {
		t.Skip("this file system is polled by the timer alone")
	}
	_, err = writer.WriteString("b")
	w.must(err)
	// Were the write missed, the test would run into its timeout.
	f.waker.wait(t.Context(), f.queue[0], time.Hour)
	w.expect("b|", readfault.NotFound)
}

func TestCompressedFileIsNotReadAgain(t *testing.T) {
	for name, pattern := range map[string]string{"app.log.20261224": "app.log.*", "app.txt": "*"} {
		w := newWorld(t, pattern)
		w.append(name, "a")
		w.expect("a")
		w.compress(name)
		w.expect("|")
		w.stop()
		w.expect("")
	}
}

func TestGlobWhoseLiveFileComesLater(t *testing.T) {
	for pattern, want := range map[string]string{"app.log*": "b", "app.log.*": ""} {
		w := newWorld(t, pattern)
		w.append("app.log.1", "a")
		w.expect("a")
		w.append("app.log", "b")
		w.expect(want)
	}
}

var longLine = strings.Repeat("a", headSize) + "\n"

func TestRenamedWithinAGlobWhileStopped(t *testing.T) {
	w := newWorld(t, "*.log")
	w.append("b.log", longLine)
	w.expect(longLine)
	w.stop()
	w.append("b.log", "late")
	w.rename("b.log", "a.log")
	w.append("b.log", "new")
	w.expect("latenew")
}

func TestReplacedByALongerCopy(t *testing.T) {
	w := newWorld(t, "app.log")
	w.append("app.log", longLine)
	w.expect(longLine)
	w.append("copy", longLine+"b")
	w.rename("copy", "app.log")
	w.expect("b")

	// And away at a restart, as on a mount that comes late.
	w.stop()
	w.rename("app.log", "away")
	w.expect("|", readfault.NotFound, readfault.Gap)
	w.append("away", "c")
	w.rename("away", "app.log")
	w.expect("c")
}

func TestNamedFileInAFollowedContainer(t *testing.T) {
	w := newWorld(t, live)
	w.config.PodsDir = w.dir
	w.append(live, "a")
	w.expect("a")
	w.rotate(".1", "b")
	w.expect("b")
}

func TestUnrelatedGzipOfTheSameName(t *testing.T) {
	w := newWorld(t, "app.log")
	w.append("app.log", "old")
	w.compress("app.log")
	w.append("app.log", "a")
	w.expect("a")
	w.rename("app.log", "app.log.1")
	w.expect("")
}

// Lumberjack, which rotates audit logs, compresses straight into the final name, and then deletes the plain file.
func TestLumberjackWithGzip(t *testing.T) {
	for _, pattern := range []string{"audit.log", "audit*", "*.log"} {
		w := newWorld(t, pattern)
		rotations := 0
		rotate := func(next string) (backup string) {
			rotations++
			backup = fmt.Sprintf("audit-2026-12-25T10-00-%02d.000.log", rotations)
			w.rename("audit.log", backup)
			w.append("audit.log", next)
			return backup
		}
		w.append("audit.log", "a")
		w.expect("a")

		// Seen while the archive is half written, and again when it is whole.
		w.append("audit.log", "b")
		backup := rotate("c")
		w.append(backup+".gz", "\x1f\x8b")
		w.expect("bc")
		w.remove(backup + ".gz")
		w.compress(backup)
		w.expect("")

		// Rotated and compressed twice between two scans.
		w.append("audit.log", "d")
		w.compress(rotate("e"))
		w.compress(rotate("f"))
		w.expect("def")

		// The same while the exporter is down, with a half-written archive at its start.
		w.stop()
		w.append("audit.log", "g")
		w.compress(rotate("h"))
		backup = rotate("i")
		w.append(backup+".gz", "\x1f\x8b")
		w.expect("ghi")
		w.remove(backup + ".gz")
		w.compress(backup)
		w.stop()
		w.expect("")
	}
}

func TestSameFileUnderAnotherPath(t *testing.T) {
	w := newWorld(t, "old/app.log")
	w.append("old/app.log", longLine)
	w.expect(longLine)
	w.stop()
	w.must(os.Symlink("old", w.path("new")))
	w.config.Files = []NamedFile{{Pattern: w.path("new/app.log")}}
	w.append("old/app.log", "late")
	w.expect("late")
}
