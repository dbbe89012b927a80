package input

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// evidence is what a parser finds in the head of a text.
type evidence struct {
	records          uint64
	startsWithRecord bool
	hasKlogHeader    bool
	components       []parser.Component
	// emitters holds the programs that a journal or kubectl's prefix names.
	emitters []string
	// first is the time of the first record. Its year may be a guess.
	first time.Time
	// dated is the first time that came with its year.
	dated time.Time
}

// examineFile first looks at the content alone, so that a file's name cannot
// mislead it. What a program prints before its logger starts may be a record only
// to a parser that knows the program.
func examineFile(e *entry, head []byte) evidence {
	if !e.named && startsLikeObject.Match(head) {
		head = withoutIndentedLines(head)
	}
	found := examine(head, parser.UnknownComponent)
	guess := e.location.Component()
	if found.records == 0 && guess != parser.UnknownComponent && (e.named || e.location.IsLog()) {
		found = examine(head, guess)
	}
	if guess == parser.Etcd {
		found.hasKlogHeader = parser.IndexKlogHeader(head[:min(len(head), bufferSize)]) >= 0
	}
	return found
}

// startsLikeObject matches the YAML of a Kubernetes object. A pod's status may
// quote the end of a log, but only a line at the margin can be of a log that follows the YAML.
var startsLikeObject = regexp.MustCompile(`\A(?:(?:---|#).*\n)*(?:apiVersion|kind|metadata|items):\s`)

func withoutIndentedLines(text []byte) []byte {
	var kept []byte
	for line := range bytes.Lines(text) {
		if line[0] != ' ' {
			kept = append(kept, line...)
		}
	}
	return kept
}

func examine(head []byte, component parser.Component) evidence {
	var found evidence
	// With a date before Kubernetes, any later year must come from the log itself.
	beforeKubernetes := time.Date(firstKubernetesYear-2, time.June, 1, 0, 0, 0, 0, time.UTC)
	p := parser.New(parser.Options{Component: component, Date: beforeKubernetes, Exports: &export.Live{}}, found.take)
	for chunk := range slices.Chunk(head, bufferSize) {
		_, _ = p.Write(chunk)
		if found.isComplete() {
			return found
		}
	}
	p.Close()
	return found
}

// isComplete reports whether more of the head could add nothing. A log with emitters may yet show another.
func (v *evidence) isComplete() bool {
	return !v.dated.IsZero() && len(v.components) > 0 && len(v.emitters) == 0
}

func (v *evidence) take(event parser.Event) {
	from := event.From()
	if v.dated.IsZero() && from.Time.Year() >= firstKubernetesYear {
		v.dated = from.Time
	}
	component := from.Component
	switch e := event.(type) {
	case *parser.Malformed:
		return
	case *parser.Tally:
		v.takeTally(e)
	case *parser.Trace:
		if e.Request != nil || len(e.Txns) > 0 {
			component = parser.APIServer
		}
	case *parser.Match:
		if e.Signal() == parser.LeaseLost && component == parser.UnknownComponent {
			component = identity.OfContainer(strings.TrimPrefix(e.Value, "kube-system/"))
		}
	}
	if component != parser.UnknownComponent && !slices.Contains(v.components, component) {
		v.components = append(v.components, component)
	}
}

func (v *evidence) takeTally(tally *parser.Tally) {
	v.records += tally.Count()
	if v.first.IsZero() {
		v.first = tally.First
	}
	if tally.Line == 1 {
		v.startsWithRecord = true
	}
	if tally.Emitter != "" && !slices.Contains(v.emitters, tally.Emitter) {
		v.emitters = append(v.emitters, tally.Emitter)
	}
}

func (v *evidence) isAuditLog() bool {
	return len(v.components) == 1 && v.components[0] == parser.Audit
}
