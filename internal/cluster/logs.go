package cluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

// longestFirstLine is the most time that a component takes from its start to its first line.
const longestFirstLine = time.Minute

// fetchedLog is a log with its text, which waits in a temporary file.
type fetchedLog struct {
	Log
	file *os.File
	// size ends with the last whole line.
	size int64
	// first is the time of the first line, or zero if there is none.
	first time.Time
}

// fetchLogs returns a container's logs, oldest first. Its error is one of this machine's.
func (k kubectl) fetchLogs(ctx context.Context, t target, since time.Time) ([]fetchedLog, error) {
	current, err := k.fetchLog(ctx, t, Log{File: t.stem + ".log"}, since)
	if err != nil {
		return nil, err
	}
	isSilent := current.Failure != nil && current.Failure.Kind == NoAnswer
	if isSilent || !t.status.ranBefore(since) {
		return []fetchedLog{current}, nil
	}
	previous, err := k.fetchLog(ctx, t, Log{File: t.stem + ".previous.log", Previous: true}, since)
	if err != nil {
		return []fetchedLog{current}, err
	}
	// While a container waits to be restarted, the kubelet gives its last run as both.
	if previous.size > 0 && previous.size == current.size && previous.first.Equal(current.first) {
		return []fetchedLog{previous}, current.file.Close()
	}
	return []fetchedLog{previous, current}, nil
}

func (k kubectl) fetchLog(ctx context.Context, t target, log Log, since time.Time) (fetchedLog, error) {
	file, err := spool.Create()
	if err != nil {
		return fetchedLog{}, err
	}
	args := []string{"logs", "pod/" + t.pod, "--namespace=" + t.namespace, "--container=" + t.name, "--timestamps"}
	started := t.status.State.started()
	if log.Previous {
		args = append(args, "--previous")
		started = t.status.LastState.started()
	}

	text := &lineWriter{out: file}
	err = k.run(ctx, text, slices.Concat(args, []string{"--since-time=" + since.Format(time.RFC3339)})...)
	if text.err != nil {
		return fetchedLog{}, errors.Join(text.err, file.Close())
	}
	fetched := fetchedLog{Log: log, file: file, size: text.written, first: timeOfLine(text.start)}
	switch {
	case err != nil && text.whole > 0:
		fetched.size = text.whole
		fetched.Failure = &Failure{Kind: Cut, Message: err.Error()}
	case err != nil:
		fetched.size = 0
		fetched.Failure = failureOf(err)
	case text.written > 0 && fetched.first.IsZero():
		// A kubelet that has lost a log says so in place of it, and reports no error.
		said, _, _ := strings.Cut(string(text.start), "\n")
		fetched.size = 0
		fetched.Failure = &Failure{Kind: Refused, Message: said}
	case !started.IsZero():
		fetched.Rotated = k.findRotation(ctx, args, fetched.first, started, since)
	}
	return fetched, nil
}

// findRotation returns when a log begins, if the window began earlier and so did
// the run. The kubelet serves only a log's newest file. A quiet log also has a late
// first line, so this asks for the very first one.
func (k kubectl) findRotation(ctx context.Context, args []string, firstInWindow, started, since time.Time) time.Time {
	isLate := func(first time.Time) bool {
		return first.IsZero() || first.After(since) && first.Sub(started) > longestFirstLine
	}
	if !isLate(firstInWindow) {
		return time.Time{}
	}
	head := &lineWriter{out: io.Discard}
	err := k.run(ctx, head, slices.Concat(args, []string{"--limit-bytes=100"})...)
	first := timeOfLine(head.start)
	switch {
	case err != nil:
		// In doubt, silence must not pass for health.
		return orNow(firstInWindow)
	case isLate(first):
		return orNow(first)
	default:
		return time.Time{}
	}
}

// orNow is for a log with no line at all, which covers no time.
func orNow(first time.Time) time.Time {
	if first.IsZero() {
		return time.Now().UTC()
	}
	return first
}

// timeOfLine reads what --timestamps puts first. It is zero if that is not there.
func timeOfLine(line []byte) time.Time {
	stamp, _, _ := bytes.Cut(line, []byte(" "))
	at, _ := time.Parse(time.RFC3339Nano, string(stamp))
	return at.UTC()
}

// lineWriter notes how a text starts, and where its last whole line ends.
type lineWriter struct {
	out            io.Writer
	start          []byte
	written, whole int64
	err            error
}

func (w *lineWriter) Write(p []byte) (int, error) {
	const kept = 300
	w.start = append(w.start, p[:min(len(p), kept-len(w.start))]...)
	n, err := w.out.Write(p)
	if last := bytes.LastIndexByte(p[:n], '\n'); last >= 0 {
		w.whole = w.written + int64(last) + 1
	}
	w.written += int64(n)
	w.err = err
	return n, err
}
