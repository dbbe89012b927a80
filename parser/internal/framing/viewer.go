package framing

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

const kubectlPrefix = "[pod/"

// readKubectl reads the output of `kubectl logs` with --prefix, --timestamps or
// both: "[pod/POD/CONTAINER] TIME CONTENT".
func readKubectl(r *Reader, line []byte) bool {
	f := Frame{Kind: Viewer}
	if rest, found := scan.CutPrefix(line, kubectlPrefix); found {
		source, rest, closed := scan.CutByte(rest, ']')
		if !closed {
			return false
		}
		f.Emitter = source
		_, f.Container, _ = scan.CutLastByte(source, '/')
		line = scan.TrimPrefix(rest, " ")
	}
	f.Time, f.Content = cutTimestamp(line)
	// Among a runtime's frames, a timestamp before anything but a record is a damaged frame.
	timestamped := f.Time != nil && (r.Kind != Runtime || record.Starts(f.Content))
	if f.Emitter == nil && !timestamped {
		return false
	}
	r.frame = f
	return true
}
