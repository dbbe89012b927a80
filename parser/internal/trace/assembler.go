package trace

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// Assembler joins the lines of one stream into traces. A block ends at its END,
// the next klog record, a limit or the end of its log, and counts with what it showed.
type Assembler struct {
	context *Context
	open    bool
	// prefix is the "Trace[ID]: " that starts each line. It is empty if a pager
	// cut the header before that.
	prefix []byte
	size   int
	block  block

	// held is a line that did not end as it should: either a field holds a
	// newline and the rest follows, or a pager cut it.
	held     []byte
	heldKind lineKind
	// skippedPrefix marks a block that is being skipped, and was reported.
	skippedPrefix []byte
}

type lineKind uint8

const (
	headerLine lineKind = iota
	itemLine
)

// NewAssembler returns an assembler with no open block.
func NewAssembler(context *Context) Assembler { return Assembler{context: context} }

// IsOpen reports whether a block has begun and not ended.
func (a *Assembler) IsOpen() bool { return a.open }

// AwaitsRest reports whether the last line of the open block was unfinished.
func (a *Assembler) AwaitsRest() bool { return a.open && len(a.held) > 0 }

const prefixStart = "Trace["

// MayStart is a cheap test that every header and line of a trace passes.
func MayStart(text []byte) bool { return scan.HasPrefix(text, prefixStart) }

// PrefixLen returns the length of the "Trace[ID]: " that line starts with, or 0.
func PrefixLen(line []byte) int {
	const longestID = 32
	id, found := scan.CutPrefix(line, prefixStart)
	if !found {
		return 0
	}
	n := 0
	for _, c := range id[:min(len(id), longestID)] {
		if !scan.IsDigit(c) {
			break
		}
		n++
	}
	if n == 0 || !scan.HasPrefix(id[n:], "]: ") {
		return 0
	}
	return len(prefixStart) + n + len("]: ")
}

// HeaderPrefix reports whether a klog record starts a block, and gives the
// length of its prefix. That is 0 if a pager cut the header inside it.
func HeaderPrefix(r *record.Record) (length int, isHeader bool) {
	if !MayStart(r.Message) || r.Wrapped || r.Format == record.KlogText && r.Quoted {
		return 0, false
	}
	if n := PrefixLen(r.Message); n > 0 {
		return n, true
	}
	return 0, len(r.Message) < len("Trace[2147483647]: >") && scan.Contains(r.Caller, "trace.go:")
}

// Open starts a block with a header and what HeaderPrefix gave for it. The clock
// must be at that record, and the block before it must be closed.
func (a *Assembler) Open(r *record.Record, prefixLen int) {
	r.Resolve()
	a.open = true
	a.prefix = append(a.prefix[:0], r.Message[:prefixLen]...)
	a.size = len(r.Message)
	b := &a.block
	b.reset()
	b.inOneRecord = r.Format == record.KlogJSON
	b.logged = a.context.Clock.Now()
	b.zone = a.context.Clock.Offset()
	switch {
	case prefixLen == 0:
		// The header was cut before it said anything.
	case b.inOneRecord:
		a.readWholeBlock(r.Message[prefixLen:], r.Cut)
	default:
		a.readOrHold(r.Message[prefixLen:], headerLine, r.Cut)
	}
}

// readWholeBlock takes a block that came as one JSON message. A line ends only
// where the block's random ID follows, because a client can put a newline in a field.
func (a *Assembler) readWholeBlock(text []byte, cut bool) {
	var buffer [48]byte
	separator := append(append(buffer[:0], '\n'), a.prefix...)
	kind := headerLine
	for a.open {
		line, rest, more := bytes.Cut(text, separator)
		line = bytes.TrimSuffix(line, []byte("\n"))
		lineIsCut := cut && !more
		if a.AwaitsRest() {
			a.Continue(line, lineIsCut)
		} else {
			a.readOrHold(line, kind, lineIsCut)
		}
		if !more {
			a.Close()
		}
		text = rest
		kind = itemLine
	}
}

// Line takes a line after a header, and reports whether it has the prefix of
// any trace. The caller sets cut if it knows that the end of the line is missing.
func (a *Assembler) Line(line []byte, cut bool) bool {
	inBlock := a.open && len(a.prefix) > 0 && bytes.HasPrefix(line, a.prefix)
	if !inBlock {
		n := PrefixLen(line)
		if n == 0 {
			return false
		}
		if !a.open || len(a.prefix) > 0 {
			a.skipOrphan(line[:n])
			return true
		}
		a.prefix = append(a.prefix, line[:n]...)
	}
	text := line[len(a.prefix):]
	if a.block.root.hasTotal && len(a.held) == 0 && !cut && isEndLine(text) {
		a.finish()
		return true
	}
	a.grow(line)
	if a.open {
		a.releaseHeld()
		a.readOrHold(text, itemLine, cut)
	}
	return true
}

func isEndLine(text []byte) bool {
	return scan.HasSuffix(text, "] END") && text[0] == '[' && scan.IsDigit(text[1])
}

// Continue takes a line with no prefix while AwaitsRest holds.
func (a *Assembler) Continue(line []byte, cut bool) {
	if !a.block.inOneRecord {
		a.grow(line)
	}
	if !a.open {
		return
	}
	line = scan.TrimEnd(line)
	joined := append(a.held, ' ') //nolint:gocritic // It takes over the memory of held.
	joined = append(joined, line...)
	a.held = nil
	// Only a line that ends as it should is worth reading the whole for.
	if !cut && endsLikeWholeLine(line) {
		complete := a.read(joined, a.heldKind)
		if complete {
			return
		}
	}
	a.held = joined
}

func endsLikeWholeLine(line []byte) bool {
	return new(itemText).read(bytes.TrimRight(line, "]")) || new(header).read(line)
}

// readOrHold reads a line without its prefix, and holds it if it is unfinished.
func (a *Assembler) readOrHold(line []byte, kind lineKind, cut bool) {
	line = scan.TrimEnd(line)
	if !cut {
		complete := a.read(line, kind)
		if complete {
			return
		}
	}
	a.held = append(a.held, line...)
	a.heldKind = kind
}

func (a *Assembler) read(line []byte, kind lineKind) (complete bool) {
	if kind == headerLine {
		return a.readHeader(line)
	}
	return a.readItem(line)
}

// releaseHeld reads a held line as one that was cut, since its rest never came.
func (a *Assembler) releaseHeld() {
	if len(a.held) == 0 {
		return
	}
	line, _ := scan.TrimPagerMark(a.held)
	a.held = nil
	a.block.hasCutLine = true
	if a.heldKind == headerLine {
		a.readRoot(line, true)
	} else {
		a.readCutItem(line)
	}
}

// grow counts a line towards MaxSize, and abandons the block past that.
func (a *Assembler) grow(line []byte) {
	a.size += len(line) + 1
	if a.size > MaxSize {
		a.abandon(TooLong)
	}
}

// abandon closes the block at a limit, and skips its remaining lines.
func (a *Assembler) abandon(fault Fault) {
	a.Close()
	a.skip(a.prefix, fault)
}

// skipOrphan reports, once, the lines of a block whose header is missing.
func (a *Assembler) skipOrphan(prefix []byte) {
	if !bytes.Equal(prefix, a.skippedPrefix) {
		a.skip(prefix, Incomplete)
	}
}

func (a *Assembler) skip(prefix []byte, fault Fault) {
	a.skippedPrefix = append(a.skippedPrefix[:0], prefix...)
	a.context.OnSkip(fault)
}

// Close finishes the open block, if there is one, with what it has shown.
func (a *Assembler) Close() {
	if a.open {
		a.finish()
	}
}

// EndStream is Close at the end of the input.
func (a *Assembler) EndStream() {
	a.Close()
	a.skippedPrefix = nil
}

func (a *Assembler) finish() {
	const mostItemsKept = 1024
	b := &a.block
	a.open = false
	a.releaseHeld()
	if !b.root.hasTotal && len(b.faults) == 0 {
		b.faults = append(b.faults, Incomplete)
	}
	a.context.OnTrace(a.context.builder.build(b, a.context.Names))
	// Let go of what a rare huge block has grown.
	if len(b.items)+len(b.faults) > mostItemsKept {
		a.block = block{}
		a.context.builder = builder{}
	}
}
