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

func (s *recordReader) startRecord() { s.recordSize = 0 }

// Read fills p if it can, since json.Decoder scans a run of white space anew after each read.
func (s *recordReader) Read(p []byte) (n int, err error) {
	const largestRead = 1 << 20
	if s.recordSize > MaxRecord {
		return 0, errTooLarge
	}
	p = p[:min(len(p), largestRead)]
	for n < len(p) && err == nil {
		var more int
		more, err = s.readSome(p[n:])
		n += more
	}
	s.recordSize += n
	if n > 0 {
		return n, nil
	}
	if err != io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		s.failure = err
	}
	return 0, err
}

func (s *recordReader) readSome(p []byte) (int, error) {
	last := len(s.pending) - 1
	if last < 0 {
		var n int
		if s.ended == nil {
			n, s.ended = s.r.Read(p)
		}
		return n, s.ended
	}
	n := copy(p, s.pending[last])
	s.pending[last] = s.pending[last][n:]
	if len(s.pending[last]) == 0 {
		s.pending = s.pending[:last]
	}
	return n, nil
}

// unread takes back the last bytes that were read, and keeps the slice.
func (s *recordReader) unread(data []byte) {
	s.pending = append(s.pending, data)
	s.startRecord()
}

// skipLine reads past the next newline, and reports whether there was one.
func (s *recordReader) skipLine() bool {
	buffer := make([]byte, 512)
	for {
		s.startRecord()
		n, err := s.Read(buffer)
		if _, rest, found := bytes.Cut(buffer[:n], []byte("\n")); found {
			s.unread(rest)
			return true
		}
		if errors.Is(err, io.EOF) || s.failure != nil {
			return false
		}
	}
}
