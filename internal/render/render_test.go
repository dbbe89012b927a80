package render

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// expectText ignores where lines were wrapped.
func expectText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func render(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	must(t, write(&out))
	return out.String()
}

func textOf(t testing.TB, r *report.Report) string {
	t.Helper()
	return render(t, func(w io.Writer) error { return Text(w, r, TextOptions{Details: true}) })
}

func everyOutput(t testing.TB, r *report.Report) string {
	t.Helper()
	return briefOf(t, r) + textOf(t, r) + jsonOf(t, r) + pageOf(t, r)
}

func expectGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	if got != string(want) {
		t.Errorf("the report differs from %s; if that is meant, run this test with -update:\n%s", path, got)
	}
}

func briefOf(t testing.TB, r *report.Report) string {
	t.Helper()
	return render(t, func(w io.Writer) error { return Text(w, r, TextOptions{}) })
}

func TestTextTellsEachIncident(t *testing.T) {
	r := reporttest.Read(t, "quorum-loss-default/*.log*")
	brief := briefOf(t, r)
	expectText(t, brief, "etcd had no leader for 15.4 s", "Slow disk on m0: etcd's disk", "webhook pods-m-fail.lab.test failed", "traces are off")
	expectGolden(t, "quorum-loss-default.txt", brief)
	for _, finding := range r.Findings {
		expectText(t, textOf(t, r), finding.Title, finding.NextStep)
	}
}

func TestFixturesFitTheScreen(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/versions/*.log")
	must(t, err)
	for _, path := range append(paths, "quorum-loss-v2/*.log*") {
		for line := range strings.Lines(textOf(t, reporttest.Read(t, strings.TrimPrefix(path, "../../testdata/")))) {
			// A long URL is kept whole, so that it can be copied.
			if width(line) > screenWidth+1 && len(strings.Fields(line)) > 1 {
				t.Errorf("%s: a line is too long: %s", path, line)
			}
		}
	}
}

func FuzzLogTextStaysText(f *testing.F) {
	for _, text := range []string{
		"", "\x1b[2J\x1b]0;title\a\u009b\r\n\b", "\u202egpj.exe\u2066\u2028\u200b", "\xff\xc0\xe2\x80",
		`"></script><script>alert(1)</script><img src=x>{{.}}%s`, strings.Repeat("é\xff", 600),
	} {
		f.Add(text, morning.Unix(), int64(2*time.Second))
	}
	f.Add("undated", time.Time{}.Unix(), int64(time.Second))
	f.Add("far", int64(1e12), int64(0))
	f.Add("the margin reaches the epoch", int64(2), int64(time.Second))
	f.Add("past the end of time", int64(7e9-1), int64(time.Hour))
	tags := regexp.MustCompile(`<[a-zA-Z/!]`)
	f.Fuzz(func(t *testing.T, text string, unix, took int64) {
		when, length := time.Unix(unix, 0).UTC(), time.Duration(took)%(24*time.Hour)
		r := reporttest.EveryEvent(text, when, length)
		all := everyOutput(t, r)
		if i := strings.IndexFunc(all, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 || !utf8.ValidString(all) {
			t.Fatalf("the output is not printable: %q", all[max(i-40, 0):min(i+40, len(all))])
		}
		expect(t, "valid JSON", json.Valid([]byte(jsonOf(t, r))), true)
		page := pageOf(t, r)
		expect(t, "a value was refused by the template", strings.Contains(page, "ZgotmplZ") && !strings.Contains(text, "ZgotmplZ"), false)
		if strings.Contains(text, "<") {
			harmless := reporttest.EveryEvent(strings.ReplaceAll(text, "<", "("), when, length)
			expect(t, "tags", len(tags.FindAllString(page, -1)), len(tags.FindAllString(pageOf(t, harmless), -1)))
		}
	})
}

func TestColourOnlyAddsEscapes(t *testing.T) {
	r := reporttest.Read(t, "quorum-loss-v2/*.log*")
	coloured := render(t, func(w io.Writer) error { return Text(w, r, TextOptions{Colour: true, Details: true}) })
	expectText(t, coloured, "\x1b[1;31mCRITICAL \x1b[0m")
	expect(t, "without escapes", regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, ""), textOf(t, r))
}

// A change to the golden file is a change to a public contract.
func TestJSONShape(t *testing.T) {
	expectGolden(t, "every-event.json", jsonOf(t, reporttest.EveryEvent("x", morning, 6*time.Second)))
	if empty := jsonOf(t, reporttest.Empty()); strings.Contains(empty, "null") {
		t.Errorf("an empty list is null:\n%s", empty)
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	must(t, reader.Close())
	r := reporttest.Empty()
	for _, err := range []error{Text(closed, r, TextOptions{}), JSON(closed, r), HTML(closed, r)} {
		expect(t, "a closed pipe", errors.Is(err, io.ErrClosedPipe), true)
	}
}

var morning = time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)

func jsonOf(t testing.TB, r *report.Report) string {
	t.Helper()
	return render(t, func(w io.Writer) error { return JSON(w, r) })
}

func pageOf(t testing.TB, r *report.Report) string {
	t.Helper()
	return render(t, func(w io.Writer) error { return HTML(w, r) })
}

func TestWaterfallPlacesItsSteps(t *testing.T) {
	step := report.Step{Offset: report.Seconds(2 * time.Second), Duration: report.Seconds(5 * time.Second)}
	w := view{&report.Report{}}.waterfall(report.Trace{Duration: report.Seconds(10 * time.Second), Steps: []report.Step{step}})
	expect(t, "the bar", w.Bars[0].bar, bar{X: 20, Width: 50, Height: 100})
}

func TestCloseUpIsDrawnFirst(t *testing.T) {
	r := reporttest.EveryEvent("x", morning, time.Second)
	closeUp := report.Chart{Axis: report.Period{Start: morning.Add(-10 * time.Second), End: morning.Add(40 * time.Second)}, IsCloseUp: true}
	closeUp.Lanes = r.Charts[0].Lanes
	r.Charts = []report.Chart{closeUp, r.Charts[0]}
	expectText(t, pageOf(t, r), "Close-up, from 09:59:50 to 10:00:40", ">10:00:10</text>", "The whole time")
}
