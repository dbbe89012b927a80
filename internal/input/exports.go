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
	files  []*exportFile
	byName map[string]*exportFile
}

type exportFile struct {
	*entry
	export.Contents
	used bool
}

var errUnlabelled = unrecognized("some entries have lost their labels and show no component, so they were left out; " +
	"give logcli --include-common-labels")

// addExport reads an export. Whether it is of use shows only in readExports.
func (w *walker) addExport(e *entry, t text, format *export.Format) (mayBeUsed bool, err error) {
	x := &w.exports
	if x.sorter == nil {
		x.sorter = export.NewSorter()
		x.byName = map[string]*exportFile{}
	}
	contents, err := x.sorter.Add(e.name, format, t)
	x.byName[e.name] = &exportFile{entry: e, Contents: contents}
	switch {
	case contents.HasRecords:
		x.files = append(x.files, x.byName[e.name])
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
	for _, log := range x.sorter.Logs() {
		first := x.byName[log.Files[0]]
		used, logErr := w.handle(w.fileOf(log, first))
		for _, name := range log.Files {
			x.byName[name].used = x.byName[name].used || used
		}
		if !used && log.Writer == "" && first.NamesWriters {
			w.problem(first.entry, errUnlabelled)
		}
		err = cmp.Or(logErr, x.sorter.Err(), w.ctx.Err())
		if err != nil {
			break
		}
	}
	// Each directory or archive may also hold plain logs, so only a file that was asked for is a problem.
	for _, file := range x.files {
		switch e := file.entry; {
		case err != nil:
			w.problem(e, err)
		case file.used:
			w.summary.Read++
		case e.named:
			w.problem(e, noLinesError("an export in which neither labels nor lines name a control-plane component"))
		default:
			w.skip(e)
		}
	}
}

// fileOf judges a log by the export's labels, or else by its start as any other file.
func (w *walker) fileOf(log *export.Log, first *exportFile) *File {
	e := first.entry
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
	case log.Writer == "" && !first.NamesWriters:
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
func headOf(entries iter.Seq[*parser.Entry]) []byte {
	const enough = 4 * bufferSize
	head := make([]byte, 0, enough+bufferSize)
	for e := range entries {
		head = append(head, e.Text...)
		if !e.Partial {
			head = append(head, '\n')
		}
		if len(head) >= enough {
			break
		}
	}
	return head
}
