package input

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// verdict says whether to read a text, and as whose log.
type verdict struct {
	wanted bool
	// Where component is unknown, the parser goes on to infer one from the records.
	component parser.Component
	trust     Trust
}

// judge decides by a file's path and by what its head shows.
func judge(e *entry, found evidence) verdict {
	if given := e.argument.component; e.named && given != "" && given != parser.UnknownComponent {
		return verdict{wanted: true, component: given, trust: Whole}
	}
	component := e.location.Component()
	if !e.isControlPlanePod() {
		component = weigh(component, found)
	}
	isKnown := component != parser.UnknownComponent
	switch {
	case found.records == 0 && (e.named || isKnown && e.location.IsLog()):
		return verdict{wanted: true, component: component, trust: FromFirstRecord}
	case found.records == 0:
		// A system log may say nothing of the control plane until well past its
		// head, and the first line of an audit log can be longer than that.
		return verdict{wanted: e.location.IsLog(), component: parser.UnknownComponent, trust: KnownComponents}
	case e.location.Foreign && len(found.components) == 0:
		e.argument.looksLike = "the log of another program"
		return verdict{wanted: true, component: component, trust: KnownComponents}
	case e.named, isKnown, len(found.components) > 0 && len(found.emitters) == 0, e.location.IsServerJournal() && len(found.emitters) == 1:
		return verdict{wanted: true, component: component, trust: Whole}
	default:
		return verdict{wanted: true, component: component, trust: KnownComponents}
	}
}

// weigh returns the component of a file, given the guess from its name and what its content shows.
func weigh(guess parser.Component, found evidence) parser.Component {
	for _, emitter := range found.emitters {
		// The parser would give the component to every program that it cannot name.
		program := emitter[strings.LastIndexByte(emitter, ' ')+1:]
		if len(found.emitters) > 1 || identity.OfPath(program) != parser.UnknownComponent {
			return parser.UnknownComponent
		}
	}
	switch {
	case slices.Contains(found.components, parser.APIServer):
		return parser.APIServer
	case slices.Contains(found.components, guess):
		return guess
	case len(found.components) > 0, guess == parser.Etcd && found.hasKlogHeader:
		return parser.UnknownComponent
	default:
		return guess
	}
}

// ComponentOfFile is for a log that is going to be followed. It goes by the
// file's name, unless the lines that the file starts with contradict that.
func ComponentOfFile(path string) parser.Component {
	guess := identity.OfPath(path)
	info, err := os.Stat(path)
	// Reading a pipe would take its lines away.
	if guess == parser.UnknownComponent || err != nil || !info.Mode().IsRegular() {
		return guess
	}
	file, err := os.Open(path)
	if err != nil {
		return guess
	}
	defer file.Close()
	// Whoever follows the file reports an error.
	head, _ := io.ReadAll(io.LimitReader(file, bufferSize))
	found := examine(head, parser.UnknownComponent)
	found.hasKlogHeader = parser.IndexKlogHeader(head) >= 0
	return weigh(guess, found)
}
