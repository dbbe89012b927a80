package input

import (
	"io"
	"os"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

// spool is a temporary file. It has no name, so it is gone however the process
// ends. The zero value is empty, and makes the file when it is first needed.
type spool struct {
	file *os.File
	size int64
}

// store appends all that content gives. The error is that of the spool: content keeps its own.
func (s *spool) store(content *stickyReader, buffer []byte) (*io.SectionReader, error) {
	if err := s.create(); err != nil {
		return nil, spoolError(err)
	}
	start := s.size
	n, err := io.CopyBuffer(io.NewOffsetWriter(s.file, start), content, buffer)
	s.size += n
	if err != nil && content.failure() == nil {
		return nil, spoolError(err)
	}
	return io.NewSectionReader(s.file, start, n), nil
}

func (s *spool) append(data []byte) error {
	if err := s.create(); err != nil {
		return err
	}
	n, err := s.file.WriteAt(data, s.size)
	s.size += int64(n)
	return err
}

func (s *spool) create() (err error) {
	if s.file != nil {
		return nil
	}
	s.file, err = os.CreateTemp("", "kubelog-")
	if err != nil {
		return err
	}
	return os.Remove(s.file.Name())
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}

func spoolError(err error) error {
	return fault(readfault.ReadFailed, "an archive needs a temporary file: %w; set TMPDIR to a writable directory, or unpack it first", err)
}
