package export

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"
)

const (
	// runSize is how much is sorted in memory at a time.
	runSize = 8 << 20
	// itemOverhead is about what an item takes besides its text.
	itemOverhead = 128
	// maxLogs is how many instances are told apart. Further ones share the log of their file.
	maxLogs = 1000
)

// Log is the entries of one instance, from all the files.
type Log struct {
	// Name is that of the first file that had an entry, and of the instance.
	Name string
	// Component and Instance are empty if the export does not say.
	Component, Instance string
	// Audit is set for a log of audit events.
	Audit bool
}

type logKey struct {
	// file is set if nothing else tells the log from another file's.
	file, instance, component string
	audit                     bool
}

// Sorter puts the entries of any number of exports back in the order in which each instance wrote
// them. What does not fit in memory goes to a temporary file. Close removes that.
type Sorter struct {
	runSize int
	logs    []*Log
	logIDs  map[logKey]uint32
	files   []*sortedFile
	// items have not been written to a run yet, and size is how much memory they take.
	items []item
	size  int
	runs  runFile
}

// NewSorter returns an empty Sorter.
func NewSorter() *Sorter { return &Sorter{runSize: runSize, logIDs: map[logKey]uint32{}} }

// item is an entry as it is sorted.
type item struct {
	itemHeader
	text []byte
}

// itemHeader has a fixed size, and exported fields, for encoding/binary.
type itemHeader struct {
	Log, File uint32
	// Time is in Unix nanoseconds, or 0.
	Time int64
	// Position orders the entries of a file that share a time. It is negative in a file that is newest first.
	Position           int64
	Line               int64
	Identity           uint64
	Length             uint32
	Partial, RoughTime bool
}

func compareItems(a, b item) int {
	return cmp.Or(cmp.Compare(a.Log, b.Log), cmp.Compare(a.Time, b.Time), cmp.Compare(a.File, b.File), cmp.Compare(a.Position, b.Position))
}

// sortedFile is a file that has been added.
type sortedFile struct {
	name string
	// trend is how often time rose from one entry of a log to the next, less how often it fell.
	// It is settled, and changes no more, once some of the file's entries have been sorted.
	trend   int
	settled bool
}

// reading is the state of one Add.
type reading struct {
	id       uint32
	file     *sortedFile
	position int64
	latest   map[uint32]latestEntry
	// records counts the entries that start a log record, and foreign is the first other program seen.
	records int
	foreign string
}

type latestEntry struct {
	time  int64
	stamp []byte
}

// Contents is what an export held.
type Contents struct {
	// HasRecords is set if it has records that may be the control plane's.
	HasRecords bool
	// Description says what it is otherwise, and completes "it looks like".
	Description string
}

// Add reads an export. The entries before an error, and those after a damaged record, count all the same.
func (s *Sorter) Add(name string, format *Format, r io.Reader) (Contents, error) {
	// A file's direction is judged from its entries in one run, so it gets room for many.
	if s.size > s.runSize/2 {
		if err := s.spill(); err != nil {
			return Contents{}, err
		}
	}
	state := &reading{id: uint32(len(s.files)), file: &sortedFile{name: name}, latest: map[uint32]latestEntry{}}
	s.files = append(s.files, state.file)
	err := format.Read(name, r, func(e *Entry) error { return s.add(state, e) })
	switch {
	case state.records > 0:
		return Contents{HasRecords: true}, err
	case state.foreign != "":
		return Contents{Description: fmt.Sprintf("an export that holds only the logs of other programs, such as %s", state.foreign)}, err
	default:
		return Contents{Description: "an export with no line of a control-plane component"}, err
	}
}

func (s *Sorter) add(state *reading, e *Entry) error {
	if e.Foreign {
		state.foreign = cmp.Or(state.foreign, e.Instance, "another service")
		return nil
	}
	if startsRecord(withoutJournalHeader(e.Text)) {
		state.records++
	}
	state.position++
	it := item{text: bytes.Clone(e.Text), itemHeader: itemHeader{
		Log:       s.logID(state.file.name, e),
		File:      state.id,
		Position:  state.position,
		Line:      e.Line,
		Identity:  e.identity,
		Length:    uint32(len(e.Text)),
		Partial:   e.Partial,
		RoughTime: e.roughTime,
	}}
	// An entry without a time stays beside the one before it.
	it.Time = state.latest[it.Log].time
	if !e.Time.IsZero() {
		it.Time = e.Time.UnixNano()
	}
	state.noteTrend(it)
	s.items = append(s.items, it)
	s.size += len(it.text) + itemOverhead
	if s.size >= s.runSize {
		return s.spill()
	}
	return nil
}

// noteTrend notes whether time rose or fell with this item.
func (r *reading) noteTrend(it item) {
	previous, found := r.latest[it.Log]
	stamp := ownStamp(it.text)
	if stamp == nil {
		stamp = previous.stamp
	}
	if found && !r.file.settled {
		order := cmp.Compare(it.Time, previous.time)
		if order == 0 && previous.stamp != nil {
			order = bytes.Compare(stamp, previous.stamp)
		}
		r.file.trend += order
	}
	r.latest[it.Log] = latestEntry{time: it.Time, stamp: stamp}
}

func (s *Sorter) logID(file string, e *Entry) uint32 {
	key := logKey{instance: e.Instance, component: e.Component, audit: isAuditEvent(e.Text) && !e.Partial}
	if id, found := s.logIDs[key]; found {
		return id
	}
	if key.instance == "" || len(s.logs) >= maxLogs {
		key.file = file
		key.instance = ""
	}
	if id, found := s.logIDs[key]; found {
		return id
	}
	log := &Log{Name: file, Component: key.component, Instance: key.instance, Audit: key.audit}
	if key.instance != "" {
		log.Name += ":" + key.instance
	}
	if key.audit {
		log.Name += ":audit"
	}
	id := uint32(len(s.logs))
	s.logs = append(s.logs, log)
	s.logIDs[key] = id
	return id
}

func (s *Sorter) sortItems() {
	for i := range s.items {
		it := &s.items[i]
		file := s.files[it.File]
		file.settled = true
		if file.trend < 0 {
			it.Position = -it.Position
		}
	}
	slices.SortFunc(s.items, compareItems)
}

// spill moves the items to a run.
func (s *Sorter) spill() error {
	s.sortItems()
	err := s.runs.write(s.items)
	clear(s.items)
	s.items = s.items[:0]
	s.size = 0
	return err
}

// Replay gives out each entry once, log after log, until yield fails. Within a log they are oldest
// first, with the lines of each trace together. file is the name that Add was given. Call it once.
func (s *Sorter) Replay(yield func(log *Log, file string, e *Entry) error) error {
	var entry Entry
	j := newJoiner(func(it item) error {
		log := s.logs[it.Log]
		entry = Entry{Component: log.Component, Text: it.text, Partial: it.Partial, Line: it.Line, roughTime: it.RoughTime}
		if it.Time != 0 {
			entry.Time = time.Unix(0, it.Time).UTC()
		}
		return yield(log, s.files[it.File].name, &entry)
	})
	if err := s.inOrder(j.add); err != nil {
		return err
	}
	return j.flush()
}

func (s *Sorter) inOrder(yield func(item) error) error {
	if len(s.runs.runs) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
		return s.runs.mergeAll(yield)
	}
	s.sortItems()
	for _, it := range s.items {
		if err := yield(it); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the temporary file, if there is one.
func (s *Sorter) Close() { s.runs.close() }
