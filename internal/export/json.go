package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

const (
	// maxBatchDepth is twice that of the deepest shape.
	maxBatchDepth = 16
	// maxDamage is how often reading takes up again after broken JSON.
	maxDamage = 1000
)

// lenient accepts what log shippers write.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// walker reads JSON as a stream, and holds one record at a time.
type walker struct {
	*level
	source source
	tokens jsontext.Decoder
	// inMemory is the source of JSON that is at hand as a whole.
	inMemory bytes.Reader
	// objects holds the text of the objects that are open, without their batches.
	objects []byte
	// opened counts the objects, and batches the batches, that have begun.
	opened, batches int
}

// start begins to read r, which starts on this line.
func (w *walker) start(r io.Reader, line int64) {
	w.source = source{r: r, room: MaxRecord, line: line}
	w.tokens.Reset(&w.source, lenient...)
	w.objects = scan.Recycle(w.objects)
}

func (w *walker) startIn(text []byte, line int64) {
	w.inMemory.Reset(text)
	w.start(&w.inMemory, line)
}

// readJSON reads any number of JSON values. After broken JSON or other text, it goes on at the next line.
func readJSON(l *level, r io.Reader) error {
	w := &l.walker
	w.start(r, 1)
	for damage := 0; damage < maxDamage; {
		opened := w.opened + l.recognized
		err := w.value()
		if err == nil {
			continue
		}
		if l.stop != nil || w.source.failure != nil {
			return w.source.failure
		}
		if w.opened+l.recognized > opened {
			l.skip(w.line())
			damage++
		}
		hasMore := w.skipLine()
		if !hasMore {
			return w.source.failure
		}
	}
	return fmt.Errorf("line %d: the JSON is broken in %d places, so the rest was not read", w.line(), maxDamage)
}

// line returns the line on which the latest token ended.
func (w *walker) line() int64 {
	return w.source.line - int64(bytes.Count(w.tokens.UnreadBuffer(), []byte("\n")))
}

// skipLine starts anew after the next newline, and reports whether there is one.
func (w *walker) skipLine() bool {
	line := w.line()
	unread := bytes.Clone(w.tokens.UnreadBuffer())
	for {
		if _, rest, found := scan.CutByte(unread, '\n'); found {
			w.start(io.MultiReader(bytes.NewReader(rest), w.source.r), line+1)
			return true
		}
		w.source.room = MaxRecord
		unread = make([]byte, largestRead)
		n, err := w.source.Read(unread)
		if n == 0 && err != nil {
			return false
		}
		unread = unread[:n]
	}
}

// value reads an object, or an array of objects or of bare lines, as `--query events[].message` leaves them.
func (w *walker) value() error {
	w.reset()
	if w.tokens.PeekKind() != '[' {
		return w.topObject()
	}
	return w.array(func() error {
		if w.tokens.PeekKind() != '"' {
			return w.topObject()
		}
		text, err := w.tokens.ReadValue()
		if err == nil {
			w.bareLine(jsonscan.Unescape(&w.text, text[1:len(text)-1]), w.line())
		}
		return err
	})
}

// array calls element for each element of the array that comes next.
func (w *walker) array(element func() error) error {
	_, err := w.tokens.ReadToken()
	for err == nil && w.stop == nil && w.tokens.PeekKind() != ']' {
		w.source.room = MaxRecord
		err = element()
	}
	if err != nil || w.stop != nil {
		return errDamaged
	}
	_, err = w.tokens.ReadToken()
	return err
}

// topObject reads an object that is in no batch, and notes it if it is of no use.
func (w *walker) topObject() error {
	w.source.room = MaxRecord
	before := w.recognized + w.batches
	err := w.object(0)
	if err == nil && w.recognized+w.batches == before && w.depth == 0 {
		w.skip(w.line())
	}
	return errors.Join(err, w.stop)
}

// waitingBatch came before the member that says whose records it holds.
type waitingBatch struct {
	batch batch
	text  []byte
	line  int64
}

// object reads an object, which is a record unless it holds some.
func (w *walker) object(depth int) error {
	if token, err := w.tokens.ReadToken(); err != nil || token.Kind() != '{' {
		return errDamaged
	}
	w.opened++
	fields, derived, start := len(w.fields), len(w.derived), len(w.objects)
	before := w.recognized
	w.objects = append(w.objects, '{')
	waiting, err := w.members(depth, fields)
	if err != nil {
		return err
	}
	for _, late := range waiting {
		inner := &walker{level: w.level}
		inner.startIn(late.text, late.line)
		w.batches++
		if err := inner.batch(late.batch, depth+1); err != nil {
			return err
		}
	}
	if w.recognized == before {
		w.objects = append(w.objects, '}')
		w.json = w.objects[start:]
		w.first = fields
		w.unwrap()
	}
	w.fields = w.fields[:fields]
	w.derived = w.derived[:derived]
	w.objects = w.objects[:start]
	return nil
}

// members reads an object to its end. Its fields begin at first.
func (w *walker) members(depth, first int) (waiting []waitingBatch, err error) {
	for w.tokens.PeekKind() != '}' {
		name, err := w.tokens.ReadValue()
		if err != nil || len(w.objects) > MaxRecord {
			return nil, errDamaged
		}
		path := w.pathOf(nil, name[1:len(name)-1])
		w.objects = append(append(appendComma(w.objects), name...), ':')
		line := w.line()
		b, isBatch := w.batchAt(path)
		if isBatch && (b.after == "" || findIn(w.fields[first:], paths{b.after}).data != nil) {
			w.objects = append(w.objects, "null"...)
			if err := w.batch(b, depth+1); err != nil {
				return nil, err
			}
			continue
		}
		value, err := w.tokens.ReadValue()
		if err != nil {
			return nil, err
		}
		w.objects = append(w.objects, value...)
		value = w.objects[len(w.objects)-len(value):]
		if isBatch {
			waiting = append(waiting, waitingBatch{batch: b, text: value, line: line})
		} else {
			w.addJSON(path, value, line)
		}
	}
	_, err = w.tokens.ReadToken()
	return waiting, err
}

// batch reads the value of a member that may hold records.
func (w *walker) batch(b batch, depth int) error {
	switch kind := w.tokens.PeekKind(); {
	case depth > maxBatchDepth:
		return errDamaged
	case kind == '{':
		return w.object(depth)
	case kind != '[':
		return w.tokens.SkipValue()
	}
	w.batches++
	return w.array(func() error {
		if b.cell == nil {
			return w.batch(b, depth+1)
		}
		return w.row(b)
	})
}

// row reads a record that is written as an array.
func (w *walker) row(b batch) error {
	row, err := w.tokens.ReadValue()
	if err != nil {
		return err
	}
	fields, derived := len(w.fields), len(w.derived)
	w.first = fields
	w.json = nil
	firstLine := w.line() - int64(bytes.Count(row, []byte("\n")))
	for element := range jsonscan.Elements(row) {
		name, value := b.cell(len(w.fields)-fields, element)
		if name == nil || len(w.fields) == maxFields {
			break
		}
		before, _, _ := bytes.Cut(row, value)
		line := firstLine + int64(bytes.Count(before, []byte("\n")))
		w.add(field{path: w.pathOf(nil, name), data: value, escaped: true, line: line}, maxFieldDepth)
	}
	w.unwrap()
	w.fields = w.fields[:fields]
	w.derived = w.derived[:derived]
	return nil
}
