package input

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// fileID is the same for all the names of one file on disk.
type fileID struct{ device, inode uint64 }

func idOf(info fs.FileInfo) fileID {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
	}
	return fileID{}
}

// list returns the files of an argument, without opening them.
func (w *walker) list(a *argument) []*entry {
	if a.name == StdinPath {
		return []*entry{w.stdin(a)}
	}
	absolute, err := filepath.Abs(a.name)
	info, statErr := os.Stat(a.name)
	e := &entry{name: a.name, place: locate(absolute), argument: a, named: true}
	switch err = cmp.Or(statErr, err); {
	case err != nil:
		w.problem(e, err)
		return nil
	case info.IsDir():
		// A shell pattern such as /var/log/pods/* names the tenants' pods too.
		a.answered = isTenantPod(filepath.Base(absolute))
		return w.listDirectory(nil, a, a.name, absolute)
	case e.place.unfinished():
		a.answered = true
		w.skip(a)
		return nil
	default:
		return []*entry{w.onDisk(e, info)}
	}
}

func (w *walker) stdin(a *argument) *entry {
	a.name = "standard input"
	e := &entry{name: a.name, place: place{log: StdinPath}, argument: a, named: true, modified: time.Now(), id: fileID{inode: 1}}
	e.open = func() (io.ReadCloser, error) { return metered{io.NopCloser(w.options.Stdin), w}, nil }
	if file, ok := w.options.Stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			e.modified, e.id = info.ModTime(), idOf(info)
			w.total += info.Size()
			return e
		}
	}
	w.piped = true
	return e
}

func (w *walker) onDisk(e *entry, info fs.FileInfo) *entry {
	e.modified, e.id = info.ModTime(), idOf(info)
	if w.total += info.Size(); !info.Mode().IsRegular() {
		e.modified, w.piped = time.Now(), true
	}
	e.open = func() (io.ReadCloser, error) {
		file, err := os.Open(e.name)
		return metered{file, w}, err
	}
	return e
}

// listDirectory follows links to files but not to directories: in a copied
// tree those lead to this machine's own logs.
func (w *walker) listDirectory(entries []*entry, a *argument, dir, absolute string) []*entry {
	children, err := os.ReadDir(dir)
	w.problem(&entry{name: dir, argument: a}, err)
	for _, child := range children {
		name, path := filepath.Join(dir, child.Name()), filepath.Join(absolute, child.Name())
		if child.IsDir() {
			entries = w.listDirectory(entries, a, name, path)
			continue
		}
		e := &entry{name: name, place: locate(path), argument: a}
		info, err := os.Stat(name)
		broken := err != nil && !errors.Is(err, fs.ErrPermission)
		switch {
		case e.place.foreign:
			w.skip(a)
		case broken && e.place.container != "" && !e.place.alias:
			w.problem(e, errBrokenLink)
		case err != nil && !broken:
			w.problem(e, err)
		case broken || !info.Mode().IsRegular():
			w.skip(a)
		default:
			entries = append(entries, w.onDisk(e, info))
		}
	}
	return entries
}

var errBrokenLink = errors.New("it links to a file that is not there; copy the tree with cp -rL or tar -h")

// withoutTenants drops the other containers that a shell pattern such as
// /var/log/containers/* names along with those of the control plane.
func (w *walker) withoutTenants(entries []*entry) []*entry {
	if !slices.ContainsFunc(entries, func(e *entry) bool { return e.named && e.place.container != "" && !e.place.foreign }) {
		return entries
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		tenant := e.place.container != "" && e.place.foreign
		if tenant {
			e.argument.answered = true
			w.skip(e.argument)
		}
		return tenant
	})
}

// distinct keeps one name of each file, the one that says most about it.
func distinct(entries []*entry) []*entry {
	rank := func(e *entry) int {
		return slices.Index([]bool{e.place.container != "" && !e.place.alias, e.place.container != "", e.named, true}, true)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return rank(a) - rank(b) })
	seen := map[fileID]bool{}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		again := seen[e.id] && e.id != fileID{}
		seen[e.id], e.argument.answered = true, e.argument.answered || again
		return again
	})
}

// metered reports the progress of reading stored bytes, and stops when the walk is cancelled.
type metered struct {
	io.ReadCloser
	w *walker
}

func (m metered) Read(p []byte) (int, error) {
	w := m.w
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.ReadCloser.Read(p)
	if w.done += int64(n); w.options.Progress != nil {
		total := max(w.total, w.done)
		if w.piped {
			total = 0
		}
		w.options.Progress(w.done, total)
	}
	return n, err
}
