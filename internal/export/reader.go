package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// readSize is small so that a JSON decoder is never far ahead of the line that it has reached.
const readSize = 2 << 10

var errTooLarge = fmt.Errorf("a record is larger than %d MiB", MaxRecord>>20)

// lineReader counts the lines that pass through it, and keeps a decoder from holding more than MaxRecord.
type lineReader struct {
	r io.Reader
	// pending is read before r, the last slice first.
	pending  [][]byte
	newlines int64
	// recordSize is how much has been read since startRecord.
	recordSize int
	// failure is the error of r, other than its end.
	failure error
}

func (l *lineReader) startRecord() { l.recordSize = 0 }

func (l *lineReader) Read(p []byte) (n int, err error) {
	if l.recordSize > MaxRecord {
		return 0, errTooLarge
	}
	p = p[:min(len(p), readSize)]
	if last := len(l.pending) - 1; last >= 0 {
		n = copy(p, l.pending[last])
		l.pending[last] = l.pending[last][n:]
		if len(l.pending[last]) == 0 {
			l.pending = l.pending[:last]
		}
	} else {
		n, err = l.r.Read(p)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		l.failure = err
	}
	l.recordSize += n
	l.newlines += int64(bytes.Count(p[:n], []byte("\n")))
	return n, err
}

// unread takes back the last bytes that were read, and keeps the slice.
func (l *lineReader) unread(data []byte) {
	l.newlines -= int64(bytes.Count(data, []byte("\n")))
	l.pending = append(l.pending, data)
	l.startRecord()
}

// skipLine reads past the next newline, and reports whether there was one.
func (l *lineReader) skipLine() bool {
	buffer := make([]byte, readSize)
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

type newlineCounter int

func (c *newlineCounter) Write(p []byte) (int, error) {
	*c += newlineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}
