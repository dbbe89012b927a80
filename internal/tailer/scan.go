package tailer

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/go-kit/log/level"
)

// maxQueued bounds the descriptors of one source.
const maxQueued = 128

// scan adds to the queue the files that have appeared after the newest one
// taken so far. A listing is not atomic, so it counts only if a second one,
// made after the files were opened, is the same.
func (f *follower) scan() {
	f.lastScan = time.Now()
	if f.namedFileIsUnmoved() {
		f.presence = present
		f.blockedSince = time.Time{}
		return
	}
	const attempts = 5
	for range attempts {
		files, ok := f.list()
		if !ok {
			return
		}
		addition, err := f.openUnread(files)
		if err != nil {
			addition.discard()
			continue
		}
		if len(addition.files) == 0 && !f.search.underWay() {
			return
		}
		again, ok := f.list()
		if ok && files.equal(again) {
			f.enqueue(addition)
			return
		}
		addition.discard()
	}
}

// namedFileIsUnmoved spares a named file the listing of what may be a large directory.
func (f *follower) namedFileIsUnmoved() bool {
	if f.source.Kind == Container || len(f.queue) == 0 {
		return false
	}
	stat, err := statPath(f.source.Path)
	return err == nil && stat.id == f.newest().stat.id
}

// list returns the source's files and notes its presence. It fails if the directory cannot be read.
func (f *follower) list() (listing, bool) {
	problems := 0
	files, err := listFamily(f.source.family, func(path string, err error) {
		problems++
		f.faults.add(path, err)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.reportBlocked(f.source.family.dir(), err)
		return nil, false
	}
	files = f.source.ownFiles(files)

	f.presence = present
	if err != nil || f.source.Kind != Container && len(files) == 0 && problems == 0 {
		f.presence = gone
	}
	hasCurrent := slices.ContainsFunc(files, func(file *listedFile) bool { return !file.rotated() })
	if f.source.Kind == Named && !hasCurrent && problems == 0 && len(f.queue) == 0 {
		f.faults.add(f.source.Path, fs.ErrNotExist)
	}
	return files, true
}

func (f *follower) reportBlocked(path string, err error) {
	f.faults.add(path, err)
	if f.blockedSince.IsZero() {
		f.blockedSince = time.Now()
	}
}

// blockedTooLong reports whether to give up an unreadable file for the sake of newer ones.
func (f *follower) blockedTooLong() bool { return time.Since(f.blockedSince) >= f.timing.Retry }

// addition is what one listing adds to the queue.
type addition struct {
	files []*openFile
	// gap is set if lines are missing before or among the files.
	gap bool
	// startsAtMark is set if the first file is the one that the mark is in.
	startsAtMark bool
}

func (a addition) discard() {
	for _, file := range a.files {
		file.handle.Close()
	}
}

// isStale reports whether an error means that a listing is out of date.
func isStale(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errReplaced) }

// openUnread fails if it must be done again, from a new listing or once a file has become readable.
func (f *follower) openUnread(all listing) (addition, error) {
	unread, err := f.findUnread(all)
	if err != nil {
		return addition{}, err
	}
	added := addition{gap: unread.gap, startsAtMark: unread.startsAtMark}
	files := f.withoutOwnArchive(unread)
	for i, listed := range files[:min(len(files), maxQueued-len(f.queue))] {
		file, err := openListed(listed)
		if err == nil {
			_ = file.checkHead() // It has no earlier head to differ from.
			file.position.Earlier = f.identifyAll(all[:slices.Index(all, listed)])
			added.files = append(added.files, file)
			continue
		}
		if isStale(err) {
			return added, err
		}
		f.reportBlocked(listed.path, err)
		switch {
		case i < len(files)-1 && f.blockedTooLong():
			added.gap = true
			added.startsAtMark = added.startsAtMark && i > 0
		case len(added.files) == 0:
			return added, err
		default:
			// The files before it are read meanwhile.
			return added, nil
		}
	}
	f.blockedSince = time.Time{}
	return added, nil
}

// withoutOwnArchive leaves out the FILE.gz of a named FILE, unless the mark is
// in it. Any other file of that name is a different log.
func (f *follower) withoutOwnArchive(unread unreadFiles) listing {
	last := len(unread.files) - 1
	holdsMark := last == 0 && unread.startsAtMark
	if last >= 0 && !holdsMark && unread.files[last].path == f.source.Path+gzipSuffix {
		return unread.files[:last]
	}
	return unread.files
}

func (f *follower) identifyAll(files listing) []KnownFile {
	var all []KnownFile
	for _, file := range files {
		known, ok := f.source.family.identify(file)
		if ok {
			all = append(all, known)
		}
	}
	return all
}

func (f *follower) enqueue(added addition) {
	if added.gap {
		f.faults.add(f.source.Path, errGap)
	}
	f.endSearch(added)
	if len(added.files) == 0 {
		return
	}
	first := added.files[0]
	if added.startsAtMark {
		// The queue may still hold a file that first is a copy of. It has nothing that the copy lacks.
		f.dropAll()
		first.position.Offset = f.mark.Offset
		if !first.compressed {
			// A copy lacks what was written between the copying and the truncation.
			first.position.Offset = min(f.mark.Offset, first.stat.size)
		}
	} else if f.skip != nil && f.skip.id == first.stat.id {
		first.skipTo(f.skip.size)
	}
	f.skip = nil
	if !f.tailer.starting() {
		f.lastNewFile = time.Now()
	}
	for _, file := range added.files {
		_ = level.Debug(f.faults.logger).Log("msg", "Opened log file", "path", file.path, "offset", file.position.Offset)
		f.noteBirth(file)
		f.tailer.held.add(file.stat.id, 1)
		f.queue = append(f.queue, file)
		f.mark = &file.position
		if file.unread() > 0 {
			f.phase = following
		}
	}
}

func (f *follower) endSearch(added addition) {
	if !f.search.underWay() {
		return
	}
	f.search = notSearching
	if added.startsAtMark {
		return
	}
	f.seam = interrupted
	if added.gap {
		f.search = searchFailed
	}
}

// noteBirth dates the container's newest run, if file is the first of it to be opened.
func (f *follower) noteBirth(file *openFile) {
	sameRun := f.mark != nil && f.mark.Run == file.position.Run
	if sameRun && f.born.Load() != nil {
		return
	}
	born := birth{era: foundLater, modified: file.stat.modified}
	if sameRun && f.mark.Final {
		born.era = alreadyReplaced
	} else if f.tailer.starting() {
		born.era = foundAtStart
	}
	f.born.Store(&born)
}
