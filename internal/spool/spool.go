// Package spool holds what does not fit in memory in temporary files. They have
// no name, so no log text is left behind, however the process ends.
package spool

import (
	"io"
	"os"
)

// Create returns an empty temporary file, which must be closed.
func Create() (*os.File, error) {
	file, err := os.CreateTemp("", "kubelog-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// File is a temporary file that only grows. The zero value is empty, and touches the disk at its first Write.
type File struct {
	file *os.File
	size int64
}

// Write appends data.
func (f *File) Write(data []byte) (n int, err error) {
	if f.file == nil {
		f.file, err = Create()
		if err != nil {
			return 0, err
		}
	}
	n, err = f.file.Write(data)
	f.size += int64(n)
	return n, err
}

// Size returns how many bytes have been written.
func (f *File) Size() int64 { return f.size }

// From returns a reader of what has been written so far, from an offset on. It is valid until Close.
func (f *File) From(offset int64) *io.SectionReader {
	return io.NewSectionReader(f.file, offset, f.size-offset)
}

// Close frees the file's space.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close()
	}
}
