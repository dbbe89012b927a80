package tailer

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// inode is unique only while the file is held open.
type inode struct{ device, number uint64 }

type fileStat struct {
	id       inode
	size     int64
	modified time.Time
	// changed also moves when the file is renamed or deleted.
	changed time.Time
	deleted bool
}

func statPath(path string) (fileStat, error) {
	return statWith(path, func(st *unix.Stat_t) error { return unix.Stat(path, st) })
}

func statWith(path string, stat func(*unix.Stat_t) error) (fileStat, error) {
	var st unix.Stat_t
	if err := stat(&st); err != nil {
		return fileStat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return fileStat{}, errNotAFile
	}
	return fileStat{
		id:       inode{device: uint64(st.Dev), number: st.Ino}, //nolint:unconvert // Dev is an int32 on macOS.
		size:     st.Size,
		modified: time.Unix(st.Mtim.Unix()),
		changed:  time.Unix(st.Ctim.Unix()),
		deleted:  st.Nlink == 0,
	}, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDanglingLink(path string) bool {
	// Asking only whether the name exists would mistake a file that rotation has just made again.
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	_, err = os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
