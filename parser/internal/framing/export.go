package framing

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// exportState is what a Reader keeps for the lines of an export.
type exportState struct {
	unwrapper export.Unwrapper
	// inForeign is set after an entry of another program, whose message may have further lines.
	inForeign bool
	// time and container hold the text of the latest frame.
	time, container []byte
}

// readExport reads a line of a managed cluster's or a log store's export. It
// can hold any number of entries, which go to Reader.OnEntry.
func readExport(r *Reader, line []byte) bool {
	if !export.MayUnwrap(line) {
		return false
	}
	result := r.export.unwrapper.Unwrap(line, r.entry)
	if result == export.NotAnExport {
		return false
	}
	// A line that is too long is reported as such.
	r.frame = Frame{Kind: Viewer, Consumed: true, Damaged: result == export.Damaged && !r.cut}
	return true
}

func (r *Reader) entry(e *export.Entry) {
	s := &r.export
	s.inForeign = e.Foreign
	if e.Foreign {
		return
	}
	r.Kind = Viewer
	r.frame = Frame{Kind: Viewer, Content: e.Text, Partial: e.Partial, Multiline: true, Exported: true}
	s.time = e.AppendTime(s.time[:0])
	if len(s.time) > 0 {
		r.frame.Time = s.time
	}
	if e.Instance != "" {
		r.emitter = append(r.emitter[:0], e.Instance...)
		r.frame.Emitter = r.emitter
	}
	if e.Component != "" {
		s.container = append(s.container[:0], e.Component...)
		r.frame.Container = s.container
	}
	r.OnEntry(&r.frame)
}

// readForeignRest takes the further lines of another program's message, which `aws logs tail` prints without a prefix.
func readForeignRest(r *Reader, line []byte) bool {
	if !r.export.inForeign {
		return false
	}
	if record.Starts(line) && !scan.HasPrefix(line, "Trace[") {
		r.export.inForeign = false
		return false
	}
	r.frame = Frame{Kind: Viewer, Consumed: true}
	return true
}
