package tailer

import (
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// inode is unique only while the file is held open.
type inode struct{ device, number uint64 }

type fileStat struct {
	id   inode
	size int64
	// changed also moves when the file is renamed or deleted.
	modified, changed time.Time
	deleted           bool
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
		id:   inode{uint64(st.Dev), st.Ino}, //nolint:unconvert // Dev is an int32 on macOS.
		size: st.Size, modified: time.Unix(st.Mtim.Unix()), changed: time.Unix(st.Ctim.Unix()), deleted: st.Nlink == 0,
	}, nil
}

// readDir returns the names in a directory, unsorted. It runs several times a
// second for ever, and takes half the system calls of os.ReadDir. Like that,
// it does not hang on a FIFO.
func readDir(dir string) ([]string, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	d := os.NewFile(uintptr(fd), dir)
	defer d.Close()
	return d.Readdirnames(0)
}

// heldFiles is the set of files that any follower has open.
type heldFiles struct {
	mu    sync.Mutex
	count map[inode]int
}

func (h *heldFiles) add(id inode, change int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.count == nil {
		h.count = map[inode]int{}
	}
	if h.count[id] += change; h.count[id] == 0 {
		delete(h.count, id)
	}
}

func (h *heldFiles) has(id inode) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.count[id] > 0
}
