package framing

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// cutName splits off the name of a pod, container or service, and the space after it.
func cutName(line []byte) (name, rest []byte, ok bool) {
	for i, c := range line {
		switch {
		case c == ' ':
			return line[:i], line[i+1:], i > 0
		case 'a' <= c && c <= 'z', scan.IsDigit(c), c == '-', c == '.', c == '_':
		default:
			return nil, nil, false
		}
	}
	return line, nil, len(line) > 0
}

// readCompose reads "SERVICE-1  | CONTENT" of `docker compose logs`. With
// --timestamps, a time follows the bar.
func readCompose(r *Reader, line []byte) bool {
	service, rest, ok := cutName(line)
	rest, hasBar := scan.CutPrefix(scan.TrimIndent(rest), "|")
	if !ok || !hasBar {
		return false
	}
	stamp, content := cutTimestamp(scan.TrimPrefix(rest, " "))
	// A table has bars too, so the first line must be a program's.
	if r.Kind != Viewer && !record.Starts(content) && !record.StartsBare(content) {
		return false
	}
	r.frame = Frame{Kind: Viewer, Time: stamp, Emitter: service, Program: service, Content: content}
	return true
}

// readStern reads "POD CONTAINER CONTENT" of stern, with the namespace before
// it if stern follows several, and a time after it with --timestamps.
func readStern(r *Reader, line []byte) bool {
	// Stern announces each container that it starts or stops following.
	if scan.HasAnyPrefix(line, "+ ", "- ") && scan.Contains(line, " › ") {
		r.frame = Frame{Kind: Viewer}
		return true
	}
	pod, rest, ok := cutName(line)
	if !ok {
		return false
	}
	for range 2 {
		container, afterNames, ok := cutName(rest)
		if !ok {
			return false
		}
		stamp, content := cutTimestamp(trimShortTimestamp(afterNames))
		// Any two words could pass for names, so it takes one more sign. A
		// control plane's pod is named after its container and its node.
		isStaticPod := len(pod) > len(container) && bytes.HasPrefix(pod, container) && pod[len(container)] == '-'
		if isStaticPod || scan.Contains(pod, "-") && record.Starts(content) {
			emitter := bytes.TrimSuffix(line[:len(line)-len(afterNames)], []byte(" "))
			r.frame = Frame{Kind: Viewer, Time: stamp, Emitter: emitter, Container: container, Content: content}
			return true
		}
		// The first name may have been the namespace.
		pod = container
		rest = afterNames
	}
	return false
}

// trimShortTimestamp drops the time of --timestamps=short, which has no year or zone to add.
func trimShortTimestamp(text []byte) []byte {
	const length = len("01-02 15:04:05 ")
	if len(text) >= length && text[2] == '-' && text[5] == ' ' && clock.IsTimeOfDay(text[6:]) {
		return text[length:]
	}
	return text
}

// readTalos reads "NODE: CRI-FRAME" of `talosctl logs -k`, which shows the runtime's file as it is.
func readTalos(r *Reader, line []byte) bool {
	word, rest, _ := scan.CutByte(line, ' ')
	if len(word) < 2 || !scan.HasSuffix(word, ":") {
		return false
	}
	framed := readCRI(r, rest)
	if !framed {
		return false
	}
	r.frame.Kind = Viewer
	r.frame.Emitter = word[:len(word)-1]
	return true
}

// readNodeLogs reads "NODE EVENT" of `oc adm node-logs`, which is how OpenShift's audit logs are fetched.
func readNodeLogs(r *Reader, line []byte) bool {
	node, event, ok := cutName(line)
	if !ok || !audit.HasUsualStart(event) {
		return false
	}
	r.frame = Frame{Kind: Viewer, Emitter: node, Content: event}
	return true
}
