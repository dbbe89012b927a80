package tailer

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-kit/log/level"
)

// follower reads one source: a queue of open files, oldest first.
type follower struct {
	tailer   *Tailer
	source   Source
	family   family
	timing   Timing
	consumer Consumer
	faults   faultLog
	// wanted picks the files to begin with. literal is set for a named file
	// that is no glob, and so is missed when it is absent.
	wanted  func(path string) bool
	literal bool

	queue []*file
	// mark is the position of the newest file taken. While resuming, it is
	// where to go on from, in a file that has yet to be found. expectMore says
	// that lines are lost if it is not, and lost that they were.
	mark                       *Position
	resuming, expectMore, lost bool
	// broken is set when the bytes that come next do not continue the last ones.
	broken bool
	// skip is the file to begin at the end of, as it was at start-up, and
	// skipped is set once that was done.
	skip    *fileStat
	skipped bool

	// announced is the file whose position the consumer has.
	announced *file
	// gone is set while there is nothing left to list, and ended while a newer pod has taken over.
	gone, ended bool
	// blocked is since when a file or the directory could not be opened, and
	// failing is set while an open file cannot be read.
	blocked            time.Time
	failing            bool
	scanned, rotatedAt time.Time
	waker              waker

	// target and targetSize are the end of the log at start-up.
	target     *file
	targetSize int64
	caughtUp   func()

	// These are shared with the goroutine that discovers. born is when the newest run was first seen.
	born             atomic.Int64
	superseded, done atomic.Bool
}

func (f *follower) newest() *file { return f.queue[len(f.queue)-1] }

// begin opens a source that has no position. To begin at its end, it notes how
// far the log reaches now, even if it cannot be opened yet.
func (f *follower) begin(atEnd bool) *follower {
	if atEnd {
		if entries, _ := f.list(); len(entries) > 0 {
			f.skip = &entries[len(entries)-1].stat
		}
	}
	f.scan()
	return f
}

func (f *follower) attach(consumer Consumer) {
	f.consumer = consumer
	_ = level.Info(f.faults.logger).Log("msg", "Following log", "path", f.source.Path)
	if len(f.queue) > 0 {
		f.target = f.newest()
		f.targetSize = f.target.stat.size
	}
	f.announce()
	f.report(false)
}

// announce tells the consumer that reading has moved to another file.
func (f *follower) announce() {
	if f.broken {
		f.broken = false
		f.consumer.End()
	}
	if len(f.queue) == 0 || f.announced == f.queue[0] {
		return
	}
	if f.announced == nil && f.skipped {
		f.preview()
	}
	f.announced = f.queue[0]
	f.deliver(f.announced, nil)
}

// preview shows the head of the newest run's oldest file, where the banner is.
func (f *follower) preview() {
	entries, _ := f.list()
	if at := slices.IndexFunc(entries, func(e *entry) bool { return e.run == f.queue[0].position.Run }); at >= 0 {
		if head, err := readPrefix(entries[at], chunkSize); err == nil {
			f.consumer.Preview(Chunk{Data: head, Modified: entries[at].stat.modified})
		}
	}
}

func (f *follower) deliver(file *file, data []byte) {
	position := file.position
	position.Final = f.ended
	f.consumer.Consume(Chunk{Data: data, Position: &position, Modified: file.stat.modified})
	file.position.Offset += int64(len(data))
}

func (f *follower) run(ctx context.Context) {
	defer f.stop()
	for f.drain(ctx) {
		var current *file
		if len(f.queue) > 0 {
			current = f.queue[0]
		}
		f.waker.wait(ctx, current, f.scanInterval()-time.Since(f.scanned))
	}
}

// drain reads all there is for now, and reports whether more may come.
func (f *follower) drain(ctx context.Context) bool {
	for progress := true; progress; {
		if ctx.Err() != nil {
			return false
		}
		if time.Since(f.scanned) >= f.scanInterval() {
			f.scan()
		}
		progress = f.step()
		f.report(!progress)
	}
	if len(f.queue) == 0 && f.gone && !f.literal {
		_ = level.Info(f.faults.logger).Log("msg", "Log was deleted", "path", f.source.Path)
		f.consumer.Close()
		return false
	}
	return true
}

// scanInterval is short for a while after a new file, in case the next rotation comes at once.
func (f *follower) scanInterval() time.Duration {
	if f.rotatedAt.Add(f.timing.Linger).After(f.scanned) {
		return f.timing.Scan / 25
	}
	return f.timing.Scan
}

func (f *follower) stop() {
	f.dropAll()
	if f.caughtUp != nil {
		f.caughtUp()
	}
	f.done.Store(true)
}

// step reads one chunk or moves to the next file, and reports whether there may be more to do.
func (f *follower) step() bool {
	if f.announce(); len(f.queue) == 0 {
		return false
	}
	file := f.queue[0]
	buffer, _ := f.tailer.buffers.Get().(*[chunkSize]byte)
	defer f.tailer.buffers.Put(buffer)
	n, err := file.read(buffer[:])
	if errors.Is(err, errTruncated) {
		f.truncated(file)
		return true
	}
	if err != nil {
		f.faults.add(file.path, err)
		// A line that the damage cut short must not run into the next file's first.
		f.broken = file.compressed
	}
	if f.failing = err != nil; n > 0 {
		file.grew, f.ended = time.Now(), false
		f.deliver(file, buffer[:n])
		return true
	}
	return f.leave(file)
}

// truncated goes on in the copy that copy-and-truncate rotation made, if there is one.
func (f *follower) truncated(file *file) {
	_ = level.Info(f.faults.logger).Log("msg", "Log was truncated", "path", file.path)
	f.expectMore = file.unread() > 0
	f.dropAll()
	f.mark, f.resuming = &file.position, true
	f.scan()
}

// leave decides what to do at the end of a file, and reports whether it moved on.
func (f *follower) leave(file *file) bool {
	if len(f.queue) > 1 {
		next := f.queue[1]
		if !f.mayLeave(file, next) {
			return false
		}
		f.broken = f.broken || next.position.Run != file.position.Run
		f.drop()
		return true
	}
	switch {
	case !file.stat.deleted && !f.gone && !f.superseded.Load():
		f.ended = false
	case !file.quietFor(f.timing.Linger, file.taken):
	case file.stat.deleted || f.gone:
		if f.scan(); len(f.queue) == 1 && (file.stat.deleted || f.gone) {
			f.finish(file)
			f.drop()
		}
		return true
	case !f.ended:
		f.finish(file)
	}
	return false
}

func (f *follower) finish(file *file) {
	f.ended = true
	f.consumer.End()
	f.deliver(file, nil)
}

// mayLeave reports whether nothing more will be written to a drained file.
func (f *follower) mayLeave(file, next *file) bool {
	const reopening = 100 * time.Millisecond
	switch {
	case file.compressed || next.rotated || len(f.queue) > 2:
		// The next file has been rotated in its turn.
		return true
	case time.Since(next.taken) < min(reopening, f.timing.Linger):
		return false
	case next.position.Run != file.position.Run:
		return file.quietFor(f.timing.Linger/3, next.taken)
	default:
		// While the next file is empty, the writer may not have moved to it.
		return file.quietFor(f.timing.Linger, next.taken) && (file.stat.deleted || next.restat() != nil || next.stat.size > 0)
	}
}

func (f *follower) drop() {
	file := f.queue[0]
	f.waker.stop()
	file.handle.Close()
	f.tailer.held.add(file.stat.id, -1)
	if f.queue = slices.Delete(f.queue, 0, 1); file == f.target {
		f.target = nil
	}
}

func (f *follower) dropAll() {
	for len(f.queue) > 0 {
		f.drop()
	}
}

func (f *follower) report(atEnd bool) {
	f.faults.deliver(f.consumer.Fault)
	status := Status{Reading: len(f.queue) > 0 && f.blocked.IsZero() && !f.ended && !f.failing}
	for i, file := range f.queue {
		if i > 0 && i == len(f.queue)-1 {
			_ = file.restat() // A failure shows when its turn comes.
		}
		status.Lag += file.unread()
	}
	if atEnd && len(f.queue) > 0 {
		// The file's own time counts only for what was there before it was opened.
		file := f.queue[0]
		status.Idle = time.Since(file.grew) >= f.timing.Idle || file.taken.Sub(file.stat.changed) >= f.timing.Idle
	}
	f.consumer.Report(status)
	if f.caughtUp != nil && f.reachedTarget(atEnd, status.Lag) {
		f.caughtUp()
		f.caughtUp = nil
	}
}

func (f *follower) reachedTarget(atEnd bool, lag int64) bool {
	switch {
	case f.target == nil:
		return atEnd
	case f.queue[0] == f.target:
		return atEnd || !f.target.compressed && f.target.position.Offset > f.targetSize
	case !atEnd:
		return false
	}
	// An older file may not be left for hours: while it cannot be read, while its
	// successor is empty, or while it is still written. The last run of the
	// exporter got no further either, and the other logs must be served.
	next := f.queue[1]
	return f.failing || lag == 0 && next.position.Run == f.queue[0].position.Run || time.Since(next.taken) > 2*f.timing.Linger
}
