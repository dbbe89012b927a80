package export

import (
	"maps"
	"time"
)

const (
	// rememberedEntries is the least number of entries that a History knows one by one.
	rememberedEntries = 1 << 14
	// maxMarked is how many writers have marks of their own.
	maxMarked = 256
	// clockSkew is how far ahead a time may be and still set a mark. A wrong clock must not make all that follows look old.
	clockSkew = 10 * time.Minute
)

// History tells the new entries of a live export from those that its shipper sends again. A shipper that has
// lost its place starts from the oldest entry that it can get, often in a file that it has emptied.
//
// Late entries are no replay, so an entry is old only if it is no newer than what its writer had sent when the
// export began again. Even then it is new if it is missing among the recent entries, which are known one by one.
type History struct {
	marks Marks
	// recent and older hold the latest entries. One up to the time forgotten may be missing from them.
	recent, older entrySet
	forgotten     int64
	// horizon is the latest time that has been found not to lie in the future.
	horizon int64
}

type entrySet struct {
	hashes map[uint64]struct{}
	latest int64
}

// Marks is the part of a History that a checkpoint keeps. Times are in Unix nanoseconds.
type Marks struct {
	// Mark is that of the whole export. It stands in for that of a writer that has none.
	Mark
	Writers map[string]Mark `json:"writers,omitempty"`
}

// Mark is how far a writer has got.
type Mark struct {
	// First is the hash of the first entry. If that comes again, the export has begun again.
	First uint64 `json:"first,omitzero"`
	// Latest is the time of the newest entry, and Replayed what that was when the export last began again.
	Latest   int64 `json:"latest"`
	Replayed int64 `json:"replayed,omitzero"`
}

// Marks returns a copy of the marks, or nil if the log has shown no entry with a time.
func (h *History) Marks() *Marks {
	if h.marks.Latest == 0 {
		return nil
	}
	return &Marks{Mark: h.marks.Mark, Writers: maps.Clone(h.marks.Writers)}
}

// Restore takes over from an earlier run. It does nothing with nil.
func (h *History) Restore(marks *Marks) {
	if marks != nil {
		h.marks = Marks{Mark: marks.Mark, Writers: maps.Clone(marks.Writers)}
		h.forgotten = marks.Latest
	}
}

// BeginAgain says that what follows may have been sent before, as at the start of a file.
func (h *History) BeginAgain() {
	h.marks.Replayed = h.marks.Latest
	for name, mark := range h.marks.Writers {
		mark.Replayed = mark.Latest
		h.marks.Writers[name] = mark
	}
}

// add notes an entry, and reports whether it is new.
func (h *History) add(e *Entry) bool {
	var at int64
	if !e.Time.IsZero() {
		at = e.Time.UnixNano()
	}
	hash := e.hash ^ uint64(at)
	isRemembered := h.remember(hash, at)
	isCopy := isRemembered && e.unique
	if at == 0 || h.isInFuture(at) {
		return !isCopy
	}
	if h.marks.Latest == 0 {
		// Nothing is known of the time before the first entry.
		h.forgotten = at - 1
	}
	mark := h.markOf(e.Writer, hash)
	// The export begins again where time goes back to the writer's first entry, or to a record that has been seen.
	if at < mark.Latest && (hash == mark.First || isRemembered && !e.unique && !e.glance.Time.IsZero()) {
		h.BeginAgain()
		return false
	}
	if at <= mark.Replayed && (isRemembered || at <= h.forgotten) {
		return false
	}
	mark.Latest = max(mark.Latest, at)
	h.marks.Writers[e.Writer] = mark
	h.marks.Latest = max(h.marks.Latest, at)
	return !isCopy
}

func (h *History) isInFuture(at int64) bool {
	if at > h.horizon {
		h.horizon = time.Now().Add(clockSkew).UnixNano()
	}
	return at > h.horizon
}

// markOf returns the mark of a writer, or a new one that starts with this entry.
func (h *History) markOf(writer string, hash uint64) Mark {
	if mark, isKnown := h.marks.Writers[writer]; isKnown {
		return mark
	}
	if h.marks.Writers == nil || len(h.marks.Writers) >= maxMarked {
		h.marks.Writers = map[string]Mark{}
	}
	return Mark{First: hash, Replayed: h.marks.Replayed}
}

// remember notes an entry, and reports whether it was known.
func (h *History) remember(hash uint64, at int64) bool {
	_, isRecent := h.recent.hashes[hash]
	_, isOlder := h.older.hashes[hash]
	if isRecent || isOlder {
		return true
	}
	if h.recent.hashes == nil || len(h.recent.hashes) == rememberedEntries {
		h.forgotten = max(h.forgotten, h.older.latest)
		h.older = h.recent
		h.recent = entrySet{hashes: map[uint64]struct{}{}}
	}
	h.recent.hashes[hash] = struct{}{}
	h.recent.latest = max(h.recent.latest, min(at, h.horizon))
	return false
}
