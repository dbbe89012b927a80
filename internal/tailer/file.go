package tailer

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

var (
	errTruncated = errors.New("the file was truncated")
	errReplaced  = errors.New("the file was replaced after it was listed")
)

// file is one file of a log, held open from its discovery until it is drained,
// so that it stays readable when it is renamed or deleted.
type file struct {
	path       string
	compressed bool
	rotated    bool
	handle     *os.File
	stat       fileStat
	position   Position
	head       []byte
	// taken is when it was opened, and grew when it last gave bytes.
	taken, grew time.Time

	gunzip    io.Reader
	exhausted bool
}

func openEntry(e *entry) (*file, error) {
	// A FIFO may have taken the file's place since it was listed.
	handle, err := os.OpenFile(e.path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	f := &file{path: e.path, compressed: e.compressed(), rotated: e.rotated, handle: handle, position: Position{Run: e.run}, taken: time.Now()}
	if err = f.restat(); err == nil && f.stat.id != e.stat.id {
		err = errReplaced
	}
	if err != nil {
		handle.Close()
		return nil, err
	}
	return f, nil
}

// readPrefix returns up to n of the first bytes of an entry.
func readPrefix(e *entry, n int) ([]byte, error) {
	f, err := openEntry(e)
	if err != nil {
		return nil, err
	}
	defer f.handle.Close()
	return f.prefix(make([]byte, n)), nil
}

// prefix fills buffer from the start of the file. Damage is reported when the file is read.
func (f *file) prefix(buffer []byte) []byte {
	n := 0
	if !f.compressed {
		n, _ = f.handle.ReadAt(buffer, 0)
	} else if content, err := f.decompress(); err == nil {
		n, _ = io.ReadFull(content, buffer)
	}
	return buffer[:n]
}

func (f *file) decompress() (io.Reader, error) {
	return gzip.NewReader(io.NewSectionReader(f.handle, 0, math.MaxInt64))
}

func (f *file) restat() error {
	stat, err := statWith(f.path, func(st *unix.Stat_t) error { return unix.Fstat(int(f.handle.Fd()), st) })
	if err == nil {
		f.stat = stat
	}
	return err
}

// checkHead extends the fingerprint as the file grows. A head that has changed
// shows a truncation, even if the file has since outgrown the offset.
func (f *file) checkHead() error {
	var buffer [headSize]byte
	head := f.prefix(buffer[:])
	if !bytes.HasPrefix(head, f.head) {
		return errTruncated
	}
	if len(head) > len(f.head) {
		f.head = bytes.Clone(head)
		f.position.Head = fingerprintOf(f.head)
	}
	return nil
}

// read returns the bytes at the position, and leaves the position to the caller.
// It gives none once it has caught up with f.stat.
func (f *file) read(buffer []byte) (int, error) {
	if f.compressed {
		return f.readCompressed(buffer)
	}
	before := f.stat
	if err := f.restat(); err != nil {
		return 0, err
	}
	unread := f.stat.size - f.position.Offset
	if unread < 0 {
		f.stat = before
		return 0, errTruncated
	}
	if unread == 0 && f.stat.modified.Equal(before.modified) {
		return 0, nil
	}
	n, err := f.handle.ReadAt(buffer[:min(int64(len(buffer)), unread)], f.position.Offset)
	if err != nil && err != io.EOF {
		return 0, err
	}
	if err := f.checkHead(); err != nil {
		f.stat = before
		return 0, err
	}
	return n, nil
}

func (f *file) readCompressed(buffer []byte) (n int, err error) {
	if f.exhausted {
		return 0, f.restat()
	}
	if f.gunzip == nil {
		if f.gunzip, err = f.decompress(); err == nil {
			_, err = io.CopyN(io.Discard, f.gunzip, f.position.Offset)
		} else if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	for err == nil && n < len(buffer) {
		var more int
		more, err = f.gunzip.Read(buffer[n:])
		n += more
	}
	if f.exhausted = err != nil; f.exhausted {
		f.gunzip = nil
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (f *file) unread() int64 {
	switch {
	case f.exhausted:
		return 0
	case f.compressed:
		return f.stat.size
	default:
		return max(0, f.stat.size-f.position.Offset)
	}
}

// quietFor reports whether nothing has happened to the file for this long. The
// file's own time spares the wait after a restart, and ours survives a clock that jumps.
func (f *file) quietFor(d time.Duration, since time.Time) bool {
	return time.Since(f.stat.changed) >= d || min(time.Since(f.grew), time.Since(since)) >= d
}

// lastLineStart returns the offset after the last newline before end.
func (f *file) lastLineStart(end int64, buffer []byte) int64 {
	from := max(0, end-int64(len(buffer)))
	n, _ := f.handle.ReadAt(buffer[:end-from], from)
	if i := bytes.LastIndexByte(buffer[:n], '\n'); i >= 0 {
		return from + int64(i) + 1
	}
	return end
}
