package export_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
)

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

func (l labLog) lines(t testing.TB) []labLine {
	t.Helper()
	var lines []labLine
	for i, line := range exporttest.Lines(l.text(t), l.component, l.pod) {
		if l.stride == 0 || i%l.stride == 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// interleaved returns the lines of several logs, oldest first.
func interleaved(t testing.TB, logs ...labLog) []labLine {
	t.Helper()
	var lines []labLine
	for _, log := range logs {
		lines = append(lines, log.lines(t)...)
	}
	slices.SortStableFunc(lines, func(a, b labLine) int { return a.Time.Compare(b.Time) })
	return lines
}

type labLine = exporttest.Line

func compact(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func textsOf(lines []labLine) []string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

func textLines(line func(labLine) string) func([]labLine) string {
	return func(lines []labLine) string {
		var text strings.Builder
		for _, l := range lines {
			text.WriteString(line(l) + "\n")
		}
		return text.String()
	}
}
