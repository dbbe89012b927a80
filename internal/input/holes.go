package input

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// hasHole reports whether a file has a part that reads as zeros but is not
// stored. A log gets one, of any size, when it is truncated under its writer.
func (s storedFile) hasHole() bool {
	// A hole in a small file costs less to read than to look for.
	if s.size <= headSize {
		return false
	}
	position, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return false
	}
	hole, holeErr := s.file.Seek(0, unix.SEEK_HOLE)
	_, err = s.file.Seek(position, io.SeekStart)
	return holeErr == nil && err == nil && hole < s.size
}

// holeSkipper reads a file from its start, without its holes.
type holeSkipper struct {
	file   storedFile
	offset int64
	// nextHole is where the data that is being read ends.
	nextHole int64
}

func (h *holeSkipper) Read(p []byte) (int, error) {
	if h.offset == h.nextHole {
		if err := h.seekData(); err != nil {
			return 0, err
		}
	}
	n, err := h.file.Read(p[:min(int64(len(p)), h.nextHole-h.offset)])
	h.offset += int64(n)
	return n, err
}

func (h *holeSkipper) seekData() error {
	file := h.file.file
	data, err := file.Seek(h.offset, unix.SEEK_DATA)
	if errors.Is(err, unix.ENXIO) {
		return io.EOF
	}
	if err != nil {
		return err
	}
	h.nextHole, err = file.Seek(data, unix.SEEK_HOLE)
	if err != nil {
		return err
	}
	h.offset, err = file.Seek(data, io.SeekStart)
	return err
}
