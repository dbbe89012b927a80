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
	container string
	records   []string
}

// logFile is an input on disk.
type logFile struct {
	path string
	size int64
	// sourceFlag makes serve follow it.
	sourceFlag string
	// podsDir is set for the log of a pod.
	podsDir string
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

// dense mixes a fixture's records as the logs of real 1.28 clusters under load
// had them: a trace in every 1,230 bytes, and a webhook failure for every 16 traces.
func dense(b *testing.B) input {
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
	return input{container: "kube-apiserver", records: mixed}
}

// quorumLoss restores the 40,000 lines that the fixture of a quorum loss was trimmed of.
func quorumLoss(b *testing.B) input {
	var all []string
	for _, record := range records(b, "quorum-loss-default/kube-apiserver.log.gz") {
		copies := 1
		if strings.Contains(record, "watch chan error") {
			copies = 270
		}
		all = append(all, slices.Repeat([]string{record}, copies)...)
	}
	return input{container: "kube-apiserver", records: all}
}

func apiserverJSON(b *testing.B) input {
	return input{container: "kube-apiserver", records: records(b, "versions/kube-apiserver-1.34.3-v2-json.log")}
}

func etcdJSON(b *testing.B) input {
	return input{container: "etcd", records: records(b, "quorum-loss-default/etcd.log")}
}

// unexplained is a flood of errors that no rule knows. No two lines of a round are the same.
func unexplained() input {
	const lines = 20_000
	messages := []string{
		`"Gadget could not be polished" err="gadgets.example.com \"gadget-%d\" is out of wax" attempt=%d`,
		`error sorting widgets/default/widget-%d: the shelf at 10.0.%d.7:8443 is full`,
		`"Unhandled Error" err="sprocket %d slipped after %dms" logger="UnhandledError"`,
	}
	start := time.Date(2026, time.December, 25, 10, 0, 0, 0, time.UTC)
	in := input{container: "kube-apiserver"}
	for i := range lines {
		at := start.Add(time.Duration(i) * time.Millisecond)
		message := fmt.Sprintf(messages[i%len(messages)], i, i%250)
		in.records = append(in.records, strings.TrimSpace(harness.KlogLine('E', at, "workshop.go:42", message))+"\n")
	}
	return in
}

// write makes a pod log tree with at least size bytes in CRI form.
func (in input) write(b *testing.B, size int64) logFile {
	// Whole multiples of 25 hours leave the minutes and the last digits of epoch times alone. Past 50 years it starts over.
	return in.writeRounds(b, size, func(roundsLeft int) time.Duration { return time.Duration(roundsLeft%17000) * 25 * time.Hour })
}

// writeRecent dates every round in the last two hours. Of a backlog that is older than a day, serve makes no conditions.
func (in input) writeRecent(b *testing.B, size int64) logFile {
	lastHour := time.Now().Add(-time.Hour).Truncate(time.Hour)
	return in.writeRounds(b, size, func(int) time.Duration { return fixtureHour(10).Sub(lastHour) })
}

func (in input) writeRounds(b *testing.B, size int64, shift func(roundsLeft int) time.Duration) logFile {
	var round strings.Builder
	clock := harness.LineClock(2026)
	for line := range strings.Lines(strings.Join(in.records, "")) {
		fmt.Fprintf(&round, "%s stderr F %s", clock([]byte(line)).Add(123*time.Nanosecond).UTC().Format(time.RFC3339Nano), line)
	}
	podsDir := b.TempDir()
	path := filepath.Join(podsDir, "kube-system_"+in.container+"-a_0a1b", in.container, "0.log")
	last := int(size) / round.Len()
	written := writeParts(b, path, last+1, func(n int) string { return earlier(shift(last - n)).Replace(round.String()) })
	return logFile{path: path, size: written, sourceFlag: "--source.pods-dir=" + podsDir, podsDir: podsDir}
}

// writeParts writes part(0) to part(parts-1) to a new file.
func writeParts(b *testing.B, path string, parts int, part func(n int) string) (size int64) {
	harness.Must(b, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	harness.Must(b, err)
	out := bufio.NewWriterSize(file, 1<<20)
	for n := range parts {
		written, err := out.WriteString(part(n))
		harness.Must(b, err)
		size += int64(written)
	}
	harness.Must(b, out.Flush())
	// Otherwise the kernel writes it out during the measurement.
	harness.Must(b, file.Sync())
	harness.Must(b, file.Close())
	return size
}

func fixtureHour(hour int) time.Time {
	return time.Date(2026, time.December, 25, hour, 0, 0, 0, time.UTC)
}

// earlier moves the fixtures back by whole hours.
func earlier(shift time.Duration) *strings.Replacer {
	var pairs []string
	for _, hour := range []int{9, 10} {
		from := fixtureHour(hour)
		for _, layout := range []string{"2006-01-02T15:", "02-Jan-2006 15:", "0102 15:", "(15:"} {
			pairs = append(pairs, from.Format(layout), from.Add(-shift).Format(layout))
		}
	}
	const epochPrefix = 179819 // in units of 10,000 seconds
	return strings.NewReplacer(append(pairs, fmt.Sprint(`"ts":`, epochPrefix), fmt.Sprint(`"ts":`, epochPrefix-int(shift.Seconds())/10000))...)
}
