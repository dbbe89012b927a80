package tailer

import (
	"context"
	"time"

	"github.com/nxadm/tail/watch"
	"gopkg.in/tomb.v1"
)

// waker sleeps until a file changes. Of nxadm/tail it uses only the polling
// watcher: the library's own reader leaves a renamed file while the runtime
// still writes to it, and buffers a line of any length.
type waker struct {
	watched *openFile
	tomb    *tomb.Tomb
	changes *watch.FileChanges
	timer   *time.Timer
}

// wait returns when file, which may be nil, has changed, or after timeout.
func (w *waker) wait(ctx context.Context, file *openFile, timeout time.Duration) {
	if w.timer == nil {
		w.timer = time.NewTimer(timeout)
	} else {
		w.timer.Reset(timeout)
	}
	// A watcher looks only four times a second, so a short wait needs none.
	if file != nil && file != w.watched && timeout > watch.POLL_DURATION {
		w.watch(file)
	}
	var modified, truncated <-chan bool
	if w.changes != nil {
		modified = w.changes.Modified
		truncated = w.changes.Truncated
	}
	select {
	case <-ctx.Done():
	case <-w.timer.C:
	case <-modified:
	case <-truncated:
	}
}

// watch aims at the open descriptor, which survives rename and unlink. Where
// that cannot be done safely, the timeout is the only wake-up.
func (w *waker) watch(file *openFile) {
	w.stop()
	w.watched = file
	if path, ok := descriptorPath(file.handle); ok && !file.compressed {
		w.tomb = new(tomb.Tomb)
		w.changes, _ = watch.NewPollingFileWatcher(path).ChangeEvents(w.tomb, file.position.Offset)
	}
}

func (w *waker) stop() {
	if w.tomb != nil {
		w.tomb.Kill(nil)
	}
	w.watched = nil
	w.tomb = nil
	w.changes = nil
}
