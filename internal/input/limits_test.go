package input

import (
	"archive/tar"
	"archive/zip"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

// readAndDiscard uses every file, and returns how many bytes they gave.
func readAndDiscard(t *testing.T, stdin io.Reader) (size int64, summary Summary) {
	t.Helper()
	summary = Read(t.Context(), Options{Paths: []string{StdinPath}, Stdin: stdin}, func(f *File) (bool, error) {
		n, err := io.Copy(io.Discard, f)
		size += n
		return true, err
	})
	return size, summary
}

func TestSparseMembersAreNotRead(t *testing.T) {
	for _, name := range []string{"sparse-gnu.tgz", "sparse-pax.tgz"} {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, fixture(t, name))
			wantProblem(t, summary, "kube-apiserver.log: refused: it expands past the limit")
			if summary.Skipped != 1 || !strings.HasSuffix(summary.SkippedNames[0], "lastlog") {
				t.Errorf("skipped %q, want lastlog", summary.SkippedNames)
			}
			if text := joined(files); text != "|"+fixture(t, "plain.log") {
				t.Errorf("the member after them gave %q", text)
			}
		})
	}
}

func TestExpansionPastTheLimitIsRefusedEarly(t *testing.T) {
	const mebibyte = 1 << 20
	for name, c := range map[string]struct {
		mebibyteOf string
		mostBytes  int64
	}{
		"zeros":       {mebibyteOf: "\x00", mostBytes: 0},
		"records":     {mebibyteOf: apiserverLine(1), mostBytes: 2 * freeExpansion},
		"empty lines": {mebibyteOf: "\n", mostBytes: 2 * freeExpansion / shortestLine},
	} {
		t.Run(name, func(t *testing.T) {
			frame := zstdPacked(t, strings.Repeat(c.mebibyteOf, mebibyte/len(c.mebibyteOf)))
			gibibyte := gzipped(t, strings.Repeat(frame, 1024))
			size, summary := readAndDiscard(t, strings.NewReader(strings.Repeat(gibibyte, 64)))
			wantProblem(t, summary, "refused: it expands past the limit of 256 MiB plus 1000 times its size")
			if size > c.mostBytes || summary.Problems[0].Reason != readfault.Refused {
				t.Errorf("%s after %d bytes, want at most %d", summary.Problems[0].Reason, size, c.mostBytes)
			}
		})
	}
}

func TestJoinedXZStreamsShareOneWindow(t *testing.T) {
	const streams, window = 300, 64 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	files, summary := readPiped(t, strings.Repeat(fixture(t, "wide.xz"), streams))
	runtime.ReadMemStats(&after)
	wantText(t, files, summary, "|"+strings.Repeat(fixture(t, "plain.log"), streams))
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2*window {
		t.Errorf("allocated %d MiB", allocated>>20)
	}
}

func TestManySmallLogsLeaveLittleInMemory(t *testing.T) {
	const logs, mostBytesEach = 4 * batchFiles, 200
	archive, sink := io.Pipe()
	go func() {
		w := tar.NewWriter(sink)
		for n := range logs {
			name := fmt.Sprintf("pods/kube-system_kube-apiserver-n%d_0a1b/kube-apiserver/0.log", n)
			_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(anyLine))})
			_, _ = io.WriteString(w, anyLine)
		}
		sink.CloseWithError(w.Close())
	}()
	var read int
	var early, late runtime.MemStats
	Read(t.Context(), Options{Paths: []string{StdinPath}, Stdin: archive}, func(*File) (bool, error) {
		read++
		switch read {
		case batchFiles:
			runtime.GC()
			runtime.ReadMemStats(&early)
		case logs:
			runtime.GC()
			runtime.ReadMemStats(&late)
		}
		return true, nil
	})
	if read != logs {
		t.Errorf("read %d files, want %d", read, logs)
	}
	if late.HeapAlloc > early.HeapAlloc+logs*mostBytesEach {
		t.Errorf("the heap grew from %d to %d KiB", early.HeapAlloc>>10, late.HeapAlloc>>10)
	}
}

func TestReadingStopsInsideAFileWhenTheContextEnds(t *testing.T) {
	log := stored{name: "kube-apiserver.log", content: strings.Repeat(apiserverLine(1), 2*batchBytes/len(apiserverLine(1)))}
	for name, content := range map[string]string{
		"plain":   log.content,
		"tar.zst": zstdPacked(t, tarred(t, log, log)),
		"zip":     zipped(t, zip.Store, log),
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var size int64
			summary := Read(ctx, Options{Paths: []string{StdinPath}, Stdin: strings.NewReader(content)}, func(f *File) (bool, error) {
				cancel()
				n, err := io.Copy(io.Discard, f)
				size += n
				return true, err
			})
			if size == 0 || size > 2*headSize || len(summary.Problems) > 0 {
				t.Errorf("read %d bytes, with the problems %v", size, summary.Problems)
			}
		})
	}
}

func TestOnlyArchivesNeedATemporaryDirectory(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	log := stored{name: "kube-apiserver.log", content: apiserverLine(1)}
	files, summary := readPiped(t, gzipped(t, log.content))
	wantText(t, files, summary, "|"+log.content)
	for _, archive := range []string{tarred(t, log), zipped(t, zip.Store, log)} {
		_, summary = readPiped(t, archive)
		wantProblem(t, summary, "set TMPDIR")
	}
}
