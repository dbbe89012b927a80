package export_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// FuzzExport checks that no input crashes a reader, and that sorting invents no entry and loses none but copies.
func FuzzExport(f *testing.F) {
	lines := interleaved(f, labLogs[0])
	trace := slices.IndexFunc(lines, func(l labLine) bool { return l.Text[0] == 'T' })
	sample := slices.Concat(lines[trace-1:trace+3], interleaved(f, labLogs[2])[:1])
	for _, w := range exporttest.Forms {
		f.Add([]byte(w.Write(w.Held(sample))))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		var unwrapper export.Live
		for line := range bytes.Lines(file) {
			unwrapper.Unwrap(line, func(*parser.Entry) {})
		}
		format := export.Detect(file)
		if format == nil {
			return
		}
		lastLine := int64(bytes.Count(file, []byte("\n")) + 1)
		read := map[string]int{}
		_ = format.Read("", bytes.NewReader(file), func(e *export.Entry) error {
			if e.Line < 1 || e.Line > lastLine {
				t.Errorf("an entry on line %d of %d", e.Line, lastLine)
			}
			if !e.Foreign {
				read[string(e.Text)]++
			}
			return nil
		})
		sorted := map[string]int{}
		for _, texts := range replay(t, export.NewSorter(), string(file)).texts {
			for _, text := range texts {
				sorted[text]++
			}
		}
		for text, n := range read {
			if sorted[text] < 1 || sorted[text] > n {
				t.Errorf("%q was read %d times and replayed %d times", text, n, sorted[text])
			}
		}
		if len(sorted) != len(read) {
			t.Errorf("read %d texts, replayed %d", len(read), len(sorted))
		}
	})
}
