package export

import (
	"bytes"
	"slices"
	"time"
)

const (
	// joinTime is how far apart an export may date the lines of one trace.
	joinTime = 5 * time.Second
	// joinSize is how much is held while the rest of a trace may still come.
	joinSize = 4 << 20
)

// message is the entries that one call of a logger wrote.
type message struct {
	items []item
	time  int64
	// stamp is the time in its own header.
	stamp []byte
	size  int
	// trace is the ID of the trace that it is, if any.
	trace     string
	hasHeader bool
}

// joiner takes items in sorted order. It drops copies, brings the lines of each trace together, and
// orders the messages that share the export's time by their own.
type joiner struct {
	yield func(item) error
	log   uint32
	// held is oldest first, and size is the memory that it takes.
	held []*message
	size int
	// tied is the index in held of the first message with the latest time.
	tied int
	time int64
	// seen holds the identities of the items with that time.
	seen   map[uint64]struct{}
	traces map[string]*message
	// latest took the last item, which was a piece of a line if inLine is set.
	latest *message
	inLine bool
}

func newJoiner(yield func(item) error) *joiner {
	return &joiner{yield: yield, seen: map[uint64]struct{}{}, traces: map[string]*message{}}
}

func (j *joiner) add(it item) error {
	if it.Log != j.log {
		if err := j.flush(); err != nil {
			return err
		}
		j.log = it.Log
	}
	if it.Time != j.time {
		j.endTie()
		j.time = it.Time
	}
	if it.Identity != 0 {
		if _, isCopy := j.seen[it.Identity]; isCopy {
			return nil
		}
		j.seen[it.Identity] = struct{}{}
	}
	m := j.messageOf(it)
	m.items = append(m.items, it)
	m.size += len(it.text) + itemOverhead
	j.size += len(it.text) + itemOverhead
	j.latest = m
	j.inLine = it.Partial
	return j.releaseOld()
}

// messageOf returns the message that an item belongs to, which may be a new one.
func (j *joiner) messageOf(it item) *message {
	if j.latest != nil && (j.inLine || !startsRecord(it.text)) {
		return j.latest
	}
	id, isHeader := traceOf(it.text)
	m := j.traces[string(id)]
	if m == nil || isHeader && m.hasHeader {
		m = &message{time: it.Time, trace: string(id)}
		j.held = append(j.held, m)
	}
	if id != nil {
		j.traces[m.trace] = m
		m.hasHeader = m.hasHeader || isHeader
	}
	if m.stamp == nil {
		m.stamp = ownStamp(it.text)
	}
	return m
}

// endTie orders the messages that share the latest time. Without any time from the export, the file's order stands.
func (j *joiner) endTie() {
	if j.time != 0 {
		slices.SortStableFunc(j.held[j.tied:], func(a, b *message) int { return bytes.Compare(a.stamp, b.stamp) })
	}
	j.tied = len(j.held)
	if len(j.seen) > 0 {
		j.seen = map[uint64]struct{}{}
	}
}

func (j *joiner) releaseOld() error {
	for j.mustReleaseFirst() {
		if j.tied == 0 {
			j.endTie()
		}
		if err := j.releaseFirst(); err != nil {
			return err
		}
	}
	return nil
}

// mustReleaseFirst reports whether too much is held, or the oldest message can get no further line.
func (j *joiner) mustReleaseFirst() bool {
	if len(j.held) == 0 {
		return false
	}
	first := j.held[0]
	isOld := first.time < j.time-int64(joinTime) && first != j.latest
	return isOld || j.size > joinSize
}

// flush releases all that is held.
func (j *joiner) flush() error {
	j.endTie()
	for len(j.held) > 0 {
		if err := j.releaseFirst(); err != nil {
			return err
		}
	}
	return nil
}

func (j *joiner) releaseFirst() error {
	m := j.held[0]
	j.held[0] = nil
	j.held = j.held[1:]
	j.tied--
	j.size -= m.size
	if j.traces[m.trace] == m {
		delete(j.traces, m.trace)
	}
	if j.latest == m {
		j.latest = nil
	}
	if m.trace != "" {
		m.items = inTraceOrder(m.items)
	}
	first := m.items[0]
	for _, it := range m.items {
		if it.File != first.File {
			// The parser gives an event the line number of its first line and the file of its last, so the two must agree.
			it.File = first.File
			it.Line = first.Line
		}
		if err := j.yield(it); err != nil {
			return err
		}
	}
	return nil
}
