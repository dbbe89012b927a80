package export_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// seconds returns a record of a stream for each second from first to last, counted from 09:00.
func seconds(stream string, first, last int) []labLine {
	var lines []labLine
	for second := first; second <= last; second++ {
		at := time.Date(2026, time.March, 10, 9, 0, second, 0, time.UTC)
		text := fmt.Sprintf("W%s       1 a.go:1] text", at.Format("0102 15:04:05.000000"))
		lines = append(lines, labLine{Pod: "kube-apiserver-" + stream, Time: at, Text: text})
	}
	return lines
}

// passed returns how many of the lines count as new.
func passed(live *export.Live, lines []labLine) (n int) {
	for line := range strings.Lines(exporttest.Forms["EKS logs tail"].Write(lines)) {
		live.Unwrap([]byte(strings.TrimSpace(line)), func(*parser.Entry) { n++ })
	}
	return n
}

func TestAReplayCountsOnlyWhatIsNew(t *testing.T) {
	const many = 40_000
	wrongClock := seconds("a", 0, 0)
	wrongClock[0].Time = time.Now().AddDate(5, 0, 0)
	for name, c := range map[string]struct {
		before, after    []labLine
		newFile, restart bool
		want             int
	}{
		"from the same start":      {before: seconds("a", 0, 9), after: seconds("a", 0, 12), newFile: true, want: 3},
		"of one entry":             {before: seconds("a", 0, 0), after: seconds("a", 0, 0), newFile: true},
		"from before the start":    {before: seconds("a", 5, 9), after: seconds("a", 0, 12), newFile: true, want: 3},
		"with a stream long gone":  {before: seconds("a", 5, 9), after: seconds("b", 0, 4), newFile: true},
		"after a restart":          {before: seconds("a", 0, 9), after: seconds("a", 2, 12), newFile: true, restart: true, want: 3},
		"appended after a restart": {before: seconds("a", 0, 9), after: seconds("a", 0, 12), restart: true, want: 3},
		"appended from the middle": {before: seconds("a", 0, 9), after: seconds("a", 6, 12), want: 3},
		"longer than the memory":   {before: seconds("a", 0, many), after: seconds("a", 5, many+3), newFile: true, want: 3},

		"no replay: a stream that lags": {
			before: slices.Concat(seconds("a", 0, 9), seconds("b", 0, 2)), after: seconds("b", 3, 5), newFile: true, restart: true, want: 3,
		},
		"no replay: late after a rotation": {
			before: slices.Concat(seconds("a", 0, 2), seconds("a", 6, 9)), after: seconds("a", 3, 5), newFile: true, want: 3,
		},
		"no replay: late after a restart": {before: seconds("a", 6, 9), after: seconds("a", 3, 5), restart: true, want: 3},
		"no replay: equal lines":          {before: seconds("a", 0, 0), after: slices.Repeat(seconds("a", 0, 0), 3), want: 3},
		"no replay: after a wrong clock": {
			before: slices.Concat(seconds("a", 0, 2), wrongClock), after: seconds("a", 3, 5), newFile: true, restart: true, want: 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := &export.Live{}
			if got := passed(live, c.before); got != len(c.before) {
				t.Fatalf("at first, %d of %d counted", got, len(c.before))
			}
			if c.restart {
				marks := live.Marks()
				live = &export.Live{}
				live.Restore(marks)
			}
			if c.newFile {
				live.BeginAgain()
			}
			if got := passed(live, c.after); got != c.want {
				t.Errorf("%d counted, want %d", got, c.want)
			}
		})
	}
}
