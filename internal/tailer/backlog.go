package tailer

import (
	"slices"
	"time"
)

// backlog is what a log held at start-up. The last run may have served the
// counts of all of it, so nothing may be served until it has been read.
type backlog struct {
	// last is the newest file then, or nil if there was none, and size its length.
	last *openFile
	size int64
	done func()
}

func newBacklog(queue []*openFile, done func()) *backlog {
	if len(queue) == 0 {
		return &backlog{done: done}
	}
	last := queue[len(queue)-1]
	return &backlog{last: last, size: last.stat.size, done: done}
}

// isBacklog reports whether the log held the next bytes of a file at start-up.
func (f *follower) isBacklog(file *openFile) bool {
	b := f.backlog
	if b == nil || !slices.Contains(f.queue, b.last) {
		return false
	}
	return file != b.last || file.compressed || file.position.Offset < b.size
}

func (f *follower) hasReadBacklog(progress progress, lag int64) bool {
	last := f.backlog.last
	switch {
	case !slices.Contains(f.queue, last):
		return progress == atEnd
	case f.queue[0] == last:
		return progress == atEnd || !last.compressed && last.position.Offset > f.backlog.size
	case progress == moreToRead:
		return false
	}
	// The follower is at the end of an older file, and may stay there for hours:
	// while that cannot be read, while the next is empty, or while it is still
	// written. The last run got no further either, and the other logs must be served.
	current := f.queue[0]
	next := f.queue[1]
	nextIsEmpty := lag == 0 && next.position.Run == current.position.Run
	stillWritten := time.Since(next.opened) > 2*f.timing.Linger
	return current.readErr != nil || nextIsEmpty || stillWritten
}

func (f *follower) endBacklog() {
	if f.backlog != nil {
		f.backlog.done()
		f.backlog = nil
	}
}
