package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
)

// replayed is what a Sorter gave out.
type replayed struct {
	// texts and places, which are FILE:LINE, are keyed by the log's name.
	texts, places map[string][]string
	// problems holds the errors of Add.
	problems []string
}

// replay sorts exports that are named 0, 1 and so on.
func replay(t testing.TB, sorter *export.Sorter, files ...string) replayed {
	t.Helper()
	defer sorter.Close()
	got := replayed{texts: map[string][]string{}, places: map[string][]string{}}
	for i, file := range files {
		format := export.Detect([]byte(file))
		if format == nil {
			t.Fatalf("not taken for an export:\n%.300s", file)
		}
		_, err := sorter.Add(fmt.Sprint(i), format, strings.NewReader(file))
		if err != nil {
			got.problems = append(got.problems, err.Error())
		}
	}
	for _, log := range sorter.Logs() {
		for e := range log.Entries {
			got.texts[log.Name] = append(got.texts[log.Name], string(e.Text))
			got.places[log.Name] = append(got.places[log.Name], fmt.Sprintf("%s:%d", e.File, e.Line))
		}
	}
	if err := sorter.Err(); err != nil {
		t.Fatal(err)
	}
	return got
}

func textOf(l labLine) string { return l.Text }

func wantLines(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d is\n%s\nwant\n%s", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
}

func TestShuffledTracesComeBackAsTheyWereWritten(t *testing.T) {
	for _, version := range []string{"1.20.3-default", "1.25.3-default", "1.29.4-default", "1.34.3-vmodule"} {
		t.Run(version, func(t *testing.T) {
			log := labLog{path: "versions/kube-apiserver-" + version + ".log", pod: "kube-apiserver-0a1b"}
			lines := slices.DeleteFunc(interleaved(t, log), func(l labLine) bool { return !strings.Contains(l.Text, "Trace[") })
			// Three files, and many small runs.
			var files []string
			for part := range slices.Chunk(exporttest.Orders["shuffled"](lines), len(lines)/3+1) {
				files = append(files, exporttest.Forms["EKS logs tail"].Write(part))
			}
			sorter := export.NewSorter()
			sorter.SetRunSize(1 << 10)
			wantLines(t, replay(t, sorter, files...).texts["0:kube-apiserver-0a1b"], textsOf(lines))
		})
	}
}

func TestTraceOrderWithinOneMillisecondAndOverMidnight(t *testing.T) {
	want := []string{
		`I0102 00:00:01.300000       1 trace.go:236] Trace[7]: "Patch" url:/a (01-Jan-2026 23:59:59.900) (total time: 1400ms):`,
		`Trace[7]: ["GuaranteedUpdate etcd3" key:/a 700ms (23:59:59.900)`,
		`Trace[7]:  ["Call mutating webhook" webhook:w 99ms (23:59:59.901)]`,
		`Trace[7]:  ---"Txn call completed" 600ms (00:00:00.600)`,
		`Trace[7]:  ---"Retry" 0ms (00:00:00.600)]`,
		`Trace[7]: ["GuaranteedUpdate etcd3" key:/b 700ms (00:00:00.600)`,
		`Trace[7]:  ---"Txn call completed" 699ms (00:00:01.300)]`,
		`Trace[7]: ---"Object stored in database" 0ms (00:00:01.300)`,
		`Trace[7]: [1.4s] [1.4s] END`,
	}
	for shift := range want {
		rotated := slices.Concat(want[shift:], want[:shift])
		slices.Reverse(rotated)
		const prefix = "2026-01-02T00:00:01.300Z "
		wantLines(t, replay(t, export.NewSorter(), prefix+strings.Join(rotated, "\n"+prefix)).texts["0"], want)
	}
}

func TestNewestFirstKeepsTheLinesOfAValueBehindTheirRecord(t *testing.T) {
	lines := exporttest.Lines(`I1225 10:00:00.000000       1 a.go:1] first
E1225 10:00:01.000000       1 a.go:1] "Unhandled Error" err=<
	one
	two
 >
I1225 10:00:02.000000       1 a.go:1] last`, "", "")
	newestFirst := exporttest.Orders["newest first"](lines)
	wantLines(t, replay(t, export.NewSorter(), exporttest.Forms["EKS S3"].Write(newestFirst)).texts["0"], textsOf(lines))
}

func TestBareLinesNewestFirstAreTurnedRound(t *testing.T) {
	lines := slices.DeleteFunc(interleaved(t, labLogs[0]), func(l labLine) bool { return !strings.Contains(l.Text, "Trace[") })
	raw := textLines(textOf)(exporttest.Orders["newest first"](lines))
	wantLines(t, replay(t, export.NewSorter(), raw).texts["0"], textsOf(lines))
}

func TestCopiesCountOnceAcrossFiles(t *testing.T) {
	audit := interleaved(t, labLogs[2])[:40]
	all := exporttest.Forms["AKS storage"].Write(audit)
	admin := strings.ReplaceAll(exporttest.Forms["AKS storage"].Write(audit[10:]), `"kube-audit"`, `"kube-audit-admin"`)
	table := exporttest.Forms["AKS AKSAudit CSV"].Write(audit)
	entry := func(id string) string {
		return `{"insertId":"` + id + `","timestamp":"2026-01-01T00:00:00Z","textPayload":"same",` +
			`"sourceLocation":{"file":"a.go","line":"1"},` +
			`"resource":{"labels":{"component_name":"apiserver"}}}` + "\n"
	}
	const tailed = "2026-03-10T09:00:01.000000+00:00 kube-apiserver-0a " + aLine + "\n"
	overlapping := exporttest.Forms["Loki logcli jsonl"].Write
	scheduler := interleaved(t, labLogs[3])
	for name, c := range map[string]struct {
		files []string
		want  int
	}{
		"overlapping queries":     {files: []string{overlapping(scheduler[3:]), overlapping(scheduler[:6])}, want: len(scheduler)},
		"equal lines in one file": {files: []string{tailed + tailed, tailed + tailed + tailed}, want: 3},
		"AKS categories":          {files: []string{admin, all}, want: 40},
		"AKS tables":              {files: []string{table, table}, want: 40},
		"GKE":                     {files: []string{entry("a") + entry("b") + entry("a"), entry("b")}, want: 2},
	} {
		t.Run(name, func(t *testing.T) {
			got := replay(t, export.NewSorter(), c.files...)
			if len(got.texts) != 1 {
				t.Errorf("got %d logs, want 1", len(got.texts))
			}
			for _, texts := range got.texts {
				if len(texts) != c.want {
					t.Errorf("got %d entries, want %d", len(texts), c.want)
				}
			}
		})
	}
}

func TestPlacesAreThoseOfTheExport(t *testing.T) {
	lines := interleaved(t, labLogs[3])
	for name, w := range exporttest.Forms {
		if w.Holds != nil && !w.Holds(lines[0]) || name == "EKS Lambda" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			file := w.Write(exporttest.Orders["newest first"](lines))
			fileLines := strings.Split(file, "\n")
			got := replay(t, export.NewSorter(), file)
			for log, places := range got.places {
				for i, place := range places {
					var number int
					_, _ = fmt.Sscanf(place, "0:%d", &number)
					// A line that is nested in its record is placed at the member around it.
					around := strings.Join(fileLines[number-1:min(number+16, len(fileLines))], "\n")
					if !strings.Contains(name, "Elastic") && !strings.Contains(name, "GKE logging") {
						around = fileLines[number-1]
					}
					if minute := got.texts[log][i][6:21]; !strings.Contains(around, minute) {
						t.Fatalf("%s does not hold the record of %s:\n%.300s", place, minute, around)
					}
				}
			}
		})
	}
}

func TestSortingLeavesNoFileAndNamesALackOfSpace(t *testing.T) {
	file := exporttest.Forms["EKS S3"].Write(interleaved(t, labLogs[3]))
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	sorter := export.NewSorter()
	sorter.SetRunSize(100)
	replay(t, sorter, file)
	if left, _ := os.ReadDir(directory); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	t.Setenv("TMPDIR", filepath.Join(directory, "absent"))
	sorter = export.NewSorter()
	sorter.SetRunSize(100)
	if problems := replay(t, sorter, file).problems; len(problems) != 1 || !strings.Contains(problems[0], "set TMPDIR") {
		t.Errorf("problems = %q", problems)
	}
}

func TestWritersNeverShareALog(t *testing.T) {
	const most = 10_000
	var file strings.Builder
	for i := range most + 1 {
		fmt.Fprintf(&file, "2026-03-10T09:00:01.000000+00:00 kube-apiserver-%04x %s\n", i, aLine)
	}
	got := replay(t, export.NewSorter(), file.String())
	if len(got.texts) != most || len(got.problems) != 1 || !strings.Contains(got.problems[0], "more than 10000 writers") {
		t.Errorf("got %d logs and the problems %q", len(got.texts), got.problems)
	}
}
