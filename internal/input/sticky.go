package input

import (
	"errors"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

// stickyReader repeats its first error, which a bufio.Reader would report only once.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// failure returns the error so far, unless it is only the end.
func (s *stickyReader) failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// copyTo appends the rest of the stream to a spool, and returns that part of it.
// The error is the spool's. The stream's own is left to failure.
func (s *stickyReader) copyTo(file *spool.File, buffer []byte) (*io.SectionReader, error) {
	start := file.Size()
	_, err := io.CopyBuffer(file, s, buffer)
	if err != nil && s.failure() == nil {
		return nil, fault(readfault.ReadFailed, "an archive needs a temporary file: %w; set TMPDIR to a writable directory, or unpack it first", err)
	}
	return file.From(start), nil
}
