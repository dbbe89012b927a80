package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

const delimiters = ",;\t|"

// table is the layout of a CSV file.
type table struct {
	delimiter rune
	// columns are the paths of the fields.
	columns []string
	// local is set if a column's name says that its times are not in UTC.
	local bool
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = delimiter != '\t'
	// A table in Markdown, as Logs Insights copies it, does not quote its cells.
	reader.LazyQuotes = delimiter == '|'
	return reader
}

// tableOf returns the layout of the export that a line is the header of, or nil.
func tableOf(line []byte) *table {
	for _, delimiter := range delimiters {
		names, err := newCSVReader(bytes.NewReader(line), delimiter).Read()
		if err != nil || len(names) > maxFields {
			continue
		}
		t := &table{delimiter: delimiter}
		for _, name := range names {
			// Azure's portal writes "TimeGenerated [UTC]".
			name, zone, zoned := strings.Cut(strings.TrimSpace(name), " [")
			t.local = t.local || zoned && zone != "UTC]"
			t.columns = append(t.columns, strings.ToLower(name))
		}
		if s, _ := shapeOf(t.record(names, 0)); s != nil {
			return t
		}
	}
	return nil
}

func (t *table) record(cells []string, line int64) *record {
	r := newRecord(nil)
	for i, cell := range cells[:min(len(cells), len(t.columns))] {
		r.add(t.columns[i], field{data: []byte(cell), line: line}, 0)
	}
	return r
}

// readCSV reads the rows of a table whose header is on the line after linesBefore.
func (d *decoder) readCSV(r io.Reader, t *table, linesBefore int64, outer envelope) error {
	d.clock.local = t.local
	source := &recordReader{r: r}
	for range linesBefore {
		source.skipLine()
	}
	reader := newCSVReader(source, t.delimiter)
	header, _ := reader.Read()
	for line := 1; ; {
		source.startRecord()
		cells, err := reader.Read()
		if source.failure != nil {
			return source.failure
		}
		if source.recordSize > MaxRecord {
			return fmt.Errorf("after line %d: %w", linesBefore+int64(line), errTooLarge)
		}
		if broken, isBroken := errors.AsType[*csv.ParseError](err); isBroken {
			d.skip(linesBefore + int64(broken.StartLine))
			continue
		}
		if err != nil {
			return nil //nolint:nilerr // All that is left is the end of the file.
		}
		line, _ = reader.FieldPos(0)
		if err := d.row(t, header, cells, linesBefore+int64(line), outer); err != nil {
			return err
		}
	}
}

// row reads one row. Empty rows, Markdown's fences and rules, and the headers of files that were joined say nothing.
func (d *decoder) row(t *table, header, cells []string, line int64, outer envelope) error {
	joined := strings.TrimSpace(strings.Join(cells, ""))
	if strings.Trim(joined, "`-: ") == "" || joined == strings.TrimSpace(strings.Join(header, "")) {
		return nil
	}
	if len(cells) > len(t.columns) && strings.TrimSpace(strings.Join(cells[len(t.columns):], "")) != "" {
		// A delimiter without quotes has split a cell, so the columns are not what they seem.
		d.skip(line)
		return nil
	}
	before := d.recognized
	if err := d.record(t.record(cells, line), outer); err != nil {
		return err
	}
	if d.recognized == before {
		d.skip(line)
	}
	return nil
}
