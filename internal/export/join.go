package export

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// joinTime is how far apart an export may date the lines of one trace.
	joinTime = 5 * time.Second
	// joinSize is how much is held while the rest of a trace may still come.
	joinSize = 4 << 20
	// maxTied is how many entries of one time are remembered, to know their copies.
	maxTied = 1 << 16
)

// Entries yields each entry of the log once, oldest first, with the lines of each trace together. An entry
// names no writer, since the log does, and is valid until the next. Sorter.Err says whether some are missing.
func (l *Log) Entries(yield func(*parser.Entry) bool) {
	j := &joiner{files: l.sorter.files, yield: yield, seen: map[int64]copies{}, traces: map[int64]*message{}}
	if err := l.sorter.merge(l.runs, j.add); err != nil {
		l.sorter.err = diskError(err)
	}
	j.endTie()
	for len(j.held) > 0 {
		j.releaseFirst()
	}
}

// message is the entries that one call of a logger wrote.
type message struct {
	items []item
	texts []byte
	// time is the export's for its first item, and own that in its header.
	time, own int64
	// trace is that of its items, or 0.
	trace int64
}

// joiner takes items in sorted order. It drops copies, brings the lines of each trace together, and
// orders the messages that share the export's time by their own.
type joiner struct {
	files []sortedFile
	// yield is nil once it has had enough.
	yield func(*parser.Entry) bool
	entry parser.Entry

	// held is oldest first, and size is the memory that it takes. spare are for reuse.
	held, spare []*message
	size        int
	// time is the latest, and tied the index in held of the first message that has it.
	time int64
	tied int
	// seen holds the items with that time, by their hashes.
	seen   map[int64]copies
	traces map[int64]*message
	// latest took the last item, which was a piece of a line if inLine is set.
	latest *message
	inLine bool

	// lines are those of the trace that is being released, and starts their places among its items.
	glancer parser.Glancer
	lines   [][]byte
	starts  []int
}

// copies counts the equal items of one time.
type copies struct{ file, inFile, kept int64 }

// isCopy keeps an item that has an ID once. Of other equal items it keeps as many as one file has.
func (j *joiner) isCopy(it *item) bool {
	if !it.has(isUnique) && (it.time == 0 || len(j.files) == 1) {
		return false
	}
	c := j.seen[it.hash]
	if c.file != it.file {
		c.file = it.file
		c.inFile = 0
	}
	c.inFile++
	isCopy := c.inFile <= c.kept || it.has(isUnique) && c.kept > 0
	c.kept = max(c.kept, c.inFile)
	j.seen[it.hash] = c
	return isCopy
}

// add reports whether further items are wanted.
func (j *joiner) add(it item) bool {
	if it.time != j.time || len(j.seen) == maxTied {
		j.endTie()
		j.time = it.time
		j.forgetSeen()
	}
	if j.isCopy(&it) {
		return true
	}
	m := j.messageOf(&it)
	m.texts = append(m.texts, it.text...)
	it.text = m.texts[len(m.texts)-len(it.text):]
	m.items = append(m.items, it)
	j.size += it.size()
	j.latest = m
	j.inLine = it.has(isPartial)
	for j.mustReleaseFirst() {
		j.releaseFirst()
	}
	return j.yield != nil
}

func (j *joiner) forgetSeen() {
	// Clearing costs as much as the map has ever held.
	if len(j.seen) > 64 {
		j.seen = map[int64]copies{}
	}
	clear(j.seen)
}

// messageOf returns the message that an item belongs to, which may be a new one.
func (j *joiner) messageOf(it *item) *message {
	if j.latest != nil && (j.inLine || !it.has(startsRecord)) {
		return j.latest
	}
	// Only a trace's header has a time of its own, so a second one starts another trace with the same ID.
	m := j.traces[it.trace]
	if m == nil || m.own != 0 && it.own != 0 {
		m = &message{}
		if last := len(j.spare) - 1; last >= 0 {
			m = j.spare[last]
			j.spare = j.spare[:last]
		}
		*m = message{items: m.items[:0], texts: m.texts[:0], time: it.time, trace: it.trace}
		j.held = append(j.held, m)
		if m.trace != 0 {
			j.traces[m.trace] = m
		}
	}
	m.own = cmp.Or(m.own, it.own)
	return m
}

// endTie orders the messages that share the latest time. Without any time from the export, the file's order stands.
func (j *joiner) endTie() {
	if j.time != 0 {
		slices.SortStableFunc(j.held[j.tied:], func(a, b *message) int { return cmp.Compare(a.own, b.own) })
	}
	j.tied = len(j.held)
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

func (j *joiner) releaseFirst() {
	if j.tied == 0 {
		j.endTie()
	}
	m := j.held[0]
	j.held[0] = nil
	j.held = j.held[1:]
	j.tied--
	if j.traces[m.trace] == m {
		delete(j.traces, m.trace)
	}
	if j.latest == m {
		j.latest = nil
	}
	if m.trace == 0 {
		j.release(m.items, &m.items[0])
	} else {
		j.releaseTrace(m.items)
	}
	const maxSpare, largestSpare = 64, 16 << 10
	if len(j.spare) < maxSpare && cap(m.texts) <= largestSpare && cap(m.items) <= maxSpare {
		j.spare = append(j.spare, m)
	}
}

// releaseTrace puts the lines of a trace in order. An item that is no line of it stays behind the one before.
func (j *joiner) releaseTrace(items []item) {
	j.lines = j.lines[:0]
	j.starts = j.starts[:0]
	for i := range items {
		if i == 0 || items[i].trace != 0 && !items[i-1].has(isPartial) {
			j.lines = append(j.lines, items[i].text)
			j.starts = append(j.starts, i)
		}
	}
	j.starts = append(j.starts, len(items))
	order := j.glancer.OrderTrace(j.lines)
	for _, line := range order {
		j.release(items[j.starts[line]:j.starts[line+1]], &items[j.starts[order[0]]])
	}
}

// release yields items of the message that starts with first.
func (j *joiner) release(items []item, first *item) {
	for i := range items {
		it := &items[i]
		j.size -= it.size()
		j.entry = parser.Entry{Text: it.text, Partial: it.has(isPartial), RoughTime: it.has(hasRoughTime)}
		if it.time != 0 {
			j.entry.Time = time.Unix(0, it.time)
		}
		// An event has the line number of its first line and the file of its last, so the two must agree.
		j.entry.File = j.files[first.file].name
		j.entry.Line = it.line
		if it.file != first.file {
			j.entry.Line = first.line
		}
		if j.yield != nil && !j.yield(&j.entry) {
			j.yield = nil
		}
	}
}
