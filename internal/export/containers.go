package export

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxPreamble is how many lines may stand before an export's first record.
const maxPreamble = 40

// container is a way of saving records in a file.
type container struct {
	// startsAt reports whether the container starts with line. rest is the head of the file from that line on.
	startsAt func(line, rest []byte) bool
	// read takes the whole file, and passes over what precedes the records. It is nil for what is no export.
	read func(l *level, r io.Reader) error
}

// containers are tried in order, on one line of a file after another.
var containers = []container{
	{startsAt: startsWithPrefix, read: readPrefixed},
	// `aws logs ... --query events[].message --output text` has a tab for each newline.
	{startsAt: startsTabbed, read: readBare},
	// `logcli -o raw` and `journalctl -r` write a plain log, newest first.
	{startsAt: startsNewestFirst, read: readBare},
	{startsAt: startsPlainLog},
	{startsAt: startsKubernetesObject},
	{startsAt: startsWithJSONRecord, read: readJSON},
	// The lines that follow are the inside of some other document.
	{startsAt: func(line, _ []byte) bool { return string(line) == "{" || string(line) == "[" }},
	{startsAt: startsTable, read: readCSV},
}

// Format is how one export is written.
type Format struct {
	read  func(l *level, r io.Reader) error
	dates dateOrder
}

// errEnough ends a look at the start of a file.
var errEnough = errors.New("seen enough")

// Detect returns the format of the export that starts with head, or nil if it is none.
// head is UTF-8 without a byte order mark, and may end anywhere.
func Detect(head []byte) *Format {
	rest := head
	for range maxPreamble {
		line, after, _ := scan.CutByte(rest, '\n')
		line = bytes.TrimSpace(withoutColour(line))
		found := slices.IndexFunc(containers, func(c container) bool { return len(line) > 0 && c.startsAt(line, rest) })
		switch {
		case found < 0:
			rest = after
		case containers[found].read == nil:
			return nil
		default:
			f := &Format{read: containers[found].read}
			f.dates = f.findDateOrder(head)
			return f
		}
	}
	return nil
}

// startsPlainLog recognizes a line that the parser reads by itself. Other JSON may be an export's, whatever it looks like.
func startsPlainLog(line, _ []byte) bool {
	if line[0] == '{' {
		return parser.ReadsJSON(line)
	}
	var glancer parser.Glancer
	stamp, _, _ := glancer.CutRuntimeFrame(line)
	return stamp != nil || !glancer.At(line, time.Time{}).Time.IsZero()
}

// startsNewestFirst recognizes a plain log whose times mostly fall. Those of a real log fall only now and then.
func startsNewestFirst(line, rest []byte) bool {
	const (
		sample       = 256 << 10
		fewestFalls  = 2
		fallsPerRise = 4
	)
	if !startsPlainLog(line, rest) {
		return false
	}
	var glancer parser.Glancer
	var previous time.Time
	var rises, falls int
	for line := range bytes.Lines(rest[:min(len(rest), sample)]) {
		at := glancer.At(line, previous).Time
		switch {
		case at.IsZero():
			continue
		case at.Before(previous):
			falls++
		case at.After(previous) && !previous.IsZero():
			rises++
		}
		previous = at
	}
	return falls >= fewestFalls && falls >= fallsPerRise*rises
}

var objectStart = regexp.MustCompile(`^\{\s*"(?:apiVersion|kind)":\s*"([^"]*)"`)

// startsKubernetesObject saves decoding the many lists of objects that a support bundle holds.
func startsKubernetesObject(_, rest []byte) bool {
	m := objectStart.FindSubmatch(rest[:min(len(rest), 128)])
	return m != nil && !scan.HasAnyPrefix(m[1], "audit.k8s.io/", "Event", "event")
}

// startsWithJSONRecord reports whether a JSON value starts here that holds a record of a known shape.
func startsWithJSONRecord(line, rest []byte) bool {
	if !scan.HasAnyPrefix(line, "{", "[") {
		return false
	}
	d := &decoder{singleLine: line[0] == '{' && jsontext.Value(line).IsValid(lenient...)}
	d.yield = func(*Entry) error {
		if d.recognized > 0 {
			return errEnough
		}
		return nil
	}
	w := &d.newLevel(0).walker
	w.startIn(rest, 1)
	_ = w.value()
	return d.recognized > 0
}

// findDateOrder looks through the head for a record that tells the day from the month, if the first one cannot.
func (f *Format) findDateOrder(head []byte) dateOrder {
	d := &decoder{clock: clock{searching: true}}
	d.yield = func(e *Entry) error {
		if d.clock.order != orderUnknown || !d.clock.sawNumericDate && !e.Foreign {
			return errEnough
		}
		return nil
	}
	_ = f.read(d.newLevel(0), bytes.NewReader(head))
	return d.clock.order
}

// Read gives each entry of an export to yield, in the file's order, until yield fails. An entry is
// valid until yield returns. name is the file's path. Damaged records are skipped, and make an error at the end.
func (f *Format) Read(name string, r io.Reader, yield func(*Entry) error) error {
	d := &decoder{yield: yield, clock: clock{order: f.dates}}
	l := d.newLevel(0)
	// An export to S3 has a directory for each stream.
	if directory := path.Base(path.Dir(filepath.ToSlash(name))); isEKSStream(directory) {
		l.outer.labels[streamLabel] = []byte(directory)
	}
	err := f.read(l, bufio.NewReaderSize(r, 64<<10))
	return cmp.Or(d.stop, err, d.unreadError())
}

var errTooLarge = fmt.Errorf("a record is larger than %d MiB", MaxRecord>>20)

// largestRead keeps small what a decoder reads ahead, since the lines in that are counted for each field.
const largestRead = 1 << 10

// source keeps a decoder from holding more than MaxRecord, and counts lines.
type source struct {
	r io.Reader
	// room is how much more may be read. Set it to MaxRecord before each record.
	room int
	// line is that of the next byte.
	line int64
	// failure is the error of r, other than its end.
	failure error
}

func (s *source) Read(p []byte) (int, error) {
	if s.room < 0 {
		return 0, errTooLarge
	}
	n, err := s.r.Read(p[:min(len(p), largestRead)])
	s.room -= n
	s.line += int64(bytes.Count(p[:n], []byte("\n")))
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		s.failure = err
	}
	return n, err
}
