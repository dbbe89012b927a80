package input

import (
	"cmp"
	"iter"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// exports holds the exports of managed clusters and log stores until all are
// read, since the entries of one log can lie in any order in any of them.
type exports struct {
	sorter *export.Sorter
	// files have records, though perhaps not the control plane's. byName has all.
	files  []*entry
	byName map[string]*entry
}

// addExport reads an export. Whether it is of use shows only in readExports.
func (w *walker) addExport(e *entry, t text, format *export.Format) (mayBeUsed bool, err error) {
	x := &w.exports
	if x.sorter == nil {
		x.sorter = export.NewSorter()
		x.byName = map[string]*entry{}
	}
	x.byName[e.name] = e
	contents, err := x.sorter.Add(e.name, format, t)
	switch {
	case contents.HasRecords:
		x.files = append(x.files, e)
	case e.named && contents.OtherProgram != "":
		e.argument.looksLike = "an export that holds only the logs of other programs, such as " + contents.OtherProgram
	case e.named:
		e.argument.looksLike = "an export with no line of a control-plane component"
	}
	return contents.HasRecords, err
}

// readExports gives the handler the logs that the exports held.
func (w *walker) readExports() {
	x := &w.exports
	if x.sorter == nil {
		return
	}
	defer x.sorter.Close()
	var err error
	usedFiles := map[string]bool{}
	for _, log := range x.sorter.Logs() {
		used, logErr := w.handle(w.fileOf(log))
		for _, name := range log.Files {
			usedFiles[name] = usedFiles[name] || used
		}
		err = cmp.Or(logErr, x.sorter.Err(), w.ctx.Err())
		if err != nil {
			break
		}
	}
	// Each directory or archive may also hold plain logs, so only a file that was asked for is a problem.
	for _, e := range x.files {
		switch {
		case err != nil:
			w.problem(e, err)
		case usedFiles[e.name]:
			w.summary.Read++
		case e.named:
			w.problem(e, noLinesError("an export in which neither labels nor lines name a control-plane component"))
		default:
			w.skip(e)
		}
	}
}

// fileOf judges a log by the export's labels, or else by its start as any other file.
func (w *walker) fileOf(log *export.Log) *File {
	e := w.exports.byName[log.Files[0]]
	found := examineFile(e, headOf(log.Entries))
	f := &File{
		Entries: func(yield func(*parser.Entry) bool) {
			log.Entries(func(next *parser.Entry) bool { return w.ctx.Err() == nil && yield(next) })
		},
		Name:      e.name,
		Log:       log.Name,
		Component: log.Component,
		Date:      w.date(found, e.modified),
		Place:     identity.Place{Node: log.Node},
	}
	if log.Writer == "" {
		f.Place = e.location.Place()
	}
	switch {
	case log.Component != parser.UnknownComponent:
	case log.Writer == "":
		verdict := judge(e, found)
		f.Component = verdict.component
		f.Trust = verdict.trust
	default:
		// The file's name says nothing about one program among those in it.
		f.Component = weigh(parser.UnknownComponent, found)
		if len(found.components) == 0 {
			f.Trust = KnownComponents
		}
	}
	return f
}

// headOf returns the first lines of an exported log.
func headOf(entries iter.Seq[*parser.Entry]) (head []byte) {
	for e := range entries {
		head = append(head, e.Text...)
		if !e.Partial {
			head = append(head, '\n')
		}
		if len(head) >= 4*bufferSize {
			break
		}
	}
	return head
}
