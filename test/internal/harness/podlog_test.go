package harness

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// records returns a file's records without their times and streams.
func records(t *testing.T, path string) []string {
	t.Helper()
	file, err := os.Open(path)
	Must(t, err)
	defer file.Close()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		reader, err = gzip.NewReader(file)
		Must(t, err)
	}
	content, err := io.ReadAll(reader)
	Must(t, err)
	var records []string
	for line := range strings.Lines(string(content)) {
		_, record, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " stderr ")
		records = append(records, record)
	}
	return records
}

func TestPodLogRotatesLikeTheKubelet(t *testing.T) {
	log := NewPodLog(t, t.TempDir(), PodLogOptions{Container: "etcd", MaxRecord: 4, MaxFiles: 3})
	log.Print("lost\n")
	log.Rotate()
	log.Print("abcdefghi\n\nha")
	log.Flush()
	log.Rotate()
	log.Print("lf\n")
	log.Rename()
	log.Print("late\n")
	log.Reopen()
	log.Print("new\n")

	paths := append(log.glob(log.Path()+".*"), log.Path())
	want := [][]string{{"P abcd", "P efgh", "F i", "F ", "P ha"}, {"F lf", "F late"}, {"F new"}}
	if len(paths) != len(want) || filepath.Ext(paths[0]) != ".gz" || filepath.Ext(paths[1]) == ".gz" {
		t.Fatalf("files are %q, want one compressed, one rotated and the live one", paths)
	}
	for i, path := range paths {
		if got := records(t, path); !slices.Equal(got, want[i]) {
			t.Errorf("%s holds %q, want %q", path, got, want[i])
		}
	}
}

func TestPodLogKeepsOneDeadContainer(t *testing.T) {
	log := NewPodLog(t, t.TempDir(), PodLogOptions{Container: "etcd"})
	log.Rotate()
	log.Restart()
	log.Restart()
	dir := filepath.Join(log.ReplacePod(), "etcd")
	if got, want := log.glob(dir+"/*"), []string{dir + "/1.log", dir + "/2.log"}; !slices.Equal(got, want) {
		t.Errorf("the old pod holds %q, want %q", got, want)
	}
	if path := log.Path(); filepath.Dir(path) == dir || filepath.Base(path) != "0.log" {
		t.Errorf("the new pod writes to %s", path)
	}
}

func TestLineClockFollowsTheLog(t *testing.T) {
	clock := LineClock(2024)
	for _, step := range []struct{ line, want string }{
		{"I0229 10:01:29.891001   30227 trace.go:236] x", "2024-02-29T10:01:29.891001Z"},
		{"Trace[1]: [1s] [1s] END", "2024-02-29T10:01:29.891001Z"},
		{`{"level":"warn","ts":"2025-01-02T03:04:05.5Z"}`, "2025-01-02T03:04:05.5Z"},
		{`{"ts":1700000000123.456,"msg":"x"}`, "2023-11-14T22:13:20.123Z"},
	} {
		if got := clock([]byte(step.line)).UTC().Format(time.RFC3339Nano); got != step.want {
			t.Errorf("%s is stamped %s, want %s", step.line, got, step.want)
		}
	}
}
