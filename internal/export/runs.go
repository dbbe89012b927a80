package export

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
)

// maxMerged is how many runs are read at once.
const maxMerged = 32

// runFile is a temporary file of sorted runs of items. The zero value has no file yet.
type runFile struct {
	file *os.File
	size int64
	runs []*io.SectionReader
}

func diskError(err error) error {
	// It is not wrapped, so that it cannot pass for an error of the export's own file.
	return errors.New("sorting a large export needs temporary space; set TMPDIR to a directory with room: " + err.Error())
}

// write adds a run.
func (f *runFile) write(items []item) error {
	return f.writeFrom(func(yield func(item) error) error {
		for _, it := range items {
			if err := yield(it); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeFrom adds the run that produce yields.
func (f *runFile) writeFrom(produce func(yield func(item) error) error) error {
	if f.file == nil {
		file, err := os.CreateTemp("", "kubelog-export-")
		if err != nil {
			return diskError(err)
		}
		f.file = file
		// Where the system allows this, not even a kill leaves log text behind.
		_ = os.Remove(file.Name())
	}
	section := io.NewOffsetWriter(f.file, f.size)
	w := bufio.NewWriterSize(section, 64<<10)
	err := produce(func(it item) error {
		// An error of w comes again from its next call.
		_ = binary.Write(w, binary.LittleEndian, &it.itemHeader)
		_, err := w.Write(it.text)
		return err
	})
	if err == nil {
		err = w.Flush()
	}
	if err != nil {
		return diskError(err)
	}
	length, _ := section.Seek(0, io.SeekCurrent)
	f.runs = append(f.runs, io.NewSectionReader(f.file, f.size, length))
	f.size += length
	return nil
}

// mergeAll yields the items of all the runs in order.
func (f *runFile) mergeAll(yield func(item) error) error {
	for len(f.runs) > maxMerged {
		first := f.runs[:maxMerged]
		f.runs = f.runs[maxMerged:]
		if err := f.writeFrom(func(write func(item) error) error { return merge(first, write) }); err != nil {
			return err
		}
	}
	return merge(f.runs, yield)
}

// cursor is a run and its next item.
type cursor struct {
	r    *bufio.Reader
	next item
}

func merge(runs []*io.SectionReader, yield func(item) error) error {
	// cursors are in the order of their next items.
	var cursors []*cursor
	advance := func(c *cursor) error {
		err := binary.Read(c.r, binary.LittleEndian, &c.next.itemHeader)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return diskError(err)
		}
		c.next.text = make([]byte, c.next.Length)
		if _, err := io.ReadFull(c.r, c.next.text); err != nil {
			return diskError(err)
		}
		at, _ := slices.BinarySearchFunc(cursors, c, func(a, b *cursor) int { return compareItems(a.next, b.next) })
		cursors = slices.Insert(cursors, at, c)
		return nil
	}
	for _, run := range runs {
		if err := advance(&cursor{r: bufio.NewReaderSize(run, 16<<10)}); err != nil {
			return err
		}
	}
	for len(cursors) > 0 {
		first := cursors[0]
		cursors = slices.Delete(cursors, 0, 1)
		if err := yield(first.next); err != nil {
			return err
		}
		if err := advance(first); err != nil {
			return err
		}
	}
	return nil
}

func (f *runFile) close() {
	if f.file != nil {
		f.file.Close()
		_ = os.Remove(f.file.Name())
		f.file = nil
	}
}
