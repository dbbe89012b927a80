package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The most bytes of a message and of a file name that a report keeps.
const (
	longestText = 400
	longestPath = 1024
)

// clean replaces whatever is not printable, such as an escape or a bidi
// control. It shortens text in the middle, as errors end with their cause.
func clean(text string, limit int) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			text = strings.Map(printable, text)
			break
		}
	}
	if len(text) <= limit {
		return strings.Clone(text)
	}
	half := (limit - len("…")) / 2
	return strings.ToValidUTF8(text[:half]+"…"+text[len(text)-half:], "")
}

func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return ' '
	case !unicode.IsPrint(r):
		return utf8.RuneError
	}
	return r
}

// commonFolder returns the longest start of both paths that ends in a slash.
func commonFolder(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], '/')+1]
}

// wording writes times and places as briefly as one report allows.
type wording struct {
	folder, layout string
	// shared holds the sources that have several emitters.
	shared map[string]bool
}

func newWording(folder string, d *document) wording {
	w := wording{folder, time.DateTime, map[string]bool{}}
	for i := 1; i < len(d.Sources); i++ {
		if a, b := d.Sources[i-1], d.Sources[i]; a.Name == b.Name && a.Emitter != b.Emitter {
			w.shared[a.Name] = true
		}
	}
	if start, end := d.Start, d.End; start.Year() == end.Year() {
		w.layout = "Jan 2 " + time.TimeOnly
		if start.YearDay() == end.YearDay() {
			w.layout = time.TimeOnly
		}
	}
	return w
}

func (w wording) clock(t time.Time) string {
	if t.IsZero() {
		return "an unknown time"
	}
	return t.Format(w.layout)
}

func (w wording) when(span interval) string {
	start, end := w.clock(timeOf(span.Start)), w.clock(timeOf(span.End))
	if start == end {
		return "at " + start
	}
	return "from " + start + " to " + end
}

func (w wording) where(l location) string {
	return strings.TrimPrefix(l.File, w.folder) + ":" + strconv.FormatInt(l.Line, 10)
}

// quote gives the first occurrence as it was logged.
func (w wording) quote(s *stat) string {
	if s.text == "" {
		return "First at " + w.where(s.first.location()) + "."
	}
	return w.where(s.first.location()) + ": " + s.text
}

func (w wording) log(name, emitter string) string {
	short := cmp.Or(strings.TrimPrefix(name, w.folder), name)
	if emitter != "" && w.shared[name] {
		return short + " (" + metrics.CleanLabel(emitter) + ")"
	}
	return short
}

func (w wording) witnesses(processes []*process) string {
	names := slices.Compact(convert(processes, func(p *process) string { return w.log(p.source, p.emitter) }))
	if len(processes) >= maxWitnesses {
		// There may be more than were kept, so they cannot be counted.
		names = append(names[:min(len(names), maxWitnesses/2)], "others")
	}
	return list(names)
}

func (s seconds) String() string { return lasting(time.Duration(s)) }

func lasting(d time.Duration) string {
	const day = 24 * time.Hour
	two := func(big time.Duration, bigName string, small time.Duration, smallName string) string {
		d = d.Round(small)
		if d%big == 0 {
			return fmt.Sprintf("%d %s", d/big, bigName)
		}
		return fmt.Sprintf("%d %s %d %s", d/big, bigName, d%big/small, smallName)
	}
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return two(time.Minute, "min", time.Second, "s")
	case d < 2*day:
		return two(time.Hour, "h", time.Minute, "min")
	default:
		return two(day, "days", time.Hour, "h")
	}
}

func number[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// counted gives "1 episode" or "3 episodes".
func counted[N int | uint64](n N, noun string) string {
	return number(n) + " " + either(n == 1, noun, noun+"s")
}

// slowestTook goes on a sentence that has counted slow things.
func (w wording) slowestTook(s *stat) string {
	return either(s.count > 1, ", the slowest taking ", ", taking ") + lasting(s.longest) + " from " + w.clock(timeOf(s.slowest.start))
}

func times[N int | uint64](n N) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return number(n) + " times"
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func list(items []string) string { return joinWith(items, "and") }

func joinWith(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// listFirst names the first n items, and counts the rest.
func listFirst(items []string, n int) string {
	if len(items) > n+1 {
		items = append(items[:n:n], number(len(items)-n)+" more")
	}
	return list(items)
}

// listCounts gives "a (3), b (2) and 5 more", the most frequent first.
func listCounts(rows []row, name func(row) string) string {
	const named = 4
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, mostFrequentFirst)
	return listFirst(convert(rows, func(r row) string { return name(r) + " (" + number(r.count) + ")" }), named)
}

func mostFrequentFirst(a, b row) int { return cmp.Compare(b.count, a.count) }

func rowName(r row) string     { return r.name }
func rowResource(r row) string { return r.resource().String() }

// String is the name that kubectl takes.
func (r resource) String() string {
	if r.Group == "" || r.Group == parser.Unknown || r.Group == other {
		return r.Resource
	}
	return r.Resource + "." + r.Group
}

// spaced turns a label value into words.
func spaced(value string) string { return strings.ReplaceAll(value, "_", " ") }
