// Package demo replays a recorded incident into a pod log tree.
//
// The logs are excerpts from a real control plane of three nodes, with Kubernetes
// 1.34 and its audit log, in which the disk of etcd's leader was slowed for a minute.
package demo

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// archive holds nodes/NODE/PROGRAM.log, each after its PROGRAM.previous.log if it has one.
//
//go:embed incident.tar.gz
var archive string

// Archive returns the incident as a .tar.gz that analyze reads.
func Archive() io.Reader { return strings.NewReader(archive) }

// sceneBegins is the time of day from which every line was kept. Before it, the logs hold little but their banners.
const sceneBegins = 13*time.Hour + 37*time.Minute + 5*time.Second

// pod is one program on one node.
type pod struct{ node, program string }

// line is one line of a log, without its runtime's prefix.
type line struct {
	pod
	stream, text string
	// at is its time of day.
	at time.Duration
	// restarts is set for the first line after a restart.
	restarts bool
}

// timeline returns the lines of all logs in order of time.
func timeline() ([]line, error) {
	unpacked, err := gzip.NewReader(Archive())
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(unpacked)
	var lines []line
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.at, b.at) })
			return lines, nil
		}
		var text bytes.Buffer
		if err == nil {
			_, err = text.ReadFrom(files)
		}
		if err != nil {
			return nil, err
		}
		own := linesOf(header.Name, text.String())
		own[0].restarts = len(lines) > 0 && lines[len(lines)-1].pod == own[0].pod && own[0].stream == "stderr"
		lines = append(lines, own...)
	}
}

// linesOf gives an audit log to the apiserver, as its standard output.
func linesOf(file, text string) []line {
	program, _, _ := strings.Cut(path.Base(file), ".")
	var lines []line
	for text := range strings.Lines(text) {
		l := line{pod: pod{node: path.Base(path.Dir(file)), program: program}, stream: "stderr", text: strings.TrimSuffix(text, "\n")}
		var dated string
		if program == "audit" {
			l.program = "kube-apiserver"
			l.stream = "stdout"
			_, dated, _ = strings.Cut(text, `"stageTimestamp"`)
		} else {
			dated, l.text, _ = strings.Cut(l.text, " stderr F ")
		}
		l.at = timeOfDay(timestamp.FindStringSubmatch(dated)[2])
		lines = append(lines, l)
	}
	return lines
}

// timestamp matches a time of day, and the date before it in klog's form, a trace's or RFC 3339.
var timestamp = regexp.MustCompile(`(\d{4} |\d\d-\w{3}-\d{4} |\d{4}-\d\d-\d\dT|\()(\d\d:\d\d:\d\d\.\d+)`)

func timeOfDay(clock string) time.Duration {
	t, _ := time.Parse(time.TimeOnly, clock) // The pattern lets nothing else through.
	return t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))
}

// redate moves every time in a line to the day that began at midnight, which need not be 00:00.
func redate(text string, midnight time.Time) string {
	return timestamp.ReplaceAllStringFunc(text, func(old string) string {
		match := timestamp.FindStringSubmatch(old)
		return midnight.Add(timeOfDay(match[2])).UTC().Format(layoutOf(match[1], match[2]))
	})
}

// layoutOf takes the two groups of timestamp. Each form of date has its own length.
func layoutOf(date, clock string) string {
	const finest = "15:04:05.000000000"
	clockLayout := finest[:min(len(clock), len(finest))]
	for _, dateLayout := range []string{"0102 ", "02-Jan-2006 ", "2006-01-02T"} {
		if len(dateLayout) == len(date) {
			return dateLayout + clockLayout
		}
	}
	// A step of a trace has a parenthesis in place of a date.
	return date + clockLayout
}
