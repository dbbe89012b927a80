package analyze

import "github.com/kubelogexporter/kubelog_exporter/internal/input"

// readExported parses a whole log that exports held.
func (r *fileReader) readExported(f *input.File) {
	for e := range f.Entries {
		if e.File != r.file.Name {
			r.setFile(e.File)
		}
		r.parser.Take(e)
		r.uncounted += len(e.Text) + len("\n")
	}
	r.closeParser()
	r.countBytes()
}

// setFile names the file that the next lines stand in.
func (r *fileReader) setFile(name string) {
	r.file.Name = name
	if r.source != nil {
		r.source.SetFile(name)
	}
}
