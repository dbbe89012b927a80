package export

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// item is an entry as it is sorted.
type item struct {
	header
	text []byte
}

// size is about the memory that the item takes.
func (it *item) size() int { return len(it.text) + 2*headerSize }

// header is all numbers, so that it is quick to store.
type header struct {
	// time is the export's and own the record's, in Unix nanoseconds or 0.
	time, own int64
	// position counts the entries of the file.
	file, position, line int64
	// hash is that of the entry, and trace that of its trace's ID or 0.
	hash, trace   int64
	flags, length int64
}

const headerSize = 9 * 8

func (h *header) words() [headerSize / 8]*int64 {
	return [...]*int64{&h.time, &h.own, &h.file, &h.position, &h.line, &h.hash, &h.trace, &h.flags, &h.length}
}

type flag int64

const (
	isPartial flag = 1 << iota
	hasRoughTime
	isUnique
	startsRecord
)

func (h *header) has(f flag) bool { return h.flags&int64(f) != 0 }

func (h *header) set(f flag, on bool) {
	if on {
		h.flags |= int64(f)
	}
}

// appendRun appends sorted items in the form in which they are stored.
func appendRun(b []byte, items []item) []byte {
	size := 0
	for i := range items {
		size += headerSize + len(items[i].text)
	}
	b = slices.Grow(b, size)
	for i := range items {
		for _, word := range items[i].words() {
			b = binary.LittleEndian.AppendUint64(b, uint64(*word))
		}
		b = append(b, items[i].text...)
	}
	return b
}

func keepInMemory(items []item) (*io.SectionReader, error) {
	run := appendRun(nil, items)
	return io.NewSectionReader(bytes.NewReader(run), 0, int64(len(run))), nil
}

// keepOnDisk appends a run to the temporary file.
func (s *Sorter) keepOnDisk(items []item) (*io.SectionReader, error) {
	start := s.spool.Size()
	s.buffer = appendRun(s.buffer[:0], items)
	if _, err := s.spool.Write(s.buffer); err != nil {
		return nil, diskError(err)
	}
	return s.spool.From(start), nil
}

func diskError(err error) error {
	// It is not wrapped, so that it cannot pass for an error of the export's own file.
	return errors.New("sorting a large export needs temporary space; set TMPDIR to a directory with room: " + err.Error())
}

// cursor is a run and the header of its next item, whose text is still unread.
type cursor struct {
	run  *bufio.Reader
	next header
}

// advance reads the next header. It fails with io.EOF at the end of the run.
func (c *cursor) advance() error {
	stored, err := c.run.Peek(headerSize)
	if err != nil {
		return err
	}
	for i, word := range c.next.words() {
		*word = int64(binary.LittleEndian.Uint64(stored[8*i:]))
	}
	_, err = c.run.Discard(headerSize)
	return err
}

// merge yields the items of all the runs in order, until yield returns false. A text is valid until then.
func (s *Sorter) merge(runs []*io.SectionReader, yield func(item) bool) error {
	const allBuffers, smallestBuffer, largestBuffer = 2 << 20, 2 << 10, 64 << 10
	// cursors are in the order of their next items.
	var cursors []*cursor
	for _, run := range runs {
		size := min(max(smallestBuffer, allBuffers/len(runs)), largestBuffer, int(run.Size()))
		c := &cursor{run: bufio.NewReaderSize(io.NewSectionReader(run, 0, run.Size()), size)}
		if err := c.advance(); err != nil {
			return err
		}
		cursors = append(cursors, c)
	}
	slices.SortFunc(cursors, func(a, b *cursor) int { return s.compare(&a.next, &b.next) })
	var text []byte
	for len(cursors) > 0 {
		first := cursors[0]
		text = slices.Grow(text[:0], int(first.next.length))[:first.next.length]
		if _, err := io.ReadFull(first.run, text); err != nil {
			return err
		}
		if !yield(item{header: first.next, text: text}) {
			return nil
		}
		err := first.advance()
		switch {
		case errors.Is(err, io.EOF):
			cursors = cursors[1:]
		case err != nil:
			return err
		}
		for i := 1; i < len(cursors) && s.compare(&cursors[i].next, &cursors[i-1].next) < 0; i++ {
			cursors[i-1], cursors[i] = cursors[i], cursors[i-1]
		}
	}
	return nil
}
