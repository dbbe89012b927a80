package input

import (
	"bytes"
	"cmp"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// partSize is about how much of an exported log goes to the handler at a time.
const partSize = 1 << 20

// Place is where a line stands in an export.
type Place struct {
	File string
	Line int64
}

// exports holds the exports of managed clusters and log stores until all are
// read, since the entries of one log can lie in any order in any of them.
type exports struct {
	sorter *export.Sorter
	// files have records, though perhaps not the control plane's.
	files  []*exportFile
	byName map[string]*exportFile

	// The log that is being handed over: the latest part, and the next as it is gathered.
	log    *export.Log
	latest *File
	text   []byte
	places []Place
}

type exportFile struct {
	entry *entry
	used  bool
}

// addExport reads an export. Whether it is of use shows only in readExports.
func (w *walker) addExport(e *entry, t text, format *export.Format) (mayBeUsed bool, err error) {
	x := &w.exports
	if x.sorter == nil {
		x.sorter = export.NewSorter()
		x.byName = map[string]*exportFile{}
	}
	file := &exportFile{entry: e}
	x.byName[e.name] = file
	contents, err := x.sorter.Add(e.name, format, t)
	if contents.HasRecords {
		x.files = append(x.files, file)
	} else if e.named {
		e.argument.looksLike = contents.Description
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
	err := x.sorter.Replay(w.gather)
	if err == nil {
		err = w.offerPart()
	}
	// Each directory or archive may also hold plain logs, so only a file that was asked for is a problem.
	for _, file := range x.files {
		switch {
		case err != nil:
			w.problem(file.entry, err)
		case file.used:
			w.summary.Read++
		case file.entry.named:
			w.problem(file.entry, noLinesError("an export in which neither labels nor lines name a control-plane component"))
		default:
			w.skip(file.entry)
		}
	}
}

// gather adds an entry to the next part, framed as a container runtime would, so that its time gives the year.
func (w *walker) gather(log *export.Log, file string, e *export.Entry) error {
	x := &w.exports
	if log != x.log || len(x.text) >= partSize {
		if err := w.offerPart(); err != nil {
			return err
		}
	}
	if log != x.log {
		x.log = log
		x.latest = nil
	}
	frame := frameOf(e)
	for line := range bytes.SplitSeq(e.Text, []byte("\n")) {
		x.text = append(x.text, frame...)
		x.text = append(x.text, line...)
		x.text = append(x.text, '\n')
		x.places = append(x.places, Place{File: file, Line: e.Line})
	}
	return nil
}

// frameOf returns what a container runtime would write before each line of an entry, or nil if it has no time.
func frameOf(e *export.Entry) []byte {
	switch {
	case e.Time.IsZero():
		return nil
	case e.Partial:
		return append(e.AppendTime(nil), " stderr P "...)
	default:
		return append(e.AppendTime(nil), " stderr F "...)
	}
}

// offerPart gives the handler what has been gathered.
func (w *walker) offerPart() error {
	x := &w.exports
	if len(x.places) == 0 {
		return nil
	}
	if x.latest == nil {
		x.latest = w.firstPart()
	} else {
		x.latest.Continues = true
	}
	x.latest.Reader = bytes.NewReader(x.text)
	x.latest.Places = x.places
	used, err := w.handle(x.latest)
	if used {
		for _, place := range x.places {
			x.byName[place.File].used = true
		}
	}
	x.text = x.text[:0]
	x.places = x.places[:0]
	return cmp.Or(err, w.ctx.Err())
}

// firstPart judges a log by the export's labels, or else by its start as any other file.
func (w *walker) firstPart() *File {
	x := &w.exports
	e := x.byName[x.places[0].File].entry
	found := examineFile(e, x.text)
	f := &File{Name: e.name, Log: x.log.Name, Date: w.date(found, e.modified), Trust: Whole}
	f.Place = identity.Place{Node: identity.NodeOfPodIn(x.log.Instance)}
	switch {
	case x.log.Audit:
		f.Component = parser.Audit
	case x.log.Component != "":
		f.Component = parser.Component(x.log.Component)
	case x.log.Instance == "":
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
