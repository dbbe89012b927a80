package input

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// fileID is the same for all the names of one file on disk. It is zero for anything else.
type fileID struct{ device, inode uint64 }

// stdinID makes a pipe on standard input count once if it is named twice.
var stdinID = fileID{inode: 1}

func idOf(info fs.FileInfo) fileID {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return fileID{}
	}
	return fileID{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
}

// list yields the files of the arguments without opening them.
func list(arguments []*argument) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, a := range arguments {
			var more bool
			switch {
			case a.stdin != nil:
				more = yield(stdinEntry(a))
			case a.err == nil && a.info.IsDir():
				more = listDirectory(a, a.name, a.path, yield)
			default:
				more = yield(namedEntry(a))
			}
			if !more {
				return
			}
		}
	}
}

func stdinEntry(a *argument) *entry {
	e := &entry{
		name:     a.name,
		location: identity.Location{Log: StdinPath},
		argument: a,
		named:    true,
		modified: time.Now(),
		open:     func() (io.ReadCloser, error) { return io.NopCloser(a.stdin), nil },
		id:       stdinID,
		piped:    true,
	}
	if file, ok := a.stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			// Reading it this way leaves its offset, so that it can be read again.
			offset, _ := file.Seek(0, io.SeekCurrent)
			e.open = func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(file, offset, math.MaxInt64)), nil
			}
			e.setFileInfo(info)
		}
	}
	return e
}

func namedEntry(a *argument) *entry {
	e := &entry{name: a.name, path: a.path, location: identity.Locate(a.path), argument: a, named: true, err: a.err}
	if a.err == nil && !a.unwanted {
		e.setFileInfo(a.info)
		e.open = e.openFile
	}
	return e
}

// listDirectory follows links to files but not to directories: in a copied
// tree those lead to this machine's own logs.
func listDirectory(a *argument, name, path string, yield func(*entry) bool) (more bool) {
	children, err := os.ReadDir(name)
	if err != nil {
		more = yield(&entry{name: name, path: path, argument: a, err: err})
		if !more {
			return false
		}
	}
	for _, child := range children {
		childName := filepath.Join(name, child.Name())
		childPath := filepath.Join(path, child.Name())
		if child.IsDir() {
			more = listDirectory(a, childName, childPath, yield)
		} else {
			more = yield(foundEntry(a, childName, childPath, child.Type()))
		}
		if !more {
			return false
		}
	}
	return true
}

// foundEntry returns the entry of a file in a directory.
func foundEntry(a *argument, name, path string, kind fs.FileMode) *entry {
	e := &entry{name: name, path: path, location: identity.Locate(path), argument: a}
	if e.location.Foreign || kind == fs.ModeSymlink && linksToOtherContainer(e) {
		return e
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		e.err = err
	case err != nil && kind == fs.ModeSymlink && e.location.Container != "" && !e.location.IsLink:
		e.err = errBrokenLink
	case err == nil && info.Mode().IsRegular():
		e.setFileInfo(info)
		e.open = e.openFile
	}
	return e
}

// linksToOtherContainer reports whether the target of a link shows what the link's own name hides.
func linksToOtherContainer(link *entry) bool {
	target, err := filepath.EvalSymlinks(link.path)
	if err != nil || link.location.Container != "" {
		return false
	}
	location := identity.Locate(target)
	return location.Container != "" && location.Foreign
}

func (e *entry) setFileInfo(info fs.FileInfo) {
	e.id = idOf(info)
	e.size = info.Size()
	e.piped = !info.Mode().IsRegular()
	e.modified = info.ModTime()
	if e.piped {
		e.modified = time.Now()
	}
}

func (e *entry) openFile() (io.ReadCloser, error) {
	if e.argument.opened != nil {
		return io.NopCloser(io.NewSectionReader(e.argument.opened, 0, e.size)), nil
	}
	return os.Open(e.name)
}
