package export

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxWrappings is how many shapes may stand inside each other, as when Fluent Bit's record is a message in CloudWatch.
const maxWrappings = 4

const noBreakSpace = "\u00a0"

// errDamaged spoils one record. Any other error ends the reading of a file.
var errDamaged = errors.New("damaged record")

// decoder turns the records of one file or one live log into entries.
type decoder struct {
	// yield takes an entry, which is valid until it returns.
	yield func(*Entry) error
	// singleLine is set if the input is one line of a log that may be no export.
	singleLine bool

	clock   clock
	glancer parser.Glancer
	writers writers
	entry   Entry

	// recognized counts the records that had a shape, and unread those that were damaged or had none.
	recognized, unread int
	firstUnread        int64
	// stop is the error after which nothing more is read.
	stop error
}

// envelope is what the records around a line say about it.
type envelope struct {
	labels  labels
	time    field
	id      []byte
	partial bool
	line    int64
}

// level reads the records at one depth of wrapping. Level 0 is that of the container.
type level struct {
	*decoder
	depth int
	record
	// outer comes from the levels around this one, and envelope adds what the record says.
	outer, envelope envelope
	// text holds the record's line, if that is not in the input as it stands.
	text   []byte
	walker walker
	inner  *level
}

func (d *decoder) newLevel(depth int) *level {
	l := &level{decoder: d, depth: depth}
	l.walker.level = l
	return l
}

// unwrap yields the entries in the record, if it has a shape.
func (l *level) unwrap() {
	s, text := shapeOf(&l.record)
	if s == nil || l.stop != nil || s.parserReads && l.isWholeLine() {
		return
	}
	l.recognized++
	if len(text.data) == 0 {
		return
	}
	l.readEnvelope(s, text.line)
	if s.restore == nil {
		l.message(text.text(&l.text))
		return
	}
	message, err := s.restore(l, text)
	switch {
	case errors.Is(err, errDamaged):
		l.skip(l.envelope.line)
	case err != nil:
		l.stop = err
	case s.isLine:
		l.emit(onOneLine(message))
	default:
		l.message(message)
	}
}

// isWholeLine reports whether the record is a line of a log that may be no export, and no shipper has added to it.
func (l *level) isWholeLine() bool {
	return l.singleLine && l.depth == 0 && l.walker.tokens.StackDepth() == 0 && l.find("kubernetes").data == nil
}

func (l *level) readEnvelope(s *shape, line int64) {
	l.envelope = l.outer
	e := &l.envelope
	s.labels.read(&l.record, &e.labels)
	if l.depth == 0 {
		e.line = line
	}
	for _, path := range s.time {
		// OTLP has 0 for no time.
		if at := l.find(path); at.data != nil && string(at.data) != "0" {
			e.time = at
			break
		}
	}
	if id := l.find(s.id...); id.data != nil {
		e.id = id.data
	}
}

// bareLine yields a line that the export says nothing about. Only a log record shows that it is an export.
func (l *level) bareLine(text []byte, line int64) {
	if parser.StartsRecord(text) {
		l.recognized++
	}
	l.envelope = l.outer
	if l.depth == 0 {
		l.envelope.line = line
	}
	l.message(text)
}

// message yields the entry for a line, or the entries of the record that the line is.
func (l *level) message(text []byte) {
	e := &l.envelope
	// A web page turns spaces into no-break ones. Escaped in JSON, they are still there once the file is decoded.
	if bytes.IndexByte(text, noBreakSpace[0]) >= 0 {
		text = bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
	}
	if stamp, content, partial := l.glancer.CutRuntimeFrame(text); stamp != nil {
		text = content
		e.time = field{data: stamp}
		e.partial = partial
	}
	if !e.partial {
		text = bytes.Trim(withoutColour(text), "\r\n")
	}
	// No component puts spaces before a record. klog indents the lines of a value with a tab.
	if unpadded := bytes.TrimLeft(text, " "); len(unpadded) < len(text) && parser.StartsRecord(unpadded) {
		text = unpadded
	}
	if scan.HasPrefix(text, "{") && !e.partial {
		text = onOneLine(text)
		isRecord := l.readInner(text)
		if isRecord {
			return
		}
	}
	l.emit(text)
}

// readInner reads a line that may itself be a record, and reports whether it was.
func (l *level) readInner(text []byte) bool {
	// What another program prints is never looked into, so that it cannot pass for the control plane.
	if l.depth+1 == maxWrappings || l.writers.of(&l.envelope.labels, false).foreign {
		return false
	}
	if parser.IsUsualJSONRecord(text) && !scan.Contains(text, `"kubernetes":`) {
		return false
	}
	if l.inner == nil {
		l.inner = l.newLevel(l.depth + 1)
	}
	before := l.recognized
	l.inner.outer = l.envelope
	l.inner.walker.startIn(text, 1)
	// A line that is not valid JSON is left to the parser, which reads it as far as it goes.
	_ = l.inner.walker.value()
	return l.recognized > before
}

func (l *level) emit(text []byte) {
	if len(text) == 0 || l.stop != nil {
		return
	}
	e := &l.envelope
	at, err := l.clock.parse(e.time.text(&l.scratch), text)
	glance := l.glancer.At(text, at.Time)
	glance.IsAudit = glance.IsAudit && !e.partial
	w := l.writers.of(&e.labels, glance.IsAudit)
	// An entry whose time cannot be read is dated by its own line, like that of a plain log.
	if glance.IsAudit && isPlausible(glance.Time) {
		at = moment{Time: glance.Time}
	} else if errors.Is(err, errAmbiguousDate) && !w.foreign {
		l.stop = timeError(e.time, e.line, err)
		return
	}
	l.entry = Entry{
		Entry: parser.Entry{
			Time: at.Time, RoughTime: at.rough,
			Writer: w.name, Node: w.node, Component: w.component,
			Text: text, Partial: e.partial, Line: e.line,
		},
		Foreign: w.foreign,
		glance:  glance,
		hash:    xxhash.Sum64(text) + 3*xxhash.Sum64(e.id) + w.hash,
		// An event can be in both of AKS's audit categories.
		unique: e.id != nil || scan.HasPrefix(e.labels[categoryLabel], "kube-audit"),
	}
	l.stop = l.yield(&l.entry)
}

// exactTime reads a time that a restored line is going to carry as its own.
func (l *level) exactTime(f field) (time.Time, error) {
	at, err := l.clock.parse(f.text(&l.scratch), nil)
	if err == nil && at.rough && l.clock.local {
		err = errLocalTime
	}
	if err != nil {
		return time.Time{}, timeError(f, l.envelope.line, err)
	}
	return at.UTC(), nil
}

// onOneLine takes the indentation out of JSON. Other text stays as it is.
func onOneLine(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 {
		return text
	}
	compact := jsontext.Value(bytes.Clone(text))
	if err := compact.Compact(); err != nil {
		return text
	}
	return compact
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
