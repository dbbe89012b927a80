package export_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// served feeds each file to a parser of its own, as serve does: in chunks that end anywhere, and with
// a new parser taking over after every few of them.
func served(t *testing.T, files map[string]string, componentOf func(name string) parser.Component) totals {
	t.Helper()
	const chunkSize, chunksPerRun = 4001, 5
	now := time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)
	counts := collector.New(collector.Options{})
	reader := facts.NewReader(facts.Options{}, counts)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := []byte(files[name])
		source := reader.Source(name, componentOf(name))
		options := parser.Options{Component: componentOf(name), Date: now}
		replaying := false
		observe := func(event parser.Event) {
			if !replaying {
				source.Observe(event)
			}
		}
		options.Exports = &export.Live{}
		p := parser.New(options, observe)
		for start := 0; start < len(text); start += chunkSize {
			end := min(start+chunkSize, len(text))
			_, _ = p.Write(text[start:end])
			if start/chunkSize%chunksPerRun != chunksPerRun-1 {
				continue
			}
			state := p.State()
			unsettled := text[end-int(p.Unsettled()) : end]
			options.Exports = &export.Live{}
			p = parser.New(options, observe)
			replaying = true
			_, _ = p.Write(unsettled)
			replaying = false
			p.Restore(state)
		}
		p.Close()
	}
	reader.Finish()
	return totalsOf(t, counts)
}

func unnamed(string) parser.Component { return parser.UnknownComponent }

func TestEveryLiveShapeGivesThePlainLogsTotals(t *testing.T) {
	for shape, w := range exporttest.Forms {
		if !w.Live {
			continue
		}
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			logs := logsOf(shape)
			want := served(t, filesOfLogs(t, w, textLines(textOf), logs), identity.OfPath)
			if want.sum("kubelog_traces_total")+want.sum("kubelog_audit_requests_total") < 20 {
				t.Fatal("the plain logs show too little to compare")
			}
			if w.Anonymous {
				served(t, filesOfLogs(t, w, w.Write, logs), identity.OfPath).check(t, want)
			} else {
				served(t, map[string]string{"export": w.Write(w.Held(interleaved(t, logs...)))}, unnamed).check(t, want)
			}
		})
	}
}

// parse returns the records that a parser counts by emitter and component, and its faults.
func parse(text string) (records map[string]uint64, faults []parser.Fault) {
	records = map[string]uint64{}
	p := parser.New(parser.Options{Exports: &export.Live{}}, func(event parser.Event) {
		switch e := event.(type) {
		case *parser.Tally:
			records[e.Emitter+" "+string(e.Component)] += e.Records[parser.Warning]
		case *parser.Malformed:
			faults = append(faults, e.Fault)
		}
	})
	for chunk := range slices.Chunk([]byte(text), 64<<10) {
		_, _ = p.Write(chunk)
	}
	p.Close()
	return records, faults
}

func TestABatchMayOutgrowOtherLines(t *testing.T) {
	line := exporttest.Lines(aLine, "kube-apiserver", "kube-apiserver-1")[0]
	line.Text = aLine + strings.Repeat(" x", 50_000)
	batch := func(records int) string {
		return strings.ReplaceAll(exporttest.Forms["OTLP"].Write(slices.Repeat([]labLine{line}, records)), "\n", "") + "\n"
	}
	const emitter = "kube-apiserver-1 kube-apiserver"
	records, faults := parse(batch(30))
	if records[emitter] != 30 || len(faults) > 0 {
		t.Errorf("got %v and the faults %v", records, faults)
	}
	fitting := export.MaxRecord / len(line.Text)
	records, faults = parse(batch(fitting+10) + batch(1))
	if got := int(records[emitter]); got < fitting || got > fitting+1 || !slices.Equal(faults, []parser.Fault{parser.LineTooLong}) {
		t.Errorf("past the limit, got %v and the faults %v", records, faults)
	}
}

func TestOtherProgramsAndTheirFurtherLinesAreNotServed(t *testing.T) {
	const at = "2026-03-10T09:00:01.000000+00:00 "
	records, faults := parse(at + "kube-scheduler-0a1b " + aLine + "\n" +
		at + "cloud-controller-manager-0a1b " + aLine + "\nTrace[1]: [1s] [1s] END\n" +
		`{"category":"kube-apiserver","properties":{"log":"` + aLine + `"}}{"category":` + "\n")
	want := map[string]uint64{"kube-scheduler-0a1b kube-scheduler": 1, "kube-apiserver kube-apiserver": 1}
	if !maps.Equal(records, want) || !slices.Equal(faults, []parser.Fault{parser.BadFrame}) {
		t.Errorf("got %v and the faults %v", records, faults)
	}
}

func TestStreamsThatComeAndGoKeepTheirComponent(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "2026-03-10T09:00:01.000000+00:00 kube-scheduler-%04x %s\n", i, aLine)
	}
	if records, _ := parse(text.String()); records["kube-scheduler-00c7 kube-scheduler"] != 1 {
		t.Errorf("the last stream is not among %v", records)
	}
}
