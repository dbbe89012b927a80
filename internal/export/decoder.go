package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc64"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// maxWrappings is how many shapes may stand inside each other, as when Fluent Bit's record is a message in CloudWatch.
const maxWrappings = 4

const noBreakSpace = "\u00a0"

var (
	errDamaged = errors.New("damaged record")
	// errNoExport is for a record that the parser reads without help.
	errNoExport = errors.New("not an export")
)

// stopError ends the reading of a file. Any other error only spoils one record.
type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

// decoder turns the records of one file or one line into entries.
type decoder struct {
	// yield takes an entry, which is valid until it returns.
	yield func(*Entry) error
	clock clock
	// singleLine is set if the input is one line of a log that may be no export.
	singleLine bool
	// recognized counts the records that had a shape.
	recognized int
	// unread counts the records that were damaged or had no shape.
	unread      int
	firstUnread int64
}

// envelope is what the records around a line say about it.
type envelope struct {
	writer  writer
	time    field
	id      string
	partial bool
	line    int64
	depth   int
}

// match is a record of a known shape, as the shape's restore function gets it.
type match struct {
	*envelope
	record *record
	text   field
	clock  *clock
	// alone is set if the record is a whole line of a log that may be no export.
	alone bool
}

// exactTime reads a time that a restored line is going to carry as its own.
func (m *match) exactTime(f field) (time.Time, error) {
	f.line = m.line
	at, err := m.clock.parse(string(bytes.TrimSpace(f.text())), nil)
	if err == nil && at.rough && m.clock.local {
		err = errLocalTime
	}
	if err != nil {
		return time.Time{}, stopError{timeError(f, err)}
	}
	return at.UTC(), nil
}

// record yields the entries of a record, if it has a shape.
func (d *decoder) record(r *record, outer envelope) error {
	s, text := shapeOf(r)
	alone := d.singleLine && outer.depth == 0 && r.batch == nil
	if s == nil || s.parserReads && alone {
		return nil
	}
	e := outer
	e.depth++
	e.writer = s.writer.read(r, outer.writer)
	if outer.depth == 0 {
		e.line = text.line
	}
	if at, found := timeField(r, s.time); found {
		e.time = at
	}
	if id := r.get(s.id...); id != "" {
		e.id = id
	}
	line := text.text()
	if r.get(s.partial...) == "P" {
		e.partial = isPiece(line)
	}
	var err error
	if s.restore != nil {
		line, err = s.restore(&match{envelope: &e, record: r, text: text, clock: &d.clock, alone: alone})
	}
	if errors.Is(err, errNoExport) {
		return nil
	}
	d.recognized++
	if errors.Is(err, errDamaged) {
		d.skip(e.line)
		return nil
	}
	if err != nil {
		return err
	}
	return d.message(line, e)
}

// bareLine yields a line that the export says nothing about. Only a log record shows that it is an export.
func (d *decoder) bareLine(text []byte, number int64, outer envelope) error {
	if startsRecord(text) {
		d.recognized++
	}
	outer.depth++
	outer.line = number
	return d.message(text, outer)
}

// timeField passes over the 0 that OTLP has for no time.
func timeField(r *record, candidates paths) (field, bool) {
	for _, path := range candidates {
		if f, found := r.find(path); found && string(f.data) != "0" {
			return f, true
		}
	}
	return field{}, false
}

// isPiece checks a shipper's mark for a piece of a line, which it may leave on the line that it has joined.
func isPiece(text []byte) bool {
	const longestPiece = 16 << 10
	return len(text) <= longestPiece && !json.Valid(text)
}

// message yields the entry for a line, or the entries of the record that the line is.
func (d *decoder) message(text []byte, e envelope) error {
	// A web page turns spaces into no-break ones. Escaped in JSON, they are still there once the file is decoded.
	if scan.Contains(text, noBreakSpace) {
		text = bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
	}
	if stamp, content, partial, found := cutCRI(text); found {
		text = content
		e.time = field{data: stamp}
		e.partial = partial
	}
	if !e.partial {
		text = bytes.Trim(text, "\r\n")
	}
	// No component puts spaces before a record. klog indents the lines of a value with a tab.
	if unpadded := bytes.TrimLeft(text, " "); klogStamp(unpadded) != nil || isTraceLine(unpadded) {
		text = unpadded
	}
	if scan.HasPrefix(text, "{") && !e.partial {
		text = onOneLine(text)
		before := d.recognized
		if err := d.innerRecord(text, e); err != nil || d.recognized > before {
			return err
		}
	}
	if len(text) == 0 {
		return nil
	}
	entry := Entry{Text: text, Partial: e.partial, Line: e.line}
	e.writer.describe(&entry)
	if !entry.Foreign {
		if err := d.date(&entry, e.time); err != nil {
			return err
		}
	}
	if e.id != "" || e.writer.isAzureAudit() {
		table := crc64.MakeTable(crc64.ISO)
		entry.identity = crc64.Update(crc64.Checksum([]byte(e.id), table), table, text)
	}
	if err := d.yield(&entry); err != nil {
		return stopError{err}
	}
	return nil
}

// innerRecord reads a line that may itself be a record. What another program prints is never looked into.
func (d *decoder) innerRecord(text []byte, e envelope) error {
	_, foreign := e.writer.withPodOfFile().component()
	if foreign || e.depth >= maxWrappings || isComponentJSON(text) && !scan.Contains(text, `"kubernetes":`) {
		return nil
	}
	err := d.newWalker(bytes.NewReader(text), e).value()
	if _, stops := errors.AsType[stopError](err); stops {
		return err
	}
	// A line that is not valid JSON is left to the parser, which reads it as far as it goes.
	return nil
}

// date sets the entry's time. One whose time cannot be read is dated by its own line, like that of a plain log.
func (d *decoder) date(entry *Entry, stamp field) error {
	if isAuditEvent(entry.Text) {
		if at, ok := auditTime(entry.Text); ok {
			entry.Time = at
			return nil
		}
	}
	if len(stamp.data) == 0 {
		return nil
	}
	at, err := d.clock.parse(string(bytes.TrimSpace(stamp.text())), entry.Text)
	if errors.Is(err, errAmbiguousDate) {
		stamp.line = entry.Line
		return stopError{timeError(stamp, err)}
	}
	entry.Time = at.Time
	entry.roughTime = at.rough
	return nil
}

// skip notes a record that could not be read.
func (d *decoder) skip(line int64) {
	if d.unread == 0 {
		d.firstUnread = line
	}
	d.unread++
}

// unreadError describes the records that were skipped, if there were any.
func (d *decoder) unreadError() error {
	if d.unread == 0 {
		return nil
	}
	return fmt.Errorf("line %d: a record of the export is cut short, damaged, over %d MiB or of no known shape (%d in all)",
		d.firstUnread, MaxRecord>>20, d.unread)
}
