package tailer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

const gzipSuffix = ".gz"

// listedFile is one file of a log, as a listing of its directory saw it.
type listedFile struct {
	path string
	// name is the file's name without gzipSuffix. It is empty for one of Docker's rotated files, whose names shift.
	name     string
	run      int
	rotation identity.Rotation
	stat     fileStat

	// head and headErr are both nil until readHead is called.
	head    []byte
	headErr error
}

func (l *listedFile) compressed() bool { return strings.HasSuffix(l.path, gzipSuffix) }

// rotated is false for the file that a run was, or is being, written to.
func (l *listedFile) rotated() bool { return l.rotation != identity.Current }

func (l *listedFile) readHead() ([]byte, error) {
	if l.head == nil && l.headErr == nil {
		l.head, l.headErr = readPrefix(l, headSize)
	}
	return l.head, l.headErr
}

// listing holds the files of one log, oldest first.
type listing []*listedFile

// index returns -1 if the file is not listed.
func (l listing) index(id inode) int {
	return slices.IndexFunc(l, func(file *listedFile) bool { return file.stat.id == id })
}

func (l listing) equal(other listing) bool {
	return slices.EqualFunc(l, other, func(a, b *listedFile) bool { return a.path == b.path && a.stat.id == b.stat.id })
}

// only returns the files that keep accepts.
func (l listing) only(keep func(*listedFile) bool) listing {
	return slices.DeleteFunc(slices.Clone(l), func(file *listedFile) bool { return !keep(file) })
}

// family knows the names of one log's files.
type family interface {
	dir() string
	// parse reports whether a name in dir is one of the log's files.
	parse(name string) (identity.RunFile, bool)
	// compare orders the files of one run, oldest first.
	compare(a, b identity.Rotation) int
	// identify says how to recognize a file once it is no longer written.
	identify(*listedFile) (KnownFile, bool)
	// rotatedElsewhere returns the earlier parts of a file that are not in dir, oldest first.
	rotatedElsewhere(*listedFile) listing
}

// listFamily takes the plain file where there is a compressed one too, since
// that may still be being written. It tells problem of each file that it must leave out.
func listFamily(family family, problem func(path string, err error)) (listing, error) {
	entries, err := os.ReadDir(family.dir())
	if err != nil {
		return nil, err
	}
	var files listing
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), gzipSuffix)
		parsed, ok := family.parse(entry.Name())
		if !ok {
			continue
		}
		path := filepath.Join(family.dir(), entry.Name())
		stat, err := statPath(path)
		switch {
		case err == nil:
			files = append(files, &listedFile{path: path, name: name, run: parsed.Run, rotation: parsed.Rotation, stat: stat})
		case errors.Is(err, fs.ErrNotExist) && !isDanglingLink(path):
			// A name that has just vanished is only a rotation under way.
		default:
			problem(path, err)
		}
	}
	slices.SortFunc(files, func(a, b *listedFile) int {
		return cmp.Or(cmp.Compare(a.run, b.run), family.compare(a.rotation, b.rotation), cmp.Compare(a.path, b.path))
	})
	var all listing
	for _, file := range slices.CompactFunc(files, func(a, b *listedFile) bool { return a.name == b.name }) {
		all = append(all, family.rotatedElsewhere(file)...)
		all = append(all, file)
	}
	return all, nil
}

// containerFamily is the directory in which the kubelet keeps a container's logs.
type containerFamily string

func (c containerFamily) dir() string { return string(c) }

func (containerFamily) parse(name string) (identity.RunFile, bool) {
	return identity.ParseRunFile(strings.TrimSuffix(name, gzipSuffix))
}

// compare sorts the names of rotated files as text, as the kubelet does.
func (containerFamily) compare(a, b identity.Rotation) int {
	if a == identity.Current || b == identity.Current {
		return a.Compare(b)
	}
	return cmp.Compare(a, b)
}

// identify trusts the name of a rotated file. RUN.log can come back in a new
// directory of the same name, when a manifest is changed and changed back.
func (containerFamily) identify(file *listedFile) (KnownFile, bool) {
	if file.rotated() && file.name != "" {
		return KnownFile{Name: file.name}, true
	}
	head, err := file.readHead()
	return KnownFile{Name: file.name, Head: fingerprintOf(head)}, len(head) > 0 || err != nil && file.name != ""
}

// rotatedElsewhere is for Docker, where RUN.log is a link to a file that Docker rotates in its own directory.
func (containerFamily) rotatedElsewhere(link *listedFile) listing {
	target, err := os.Readlink(link.path)
	if err != nil || !filepath.IsAbs(target) {
		return nil
	}
	// If they cannot be listed, a position in one of them is reported as a gap.
	files, _ := listFamily(namedFamily(target), func(string, error) {})
	files = files.only((*listedFile).rotated)
	for _, file := range files {
		file.name = ""
		file.run = link.run
	}
	return files
}

// namedFamily is the path of a file, and stands also for what logrotate, lumberjack or Docker rotates it to.
type namedFamily string

func (n namedFamily) dir() string { return filepath.Dir(string(n)) }

func (n namedFamily) parse(name string) (identity.RunFile, bool) {
	base := filepath.Base(string(n))
	if name == base || name == base+gzipSuffix {
		return identity.RunFile{}, true
	}
	// This spares most of a large directory the regular expressions.
	if !strings.HasPrefix(name, strings.TrimSuffix(base, filepath.Ext(base))) {
		return identity.RunFile{}, false
	}
	current, rotation := identity.SplitRotation(strings.TrimSuffix(name, gzipSuffix))
	return identity.RunFile{Rotation: rotation}, current == base
}

func (namedFamily) compare(a, b identity.Rotation) int { return a.Compare(b) }

func (namedFamily) rotatedElsewhere(*listedFile) listing { return nil }

// identify goes by content alone, because numbered names shift at each rotation.
func (namedFamily) identify(file *listedFile) (KnownFile, bool) {
	head, _ := file.readHead()
	return KnownFile{Head: fingerprintOf(head)}, len(head) > 0
}
