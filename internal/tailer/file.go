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

// openFile is one file of a log, held open from its discovery until it is drained,
// so that it stays readable when it is renamed or deleted.
type openFile struct {
	path       string
	compressed bool
	rotated    bool
	handle     *os.File
	stat       fileStat
	position   Position
	head       []byte
	headBuffer [headSize]byte
	opened     time.Time
	// grew is when it last gave bytes.
	grew time.Time
	// readErr is the result of the latest read.
	readErr error
	// skipped is set if reading begins at the file's end.
	skipped bool

	// gunzip is open while a compressed file is being read, and exhausted is set after that.
	gunzip    io.Reader
	exhausted bool
}

func openListed(listed *listedFile) (*openFile, error) {
	// A FIFO may have taken the file's place since it was listed.
	handle, err := os.OpenFile(listed.path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	f := &openFile{
		path:       listed.path,
		compressed: listed.compressed(),
		rotated:    listed.rotated(),
		handle:     handle,
		position:   Position{Run: listed.run},
		opened:     time.Now(),
	}
	err = f.restat()
	if err == nil && f.stat.id != listed.stat.id {
		err = errReplaced
	}
	if err != nil {
		handle.Close()
		return nil, err
	}
	return f, nil
}

// readPrefix returns up to n of the first bytes of a file.
func readPrefix(listed *listedFile, n int) ([]byte, error) {
	f, err := openListed(listed)
	if err != nil {
		return nil, err
	}
	defer f.handle.Close()
	return f.prefix(make([]byte, n)), nil
}

// prefix fills buffer from the start of the file. Damage is reported when the file is read.
func (f *openFile) prefix(buffer []byte) []byte {
	if !f.compressed {
		n, _ := f.handle.ReadAt(buffer, 0)
		return buffer[:n]
	}
	content, err := f.decompress(0)
	if err != nil {
		return buffer[:0]
	}
	n, _ := io.ReadFull(content, buffer)
	return buffer[:n]
}

// decompress returns the content of a compressed file from an offset on.
func (f *openFile) decompress(offset int64) (io.Reader, error) {
	content, err := gzip.NewReader(io.NewSectionReader(f.handle, 0, math.MaxInt64))
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	_, err = io.CopyN(io.Discard, content, offset)
	return content, err
}

func (f *openFile) restat() error {
	stat, err := statWith(f.path, func(st *unix.Stat_t) error { return unix.Fstat(int(f.handle.Fd()), st) })
	if err == nil {
		f.stat = stat
	}
	return err
}

// checkHead extends the fingerprint as the file grows. A head that has changed
// shows a truncation, even if the file has since outgrown the offset.
func (f *openFile) checkHead() error {
	head := f.prefix(f.headBuffer[:])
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
func (f *openFile) read(buffer []byte) (int, error) {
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

func (f *openFile) readCompressed(buffer []byte) (n int, err error) {
	if f.exhausted {
		return 0, f.restat()
	}
	if f.gunzip == nil {
		f.gunzip, err = f.decompress(f.position.Offset)
	}
	for err == nil && n < len(buffer) {
		var more int
		more, err = f.gunzip.Read(buffer[n:])
		n += more
	}
	if err != nil {
		f.exhausted = true
		f.gunzip = nil
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (f *openFile) unread() int64 {
	switch {
	case f.exhausted:
		return 0
	case f.compressed:
		return f.stat.size
	default:
		return max(0, f.stat.size-f.position.Offset)
	}
}

// quietFor reports whether nothing has happened to the file for d. Either clock
// may say so. The file's own time spares the wait after a restart. Our own,
// counted from since at the earliest, survives a wall clock that jumps.
func (f *openFile) quietFor(d time.Duration, since time.Time) bool {
	return time.Since(f.stat.changed) >= d || min(time.Since(f.grew), time.Since(since)) >= d
}

// skipTo moves past the first size bytes, to the start of the line that they end in.
func (f *openFile) skipTo(size int64) {
	f.skipped = true
	if f.compressed {
		f.exhausted = true
		return
	}
	if size > f.stat.size {
		// The file has been truncated since, so all of it is new.
		return
	}
	from := max(0, size-chunkSize)
	tail := make([]byte, size-from)
	n, _ := f.handle.ReadAt(tail, from)
	f.position.Offset = size
	if newline := bytes.LastIndexByte(tail[:n], '\n'); newline >= 0 {
		f.position.Offset = from + int64(newline) + 1
	}
}
