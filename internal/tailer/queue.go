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

// scan opens the files that have appeared after the newest one taken so far.
// A listing is not atomic, so it counts only if a second one, made after the
// files were opened, is the same.
func (f *follower) scan() {
	f.scanned = time.Now()
	if f.stillCurrent() {
		return
	}
	const attempts = 5
	for range attempts {
		entries, ok := f.list()
		if !ok {
			return
		}
		plan, err := f.plan(entries)
		if err == nil && len(plan.files) == 0 && !f.resuming {
			return
		}
		if again, ok := f.list(); ok && err == nil && sameListing(entries, again) {
			f.commit(plan)
			return
		}
		for _, file := range plan.files {
			file.handle.Close()
		}
	}
}

// stillCurrent spares a named file the listing of what may be a large directory.
func (f *follower) stillCurrent() bool {
	if f.source.Pod || len(f.queue) == 0 {
		return false
	}
	stat, err := statPath(f.source.Path)
	if err != nil || stat.id != f.newest().stat.id {
		return false
	}
	f.gone, f.blocked = false, time.Time{}
	return true
}

func (f *follower) list() ([]*entry, bool) {
	troubled := false
	entries, err := list(f.family, func(path string, err error) {
		troubled = true
		f.faults.add(path, err)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.faults.add(f.family.dir(), err)
		f.block()
		return nil, false
	}
	// A glob that takes only rotated files goes on taking only those.
	if !f.wanted(f.source.Path) {
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return !f.wanted(e.path) })
	}
	f.gone = err != nil || !f.source.Pod && len(entries) == 0 && !troubled
	absent := !slices.ContainsFunc(entries, func(e *entry) bool { return !e.rotated })
	if f.literal && absent && !troubled && len(f.queue) == 0 {
		f.faults.add(f.source.Path, fs.ErrNotExist)
	}
	return entries, true
}

func (f *follower) block() {
	if f.blocked.IsZero() {
		f.blocked = time.Now()
	}
}

// plan is what one listing adds to the queue.
type plan struct {
	files []*file
	gap   bool
	// resumed is set if the first file is the one with the saved position.
	resumed bool
}

// plan fails if it must be made again, from a new listing or when a file has become readable.
func (f *follower) plan(entries []*entry) (p plan, err error) {
	fresh, err := f.unread(entries, &p)
	if err != nil {
		return p, err
	}
	// FILE.gz is listed only so that FILE can be found again in it.
	if n := len(fresh) - 1; n >= 0 && (n > 0 || !p.resumed) && fresh[n].path == f.source.Path+".gz" {
		fresh = fresh[:n]
	}
	for i, e := range fresh[:min(len(fresh), maxQueued-len(f.queue))] {
		file, err := openEntry(e)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errReplaced) {
			return p, err
		}
		if err != nil {
			if f.giveUpOn(e, err, i == len(fresh)-1) {
				p.gap, p.resumed = true, p.resumed && i > 0
				continue
			}
			if len(p.files) == 0 {
				return p, err
			}
			return p, nil
		}
		p.files = append(p.files, file)
		_ = file.checkHead() // It has no earlier head to differ from.
		for _, earlier := range entries[:slices.Index(entries, e)] {
			if known, ok := f.family.identify(earlier); ok {
				file.position.Earlier = append(file.position.Earlier, known)
			}
		}
	}
	f.blocked = time.Time{}
	return p, nil
}

// giveUpOn reports an unreadable file, and whether it has held up newer ones for long enough.
func (f *follower) giveUpOn(e *entry, err error, newest bool) bool {
	f.faults.add(e.path, err)
	f.block()
	return !newest && time.Since(f.blocked) >= f.timing.Retry
}

// unread returns the entries to take, oldest first.
func (f *follower) unread(entries []*entry, p *plan) ([]*entry, error) {
	if f.mark == nil {
		return f.firstEntries(entries), nil
	}
	if len(f.queue) > 0 {
		newest := f.newest()
		if at := slices.IndexFunc(entries, func(e *entry) bool { return e.stat.id == newest.stat.id }); at >= 0 {
			newest.rotated = entries[at].rotated
			f.watchOlderRuns(entries[:at], entries[at])
			return f.notEarlier(entries[at+1:]), nil
		}
		_ = newest.checkHead() // A truncation is dealt with when the file is read.
	}
	later := f.notEarlier(entries)
	at, err := f.findMark(later)
	switch {
	case err != nil:
		return nil, err
	case at >= 0 && (f.resuming || !later[at].compressed()):
		p.resumed = true
		return later[at:], nil
	case at >= 0:
		return later[at+1:], nil
	case f.resuming:
		p.gap = f.expectMore
	default:
		// The newest file went through its whole life since the last scan, so others may have too.
		p.gap = len(f.queue) > 0 && len(later) > 0 && later[0].rotated
	}
	return later, nil
}

// watchOlderRuns reports a container whose restart count has started over, as
// old kubelets let it after a reboot.
func (f *follower) watchOlderRuns(older []*entry, newest *entry) {
	const margin = 2 * time.Second
	for _, e := range older {
		if e.run < newest.run && e.stat.modified.Sub(newest.stat.modified) > margin && e.stat.modified.Sub(f.newest().taken) > margin {
			f.faults.add(e.path, errOlderRun)
		}
	}
}

// firstEntries picks the files of a source that has no position.
func (f *follower) firstEntries(entries []*entry) []*entry {
	if f.skip != nil {
		if at := slices.IndexFunc(entries, func(e *entry) bool { return e.stat.id == f.skip.id }); at >= 0 {
			return entries[at:]
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !f.wanted(e.path) })
}

func (f *follower) notEarlier(entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		// A named file that is being written is new, even if it starts as an older one did.
		return (f.source.Pod || e.rotated) && slices.ContainsFunc(f.mark.Earlier, func(known KnownFile) bool {
			if known.Name != "" && known.Name != e.name {
				return false
			}
			if known.Head.Length == 0 {
				return true
			}
			head, err := e.readHead()
			return err != nil || known.Head.matches(head)
		})
	})
}

// findMark looks for the marked file by its first bytes, and returns -1 if it
// is gone. A file that was open until now has become a compressed one, or, if it
// is a named file, may have been replaced by a copy.
func (f *follower) findMark(entries []*entry) (int, error) {
	mayBeCopy := !f.source.Pod && len(f.queue) <= 1 && f.mark.Head.telling()
	found, unreadable := -1, -1
	for i, e := range entries {
		if e.run != f.mark.Run || !f.resuming && !e.compressed() && !mayBeCopy {
			continue
		}
		head, err := e.readHead()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errReplaced) {
			return -1, err
		}
		if err != nil {
			unreadable = i
			continue
		}
		if !f.mark.Head.matches(head) || !e.rotated && !e.compressed() && e.stat.size < f.mark.Offset {
			continue
		}
		// A named file that is being copied, and not yet truncated, is there twice.
		if found < 0 || !f.source.Pod && !e.rotated && f.mark.Head.Length > 0 {
			found = i
		}
	}
	// An empty head matches any file, so it proves nothing past one that cannot be read.
	if unreadable >= 0 && (found < 0 || f.source.Pod && f.mark.Head.Length == 0 && unreadable < found) {
		if e := entries[unreadable]; !f.giveUpOn(e, e.headErr, unreadable == len(entries)-1) {
			return -1, e.headErr
		}
	}
	return found, nil
}

func (f *follower) commit(p plan) {
	if p.gap {
		f.faults.add(f.source.Path, errGap)
	}
	if f.resuming && !p.resumed {
		// What was left unfinished will not go on in the next file.
		f.lost, f.broken = p.gap, true
	}
	f.resuming = false
	if len(p.files) == 0 {
		return
	}
	first := p.files[0]
	if p.resumed {
		// A file that was replaced by a copy of itself has nothing that the copy lacks.
		f.dropAll()
		first.position.Offset = f.mark.Offset
		if !first.compressed {
			// A copy lacks what was written between the copying and the truncation.
			first.position.Offset = min(f.mark.Offset, first.stat.size)
		}
	} else if f.skip != nil && f.skip.id == first.stat.id {
		f.skipExisting(first)
	}
	f.skip, f.rotatedAt = nil, time.Now()
	for _, file := range p.files {
		_ = level.Debug(f.faults.logger).Log("msg", "Opened log file", "path", file.path, "offset", file.position.Offset)
		if f.mark == nil || f.mark.Run != file.position.Run || f.born.Load() == 0 {
			// A run that began under our eyes is newer than any from before, whatever the clock said then.
			born := file.stat.modified.UnixNano()
			if f.tailer.sink != nil {
				born += 1 << 62
			}
			f.born.Store(born)
		}
		f.tailer.held.add(file.stat.id, 1)
		f.queue, f.mark = append(f.queue, file), &file.position
	}
}

// skipExisting moves past what the file held at start-up, to the start of a line.
func (f *follower) skipExisting(first *file) {
	if f.skipped = true; first.compressed {
		first.exhausted = true
	} else if f.skip.size <= first.stat.size {
		first.position.Offset = first.lastLineStart(f.skip.size, make([]byte, chunkSize))
	}
}
