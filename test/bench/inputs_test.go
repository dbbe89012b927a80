package bench

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// input is a log that repeats one round of records, each round at a later time.
type input struct {
	name, container string
	records         []string
	// peer is set if the mtail program covers it.
	peer bool
}

func inputs(b *testing.B) []input {
	return []input{
		{"a_ordinary", "kube-apiserver", ordinary(b), true},
		{"b_flood", "kube-apiserver", flood(b), true},
		{"c_json", "kube-apiserver", records(b, "versions/kube-apiserver-1.34.3-v2-json.log"), false},
		{"d_etcd", "etcd", records(b, "quorum-loss-default/etcd.log"), false},
	}
}

// records returns a fixture with each trace block as one element.
func records(b *testing.B, name string) []string {
	text := string(harness.ReadFile(b, harness.Root(b, "testdata", name)))
	if strings.HasSuffix(name, ".gz") {
		content, err := gzip.NewReader(strings.NewReader(text))
		harness.Must(b, err)
		plain, err := io.ReadAll(content)
		harness.Must(b, err)
		text = string(plain)
	}
	var all []string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "Trace[") {
			all[len(all)-1] += line
		} else {
			all = append(all, line)
		}
	}
	return all
}

// ordinary mixes a fixture's records as the logs of real 1.28 clusters under load
// had them: a trace in every 1,230 bytes, and a webhook failure for every 16 traces.
func ordinary(b *testing.B) []string {
	const bytesPerTrace, tracesPerFailure = 1230, 16
	var traces, failures, others []string
	for _, record := range records(b, "versions/kube-apiserver-1.29.4-default.log") {
		switch {
		case strings.Contains(record, "Trace["):
			traces = append(traces, record)
		case strings.Contains(record, "Failed calling webhook"):
			failures = append(failures, record)
		case strings.HasPrefix(record, "I") && !strings.Contains(record, "Version:"):
			others = append(others, record)
		}
	}
	var mixed []string
	size, next := 0, 0
	add := func(record string) { mixed, size = append(mixed, record), size+len(record) }
	for i, trace := range traces {
		if add(trace); i%tracesPerFailure == 0 {
			add(failures[i])
		}
		for ; size < (i+1)*bytesPerTrace; next++ {
			add(others[next%len(others)])
		}
	}
	return mixed
}

// flood restores the 40,000 lines that the fixture of a quorum loss was trimmed of.
func flood(b *testing.B) []string {
	var all []string
	for _, record := range records(b, "quorum-loss-default/kube-apiserver.log.gz") {
		copies := 1
		if strings.Contains(record, "watch chan error") {
			copies = 270
		}
		all = append(all, slices.Repeat([]string{record}, copies)...)
	}
	return all
}

// write makes a pod log tree with at least size bytes in CRI form.
func (in input) write(b *testing.B, size int64) (podsDir, path string, written int64) {
	var round strings.Builder
	clock := harness.LineClock(2026)
	for line := range strings.Lines(strings.Join(in.records, "")) {
		fmt.Fprintf(&round, "%s stderr F %s", clock([]byte(line)).Add(123*time.Nanosecond).UTC().Format(time.RFC3339Nano), line)
	}
	podsDir = b.TempDir()
	path = filepath.Join(podsDir, "kube-system_"+in.container+"-a_1", in.container, "0.log")
	harness.Must(b, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	harness.Must(b, err)
	out := bufio.NewWriterSize(file, 1<<20)
	for ago := int(size) / round.Len(); ago >= 0; ago-- {
		n, err := earlier(ago).WriteString(out, round.String())
		harness.Must(b, err)
		written += int64(n)
	}
	harness.Must(b, out.Flush())
	harness.Must(b, file.Close())
	return podsDir, path, written
}

// earlier moves the fixtures back by whole multiples of 25 hours, which leaves
// the minutes and the last digits of epoch times alone. Past 50 years it starts over.
func earlier(rounds int) *strings.Replacer {
	shift := time.Duration(rounds%17000) * 25 * time.Hour
	var pairs []string
	for _, hour := range []int{9, 10} {
		from := time.Date(2026, time.December, 25, hour, 0, 0, 0, time.UTC)
		for _, layout := range []string{"2006-01-02T15:", "02-Jan-2006 15:", "0102 15:", "(15:"} {
			pairs = append(pairs, from.Format(layout), from.Add(-shift).Format(layout))
		}
	}
	const epochPrefix = 179819 // in units of 10,000 seconds
	return strings.NewReplacer(append(pairs, fmt.Sprint(`"ts":`, epochPrefix), fmt.Sprint(`"ts":`, epochPrefix-int(shift.Seconds())/10000))...)
}
