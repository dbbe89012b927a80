package export

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

const (
	// maxTraceLines is the longest trace whose lines are put in order by their content.
	maxTraceLines = 1000
	// rounding allows for a clock and a duration that are both cut to whole milliseconds.
	rounding = 2 * time.Millisecond
)

// traceLine is a line of a trace, with the further entries that belong to it.
type traceLine struct {
	items []item
	kind  traceLineKind
	// depth is the number of spans around it, and closes how many end with it, apart from its own.
	depth, closes int
	// clock is the time of day at which a step ended or a span began, since the start of the trace's first day.
	clock, took time.Duration
	// empty marks a span that has no lines inside.
	empty  bool
	inside []*traceLine
	closed bool
}

type traceLineKind int

const (
	headerLine traceLineKind = iota
	stepLine
	spanLine
	// unclearLine has been cut, or is of a version that gives its steps no clock.
	unclearLine
	endLine
)

var traceStart = regexp.MustCompile(`\.(\d{3})\) \(total time: `)
var traceLineTail = regexp.MustCompile(` (\d+)ms \((\d\d:\d\d:\d\d\.\d{3})\)(\]*)\s*$`)

// inTraceOrder returns the entries of one trace in the order in which they were written. An export
// can give them all one time and shuffle them, so the order comes from their clocks and nesting.
func inTraceOrder(items []item) []item {
	lines := readTraceLines(items)
	var header, body, end []*traceLine
	canArrange := len(lines) <= maxTraceLines
	for _, line := range lines {
		switch line.kind {
		case headerLine:
			header = append(header, line)
		case endLine:
			end = append(end, line)
		default:
			body = append(body, line)
			canArrange = canArrange && line.kind != unclearLine
		}
	}
	if canArrange {
		body = orderBody(header, body)
	}
	ordered := make([]item, 0, len(items))
	for _, line := range slices.Concat(header, body, end) {
		ordered = append(ordered, line.items...)
	}
	return ordered
}

func orderBody(header, body []*traceLine) []*traceLine {
	if len(header) > 0 && lacksSeconds(header[0], body) {
		return chain(header[0], body)
	}
	return arrange(body)
}

func readTraceLines(items []item) []*traceLine {
	var lines []*traceLine
	for i, it := range items {
		id, isHeader := traceOf(it.text)
		switch {
		case i > 0 && (id == nil || items[i-1].Partial):
			last := lines[len(lines)-1]
			last.items = append(last.items, it)
		case isHeader:
			lines = append(lines, &traceLine{items: []item{it}, kind: headerLine})
		default:
			lines = append(lines, readTraceLine(it))
		}
	}
	return lines
}

func readTraceLine(it item) *traceLine {
	const longestTail = 64
	line := &traceLine{items: []item{it}, kind: unclearLine}
	_, indented, _ := cutTraceID(it.text)
	text := scan.TrimIndent(indented)
	if scan.HasSuffix(bytes.TrimSpace(text), "] END") {
		line.kind = endLine
		return line
	}
	tail := traceLineTail.FindSubmatch(text[max(0, len(text)-longestTail):])
	if tail == nil || scan.Contains(text, "\nTrace[") {
		return line
	}
	clock, err := time.Parse("15:04:05.000", string(tail[2]))
	if err != nil {
		return line
	}
	milliseconds, _ := scan.LeadingNumber(tail[1])
	line.kind = stepLine
	line.depth = len(indented) - len(text)
	line.closes = len(tail[3])
	line.clock = clock.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))
	line.took = time.Duration(milliseconds) * time.Millisecond
	if scan.HasPrefix(text, "[") {
		line.kind = spanLine
		line.empty = line.closes > 0
		line.closes = max(0, line.closes-1)
	}
	return line
}

// lacksSeconds recognizes the traces of Kubernetes 1.20 and its neighbours, which print 00 for the seconds of every clock.
func lacksSeconds(header *traceLine, body []*traceLine) bool {
	hasSeconds := slices.ContainsFunc(body, func(line *traceLine) bool { return line.clock%time.Minute >= time.Second })
	return !hasSeconds && !scan.Contains(klogStamp(header.items[0].text), ":00.")
}

// chain orders steps by their milliseconds alone: the next is the one that began soonest after the last one ended.
func chain(header *traceLine, steps []*traceLine) []*traceLine {
	start := traceStart.FindSubmatch(header.items[0].text)
	if start == nil || slices.ContainsFunc(steps, func(line *traceLine) bool { return line.kind == spanLine }) {
		return steps
	}
	milliseconds, _ := scan.LeadingNumber(start[1])
	ended := time.Duration(milliseconds) * time.Millisecond
	wait := func(step *traceLine) time.Duration {
		began := step.clock - step.took
		gap := (began - ended + rounding) % time.Second
		if gap < 0 {
			gap += time.Second
		}
		return gap
	}
	var ordered []*traceLine
	for len(steps) > 0 {
		next := slices.MinFunc(steps, func(a, b *traceLine) int {
			if (wait(a) - wait(b)).Abs() <= rounding {
				return cmp.Compare(a.took, b.took)
			}
			return cmp.Compare(wait(a), wait(b))
		})
		steps = slices.DeleteFunc(steps, func(step *traceLine) bool { return step == next })
		ordered = append(ordered, next)
		ended = next.clock
	}
	return ordered
}

// arrange orders steps and spans by their clocks, with each line inside the span that was open at its time.
func arrange(lines []*traceLine) []*traceLine {
	const day = 24 * time.Hour
	var latest time.Duration
	for _, line := range lines {
		latest = max(latest, line.clock)
	}
	for _, line := range lines {
		if line.clock < latest-day/2 {
			line.clock += day
		}
	}
	// Within one millisecond, a step that took time ended first, and a span that took time began last.
	slices.SortStableFunc(lines, func(a, b *traceLine) int {
		return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.placeInTie(), b.placeInTie()))
	})
	var top []*traceLine
	for _, line := range lines {
		if span := spanAround(line, lines); span != nil {
			span.inside = append(span.inside, line)
			span.closed = span.closed || line.closes > 0
		} else {
			top = append(top, line)
		}
	}
	return appendNested(nil, top)
}

func (l *traceLine) placeInTie() int {
	switch {
	case l.took == 0:
		return 0
	case l.kind == stepLine:
		return -1
	default:
		return 1
	}
}

// spanAround returns the first span one level up that was open at the line's time.
// Failing that it returns the last that had begun by then, or nil.
func spanAround(line *traceLine, sorted []*traceLine) *traceLine {
	var latest *traceLine
	for _, span := range sorted {
		if span.kind != spanLine || span.empty || span.depth != line.depth-1 || span.clock > line.clock {
			continue
		}
		if !span.closed && line.clock <= span.clock+span.took+rounding {
			return span
		}
		latest = span
	}
	return latest
}

// appendNested appends each line and then those inside it. The line that closes a span is the last in it.
func appendNested(ordered, lines []*traceLine) []*traceLine {
	var others, closing []*traceLine
	for _, line := range lines {
		if line.closes > 0 {
			closing = append(closing, line)
		} else {
			others = append(others, line)
		}
	}
	for _, line := range slices.Concat(others, closing) {
		ordered = appendNested(append(ordered, line), line.inside)
	}
	return ordered
}
