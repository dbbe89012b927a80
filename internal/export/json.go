package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	// maxBatchDepth is twice that of the deepest shape.
	maxBatchDepth = 16
	// maxDamage is how often reading takes up again after broken JSON.
	maxDamage = 1000
)

// walker reads JSON as a stream, and holds one record at a time.
type walker struct {
	decoder *decoder
	outer   envelope
	source  *recordReader
	json    *json.Decoder
	// ahead is what json has read beyond offset, and lineAtOffset is the line there.
	ahead                bytes.Buffer
	offset, lineAtOffset int64
	// objects and batches count the objects and the batches that have been opened.
	objects, batches int
}

func (d *decoder) newWalker(r io.Reader, outer envelope) *walker {
	w := &walker{decoder: d, outer: outer, source: &recordReader{r: r}, lineAtOffset: 1}
	w.startDecoding()
	return w
}

func (w *walker) startDecoding() {
	w.ahead = bytes.Buffer{}
	w.offset = 0
	w.json = json.NewDecoder(io.TeeReader(w.source, &w.ahead))
}

// readJSON reads any number of JSON values. After broken JSON or other text, it goes on at the next line.
func (d *decoder) readJSON(r io.Reader, outer envelope) error {
	w := d.newWalker(r, outer)
	for damage := 0; damage < maxDamage; {
		// More moves past the white space before the value.
		w.json.More()
		start := w.line()
		seenBefore := w.objects + d.recognized
		err := w.value()
		if err == nil {
			continue
		}
		if w.source.failure != nil {
			return w.source.failure
		}
		if _, stops := errors.AsType[stopError](err); stops {
			return err
		}
		if w.objects+d.recognized > seenBefore {
			d.skip(w.lineOfDamage(start))
			damage++
		}
		if !w.resume(start) {
			return w.source.failure
		}
	}
	return fmt.Errorf("line %d: the JSON is broken in %d places, so the rest was not read", w.line(), maxDamage)
}

// line returns the line that the decoder has reached.
func (w *walker) line() int64 {
	passed := w.ahead.Next(int(w.json.InputOffset() - w.offset))
	w.offset += int64(len(passed))
	w.lineAtOffset += int64(bytes.Count(passed, []byte("\n")))
	return w.lineAtOffset
}

// startRecord lets go of all that has been decoded.
func (w *walker) startRecord() {
	w.line()
	w.source.startRecord()
}

// lineOfDamage blames the line that was cut short, though the break may only show on the next.
func (w *walker) lineOfDamage(start int64) int64 {
	if line := w.line(); line > start+1 {
		return line
	}
	return start
}

// resume starts anew after a broken value that began on this line, and reports whether any input is left.
func (w *walker) resume(start int64) bool {
	movedOn := w.line() > start
	ahead := w.ahead.Bytes()
	w.source.unread(ahead)
	w.startDecoding()
	if movedOn && bytes.HasPrefix(ahead, []byte("{")) {
		return true
	}
	w.lineAtOffset++
	return w.source.skipLine()
}

// value reads an object, or an array of objects or lines.
func (w *walker) value() error {
	token, err := w.json.Token()
	switch {
	case err != nil:
		return err
	case token == json.Delim('{'):
		return w.topObject()
	case token != json.Delim('['):
		return errDamaged
	}
	for w.json.More() {
		if err := w.element(); err != nil {
			return err
		}
	}
	return w.close()
}

// element reads an object, or a bare line as `--query events[].message` leaves it.
func (w *walker) element() error {
	w.startRecord()
	token, err := w.json.Token()
	if err != nil {
		return err
	}
	if token == json.Delim('{') {
		return w.topObject()
	}
	line, isText := token.(string)
	if !isText {
		return errDamaged
	}
	return w.decoder.bareLine([]byte(line), w.line(), w.outer)
}

// topObject reads an object that is in no batch, and notes it if it is of no use.
func (w *walker) topObject() error {
	line := w.line()
	before := w.decoder.recognized + w.batches
	if err := w.object(nil, 0); err != nil {
		return err
	}
	if w.decoder.recognized+w.batches == before && w.outer.depth == 0 {
		w.decoder.skip(line)
	}
	return nil
}

// waitingBatch came before the member that says whose records it holds.
type waitingBatch struct {
	batch batch
	data  json.RawMessage
	line  int64
}

// object reads the rest of an object, which is a record unless it holds some.
func (w *walker) object(parent *record, depth int) error {
	w.objects++
	w.startRecord()
	r := newRecord(parent)
	before := w.decoder.recognized
	var waiting []waitingBatch
	for w.json.More() {
		token, err := w.json.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		line := w.line()
		b, isBatch := batchIn(r, key)
		_, writerKnown := r.fields[b.after]
		if isBatch && (b.after == "" || writerKnown) {
			if err := w.batch(r, b, depth+1); err != nil {
				return err
			}
			continue
		}
		var value json.RawMessage
		if err := w.json.Decode(&value); err != nil {
			return err
		}
		if isBatch {
			waiting = append(waiting, waitingBatch{batch: b, data: value, line: line})
		} else {
			r.addJSON(key, value, line)
		}
	}
	if err := w.close(); err != nil {
		return err
	}
	for _, late := range waiting {
		inner := w.decoder.newWalker(bytes.NewReader(late.data), w.outer)
		inner.lineAtOffset = late.line
		w.batches++
		if err := inner.batch(r, late.batch, depth+1); err != nil {
			return err
		}
	}
	if w.decoder.recognized > before {
		return nil
	}
	return w.decoder.record(r, w.outer)
}

// batch reads the value of a member that may hold records.
func (w *walker) batch(parent *record, b batch, depth int) error {
	if depth > maxBatchDepth {
		return errDamaged
	}
	token, err := w.json.Token()
	switch {
	case err != nil:
		return err
	case token == json.Delim('{'):
		return w.object(parent, depth)
	case token != json.Delim('['):
		return nil
	}
	w.batches++
	for w.json.More() {
		if b.elements == objects {
			err = w.batch(parent, b, depth+1)
		} else {
			err = w.row(parent, b.elements)
		}
		if err != nil {
			return err
		}
	}
	return w.close()
}

// row reads a record that is written as an array.
func (w *walker) row(parent *record, kind elementKind) error {
	w.startRecord()
	var raw json.RawMessage
	if err := w.json.Decode(&raw); err != nil {
		return err
	}
	line := w.line() - int64(bytes.Count(raw, []byte("\n")))
	r := newRecord(parent)
	// An array of any other form leaves the record empty, and so without a shape.
	if kind == timeAndLine {
		var values []json.RawMessage
		_ = json.Unmarshal(raw, &values)
		if len(values) >= 2 {
			r.addJSON("timestamp", values[0], line)
			r.addJSON("line", values[1], lineWithin(raw, values[1], line))
		}
	} else {
		var columns []struct {
			Field string
			Value json.RawMessage
		}
		_ = json.Unmarshal(raw, &columns)
		for _, column := range columns {
			r.addJSON(column.Field, column.Value, lineWithin(raw, column.Value, line))
		}
	}
	return w.decoder.record(r, w.outer)
}

// lineWithin returns the line of a part of some JSON that starts on this line.
func lineWithin(whole, part []byte, line int64) int64 {
	before, _, _ := bytes.Cut(whole, part)
	return line + int64(bytes.Count(before, []byte("\n")))
}

// close reads the end of an object or an array.
func (w *walker) close() error {
	_, err := w.json.Token()
	return err
}
