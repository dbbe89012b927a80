package tailer

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-kit/log"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

const (
	apiserverDir = "kube-system_kube-apiserver-a_1/kube-apiserver/"
	live         = apiserverDir + "0.log"
)

// world is a directory and a tailer that moves only when the test steps it.
type world struct {
	t      *testing.T
	dir    string
	config Config
	tailer *Tailer
	// text has the bytes of all sources, with "|" for each End.
	text, preview, recalled strings.Builder
	faults                  []readfault.Reason
	positions               map[string]Position
	statuses                map[string]Status
	log                     bytes.Buffer
}

func newWorld(t *testing.T, patterns ...string) *world {
	w := &world{t: t, dir: t.TempDir(), positions: map[string]Position{}, statuses: map[string]Status{}}
	w.config = Config{
		Start: StartBeginning, Logger: log.NewLogfmtLogger(&w.log), Timing: Timing{Scan: 1, Retry: time.Hour},
	}
	if len(patterns) == 0 {
		w.config.PodsDir = w.dir
	}
	for _, pattern := range patterns {
		w.config.Files = append(w.config.Files, NamedFile{Pattern: w.path(pattern)})
	}
	t.Cleanup(w.stop)
	return w
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) append(name, text string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	file, err := os.OpenFile(w.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	w.must(err)
	_, err = file.WriteString(text)
	w.must(err)
	w.must(file.Close())
}

func (w *world) read(name string) string {
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

func (w *world) rename(from, to string) { w.must(os.Rename(w.path(from), w.path(to))) }
func (w *world) remove(name string)     { w.must(os.RemoveAll(w.path(name))) }

func (w *world) compress(name string) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(w.read(name)))
	w.must(writer.Close())
	w.append(name+".gz", packed.String())
	w.remove(name)
}

// rotate renames the live file, and starts the next with text.
func (w *world) rotate(suffix, text string) {
	w.rename(live, live+suffix)
	w.append(live, text)
}

func (w *world) start() {
	w.t.Helper()
	var err error
	w.tailer, err = New(w.config)
	w.must(err)
	w.tailer.Attach(w)
}

// stop leaves the positions for the next start, as a kill does.
func (w *world) stop() {
	if w.tailer != nil {
		for _, f := range w.tailer.followers {
			f.stop()
		}
	}
	w.tailer = nil
	w.config.Saved = map[string]SavedSource{}
	for id, position := range w.positions {
		w.config.Saved[id] = SavedSource{Position: position, Stale: true}
	}
}

func (w *world) setTiming(change func(*Timing)) {
	change(&w.config.Timing)
	for _, f := range w.tailer.followers {
		f.timing = w.config.Timing
	}
}

// expect lets the tailer do all it can, and checks what it gave since the last call.
func (w *world) expect(text string, faults ...readfault.Reason) {
	w.t.Helper()
	if w.tailer == nil {
		w.start()
	}
	for _, f := range w.tailer.discover() {
		f.attach(w.Open(f.source))
	}
	w.tailer.markSuperseded()
	for _, id := range slices.Sorted(maps.Keys(w.tailer.followers)) {
		f := w.tailer.followers[id]
		f.drain(w.t.Context())
		if f.isOver() {
			f.close()
			f.stop()
		}
	}
	if w.text.String() != text || !slices.Equal(w.faults, faults) {
		w.t.Fatalf("got %q and %v, want %q and %v\n%s", w.text.String(), w.faults, text, faults, &w.log)
	}
	w.text.Reset()
	w.faults = nil
}

func (w *world) expectReading(want int) {
	w.t.Helper()
	got := 0
	for _, status := range w.statuses {
		if status.Reading {
			got++
		}
	}
	if got != want {
		w.t.Errorf("%d sources are being read, want %d", got, want)
	}
}

func (w *world) Open(source Source) Consumer  { return consumer{world: w, id: source.ID} }
func (w *world) Fault(fault readfault.Reason) { w.faults = append(w.faults, fault) }

type consumer struct {
	*world
	id string
}

func (c consumer) Recall(lines io.Reader, _ time.Time) { _, _ = io.Copy(&c.recalled, lines) }

func (c consumer) Preview(chunk Chunk)  { c.preview.Write(chunk.Data) }
func (c consumer) End()                 { c.text.WriteString("|") }
func (c consumer) Report(status Status) { c.statuses[c.id] = status }

func (c consumer) Consume(chunk Chunk) {
	c.text.Write(chunk.Data)
	position := *chunk.Position
	position.Offset += int64(len(chunk.Data))
	c.positions[c.id] = position
}

func (c consumer) Close() {
	delete(c.positions, c.id)
	delete(c.statuses, c.id)
}
