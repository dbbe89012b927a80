// Package framing takes off what a container runtime, a journal or a viewer of
// logs puts around each line that a program wrote. A new framing is a row in
// framings.
package framing

import "github.com/kubelogexporter/kubelog_exporter/parser/internal/record"

// Kind is a family of framings.
type Kind uint8

// The kinds.
const (
	None    Kind = iota
	Runtime      // CRI or Docker JSON, which leave no line unframed
	Viewer       // journalctl, kubectl and the like, which do
)

// Stream is the file descriptor that a line was written to.
type Stream uint8

// A framing that does not say gives Stderr.
const (
	Stderr Stream = iota
	Stdout
)

// Frame is one framed line. Its slices are valid until the next line is read.
type Frame struct {
	Kind Kind
	// Damaged is set if the line has a known framing, but nothing else could be read.
	Damaged bool
	// Time is an ISO or epoch stamp with a known zone, or nil.
	Time []byte
	// PrintedTime starts with a time in any other form.
	PrintedTime []byte

	Stream Stream
	// Emitter tells apart the programs that share the log, and is nil if the
	// framing names none. With it comes the name of a Program or of a Container.
	Emitter, Program, Container []byte

	Content []byte
	// Partial is set if the line goes on in the next frame of its stream.
	Partial bool
	// Multiline is set if Content can hold newlines.
	Multiline bool
	// Exported is set for an entry of an export, whose emitters come and go.
	Exported bool
	// Node is that of an entry, if the export names it.
	Node string
}

// framings are tried in order. Each reports whether the line is of its
// framing, and only then sets Reader.frame.
var framings = [...]func(r *Reader, line []byte) bool{
	readCRI,
	readDocker,
	readJournalJSON,
	readTalos,
	readNodeLogs,
	readCompose,
	readStern,
	readJournal,
	readKubectl,
}

// Reader reads the frames of one log. The zero value is ready.
type Reader struct {
	// Kind is that of the latest frame. Lines that could be framed or not are judged by it.
	Kind Kind

	frame Frame
	// cut is set if the end of the line is known to be missing.
	cut bool
	// content and emitter hold text that is not in the line as it stands.
	content, emitter []byte
	// unwrapped and attributes do so for Unwrap.
	unwrapped, attributes []byte
}

// Read returns the frame of a line that is not empty, or nil if it has none.
// The caller sets cut if it knows that the end of the line is missing.
func (r *Reader) Read(line []byte, cut bool) *Frame {
	r.cut = cut
	if !record.StartsLikeKlogText(line) {
		for _, read := range &framings {
			if read(r, line) {
				r.Kind = r.frame.Kind
				return &r.frame
			}
		}
	}
	r.frame = Frame{}
	return nil
}

// OfEntry returns the frame for an entry of an export. Its writer and container may be empty.
func (r *Reader) OfEntry(writer, container string, text []byte) *Frame {
	r.Kind = Viewer
	r.frame = Frame{Kind: Viewer, Content: text, Multiline: true, Exported: true}
	if writer != "" {
		r.emitter = append(append(r.emitter[:0], writer...), container...)
		r.frame.Emitter = r.emitter[:len(writer)]
		if container != "" {
			r.frame.Container = r.emitter[len(writer):]
		}
	}
	return &r.frame
}

// IsUsualJSON recognizes a line of Docker or of the journal by its first and last bytes.
func IsUsualJSON(line []byte) bool { return isWholeDockerLine(line) || isUsualJournalJSON(line) }

// Latest returns the frame of the line that was read last. It is empty if that had none.
func (r *Reader) Latest() *Frame { return &r.frame }

// ReadCRI is Read for the framings that hold a CRI frame. Try it on a line
// before trimming that, since the spaces at the end of a partial line are content.
func (r *Reader) ReadCRI(line []byte) *Frame {
	if record.StartsLikeKlogText(line) {
		return nil
	}
	for _, read := range [...]func(*Reader, []byte) bool{readCRI, readTalos} {
		if read(r, line) {
			r.Kind = r.frame.Kind
			return &r.frame
		}
	}
	return nil
}
