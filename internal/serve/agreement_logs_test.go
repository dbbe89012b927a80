package serve

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mikelolasagasti/xz"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// logLine is one line of a file, and when it was written.
type logLine struct {
	file string
	at   time.Time
	text string
}

// recording is the lines of some logs, in the order in which they were written.
type recording []logLine

func (r recording) sorted() recording {
	slices.SortStableFunc(r, func(a, b logLine) int { return a.at.Compare(b.at) })
	return r
}

var (
	containerRun = regexp.MustCompile(`/\d+\.log$`)
	isoTime      = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z`)
	klogTime     = regexp.MustCompile(`^[IWEF](\d{4} \d\d:\d\d:\d\d\.\d{6})`)
)

const klogLayout = "0102 15:04:05.000000"

// timeOf returns the zero time for a line that has none. The recordings are of 2026, in UTC.
func timeOf(line string) time.Time {
	if header := klogTime.FindStringSubmatch(line); header != nil {
		at, _ := time.Parse("2006"+klogLayout, "2026"+header[1])
		return at
	}
	if _, rest, isAudit := strings.Cut(line, `"stageTimestamp"`); isAudit {
		line = rest
	}
	at, _ := time.Parse(time.RFC3339Nano, isoTime.FindString(line[:min(len(line), 60)]))
	return at
}

// read takes a log, a tar archive of logs, or either of them compressed.
func (r *recording) read(name string, content io.Reader) error {
	if plain, isCompressed := strings.CutSuffix(name, ".gz"); isCompressed {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return err
		}
		return r.read(plain, unpacked)
	}
	if plain, isCompressed := strings.CutSuffix(name, ".xz"); isCompressed {
		unpacked, err := xz.NewReader(content, 0)
		if err != nil {
			return err
		}
		return r.read(plain, unpacked)
	}
	if strings.HasSuffix(name, ".tar") {
		return r.readArchive(tar.NewReader(content))
	}
	// The runs of a container are one log.
	name = containerRun.ReplaceAllString(name, "/0.log")
	text, err := io.ReadAll(content)
	var at time.Time
	for line := range strings.Lines(string(text)) {
		if own := timeOf(line); own.After(at) {
			at = own
		}
		if !at.IsZero() {
			*r = append(*r, logLine{file: name, at: at, text: line})
		}
	}
	return err
}

func (r *recording) readArchive(archive *tar.Reader) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = r.read(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func loadRecording(t *testing.T, root string) recording {
	t.Helper()
	var r recording
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return r.read(strings.TrimPrefix(path, filepath.Dir(root)), file)
	})
	if err != nil || len(r) == 0 {
		t.Fatalf("%s has %d lines: %v", root, len(r), err)
	}
	return r.sorted()
}

// mixTrouble returns hours of logs of two nodes, in which the catalog's examples come in bursts and programs restart.
func mixTrouble(random *rand.Rand) recording {
	type example struct{ component, line string }
	examples := []example{{"kube-apiserver", "W0310 09:00:00.000000       1 " + rejected}}
	for _, rule := range catalog.Builtin().Rules() {
		for _, e := range rule.Examples {
			if klogTime.MatchString(e.Line) || strings.HasPrefix(e.Line, `{"level"`) {
				examples = append(examples, example{append(slices.Clone(rule.Components), "kube-apiserver")[0], e.Line})
			}
		}
	}
	var r recording
	add := func(node int, at time.Time, e example) {
		text := klogTime.ReplaceAllLiteralString(e.line, e.line[:1]+at.Format(klogLayout))
		text = isoTime.ReplaceAllLiteralString(text, at.Format(time.RFC3339Nano))
		r = append(r, logLine{file: fmt.Sprintf("nodes/cp%d/%s.log", node, e.component), at: at, text: text + "\n"})
	}
	upTo := func(most time.Duration) time.Duration {
		return time.Duration(random.Int64N(most.Milliseconds())) * time.Millisecond
	}
	began := time.Date(2026, time.March, 10, 9, 0, 0, 0, time.UTC)
	for range 40 {
		e := examples[random.IntN(len(examples))]
		node := random.IntN(2)
		at := began.Add(upTo(3 * time.Hour))
		pace := []time.Duration{time.Second, 20 * time.Second, 5 * time.Minute}[random.IntN(3)]
		for range 1 + random.IntN(50) {
			at = at.Add(upTo(pace))
			add(node, at, e)
		}
	}
	for range 6 {
		node := random.IntN(2)
		at := began.Add(upTo(3 * time.Hour))
		if random.IntN(2) == 0 {
			add(node, at, example{"kube-apiserver", "I0310 09:00:00.000000       1 " + stopping})
		}
		add(node, at.Add(upTo(6*time.Minute)), example{"kube-apiserver", "I0310 09:00:00.000000       1 server.go:150] Version: v1.34.3"})
	}
	return r.sorted()
}
