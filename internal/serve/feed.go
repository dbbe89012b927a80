package serve

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// feed passes one source through its parser into the facts.Reader, and knows
// where a later run must take over. It is a tailer.Consumer, and changes only
// while it holds the pipeline's lock.
type feed struct {
	pipeline *Pipeline
	source   tailer.Source
	options  parser.Options
	parser   *parsers
	counts   *facts.Source

	// settled is the last record boundary with nothing open, and end is where
	// reading has got to. They are nil until known, and for standard input.
	settled *tailer.Position
	end     *tailer.Position
	// replay is how many bytes still to come were counted by an earlier run,
	// which left off in the state resumed.
	replay  int64
	resumed savedSource

	recognition recognition
	status      tailer.Status
	// lastFault says why the source cannot be read, if it cannot.
	lastFault readfault.Reason
}

// newFeed needs the pipeline's lock. It takes the zero savedSource for a new source.
func newFeed(p *Pipeline, source tailer.Source, resumed savedSource) *feed {
	component := identity.OfLabel(source.Label)
	if source.Label == "" {
		component = input.ComponentOfFile(source.Path)
	}
	f := &feed{
		pipeline:    p,
		source:      source,
		options:     parser.Options{Component: component, Framed: source.Kind == tailer.Container, Catalog: p.rules},
		counts:      p.reader.Source(source.ID, component),
		replay:      resumed.Counted,
		resumed:     resumed,
		recognition: newRecognition(noText),
	}
	f.counts.SetPlace(placeOf(source))
	f.parser = newParsers(f.options, p.killedRunRules, f.count)
	f.parser.assumeZone(p.zone)
	if resumed.Parser != nil {
		f.settled = &resumed.Position
		f.parser.restore(*resumed.Parser)
		f.recognition = newRecognition(resumed.Content)
	}
	if f.replay == 0 {
		f.parser.restoreMarks(resumed.Export)
	}
	return f
}

// count takes the parser's events.
func (f *feed) count(event parser.Event) {
	if f.replay > 0 {
		return
	}
	f.recognition.observe(event)
	f.counts.Observe(event)
}

func (f *feed) Preview(chunk tailer.Chunk) {
	var marks *export.Marks
	if f.source.Kind != tailer.Container {
		marks = export.MarksOf(f.source.Path)
	}
	f.pipeline.lock()
	defer f.pipeline.unlock()
	options := f.options
	options.Date = chunk.Modified
	options.Exports = &export.Live{}
	preview := parser.New(options, func(event parser.Event) {
		f.recognition.observe(event)
		f.counts.Learn(event)
	})
	preview.AssumeZone(f.pipeline.zone)
	wholeLines := chunk.Data[:bytes.LastIndexByte(chunk.Data, '\n')+1]
	_, _ = preview.Write(wholeLines)
	preview.Close()
	// The component and the year carry over to the lines that will count.
	f.parser.restore(preview.State())
	f.parser.restoreMarks(marks)
	f.shareZone()
}

func (f *feed) Consume(chunk tailer.Chunk) {
	f.pipeline.lock()
	defer f.pipeline.unlock()
	f.parser.setDate(chunk.Modified)
	if chunk.Position != nil && chunk.Position.Offset == 0 && f.replay == 0 {
		f.parser.beginFile()
	}
	fresh := f.replayCounted(chunk.Data)
	f.recognition.read(fresh)
	f.parser.write(fresh)
	f.shareZone()
	f.counts.CountBytes(len(fresh))
	if chunk.Position != nil {
		f.end = advanced(*chunk.Position, int64(len(chunk.Data)))
	}
	f.settle(int64(len(chunk.Data)))
}

// replayCounted parses the start of data that an earlier run has counted, only
// to rebuild the line or block that was open. It returns the rest.
func (f *feed) replayCounted(data []byte) []byte {
	n := min(f.replay, int64(len(data)))
	if n == 0 {
		return data
	}
	f.parser.write(data[:n])
	f.replay -= n
	if f.replay == 0 {
		f.parser.restore(*f.resumed.Parser)
		// Any earlier, the marks would have kept the entries of an open trace from the parser.
		f.parser.restoreMarks(f.resumed.Export)
	}
	return data[n:]
}

func advanced(position tailer.Position, by int64) *tailer.Position {
	position.Offset += by
	return &position
}

// settle moves the boundary, if the parser's lies within the last bytes read. An earlier one may be in another file.
func (f *feed) settle(lastBytes int64) {
	unsettled := f.parser.unsettled()
	if f.end != nil && f.replay == 0 && unsettled <= lastBytes {
		f.settled = advanced(*f.end, -unsettled)
	}
	f.pipeline.changed = true
}

func (f *feed) End() {
	f.pipeline.lock()
	defer f.pipeline.unlock()
	f.parser.close()
	// After a gap there is no place to go on from until the next file comes.
	if f.replay > 0 {
		f.parser.restoreMarks(f.resumed.Export)
	}
	f.replay = 0
	f.settled = nil
	f.settle(0)
}

func (f *feed) Report(status tailer.Status) {
	f.pipeline.lock()
	defer f.pipeline.unlock()
	f.status = status
	if status.Reading {
		f.lastFault = ""
	}
	if status.Idle && f.replay == 0 && f.parser.unsettled() > 0 {
		f.parser.flush()
		if f.parser.unsettled() == 0 {
			f.settle(0)
		}
	}
	f.reportUnrecognized(status)
	tracesOff := f.counts.SetStatus(facts.Status{Reading: status.Reading, Lag: status.Lag})
	if tracesOff {
		f.pipeline.changed = true
		f.pipeline.warn("kube-apiserver traces are off: etcd logged slow txns and kube-apiserver did not",
			"path", f.source.Path, "remedy", metrics.TracesRemedy)
	}
}

func (f *feed) Fault(reason readfault.Reason) {
	f.pipeline.lock()
	defer f.pipeline.unlock()
	f.lastFault = reason
	f.pipeline.countFault(f.options.Component, reason)
}

func (f *feed) Close() {
	p := f.pipeline
	p.lock()
	defer p.unlock()
	f.counts.Close()
	delete(p.feeds, f.source.ID)
	p.changed = true
	if f.source.Kind == tailer.Dropped && f.settled != nil {
		p.unopened[f.source.ID] = droppedSource{savedSource: f.saved(), Since: p.now}
	}
}

// saved needs the pipeline's lock, and a settled position.
func (f *feed) saved() savedSource {
	if f.replay > 0 {
		return f.resumed
	}
	return savedSource{
		Position: *f.settled,
		Counted:  f.parser.unsettled(),
		Parser:   new(f.parser.state()),
		Label:    f.source.Label,
		Content:  f.recognition.content,
		Export:   f.parser.marks(),
	}
}
