package tailer

import (
	"slices"
	"time"
)

// unreadFiles is the part of a listing that a follower has not taken yet.
type unreadFiles struct {
	files listing
	// gap and startsAtMark are as in addition.
	gap          bool
	startsAtMark bool
}

func (f *follower) findUnread(all listing) (unreadFiles, error) {
	if f.mark == nil {
		return unreadFiles{files: f.firstFiles(all)}, nil
	}
	if len(f.queue) > 0 {
		newest := f.newest()
		if at := all.index(newest.stat.id); at >= 0 {
			newest.rotated = all[at].rotated()
			f.reportRevivedRuns(all[:at], all[at])
			return unreadFiles{files: all[at+1:].only(f.isNotEarlier)}, nil
		}
		// This brings the mark's fingerprint up to date. A truncation is dealt with when the file is read.
		_ = newest.checkHead()
	}
	later := all.only(f.isNotEarlier)
	at, err := f.findMark(later)
	switch {
	case err != nil:
		return unreadFiles{}, err
	case at >= 0 && (f.search.underWay() || !later[at].compressed()):
		return unreadFiles{files: later[at:], startsAtMark: true}, nil
	case at >= 0:
		// The marked file was compressed, and is read to its end through its open descriptor.
		return unreadFiles{files: later[at+1:]}, nil
	case f.search.underWay():
		return unreadFiles{files: later, gap: f.search == searchingUnread}, nil
	default:
		// The newest file was rotated and deleted since the last scan. If the
		// oldest one left is rotated too, others may have come and gone unseen.
		return unreadFiles{files: later, gap: len(f.queue) > 0 && len(later) > 0 && later[0].rotated()}, nil
	}
}

// firstFiles picks the files of a source that has no position.
func (f *follower) firstFiles(all listing) listing {
	if f.skip != nil {
		if at := all.index(f.skip.id); at >= 0 {
			return all[at:]
		}
	}
	return all.only(f.source.wantsFile)
}

// reportRevivedRuns reports a container whose restart count has started over, as
// old kubelets let it after a reboot.
func (f *follower) reportRevivedRuns(older listing, newest *listedFile) {
	const margin = 2 * time.Second
	for _, file := range older {
		modified := file.stat.modified
		if file.run < newest.run && modified.Sub(newest.stat.modified) > margin && modified.Sub(f.newest().opened) > margin {
			f.faults.add(file.path, errOlderRun)
		}
	}
}

// isNotEarlier reports whether a file is none of those that were read before the marked one.
func (f *follower) isNotEarlier(file *listedFile) bool {
	// A named file that is being written is new, even if it starts as an older one did.
	if f.source.Kind != Container && !file.rotated() {
		return true
	}
	return !slices.ContainsFunc(f.mark.Earlier, file.mayBe)
}

// mayBe is also true of a file whose head cannot be read, so that it is not counted twice.
func (l *listedFile) mayBe(known KnownFile) bool {
	if known.Name != "" && known.Name != l.name {
		return false
	}
	if known.Head.Length == 0 {
		return true
	}
	head, err := l.readHead()
	return err != nil || known.Head.matches(head)
}

// findMark looks for the marked file by its first bytes, and returns -1 if it is gone.
func (f *follower) findMark(files listing) (int, error) {
	found := -1
	unreadable := -1
	for i, file := range files {
		if !f.mayHoldMark(file) {
			continue
		}
		head, err := file.readHead()
		if isStale(err) {
			return -1, err
		}
		if err != nil {
			unreadable = i
			continue
		}
		tooShort := !file.rotated() && !file.compressed() && file.stat.size < f.mark.Offset
		if tooShort || !f.mark.Head.matches(head) {
			continue
		}
		// A named file that has been copied, and not yet truncated, matches twice. The original wins.
		isOriginal := f.source.Kind != Container && !file.rotated() && f.mark.Head.Length > 0
		if found < 0 || isOriginal {
			found = i
		}
	}
	// An empty head matches any file, so an older one that cannot be read may be the marked one.
	doubtful := f.source.Kind == Container && f.mark.Head.Length == 0 && unreadable < found
	if unreadable >= 0 && (found < 0 || doubtful) {
		file := files[unreadable]
		f.reportBlocked(file.path, file.headErr)
		if unreadable == len(files)-1 || !f.blockedTooLong() {
			return -1, file.headErr
		}
	}
	return found, nil
}

// mayHoldMark narrows down where the mark can be. Outside a search the marked
// file was open until now, so it has either been compressed or, if it is a
// named file, been replaced by a copy.
func (f *follower) mayHoldMark(file *listedFile) bool {
	if file.run != f.mark.Run {
		return false
	}
	mayBeCopy := f.source.Kind != Container && len(f.queue) <= 1 && f.mark.Head.distinctive()
	return f.search.underWay() || file.compressed() || mayBeCopy
}
