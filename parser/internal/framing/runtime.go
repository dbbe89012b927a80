package framing

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

const dockerStart = `{"log":`

// readCRI reads "TIME STREAM TAGS CONTENT", as containerd and CRI-O write it.
// The first tag is F for a full line or its last part, and P for any other part.
func readCRI(r *Reader, line []byte) bool {
	stamp, rest := cutTimestamp(line)
	if stamp == nil || len(rest) < len("stderr F") {
		return false
	}
	var stream Stream
	switch string(rest[:len("stderr ")]) {
	case "stderr ":
		stream = Stderr
	case "stdout ":
		stream = Stdout
	default:
		return false
	}
	tag := rest[len("stderr ")]
	content, tagEnds := cutFurtherTags(rest[len("stderr F"):])
	r.frame = Frame{
		Kind:    Runtime,
		Damaged: !tagEnds || tag != 'F' && tag != 'P',
		Time:    stamp,
		Stream:  stream,
		Content: bytes.TrimSuffix(content, []byte("\r")),
		Partial: tag == 'P',
	}
	return true
}

// cutFurtherTags takes what follows the first tag's letter. It is not ok if the tag is a longer word.
func cutFurtherTags(rest []byte) (content []byte, ok bool) {
	switch {
	case scan.HasPrefix(rest, " "):
		return rest[1:], true
	case scan.HasPrefix(rest, ":"):
		_, content, _ = scan.CutByte(rest, ' ')
		return content, true
	default:
		return nil, len(scan.TrimEnd(rest)) == 0
	}
}

// WholeStderr stands between the timestamp and the content of nearly every line of a pod's log.
const WholeStderr = " stderr F "

// WholeStderrAt returns the length of the timestamp if line is a CRI frame with
// WholeStderr and no carriage return at its end. Otherwise it returns 0.
func WholeStderrAt(line []byte) int {
	n := usualTimestampLen
	if !hasUsualTimestamp(line) {
		n = timestampLen(line)
	}
	if n == 0 || len(line) < n+len(WholeStderr) || string(line[n:n+len(WholeStderr)]) != WholeStderr || line[len(line)-1] == '\r' {
		return 0
	}
	return n
}

// readDocker reads a record of Docker's json-file driver. Only a line's last part ends in a newline.
func readDocker(r *Reader, line []byte) bool {
	if !scan.HasPrefix(line, dockerStart) {
		return false
	}
	f := Frame{Kind: Runtime}
	o := jsonscan.NewObject(line)
	members := 0
	for o.Next() {
		members++
		switch string(o.Key) {
		case "log":
			f.Content = o.Value
		case "time":
			f.Time = o.Value
		case "stream":
			if string(o.Value) == "stdout" {
				f.Stream = Stdout
			}
		}
	}
	content, final := bytes.CutSuffix(jsonscan.Unescape(&r.content, f.Content), []byte("\n"))
	f.Content = content
	// A record with nothing but the text is a shipper's, which has taken off the newline.
	f.Partial = !final && !r.cut && members > 1
	f.Damaged = !o.Closed && !r.cut
	r.frame = f
	return true
}

// StartsLikeRuntime reports whether an unfinished line is going to have a runtime's frame.
func StartsLikeRuntime(line []byte) bool {
	const example = "2026-12-25T"
	for i, c := range line[:min(len(line), len(example))] {
		bothDigits := scan.IsDigit(c) && scan.IsDigit(example[i])
		if c != example[i] && !bothDigits {
			return scan.HasPrefix(line, dockerStart)
		}
	}
	return len(line) > 0
}

// isWholeDockerLine goes by the newline with which Docker ends each line of the log, and by the members after it.
func isWholeDockerLine(line []byte) bool {
	const tail = len(`\n","stream":"stderr","time":"2026-12-25T10:06:34.123456789+01:00"}`)
	if !scan.HasPrefix(line, dockerStart) {
		return false
	}
	_, after, _ := scan.Cut(line[max(0, len(line)-tail):], `\n","`)
	return scan.HasAnyPrefix(after, `stream":`, `time":`)
}
