package tailer

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// entry is one file of a log, as a listing saw it.
type entry struct {
	path string
	// name is the file's name without ".gz".
	name string
	run  int
	// rotated is false for the file that a run was, or is being, written to.
	rotated bool
	// age and then suffix order the rotated files of a run.
	age    int
	suffix string
	stat   fileStat

	head     []byte
	headErr  error
	haveHead bool
}

func (e *entry) compressed() bool { return strings.HasSuffix(e.path, ".gz") }

func (e *entry) readHead() ([]byte, error) {
	if !e.haveHead {
		e.head, e.headErr = readPrefix(e, headSize)
		e.haveHead = true
	}
	return e.head, e.headErr
}

// family knows the names of one log's files.
type family interface {
	dir() string
	// parse returns the entry for a name in dir, with no path or stat.
	parse(name string) (entry, bool)
	// identify says how to know a file again once it is no longer written.
	identify(e *entry) (KnownFile, bool)
}

// list returns a family's files, oldest first. Of a file that is there both
// plain and compressed, it takes the plain one.
func list(family family, problem func(path string, err error)) ([]*entry, error) {
	names, err := readDir(family.dir())
	if err != nil {
		return nil, err
	}
	var entries []*entry
	for _, name := range names {
		e, ok := family.parse(name)
		if !ok {
			continue
		}
		e.path = filepath.Join(family.dir(), name)
		if e.stat, err = statPath(e.path); err == nil {
			entries = append(entries, &e)
		} else if !errors.Is(err, fs.ErrNotExist) || isDanglingLink(e.path) {
			// A name that has just vanished is only a rotation under way.
			problem(e.path, err)
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.run, b.run), cmp.Compare(rank(a), rank(b)),
			cmp.Compare(b.age, a.age), cmp.Compare(a.suffix, b.suffix), cmp.Compare(a.path, b.path))
	})
	return slices.CompactFunc(entries, func(a, b *entry) bool { return a.name == b.name }), nil
}

func rank(e *entry) int {
	if e.rotated {
		return 0
	}
	return 1
}

func sameListing(a, b []*entry) bool {
	return slices.EqualFunc(a, b, func(x, y *entry) bool { return x.path == y.path && x.stat.id == y.stat.id })
}

// containerFamily is the kubelet's: RUN.log, RUN.log.YYYYMMDD-hhmmss, and that with .gz.
type containerFamily string

func (c containerFamily) dir() string { return string(c) }

func (containerFamily) parse(name string) (entry, bool) {
	name = strings.TrimSuffix(name, ".gz")
	number, suffix, found := strings.Cut(name, ".log")
	run, err := strconv.Atoi(number)
	rotated := len(suffix) > 1 && suffix[0] == '.' && suffix[1] >= '0' && suffix[1] <= '9' && !strings.HasSuffix(suffix, ".tmp")
	return entry{name: name, run: run, rotated: rotated, suffix: suffix}, found && err == nil && run >= 0 && (rotated || suffix == "")
}

// identify trusts the name of a rotated file. RUN.log can come back in a new
// directory of the same name, when a manifest is changed and changed back.
func (containerFamily) identify(e *entry) (KnownFile, bool) {
	if e.rotated {
		return KnownFile{Name: e.name}, true
	}
	head, err := e.readHead()
	return KnownFile{e.name, fingerprintOf(head)}, len(head) > 0 || err != nil
}

// namedFamily is a file and what logrotate, lumberjack or Docker rotates it to.
type namedFamily string

func (n namedFamily) dir() string { return filepath.Dir(string(n)) }

func (n namedFamily) parse(name string) (entry, bool) {
	base := filepath.Base(string(n))
	if name == base || name == base+".gz" {
		return entry{name: base}, true
	}
	if !strings.HasPrefix(name, strings.TrimSuffix(base, filepath.Ext(base))) {
		return entry{}, false
	}
	stem, suffix := splitRotation(name)
	age, _ := strconv.Atoi(strings.TrimPrefix(suffix, "."))
	if age < 0 || age > 999 {
		age = 0
	}
	return entry{name: strings.TrimSuffix(name, ".gz"), rotated: true, age: age, suffix: suffix}, stem == base && suffix != ""
}

// identify goes by content alone, because numbered names shift at each rotation.
func (namedFamily) identify(e *entry) (KnownFile, bool) {
	head, _ := e.readHead()
	return KnownFile{Head: fingerprintOf(head)}, len(head) > 0
}

var (
	rotatedName    = regexp.MustCompile(`^(.+?)(\.\d{1,3}|\.old|[.-]\d{8}[\d.-]*|[.-]\d{4}-\d\d-\d\d[\dT._-]*)()(?:\.gz)?$`)
	lumberjackName = regexp.MustCompile(`^(.+)(-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3})(\.\w+)(?:\.gz)?$`)
)

// splitRotation returns the name that a rotated file had, and what rotation added.
func splitRotation(name string) (stem, suffix string) {
	for _, form := range [...]*regexp.Regexp{lumberjackName, rotatedName} {
		if m := form.FindStringSubmatch(name); m != nil {
			return m[1] + m[3], m[2]
		}
	}
	return name, ""
}
