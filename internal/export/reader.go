package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

var errTooLarge = fmt.Errorf("a record is larger than %d MiB", MaxRecord>>20)

// recordReader keeps a decoder from holding much more than MaxRecord, and can take bytes back.
type recordReader struct {
	r io.Reader
	// pending is read before r, the last slice first.
	pending [][]byte
	// recordSize is how much has been read since startRecord.
	recordSize int
	// ended is the error with which r ended. Read gives it once all before it has been read.
	ended error
	// failure is the error of r, other than its end.
	failure error
}

func (l *recordReader) startRecord() { l.recordSize = 0 }

// Read fills p if it can, since json.Decoder scans a run of white space anew after each read.
func (l *recordReader) Read(p []byte) (n int, err error) {
	const largestRead = 1 << 20
	if l.recordSize > MaxRecord {
		return 0, errTooLarge
	}
	p = p[:min(len(p), largestRead)]
	for n < len(p) && err == nil {
		var more int
		more, err = l.readSome(p[n:])
		n += more
	}
	l.recordSize += n
	if n > 0 {
		return n, nil
	}
	if err != io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		l.failure = err
	}
	return 0, err
}

func (l *recordReader) readSome(p []byte) (int, error) {
	last := len(l.pending) - 1
	if last < 0 {
		var n int
		if l.ended == nil {
			n, l.ended = l.r.Read(p)
		}
		return n, l.ended
	}
	n := copy(p, l.pending[last])
	l.pending[last] = l.pending[last][n:]
	if len(l.pending[last]) == 0 {
		l.pending = l.pending[:last]
	}
	return n, nil
}

// unread takes back the last bytes that were read, and keeps the slice.
func (l *recordReader) unread(data []byte) {
	l.pending = append(l.pending, data)
	l.startRecord()
}

// skipLine reads past the next newline, and reports whether there was one.
func (l *recordReader) skipLine() bool {
	buffer := make([]byte, 512)
	for {
		l.startRecord()
		n, err := l.Read(buffer)
		if _, rest, found := bytes.Cut(buffer[:n], []byte("\n")); found {
			l.unread(rest)
			return true
		}
		if errors.Is(err, io.EOF) || l.failure != nil {
			return false
		}
	}
}
