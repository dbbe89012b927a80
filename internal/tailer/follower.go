package tailer

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-kit/log/level"
)

// follower reads one source from a queue of open files. scan.go fills the queue.
type follower struct {
	tailer   *Tailer
	source   Source
	timing   Timing
	consumer Consumer
	faults   faultLog
	waker    waker

	// queue is oldest first. Its first file is the one being read.
	queue []*openFile
	// announced is the file whose position the consumer has.
	announced *openFile
	phase     phase
	seam      seam
	// backlog is nil once the follower has caught up, and for a source found after start-up.
	backlog *backlog

	// mark is the position of the newest file taken. During a search, it is
	// where to go on from, in a file that has yet to be found.
	mark   *Position
	search search
	// skip is the file to begin at the end of, as it was when the source was found.
	skip     *fileStat
	presence presence
	// blockedSince is zero unless a file or the directory cannot be opened.
	blockedSince time.Time
	lastScan     time.Time
	lastNewFile  time.Time

	// These are shared with the goroutine that discovers.
	born       atomic.Pointer[birth]
	superseded atomic.Bool
	stopped    chan struct{}
}

// phase says whether more of the log is expected.
type phase int

const (
	following phase = iota
	// finished is a log that was read to its end after it was deleted, or after a newer pod took over.
	finished
)

// seam says how the next bytes relate to the last ones.
type seam int

const (
	continuous seam = iota
	// interrupted bytes must not complete a line or block that was left open.
	interrupted
)

// search is the state of looking for the mark, after a restart or a truncation.
type search int

const (
	notSearching search = iota
	// searchingUnread looks for a file with unread lines, which are lost if it is gone.
	searchingUnread
	// searchingDrained looks for a file that was read to its end.
	searchingDrained
	// searchFailed has given up, and lines were lost.
	searchFailed
)

func (s search) underWay() bool { return s == searchingUnread || s == searchingDrained }

// presence is what the latest listing found.
type presence int

const (
	present presence = iota
	// gone is a container whose directory was deleted, or a named file of which nothing is left.
	gone
)

func (f *follower) newest() *openFile { return f.queue[len(f.queue)-1] }

// skipExisting makes a source begin at its end. It notes how far the log
// reaches now, even if it cannot be opened yet.
func (f *follower) skipExisting() {
	files, _ := f.list()
	if len(files) > 0 {
		f.skip = &files[len(files)-1].stat
	}
}

// resume goes on from the position that an earlier run saved.
func (f *follower) resume(position Position) {
	f.mark = &position
	f.search = searchingUnread
	if position.Final {
		f.search = searchingDrained
		f.phase = finished
	}
	f.scan()
}

func (f *follower) attach(consumer Consumer) {
	f.consumer = consumer
	message := "Following log"
	if f.source.Kind == Dropped {
		message = "Reading a log that is no longer asked for to its end, because the last run was killed while it counted it"
	}
	_ = level.Info(f.faults.logger).Log("msg", message, "path", f.source.Path)
	f.announce()
	f.report(moreToRead)
}

// announce tells the consumer that reading has moved to another file.
func (f *follower) announce() {
	if f.seam == interrupted {
		f.seam = continuous
		f.consumer.End()
	}
	if len(f.queue) == 0 || f.announced == f.queue[0] {
		return
	}
	f.announced = f.queue[0]
	if f.announced.skipped {
		files, _ := f.list()
		f.preview(files, f.announced.position.Run)
		// A file that is skipped after start-up was read under another name.
		if f.backlog != nil {
			f.recall(files, f.announced)
		}
	}
	f.deliver(f.announced, nil)
}

func (f *follower) deliver(file *openFile, data []byte) {
	position := file.position
	position.Final = f.phase == finished
	f.consumer.Consume(Chunk{Data: data, Position: &position, Modified: file.stat.modified, Backlog: f.isBacklog(file)})
	file.position.Offset += int64(len(data))
}

func (f *follower) run(ctx context.Context) {
	defer f.stop()
	for {
		f.drain(ctx)
		if ctx.Err() != nil {
			return
		}
		if f.isOver() {
			f.close()
			return
		}
		var current *openFile
		if len(f.queue) > 0 {
			current = f.queue[0]
		}
		f.waker.wait(ctx, current, f.scanInterval()-time.Since(f.lastScan))
	}
}

// progress is the result of one step.
type progress int

const (
	moreToRead progress = iota
	atEnd
)

// drain reads all there is for now.
func (f *follower) drain(ctx context.Context) {
	for ctx.Err() == nil {
		if time.Since(f.lastScan) >= f.scanInterval() {
			f.scan()
		}
		progress := f.step()
		f.report(progress)
		if progress == atEnd || f.source.Kind == Dropped && f.backlog == nil {
			return
		}
	}
}

// isOver reports whether a drained source will never be read again.
func (f *follower) isOver() bool {
	switch f.source.Kind {
	case Named:
		return false
	case Dropped:
		return f.backlog == nil
	default:
		return len(f.queue) == 0 && f.presence == gone
	}
}

func (f *follower) close() {
	if f.presence == gone {
		_ = level.Info(f.faults.logger).Log("msg", "Log was deleted", "path", f.source.Path)
	}
	f.consumer.Close()
}

// scanInterval is short for a while after a new file, in case the next rotation comes at once.
func (f *follower) scanInterval() time.Duration {
	if f.lastNewFile.Add(f.timing.Linger).After(f.lastScan) {
		return f.timing.Scan / 25
	}
	return f.timing.Scan
}

func (f *follower) stop() {
	if f.hasStopped() {
		return
	}
	f.dropAll()
	f.endBacklog()
	close(f.stopped)
}

func (f *follower) hasStopped() bool {
	select {
	case <-f.stopped:
		return true
	default:
		return false
	}
}

// step reads one chunk, or moves to the next file.
func (f *follower) step() progress {
	f.announce()
	if len(f.queue) == 0 {
		return atEnd
	}
	file := f.queue[0]
	buffer, _ := f.tailer.buffers.Get().(*[chunkSize]byte)
	defer f.tailer.buffers.Put(buffer)
	n, err := file.read(buffer[:])
	if errors.Is(err, errTruncated) {
		f.findCopy(file)
		return moreToRead
	}
	file.readErr = err
	if err != nil {
		f.faults.add(file.path, err)
		if file.compressed {
			// A line that the damage cut short must not run into the next file's first.
			f.seam = interrupted
		}
	}
	switch {
	case n > 0:
		file.grew = time.Now()
		f.phase = following
		f.deliver(file, buffer[:n])
		return moreToRead
	case len(f.queue) > 1:
		return f.moveOn(file, f.queue[1])
	default:
		return f.stayOrFinish(file)
	}
}

// findCopy goes on in the copy that copy-and-truncate rotation made of a file, if there is one.
func (f *follower) findCopy(truncated *openFile) {
	_ = level.Info(f.faults.logger).Log("msg", "Log was truncated", "path", truncated.path)
	f.search = searchingDrained
	if truncated.unread() > 0 {
		f.search = searchingUnread
	}
	f.dropAll()
	f.mark = &truncated.position
	f.scan()
}

// moveOn leaves a drained file for the next, once nothing more will be written to it.
func (f *follower) moveOn(file, next *openFile) progress {
	if !f.isComplete(file, next) {
		return atEnd
	}
	if next.position.Run != file.position.Run {
		f.seam = interrupted
	}
	f.drop()
	return moreToRead
}

func (f *follower) isComplete(file, next *openFile) bool {
	const reopening = 100 * time.Millisecond
	switch {
	case file.compressed || next.rotated || len(f.queue) > 2:
		// The next file has been rotated in its turn.
		return true
	case time.Since(next.opened) < min(reopening, f.timing.Linger):
		return false
	case next.position.Run != file.position.Run:
		return file.quietFor(f.timing.Linger/3, next.opened)
	case !file.quietFor(f.timing.Linger, next.opened):
		return false
	case file.stat.deleted:
		return true
	default:
		// While the next file is empty, the writer may not have moved to it.
		err := next.restat()
		return err != nil || next.stat.size > 0
	}
}

// stayOrFinish decides what to do at the end of the last file.
func (f *follower) stayOrFinish(file *openFile) progress {
	switch {
	case !f.isDeleted(file) && !f.superseded.Load():
		f.phase = following
	case !file.quietFor(f.timing.Linger, file.opened):
		// Its writer may not have ended yet.
	case f.isDeleted(file):
		// Another file may have taken its place since the last scan.
		f.scan()
		if len(f.queue) == 1 && f.isDeleted(file) {
			f.finish(file)
			f.drop()
		}
		return moreToRead
	case f.phase == following:
		f.finish(file)
	}
	return atEnd
}

func (f *follower) isDeleted(file *openFile) bool { return file.stat.deleted || f.presence == gone }

func (f *follower) finish(file *openFile) {
	f.phase = finished
	f.consumer.End()
	f.deliver(file, nil)
}

// drop closes the oldest file.
func (f *follower) drop() {
	file := f.queue[0]
	f.waker.stop()
	file.handle.Close()
	f.tailer.held.add(file.stat.id, -1)
	f.queue = slices.Delete(f.queue, 0, 1)
}

func (f *follower) dropAll() {
	for len(f.queue) > 0 {
		f.drop()
	}
}

func (f *follower) report(progress progress) {
	f.faults.deliver(f.consumer.Fault)
	status := f.status(progress)
	f.consumer.Report(status)
	if f.backlog != nil && f.hasReadBacklog(progress, status.Lag) {
		f.endBacklog()
	}
}

func (f *follower) status(progress progress) Status {
	if len(f.queue) == 0 {
		return Status{}
	}
	current := f.queue[0]
	status := Status{Reading: f.phase == following && f.blockedSince.IsZero() && current.readErr == nil}
	if len(f.queue) > 1 {
		_ = f.newest().restat() // A failure shows when its turn comes.
	}
	for _, file := range f.queue {
		status.Lag += file.unread()
	}
	if progress == atEnd {
		idleBeforeOpened := current.opened.Sub(current.stat.changed) >= f.timing.Idle
		status.Idle = idleBeforeOpened || time.Since(current.grew) >= f.timing.Idle
	}
	return status
}
