package export

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// table is the layout of a CSV file.
type table struct {
	delimiter rune
	// header is the first row as it stands, and columns are the names in it.
	header, columns []string
	// local is set if a column's name says that its times are not in UTC.
	local bool
}

func startsTable(line, _ []byte) bool { return tableOf(line) != nil }

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t'
	// A table in Markdown, as Logs Insights copies it, does not quote its cells.
	reader.LazyQuotes = delimiter == '|'
	return reader
}

// tableOf returns the layout of the export that a line is the header of, or nil.
func tableOf(line []byte) *table {
	if len(line) > 64<<10 {
		return nil
	}
	for _, delimiter := range ",;\t|" {
		header, _ := newCSVReader(bytes.NewReader(withoutColour(line)), delimiter).Read()
		t := &table{delimiter: delimiter, header: header}
		for _, name := range header {
			// Azure's portal writes "TimeGenerated [UTC]".
			name, zone, zoned := strings.Cut(strings.TrimSpace(name), " [")
			t.local = t.local || zoned && zone != "UTC]"
			t.columns = append(t.columns, name)
		}
		var r record
		t.fill(&r, header, 0)
		if s, _ := shapeOf(&r); s != nil {
			return t
		}
	}
	return nil
}

func (t *table) fill(r *record, cells []string, line int64) {
	r.reset()
	for i, cell := range cells[:min(len(cells), len(t.columns))] {
		start := len(r.derived)
		r.derived = append(r.derived, cell...)
		r.addText(t.columns[i], r.derived[start:], line)
	}
}

func readCSV(l *level, r io.Reader) error {
	rows := bufio.NewReader(r)
	var t *table
	var headerLine int64
	for ; t == nil; headerLine++ {
		line, err := rows.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		t = tableOf(bytes.TrimSpace(line))
	}
	l.clock.local = t.local
	limited := &source{r: rows}
	reader := newCSVReader(limited, t.delimiter)
	for line := 0; l.stop == nil; {
		limited.room = MaxRecord
		cells, err := reader.Read()
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case limited.room < 0:
			return fmt.Errorf("after line %d: %w", headerLine+int64(line), errTooLarge)
		case limited.failure != nil, err != nil && !isBroken:
			return limited.failure
		case isBroken:
			l.skip(headerLine + int64(broken.StartLine))
		default:
			line, _ = reader.FieldPos(0)
			t.readRow(l, cells, headerLine+int64(line))
		}
	}
	return nil
}

// readRow passes over empty rows, Markdown's fences and rules, and the headers of files that were joined.
func (t *table) readRow(l *level, cells []string, line int64) {
	hasText := func(cell string) bool { return strings.Trim(cell, "`-: ") != "" }
	isSame := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	if !slices.ContainsFunc(cells, hasText) || slices.EqualFunc(cells, t.header, isSame) {
		return
	}
	before := l.recognized
	// Where a delimiter without quotes has split a cell, the columns are not what they seem.
	if surplus := cells[min(len(cells), len(t.columns)):]; !slices.ContainsFunc(surplus, hasText) {
		t.fill(&l.record, cells, line)
		l.unwrap()
	}
	if l.recognized == before {
		l.skip(line)
	}
}
