package export_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// labLine is a line of a real log, as a log store receives it.
type labLine struct {
	component, pod string
	time           time.Time
	text           string
}

func (l labLine) isAudit() bool { return strings.HasPrefix(l.text, `{"kind":"Event"`) }

// labLog is one program's log.
type labLog struct {
	path, component, pod string
	// stride, if set, keeps only every so many lines, to keep the tests quick.
	stride int
}

// The two apiservers have the same times and trace IDs, so only their names keep them apart.
var labLogs = []labLog{
	{path: "audit/1.33.4/kube-apiserver.log.gz", component: "kube-apiserver", pod: "kube-apiserver-0a1b"},
	{path: "audit/1.33.4/kube-apiserver.log.gz", component: "kube-apiserver", pod: "kube-apiserver-2c3d"},
	{path: "audit/1.33.4/audit.log.gz", component: "kube-apiserver", pod: "kube-apiserver-2c3d", stride: 7},
	{path: "quorum-loss-v2/kube-scheduler.log", component: "kube-scheduler", pod: "kube-scheduler-4e5f"},
}

var labEtcd = labLog{path: "audit/1.33.4/etcd.log", component: "etcd", pod: "etcd-6a7b"}

func (l labLog) text(t testing.TB) string {
	t.Helper()
	file, err := os.Open(filepath.Join("../../testdata", l.path))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(l.path, ".gz") {
		r, err = gzip.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// lines gives a line without a time of its own, such as a step of a trace, that of the line before.
func (l labLog) lines(t testing.TB) []labLine {
	t.Helper()
	var lines []labLine
	var at time.Time
	for i, text := range strings.Split(strings.TrimSuffix(l.text(t), "\n"), "\n") {
		if l.stride > 0 && i%l.stride != 0 {
			continue
		}
		if own := timeOfLine(text); !own.IsZero() {
			at = own
		}
		lines = append(lines, labLine{component: l.component, pod: l.pod, time: at, text: text})
	}
	return lines
}

func timeOfLine(text string) time.Time {
	const klogStampEnd = len("I1225 10:06:34.726946")
	if strings.HasPrefix(text, "{") {
		var record struct {
			TS             any
			StageTimestamp time.Time
		}
		_ = json.Unmarshal([]byte(text), &record)
		switch ts := record.TS.(type) {
		case string:
			at, _ := time.Parse(time.RFC3339, ts)
			return at
		case float64:
			return time.UnixMicro(int64(ts * 1000)).UTC()
		}
		return record.StageTimestamp
	}
	if len(text) < klogStampEnd {
		return time.Time{}
	}
	at, _ := time.Parse("2006 0102 15:04:05.000000", "2026 "+text[1:klogStampEnd])
	return at
}

// interleaved returns the lines of several logs, oldest first.
func interleaved(t testing.TB, logs ...labLog) []labLine {
	t.Helper()
	var lines []labLine
	for _, log := range logs {
		lines = append(lines, log.lines(t)...)
	}
	slices.SortStableFunc(lines, func(a, b labLine) int { return a.time.Compare(b.time) })
	return lines
}

// orders are those that exports come in. Each takes lines that are oldest first.
var orders = map[string]func([]labLine) []labLine{
	"oldest first": slices.Clone[[]labLine],
	"newest first": func(lines []labLine) []labLine {
		lines = slices.Clone(lines)
		slices.Reverse(lines)
		return lines
	},
	"shuffled": func(lines []labLine) []labLine {
		lines = slices.Clone(lines)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return lines
	},
}
