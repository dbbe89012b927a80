// Package analyze reads saved logs once.
package analyze

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Options say which saved logs to read.
type Options struct {
	Input  input.Options
	Window Window
}

// Window is the time from Since to Until, both included. A zero time is no bound.
type Window struct {
	Since, Until time.Time
}

// Contains reports whether t is in the window.
func (w Window) Contains(t time.Time) bool { return !t.Before(w.Since) && !w.endsBefore(t) }

func (w Window) endsBefore(t time.Time) bool { return !w.Until.IsZero() && t.After(w.Until) }

// Analysis is what became of the saved logs, besides the events that the sink took.
type Analysis struct {
	input.Summary
	// First and Last are the times of the earliest and the latest record, whatever the window.
	First, Last time.Time
	// InWindow is whether any record was.
	InWindow bool
}

// Sink takes the events of saved logs, whether or not they are in the window.
type Sink interface {
	// needsDetail is parser.Options.Detail.
	needsDetail() bool
	// open is called once for each log.
	open(name string, component parser.Component) savedLog
	finish(input.Summary)
}

// savedLog takes one log, through its rotations and restarts.
type savedLog interface {
	setFile(name string)
	observe(parser.Event)
	countBytes(n int)
}

// Run reads saved logs once, into a sink.
func Run(ctx context.Context, options Options, sink Sink) Analysis {
	a := &analyzer{window: options.Window, sink: sink, logs: map[string]savedLog{}, buffer: make([]byte, 64<<10)}
	a.result.Summary = input.Read(ctx, options.Input, a.read)
	a.endRun()
	sink.finish(a.result.Summary)
	return a.result
}

type analyzer struct {
	window  Window
	sink    Sink
	logs    map[string]savedLog
	overlap overlap
	buffer  []byte
	result  Analysis

	// parser stays open after a file, in case the next continues it.
	parser *parser.Parser
	// file is the latest, and log is nil until something in it has counted.
	file    input.File
	log     savedLog
	logName string
	// uncounted bytes were read while log was nil.
	uncounted int
}

// read is an input.Handler.
func (a *analyzer) read(f *input.File) (used bool, err error) {
	a.begin(f)
	for err == nil {
		var n int
		n, err = f.Read(a.buffer)
		_, _ = a.parser.Write(a.buffer[:n])
		a.uncounted += n
		a.countBytes()
	}
	if a.log == nil {
		// Its only record may lack a newline.
		a.endRun()
		a.countBytes()
	}
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		err = nil
	}
	return a.log != nil, err
}

func (a *analyzer) begin(f *input.File) {
	if f.Continues && a.parser != nil {
		a.file.Name, a.logName = f.Name, ""
		if f.LinesBefore == 0 {
			a.parser.NextFile()
		}
		a.parser.SetDate(f.Date)
		return
	}
	a.endRun()
	a.file, a.log, a.uncounted = *f, nil, 0
	a.overlap.begin(f)
	detail := a.sink.needsDetail() || a.window != Window{} || a.overlap.possible()
	a.parser = parser.New(parser.Options{Component: f.Component, Date: f.Date, Detail: detail}, a.observe)
	// Empty lines make the parser's line numbers those of the file.
	for left := f.LinesBefore; left > 0; left -= int64(len(a.buffer)) {
		_, _ = a.parser.Write(bytes.Repeat([]byte("\n"), int(min(left, int64(len(a.buffer))))))
	}
}

func (a *analyzer) endRun() {
	if a.parser != nil {
		a.parser.Close()
		a.parser = nil
	}
}

// use directs events to the log of this name.
func (a *analyzer) use(name string) {
	if a.log != nil && name == a.logName {
		return
	}
	if a.log, a.logName = a.logs[name], name; a.log == nil {
		a.log = a.sink.open(name, a.file.Component)
		a.logs[name] = a.log
	}
	a.log.setFile(a.file.Name)
}

func (a *analyzer) countBytes() {
	if a.log != nil {
		a.log.countBytes(a.uncounted)
		a.uncounted = 0
	}
}

func (a *analyzer) observe(event parser.Event) {
	from := event.From()
	if a.file.Trust == input.KnownComponents && from.Component == parser.UnknownComponent {
		return
	}
	if _, malformed := event.(*parser.Malformed); malformed && a.log == nil && a.file.Trust != input.Whole {
		return
	}
	owner, repeat := a.overlap.check(event)
	if a.use(owner); repeat {
		return
	}
	if tally, ok := event.(*parser.Tally); ok {
		r := &a.result
		if r.First.IsZero() || tally.First.Before(r.First) {
			r.First = tally.First
		}
		if tally.Time.After(r.Last) {
			r.Last = tally.Time
		}
		r.InWindow = r.InWindow || a.window.Contains(tally.Time)
	}
	a.log.observe(event)
}
