package trace

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

const (
	stepStart = `---"`
	spanStart = `["`
)

// itemText is `HEAD DURATION (hh:mm:ss.mmm)`, where the head is `---"STEP" FIELDS` or `["SPAN" FIELDS`.
type itemText struct {
	head, duration []byte
	// placement is unplaced if the line was cut before its time of day.
	placement placement
	timeOfDay time.Duration
}

// read reports whether a line ends as an item does.
func (t *itemText) read(line []byte) bool {
	at := len(line) - len(" (15:04:05.000)")
	if at < 0 || line[at] != ' ' || line[at+1] != '(' || line[len(line)-1] != ')' {
		return false
	}
	var hasTime, hasDuration bool
	t.placement = byTimeOfDay
	t.timeOfDay, hasTime = clock.ParseTraceTime((*[clock.TraceTimeLen]byte)(line[at+2:]))
	t.head, t.duration, hasDuration = scan.CutLastByte(line[:at], ' ')
	return hasTime && hasDuration
}

// readItem reads what follows the prefix of a line after the header.
func (a *Assembler) readItem(indented []byte) (complete bool) {
	b := &a.block
	line := scan.TrimIndent(indented)
	indent := len(indented) - len(line)
	if len(line) > 1 && line[0] == '[' && line[1] != '"' {
		return a.readOffsetItem(line)
	}
	closes := 0
	for scan.HasSuffix(line, "]") {
		line = line[:len(line)-1]
		closes++
	}
	var text itemText
	ok := text.read(line)
	if !ok || !scan.HasPrefix(text.head, stepStart) && !scan.HasPrefix(text.head, spanStart) {
		return false
	}
	a.addItem(&text, indent)
	b.closeSpansBelow(len(b.openSpans) - closes)
	if len(b.openSpans) > MaxDepth {
		a.abandon(TooDeep)
	}
	return true
}

// readOffsetItem reads `[SINCE_START] [DURATION] TEXT`: the END line, or any step before Kubernetes 1.19.
func (a *Assembler) readOffsetItem(line []byte) (complete bool) {
	b := &a.block
	if scan.HasSuffix(line, "] END") {
		b.root.totalFromEnd(line)
		a.Close()
		return true
	}
	endText, rest, _ := scan.Cut(line[1:], "] [")
	durationText, name, found := scan.Cut(rest, "] ")
	if !found {
		return false
	}
	role := roleOfStep(name)
	duration, durationOK := clock.ParseDuration(durationText, role.limit())
	end, endOK := clock.ParseDuration(endText, clock.MaxTrace)
	if !durationOK || !endOK {
		b.faults = append(b.faults, BadDuration)
		return true
	}
	step := a.newItem(role, name)
	step.placement = byOffset
	step.duration = duration
	step.start = end - duration
	step.end = end
	return true
}

// totalFromEnd stands in for a header that was cut. It truncates as the header does.
func (r *root) totalFromEnd(line []byte) {
	if r.hasTotal {
		return
	}
	if total, ok := clock.ParseDuration(scan.Between(line, "[", "]"), clock.MaxTrace); ok {
		r.total = total.Truncate(time.Millisecond)
		r.hasTotal = true
	}
}

// readCutItem keeps what a line showed before it was cut. A step's duration is
// certain only if no field that a client could write comes before it.
func (a *Assembler) readCutItem(indented []byte) {
	b := &a.block
	line := scan.TrimIndent(indented)
	indent := len(indented) - len(line)
	quoted, isStep := scan.CutPrefix(line, stepStart)
	switch {
	case scan.HasPrefix(line, spanStart):
		a.addItem(&itemText{head: line}, indent)
	case scan.HasPrefix(line, "["):
		b.root.totalFromEnd(line)
	case !isStep:
		b.faults = append(b.faults, Incomplete)
	default:
		name, rest, _ := scan.CutQuoted(quoted)
		rest = scan.TrimPrefix(rest, " err:<nil>")
		duration, _, _ := scan.CutByte(scan.TrimIndent(rest), ' ')
		if _, ok := clock.ParseDuration(duration, clock.MaxTrace); ok && scan.HasSuffix(duration, "ms") {
			a.addItem(&itemText{head: line[:len(line)-len(rest)], duration: duration}, indent)
		} else if scan.HasAnyPrefix(name, "Txn", "Transaction c") {
			b.faults = append(b.faults, Incomplete)
		}
	}
}

// addItem takes text whose head starts as a step or a span does.
func (a *Assembler) addItem(text *itemText, indent int) {
	// Brackets give the nesting, because flattening loses the indentation. Cutting loses the brackets.
	if a.block.hasCutLine {
		a.block.closeSpansBelow(min(indent, MaxDepth))
	}
	if quoted, isSpan := scan.CutPrefix(text.head, spanStart); isSpan {
		name, fields, _ := scan.CutQuoted(quoted)
		a.addSpan(text, name, scan.TrimIndent(fields))
		return
	}
	name, fields, _ := scan.CutQuoted(text.head[len(stepStart):])
	a.addStep(text, name, scan.TrimIndent(fields))
}

// addSpan ignores the span's duration, which runs until the root was printed.
func (a *Assembler) addSpan(text *itemText, name, fields []byte) {
	b := &a.block
	span := a.newItem(roleOfSpan(name), name)
	span.isSpan = true
	span.placement = text.placement
	span.timeOfDay = text.timeOfDay
	if span.role.writes() {
		span.storage = len(b.storages)
		written := storageResource(a.context.Resources, fields, text.placement == unplaced)
		b.storages = append(b.storages, storage{role: span.role, resource: written})
	}
	if span.role == webhookSpan {
		span.detail = b.keep(webhookOf(fields))
	}
	b.openSpans = append(b.openSpans, len(b.items)-1)
	b.spanCount++
}

func (a *Assembler) addStep(text *itemText, name, fields []byte) {
	b := &a.block
	role := roleOfStep(name)
	duration, ok := clock.ParseDuration(text.duration, role.limit())
	if !ok {
		b.faults = append(b.faults, BadDuration)
		return
	}
	step := a.newItem(role, name)
	step.placement = text.placement
	step.timeOfDay = text.timeOfDay
	step.duration = duration
	// In 1.25 a txn has one name whatever its result, and its only field is its error.
	finishedBadly := role == txnStep && scan.HasSuffix(name, " finished") && len(fields) > 0 && string(fields) != "err:<nil>"
	step.failed = finishedBadly || scan.HasSuffix(name, " failed")
	if a.context.KeepText && step.failed {
		_, cause, _ := scan.Cut(fields, "err:")
		step.detail = b.keep(cause)
	}
}

// newItem adds an item to the innermost open span.
func (a *Assembler) newItem(role role, name []byte) *item {
	b := &a.block
	b.items = append(b.items, item{})
	it := &b.items[len(b.items)-1]
	it.role = role
	it.parent = none
	it.storage = none
	it.depth = len(b.openSpans)
	if it.depth > 0 {
		it.parent = b.openSpans[it.depth-1]
	}
	if a.context.KeepText {
		it.name = b.keep(name)
	}
	return it
}
