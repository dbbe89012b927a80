package analyze

import (
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// fileReader parses one file after another, and gives their events to the sources of a facts.Reader.
type fileReader struct {
	facts   *facts.Reader
	catalog *catalog.Catalog
	// detail is parser.Options.Detail, and bySecond is TallyBySecond.
	detail, bySecond bool
	overlap          overlap
	buffer           []byte
	// unrecognized becomes Result.Unrecognized.
	unrecognized []UnrecognizedFile

	// parser stays open after a file, in case the next continues it.
	parser *parser.Parser
	// file is the latest, and source is nil until something in it has counted.
	file       input.File
	source     *facts.Source
	sourceName string
	// uncounted bytes were read while source was nil.
	uncounted int
}

// read is an input.Handler.
func (r *fileReader) read(f *input.File) (used bool, err error) {
	r.begin(f)
	if f.Entries != nil {
		r.readExported(f)
		return r.source != nil, nil
	}
	for err == nil {
		var n int
		n, err = f.Read(r.buffer)
		_, _ = r.parser.Write(r.buffer[:n])
		r.uncounted += n
		r.countBytes()
	}
	if r.source == nil {
		// Its only record may lack a newline.
		r.closeParser()
		r.countBytes()
	}
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		err = nil
	}
	return r.source != nil, err
}

func (r *fileReader) begin(f *input.File) {
	if f.Continues && r.parser != nil {
		if f.LinesBefore == 0 {
			r.noteUnrecognized()
			r.parser.NextFile()
		}
		r.setFile(f.Name)
		r.parser.SetDate(f.Date)
		return
	}
	r.closeParser()
	r.file = *f
	r.source = nil
	r.uncounted = 0
	r.overlap.begin(f)
	options := parser.Options{
		Component:     f.Component,
		Date:          f.Date,
		Catalog:       r.catalog,
		Exports:       &export.Live{},
		Detail:        r.detail,
		TallyBySecond: r.bySecond || r.overlap.possible(),
	}
	r.parser = parser.New(options, r.observe)
	r.parser.SetLine(f.LinesBefore + 1)
}

func (r *fileReader) closeParser() {
	if r.parser != nil {
		r.parser.Close()
		r.noteUnrecognized()
		r.parser = nil
	}
}

// use directs events to the source of this name.
func (r *fileReader) use(name string) {
	if r.source != nil && name == r.sourceName {
		return
	}
	r.source = r.facts.Source(name, r.file.Component)
	if name == r.file.Log {
		r.source.SetPlace(r.file.Place)
	}
	r.sourceName = name
	r.source.SetFile(r.file.Name)
}

func (r *fileReader) countBytes() {
	if r.source != nil {
		r.source.CountBytes(r.uncounted)
		r.uncounted = 0
	}
}

func (r *fileReader) observe(event parser.Event) {
	if r.file.Trust == input.KnownComponents && event.From().Component == parser.UnknownComponent {
		return
	}
	_, isMalformed := event.(*parser.Malformed)
	if isMalformed && r.source == nil && r.file.Trust != input.Whole {
		return
	}
	owner, isRepeat := r.overlap.check(event)
	r.use(owner)
	if !isRepeat {
		r.source.Observe(event)
	}
}
