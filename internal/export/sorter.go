package export

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

const (
	// runSize is how much is sorted in memory at a time.
	runSize = 4 << 20
	// maxWriters bounds the memory for logs. Further writers are left out, since in one log they would seem to crash and restart.
	maxWriters = 10_000
)

var errWriters = fmt.Errorf("the exports name more than %d writers, so the rest was not read; query fewer streams or pods", maxWriters)

// Log is the entries of one writer, from all the files.
type Log struct {
	// Name is that of the first file and of the writer.
	Name string
	// Files are those that had entries.
	Files []string
	// Writer and Node are empty, and Component is unknown, if the export does not say.
	Writer, Node string
	Component    identity.Component

	sorter *Sorter
	// items have not been written to a run yet.
	items []item
	runs  []*io.SectionReader
	// latest is the last item that was added, with the last own time that was.
	latest header
}

type logKey struct {
	// file is set if nothing else tells the log from another file's.
	file, writer string
	component    identity.Component
}

// Sorter puts the entries of any number of exports back in the order in which each writer wrote
// them. What does not fit in memory goes to a temporary file. Close removes that.
type Sorter struct {
	runSize int
	logs    []*Log
	byKey   map[logKey]*Log
	files   []sortedFile
	// texts holds those of the items that are in no run yet, and size is the memory that these take.
	texts []byte
	size  int

	// spool holds the runs, and buffer the one that is being written. err is that of reading them back.
	spool  spool.File
	buffer []byte
	err    error
}

// sortedFile is a file that has been added.
type sortedFile struct {
	name string
	// trend is how often time rose from one entry of a log to the next, less how often it fell.
	// It is settled, and changes no more, once some of the file's entries have been sorted.
	trend   int
	settled bool
	entries int64
}

// NewSorter returns an empty Sorter.
func NewSorter() *Sorter {
	return &Sorter{runSize: runSize, byKey: map[logKey]*Log{}, texts: make([]byte, 0, runSize)}
}

// Contents is what an export held.
type Contents struct {
	// HasRecords is set if it has records that may be the control plane's.
	HasRecords bool
	// NamesWriters is set if some of its entries say whose they are.
	NamesWriters bool
	// OtherProgram names the first writer that was left out, if there was one.
	OtherProgram string
}

// Add reads an export. The entries before an error, and those after a damaged record, count all the same.
func (s *Sorter) Add(name string, format *Format, r io.Reader) (contents Contents, err error) {
	// A file's direction is judged from its entries in one run, so it gets room for many.
	if s.size > s.runSize/2 {
		if err := s.spill(s.keepOnDisk); err != nil {
			return Contents{}, err
		}
	}
	s.files = append(s.files, sortedFile{name: name})
	err = format.Read(name, r, func(e *Entry) error {
		contents.NamesWriters = contents.NamesWriters || e.Writer != ""
		if e.Foreign {
			contents.OtherProgram = cmp.Or(contents.OtherProgram, e.Writer)
			return nil
		}
		contents.HasRecords = contents.HasRecords || e.glance.StartsRecord
		return s.add(e)
	})
	return contents, err
}

// add takes an entry of the last file.
func (s *Sorter) add(e *Entry) error {
	file := &s.files[len(s.files)-1]
	file.entries++
	log, err := s.logOf(file.name, e)
	if err != nil {
		return err
	}
	it := item{header: headerOf(e)}
	it.file = int64(len(s.files) - 1)
	it.position = file.entries

	if log.latest.file != it.file || log.Files == nil {
		log.Files = append(log.Files, file.name)
		log.latest = header{}
	}
	// An entry without a time stays beside the one before it.
	it.time = cmp.Or(it.time, log.latest.time)
	own := cmp.Or(it.own, log.latest.own)
	if !file.settled && log.latest.position > 0 {
		file.trend += cmp.Or(cmp.Compare(it.time, log.latest.time), cmp.Compare(own, cmp.Or(log.latest.own, own)))
	}
	log.latest = it.header
	log.latest.own = own

	s.texts = append(s.texts, e.Text...)
	it.text = s.texts[len(s.texts)-len(e.Text):]
	log.items = append(log.items, it)
	s.size += it.size()
	if s.size >= s.runSize {
		return s.spill(s.keepOnDisk)
	}
	return nil
}

func headerOf(e *Entry) header {
	h := header{line: e.Line, hash: int64(e.hash), length: int64(len(e.Text))}
	if !e.Time.IsZero() {
		h.time = e.Time.UnixNano()
	}
	if !e.glance.Time.IsZero() {
		h.own = e.glance.Time.UnixNano()
	}
	if len(e.glance.Trace) > 0 {
		h.trace = int64(xxhash.Sum64(e.glance.Trace))
	}
	h.set(isPartial, e.Partial)
	h.set(hasRoughTime, e.RoughTime)
	h.set(isUnique, e.unique)
	h.set(startsRecord, e.glance.StartsRecord)
	return h
}

func (s *Sorter) logOf(file string, e *Entry) (*Log, error) {
	key := logKey{writer: e.Writer, component: e.Component}
	if e.glance.IsAudit {
		key.component = identity.Audit
	}
	if key.writer == "" {
		key.file = file
	}
	if log := s.byKey[key]; log != nil {
		return log, nil
	}
	if key.writer != "" && len(s.logs) >= maxWriters {
		return nil, errWriters
	}
	log := &Log{Name: file, Writer: e.Writer, Node: e.Node, Component: key.component, sorter: s}
	if key.writer != "" {
		log.Name += ":" + key.writer
	}
	if e.glance.IsAudit {
		log.Name += ":audit"
	}
	s.logs = append(s.logs, log)
	s.byKey[key] = log
	return log, nil
}

// compare puts the entries that share a time in the order of their file, turned round if that is newest first.
func (s *Sorter) compare(a, b *header) int {
	switch {
	case a.time != b.time:
		return cmp.Compare(a.time, b.time)
	case a.file != b.file:
		return cmp.Compare(a.file, b.file)
	case s.files[a.file].trend < 0:
		return cmp.Compare(b.position, a.position)
	default:
		return cmp.Compare(a.position, b.position)
	}
}

// spill makes a run of each log's items.
func (s *Sorter) spill(store func([]item) (*io.SectionReader, error)) error {
	for _, log := range s.logs {
		if len(log.items) == 0 {
			log.items = nil
			continue
		}
		slices.SortFunc(log.items, func(a, b item) int { return s.compare(&a.header, &b.header) })
		run, err := store(log.items)
		if err != nil {
			return err
		}
		log.runs = append(log.runs, run)
		// The room is kept only while the writer goes on filling it.
		if 2*len(log.items) < cap(log.items) {
			log.items = nil
		}
		log.items = log.items[:0]
	}
	if len(s.files) > 0 {
		s.files[len(s.files)-1].settled = true
	}
	s.texts = s.texts[:0]
	s.size = 0
	return nil
}

// Logs ends the adding, and returns the logs in the order in which they first appeared.
func (s *Sorter) Logs() []*Log {
	_ = s.spill(keepInMemory) // That cannot fail.
	s.texts = nil
	s.buffer = nil
	for _, log := range s.logs {
		log.items = nil
	}
	return s.logs
}

// Err returns the error that cut the entries of a log short, if there was one.
func (s *Sorter) Err() error { return s.err }

// Close removes the temporary file, if there is one.
func (s *Sorter) Close() { s.spool.Close() }
