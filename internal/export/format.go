package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"path/filepath"
	"regexp"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// maxPreamble is how many lines may stand before an export's first record.
const maxPreamble = 40

type syntax int

const (
	jsonValues syntax = iota
	csvRows
	prefixedLines
	// reversedLines is a plain log, newest first, as `logcli -o raw` and `journalctl -r` write it.
	reversedLines
	// tabbedLines has a tab for each newline, as `aws logs ... --query events[].message --output text` writes it.
	tabbedLines
)

// Format is how one export is written.
type Format struct {
	syntax syntax
	// table and linesBefore, the lines before its header, are those of a CSV file.
	table       *table
	linesBefore int64
	dates       dateOrder
}

// errEnough ends a look at the start of a file.
var errEnough = errors.New("seen enough")

// Detect returns the format of the export that starts with head, or nil if it is none.
// head is UTF-8 without a byte order mark, and may end anywhere.
func Detect(head []byte) *Format {
	f := detectSyntax(head)
	if f != nil {
		f.dates = f.findDateOrder(head)
	}
	return f
}

func detectSyntax(head []byte) *Format {
	rest := head
	for number := range int64(maxPreamble) {
		start := rest
		var line []byte
		line, rest, _ = scan.CutByte(rest, '\n')
		line = bytes.TrimSpace(withoutColour(line))
		if _, _, found := cutPrefix(line, false, envelope{}); found {
			return &Format{syntax: prefixedLines}
		}
		_, _, _, isCRI := cutCRI(line)
		switch {
		case isCRI, isParsersJSON(line):
			return nil
		case isTabbed(line):
			return &Format{syntax: tabbedLines}
		case klogStamp(withoutJournalHeader(line)) != nil:
			return detectReversed(start)
		case isKubernetesObject(start):
			return nil
		case scan.HasAnyPrefix(line, "{", "["):
			if startsWithRecord(start, line) {
				return &Format{syntax: jsonValues}
			}
			if len(line) == 1 {
				// The lines that follow are the inside of some other document.
				return nil
			}
		case len(line) > 0 && len(line) < 1<<16:
			if t := tableOf(line); t != nil {
				return &Format{syntax: csvRows, table: t, linesBefore: number}
			}
		}
	}
	return nil
}

var objectStart = regexp.MustCompile(`^\{\s*"(?:apiVersion|kind)":\s*"([^"]*)"`)

// isKubernetesObject saves decoding the many lists of objects that a support bundle holds.
func isKubernetesObject(text []byte) bool {
	m := objectStart.FindSubmatch(text[:min(len(text), 128)])
	return m != nil && !scan.HasAnyPrefix(m[1], "audit.k8s.io/", "Event", "event")
}

// startsWithRecord reports whether the JSON value at the start of text holds a record of a known shape.
func startsWithRecord(text, firstLine []byte) bool {
	d := decoder{
		singleLine: firstLine[0] == '{' && json.Valid(firstLine),
	}
	d.yield = func(*Entry) error {
		if d.recognized > 0 {
			return errEnough
		}
		return nil
	}
	_ = d.newWalker(bytes.NewReader(text), envelope{}).value()
	return d.recognized > 0
}

// detectReversed recognizes a plain klog text whose times mostly fall. Those of a real log fall only now and then.
func detectReversed(text []byte) *Format {
	const (
		sample       = 256 << 10
		fewestFalls  = 2
		fallsPerRise = 4
	)
	var previous []byte
	var rises, falls int
	for line := range bytes.Lines(text[:min(len(text), sample)]) {
		stamp := klogStamp(withoutJournalHeader(line))
		if stamp == nil {
			continue
		}
		order := bytes.Compare(stamp, previous)
		if previous != nil && order > 0 {
			rises++
		}
		if order < 0 {
			falls++
		}
		previous = stamp
	}
	if falls < fewestFalls || falls < fallsPerRise*rises {
		return nil
	}
	return &Format{syntax: reversedLines}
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
	_ = f.decode(d, bytes.NewReader(head), envelope{})
	return d.clock.order
}

// Read gives each entry of an export to yield, in the file's order, until yield fails. An entry is
// valid until yield returns. name is the file's path. Damaged records are skipped, and make an error at the end.
func (f *Format) Read(name string, r io.Reader, yield func(*Entry) error) error {
	d := &decoder{yield: yield, clock: clock{order: f.dates}}
	var outer envelope
	// An export to S3 has a directory for each stream.
	if directory := path.Base(path.Dir(filepath.ToSlash(name))); f.syntax == prefixedLines && isEKSStream(directory) {
		outer.writer.stream = directory
	}
	if err := f.decode(d, bufio.NewReaderSize(r, 64<<10), outer); err != nil {
		return err
	}
	return d.unreadError()
}

func (f *Format) decode(d *decoder, r io.Reader, outer envelope) error {
	switch f.syntax {
	case jsonValues:
		return d.readJSON(r, outer)
	case csvRows:
		return d.readCSV(r, f.table, f.linesBefore, outer)
	case tabbedLines:
		return d.readTabbed(r, outer)
	default:
		return d.readText(r, f.syntax == reversedLines, outer)
	}
}
