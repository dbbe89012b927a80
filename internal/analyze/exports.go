package analyze

import (
	"bytes"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

// readExported parses a part of an exported log, in which each line has a place of its own.
func (r *fileReader) readExported(f *input.File) error {
	text, err := io.ReadAll(f)
	places := f.Places
	for line := range bytes.Lines(text) {
		r.setFile(places[0].File)
		r.parser.SetLine(places[0].Line)
		places = places[1:]
		_, _ = r.parser.Write(line)
	}
	r.uncounted += len(text)
	r.countBytes()
	return err
}

// setFile names the file that the next lines stand in.
func (r *fileReader) setFile(name string) {
	r.file.Name = name
	if r.source != nil {
		r.source.SetFile(name)
	}
}
