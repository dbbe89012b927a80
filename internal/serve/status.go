package serve

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// LogStatus describes one log that is followed. It holds no log text.
type LogStatus struct {
	Path      string
	Kind      tailer.Kind
	Component parser.Component
	State     LogState
	// Fault says why, in the state Unreadable.
	Fault readfault.Reason
	// Lag counts the bytes not yet read.
	Lag int64
	// LastRecord is zero until this run has seen one.
	LastRecord time.Time
}

// LogState says whether a log's counts can be trusted.
type LogState int

const (
	// Reading is the only state in which new lines count.
	Reading LogState = iota
	// Ended is a log whose pod was replaced, a deleted file, or standard input after its end.
	Ended
	// Unreadable is a log that is missing or cannot be opened.
	Unreadable
	// Unrecognized is a log that has text, and no record in it.
	Unrecognized
)

// Logs returns the state of each log, sorted by path.
func (p *Pipeline) Logs() []LogStatus {
	p.lock()
	defer p.unlock()
	var logs []LogStatus
	for _, f := range p.feeds {
		logs = append(logs, f.describe())
	}
	slices.SortFunc(logs, func(a, b LogStatus) int { return cmp.Compare(a.Path, b.Path) })
	return logs
}

func (f *feed) describe() LogStatus {
	log := LogStatus{
		Path:       f.source.Path,
		Kind:       f.source.Kind,
		Component:  f.options.Component,
		Lag:        f.status.Lag,
		LastRecord: f.recognition.latest.Time,
	}
	if log.Component == parser.UnknownComponent {
		log.Component = cmp.Or(f.recognition.latest.Component, parser.UnknownComponent)
	}
	switch {
	case f.recognition.failed() && (f.status.Reading || f.source.Kind != tailer.Container):
		log.State = Unrecognized
	case f.status.Reading:
		log.State = Reading
	case f.lastFault != "":
		log.State = Unreadable
		log.Fault = f.lastFault
	default:
		log.State = Ended
	}
	return log
}
