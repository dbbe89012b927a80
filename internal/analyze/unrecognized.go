package analyze

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// mostUnrecognized is how many files a Result names as mostly unrecognized.
const mostUnrecognized = 20

// UnrecognizedFile is a log of which something counted, but most lines were in no known format.
type UnrecognizedFile struct {
	Name string
	parser.Unrecognized
}

// noteUnrecognized ends the count of the current file's unrecognized lines.
func (r *fileReader) noteUnrecognized() {
	count := r.parser.TakeUnrecognized()
	if r.source == nil || 2*count.Lines <= count.Total {
		return
	}
	// The files with the most such lines are kept.
	at := 0
	for at < len(r.unrecognized) && r.unrecognized[at].Lines >= count.Lines {
		at++
	}
	files := slices.Insert(r.unrecognized, at, UnrecognizedFile{Name: r.file.Name, Unrecognized: count})
	r.unrecognized = files[:min(len(files), mostUnrecognized)]
}
