package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"
)

var saved = time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)

// stored is a file of a directory or an archive.
type stored struct{ name, content string }

// got is a File and its text.
type got struct {
	File
	text string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(content)
}

// apiserverLine returns a record that only an apiserver logs, and that n makes unique.
func apiserverLine(n int) string {
	return fmt.Sprintf("I1225 10:00:00.%06d       1 cacher.go:1] line %d\n", n%1e6, n)
}

func apiserverLines(count int) string {
	var text strings.Builder
	for n := range count {
		text.WriteString(apiserverLine(n))
	}
	return text.String()
}

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func zstdPacked(t testing.TB, content string) string {
	t.Helper()
	w, err := zstd.NewWriter(nil)
	must(t, err)
	return string(w.EncodeAll([]byte(content), nil))
}

func tarred(t testing.TB, files ...stored) string {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		must(t, w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: 0o600, ModTime: saved}))
		_, err := io.WriteString(w, f.content)
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func zipped(t testing.TB, method uint16, files ...stored) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		member, err := w.CreateHeader(&zip.FileHeader{Name: f.name, Method: method, Modified: saved})
		must(t, err)
		_, err = io.WriteString(member, f.content)
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

// enter makes a directory of files the working directory.
func enter(t *testing.T, files ...stored) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, f := range files {
		must(t, os.MkdirAll(filepath.Dir(f.name), 0o700))
		must(t, os.WriteFile(f.name, []byte(f.content), 0o600))
		must(t, os.Chtimes(f.name, saved, saved))
	}
}

// readOptions uses every file that is wholly a control-plane log, or holds an apiserverLine.
func readOptions(t testing.TB, options Options) (files []got, summary Summary) {
	t.Helper()
	summary = Read(t.Context(), options, func(f *File) (bool, error) {
		text, err := io.ReadAll(f)
		used := f.Trust == Whole || f.Continues || bytes.Contains(text, []byte("cacher.go"))
		if used {
			files = append(files, got{File: *f, text: string(text)})
		}
		return used, err
	})
	return files, summary
}

func readPaths(t *testing.T, paths ...string) ([]got, Summary) {
	t.Helper()
	return readOptions(t, Options{Paths: paths})
}

// readPiped cannot seek, and gets its bytes in pieces.
func readPiped(t testing.TB, content string) ([]got, Summary) {
	t.Helper()
	return readOptions(t, Options{Paths: []string{StdinPath}, Stdin: iotest.HalfReader(strings.NewReader(content))})
}

// joined returns the text of the files, with a "|" before each that continues nothing.
func joined(files []got) string {
	var text strings.Builder
	for _, f := range files {
		if !f.Continues {
			text.WriteString("|")
		}
		text.WriteString(f.text)
	}
	return text.String()
}

func wantText(t *testing.T, files []got, summary Summary, want string) {
	t.Helper()
	if text := joined(files); text != want {
		t.Errorf("read %d bytes:\n%.2000s\nwant %d:\n%.2000s", len(text), text, len(want), want)
	}
	if len(summary.Problems) > 0 {
		t.Errorf("problems: %v", summary.Problems)
	}
}

func wantProblem(t *testing.T, summary Summary, parts ...string) {
	t.Helper()
	if len(summary.Problems) != 1 {
		t.Fatalf("problems = %v, want one", summary.Problems)
	}
	for _, part := range parts {
		if text := summary.Problems[0].Error(); !strings.Contains(text, part) {
			t.Errorf("problem %q does not say %q", text, part)
		}
	}
}
