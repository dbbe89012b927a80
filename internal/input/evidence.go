package input

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// evidence is what a parser finds in the head of a text.
type evidence struct {
	records          uint64
	startsWithRecord bool
	components       []parser.Component
	// emitters holds the programs that a journal or kubectl's prefix names.
	emitters []string
	// dated is the first time that came with its year.
	dated time.Time
	// first is the time of the first record, in noYear or the year before if it has none.
	first time.Time
}

// noYear is given to the parser as the file's date, so that a year from the log stands out.
const noYear = 1984

func examine(head []byte) evidence {
	var found evidence
	p := parser.New(parser.Options{Date: time.Date(noYear, time.June, 1, 0, 0, 0, 0, time.UTC)}, found.take)
	for chunk := range slices.Chunk(head, bufferSize) {
		_, _ = p.Write(chunk)
		if !found.dated.IsZero() && len(found.components) > 0 && len(found.emitters) == 0 {
			return found
		}
	}
	p.Close()
	return found
}

func (v *evidence) take(event parser.Event) {
	from := event.From()
	if v.dated.IsZero() && from.Time.Year() > noYear {
		v.dated = from.Time
	}
	switch e := event.(type) {
	case *parser.Malformed:
		return
	case *parser.Tally:
		for _, n := range e.Records {
			v.records += n
		}
		if v.first.IsZero() {
			v.first = e.First
		}
		v.startsWithRecord = v.startsWithRecord || e.Line == 1
		if e.Emitter != "" && !slices.Contains(v.emitters, e.Emitter) {
			v.emitters = append(v.emitters, e.Emitter)
		}
	case *parser.Trace:
		if e.Request != nil || len(e.Txns) > 0 {
			from.Component = parser.APIServer
		}
	case *parser.Signal:
		if e.Kind == parser.LeaseLost && from.Component == parser.UnknownComponent {
			from.Component = parser.ComponentOfContainer(strings.TrimPrefix(e.Value, "kube-system/"))
		}
	}
	if from.Component != parser.UnknownComponent && !slices.Contains(v.components, from.Component) {
		v.components = append(v.components, from.Component)
	}
}

// component weighs the guess from a file's name against its content. Where it
// returns UnknownComponent, the parser goes on to infer one from the records.
func (v *evidence) component(guess parser.Component) parser.Component {
	for _, emitter := range v.emitters {
		// The parser would give the component to every program that it cannot name.
		program := emitter[strings.LastIndexByte(emitter, ' ')+1:]
		if len(v.emitters) > 1 || parser.ComponentOfPath(program) != parser.UnknownComponent {
			return parser.UnknownComponent
		}
	}
	switch {
	case slices.Contains(v.components, parser.APIServer):
		return parser.APIServer
	case slices.Contains(v.components, guess), len(v.components) == 0 && guess != parser.Etcd:
		return guess
	default:
		return parser.UnknownComponent
	}
}

// date returns the file's date, unless that would put klog's headers in
// another year than the one that the log itself shows. A log that shows none
// takes that of the log before it, if the two begin within a week of the calendar.
func (w *walker) date(v evidence, modified time.Time) time.Time {
	const week = 7
	if !v.dated.IsZero() {
		w.dated = v.dated
	} else if days := v.first.YearDay() - w.dated.YearDay(); !w.dated.IsZero() && max(days, -days) <= week {
		v.dated = w.dated
	}
	if v.dated.IsZero() || v.dated.Before(modified) && v.dated.After(modified.AddDate(0, -6, 0)) {
		return modified
	}
	return v.dated.AddDate(0, 6, 0)
}

func isBinary(head []byte) bool {
	head = head[:min(len(head), bufferSize)]
	odd := 0
	for _, r := range string(head) {
		if r == utf8.RuneError || r < '\a' {
			odd++
		}
	}
	return bytes.IndexByte(head, 0) >= 0 || odd > len(head)/8
}

// lookalikes are things that get taken for a log. The first match wins.
var lookalikes = []struct {
	pattern *regexp.Regexp
	what    string
}{
	{regexp.MustCompile(`\A[\s\x{FEFF}]*\z`), "an empty file"},
	{regexp.MustCompile(`(?m)^\s*` + sectionStart), "a cluster-info dump without the logs of control-plane pods, which a managed cluster does not show"},
	{regexp.MustCompile(`"apiVersion":\s*"audit\.k8s\.io/| AUDIT: id=`), "an audit log; give the log that kube-apiserver itself writes"},
	{regexp.MustCompile(`\A\W{0,3}(Error from server|error: |Unable to connect|The connection to the server|unable to retrieve container logs)`),
		"the error message of the command that was to fetch the log"},
	{regexp.MustCompile(`(?m)^-- No entries --`), "an empty journal"},
	{regexp.MustCompile(`(?m)^# (HELP|TYPE) `), "Prometheus metrics"},
	{regexp.MustCompile(`(?m)^__CURSOR=|^\s+MESSAGE=`), "a journal in export or verbose form; save it with journalctl -o short-iso"},
	{regexp.MustCompile(`(?m)\A---\s|^\W{0,3}(apiVersion|kind|metadata):\s`), "YAML"},
	{regexp.MustCompile(`(?i)\A\W*<(!doctype|html|\?xml)`), "HTML or XML; save the raw log"},
	{regexp.MustCompile(`\A[\s\x{FEFF}]*(\{\s*"|\[\s*\{)`), "JSON, but not that of klog, etcd, Docker or journald"},
}

// describe completes "it looks like".
func describe(head []byte) string {
	switch {
	case hasPrefix(head, "LPKSHHRH"):
		return "a binary journal; pipe it through journalctl --file"
	case hasPrefix(head, "7z\xbc\xaf"), hasPrefix(head, "Rar!\x1a"), hasPrefix(head, "\x04\x22\x4d\x18"):
		return "a binary 7z, RAR or LZ4 file; unpack it first"
	case isBinary(head):
		return "a binary file"
	}
	for _, l := range lookalikes {
		if l.pattern.Match(head[:min(len(head), bufferSize/4)]) {
			return l.what
		}
	}
	return "text of some other kind"
}
