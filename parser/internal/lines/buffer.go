// Package lines holds a line until its end arrives, and undoes what editors
// and ticket systems do to lines.
package lines

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// Max is the length from which only the head of a line is read.
const Max = 1 << 20

// Buffer holds a line whose end has not arrived. The zero value is empty.
type Buffer struct {
	// Limit, if set, may give a line that starts with head more room than Max.
	Limit func(head []byte) int

	held []byte
	// skipping is set from SkipRest until the end of the line.
	skipping bool
	// reducer takes the place of held from Reduce until the end of the line.
	reducer Reducer
}

// Reducer takes a line of any length in pieces, and keeps a short form of it.
type Reducer interface {
	Add(piece []byte)
	Bytes() []byte
}

// Open reports whether a line has begun.
func (b *Buffer) Open() bool { return len(b.held) > 0 || b.skipping || b.Reducing() }

// Bytes returns what is held. It is empty after SkipRest.
func (b *Buffer) Bytes() []byte {
	if b.Reducing() {
		return b.reducer.Bytes()
	}
	return b.held
}

// Add appends data, and returns the part of it that would make the line longer than Max.
func (b *Buffer) Add(data []byte) (excess []byte) {
	if b.skipping {
		return nil
	}
	if b.Reducing() {
		b.reducer.Add(data)
		return nil
	}
	excess = b.addUpTo(Max, data)
	if len(excess) > 0 && b.Limit != nil {
		return b.addUpTo(b.Limit(b.held), excess)
	}
	return excess
}

func (b *Buffer) addUpTo(limit int, data []byte) (excess []byte) {
	room := min(max(0, limit-len(b.held)), len(data))
	b.held = append(b.held, data[:room]...)
	return data[room:]
}

// Keep drops all that is held but tail.
func (b *Buffer) Keep(tail []byte) { b.held = append(b.held[:0], tail...) }

// Reduce gives what is held to r, and all that is added until End.
func (b *Buffer) Reduce(r Reducer) {
	r.Add(b.held)
	b.held = nil
	b.reducer = r
}

// Reducing reports whether the line has gone to a Reducer.
func (b *Buffer) Reducing() bool { return b.reducer != nil }

// SkipRest drops what is held, and all that is added until End.
func (b *Buffer) SkipRest() {
	b.held = nil
	b.skipping = true
	b.reducer = nil
}

// End makes the buffer ready for the next line.
func (b *Buffer) End() {
	b.held = scan.Recycle(b.held)
	b.skipping = false
	b.reducer = nil
}
