package trace

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

const (
	// maxOrdered is the longest trace whose lines are put in order by their content.
	maxOrdered = 1000
	// cutTwice allows for a clock and a duration that are both cut to whole milliseconds.
	cutTwice = 2 * time.Millisecond
)

// Orderer finds the order in which the lines of a trace were written. A log store can give
// them all one time and shuffle them, so it goes by their clocks and their nesting.
type Orderer struct {
	body       []bodyLine
	order, end []int
}

// bodyLine is a step or a span.
type bodyLine struct {
	index int
	// depth is the number of spans around it, and closes how many end with it, apart from its own.
	depth, closes int
	// clock is the time of day at which a step ended or a span began.
	clock, took time.Duration
	// isOpen marks a span whose last line has not been found yet.
	isSpan, hasLines, isOpen bool
	// endsCall marks the step of a webhook's span.
	endsCall bool
	// parent is the place in Orderer.body of the span around it, or none.
	parent int
}

// Order returns the indexes of the lines of one trace, header first. The result is valid until the next call.
func (o *Orderer) Order(lines [][]byte) []int {
	o.body = o.body[:0]
	o.order = o.order[:0]
	o.end = o.end[:0]
	var start []byte
	canOrder := len(lines) <= maxOrdered
	for i, text := range lines {
		text = scan.TrimEnd(text)
		prefix := PrefixLen(text)
		switch {
		case prefix == 0:
			var h header
			h.read(text)
			start = h.start
			o.order = append(o.order, i)
		case scan.HasSuffix(text, "] END"):
			o.end = append(o.end, i)
		default:
			line, hasClock := readBodyLine(text[prefix:])
			line.index = i
			line.parent = none
			o.body = append(o.body, line)
			canOrder = canOrder && hasClock
		}
	}
	switch {
	case !canOrder:
	case start != nil && !slices.ContainsFunc(o.body, bodyLine.showsSecondsOrNesting):
		o.chain(start)
	default:
		o.nest()
	}
	o.appendInside(none)
	o.order = append(o.order, o.end...)
	return o.order
}

// readBodyLine fails for a line that was cut, and for one of a version that gives its steps no clock.
func readBodyLine(indented []byte) (line bodyLine, hasClock bool) {
	text := scan.TrimIndent(indented)
	unclosed := bytes.TrimRight(text, "]")
	var tail itemText
	found := tail.read(unclosed)
	if !found || scan.Contains(text, "\n"+prefixStart) {
		return bodyLine{}, false
	}
	line = bodyLine{depth: len(indented) - len(text), closes: len(text) - len(unclosed), clock: tail.timeOfDay}
	line.took, _ = clock.ParseDuration(tail.duration, clock.MaxTrace)
	line.endsCall = scan.HasPrefix(text, stepStart+`Request completed"`)
	if scan.HasPrefix(text, spanStart) {
		line.isSpan = true
		line.hasLines = line.closes == 0
		line.isOpen = line.hasLines
		line.closes = max(0, line.closes-1)
	}
	return line, true
}

// Up to Kubernetes 1.21.0 a trace has no spans, and the seconds of every clock are 00.
func (l bodyLine) showsSecondsOrNesting() bool { return l.isSpan || l.clock%time.Minute >= time.Second }

// chain orders steps by their milliseconds alone: the next is the one that began soonest after the last one ended.
func (o *Orderer) chain(start []byte) {
	_, fraction, _ := scan.CutLastByte(start, '.')
	milliseconds, _ := scan.LeadingNumber(fraction)
	ended := time.Duration(milliseconds) * time.Millisecond
	wait := func(step bodyLine) time.Duration {
		began := step.clock - step.took
		return ((began-ended+cutTwice)%time.Second + time.Second) % time.Second
	}
	for i := range o.body {
		next := slices.MinFunc(o.body[i:], func(a, b bodyLine) int {
			if (wait(a) - wait(b)).Abs() <= cutTwice {
				return cmp.Compare(a.took, b.took)
			}
			return cmp.Compare(wait(a), wait(b))
		})
		copy(o.body[i+1:], o.body[i:slices.Index(o.body, next)])
		o.body[i] = next
		ended = next.clock
	}
}

// nest orders the lines by their clocks, and puts each inside the span that was open at its time.
func (o *Orderer) nest() {
	var latest time.Duration
	for i := range o.body {
		latest = max(latest, o.body[i].clock)
	}
	for i := range o.body {
		if isAfterMidnight := o.body[i].clock < latest-clock.Day/2; isAfterMidnight {
			o.body[i].clock += clock.Day
		}
	}
	slices.SortStableFunc(o.body, func(a, b bodyLine) int {
		return cmp.Or(cmp.Compare(a.clock, b.clock), a.placeInTie()-b.placeInTie())
	})
	for i := range o.body {
		line := &o.body[i]
		line.parent = o.spanAround(line)
		if line.parent != none && line.closes > 0 {
			o.body[line.parent].isOpen = false
		}
	}
}

// Within one millisecond, a step that took time ended first, and a span that took time began last.
// The span of a webhook's call begins after that of the step which waits for it, so its own step comes second.
func (l bodyLine) placeInTie() int {
	switch {
	case l.took == 0:
		return 0
	case l.isSpan:
		return 1
	case l.endsCall:
		return -1
	default:
		return -2
	}
}

// spanAround returns the first span one level up that was open at the line's time, or else the last that had begun.
func (o *Orderer) spanAround(line *bodyLine) int {
	latest := none
	for i := range o.body {
		span := &o.body[i]
		if !span.hasLines || span.depth != line.depth-1 || span.clock > line.clock {
			continue
		}
		if span.isOpen && line.clock <= span.clock+span.took+cutTwice {
			return i
		}
		latest = i
	}
	return latest
}

// appendInside appends each line of a span, followed by its own. The line that closes the span is the last.
func (o *Orderer) appendInside(span int) {
	for _, closing := range [...]bool{false, true} {
		for i := range o.body {
			line := &o.body[i]
			isClosing := span != none && line.closes > 0
			if line.parent != span || isClosing != closing {
				continue
			}
			o.order = append(o.order, line.index)
			if line.hasLines {
				o.appendInside(i)
			}
		}
	}
}
