package serve

import (
	"bytes"
	"encoding/json"

	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// feed passes one source through its parser into the collector, and knows
// where a later run must take over.
type feed struct {
	pipeline *Pipeline
	source   tailer.Source
	options  parser.Options
	parser   *parser.Parser
	counts   *collector.Source
	// count takes the parser's events. While it is nil they are dropped.
	count func(parser.Event) bool

	// settled is the last record boundary with nothing open, and end is where
	// reading has got to. They are nil until known, and for standard input.
	settled, end *tailer.Position
	// replay is how many bytes still to come were counted by an earlier run,
	// which left off in the state resumed.
	replay  int64
	resumed savedSource
}

func newFeed(p *Pipeline, source tailer.Source, resumed savedSource) *feed {
	component := parser.ComponentOfContainer(source.Label)
	if source.Label == "" {
		component = parser.ComponentOfPath(source.Path)
	}
	f := &feed{
		pipeline: p, source: source, options: parser.Options{Component: component, Framed: source.Pod},
		counts: p.config.Collector.Source(source.ID, component), replay: resumed.Counted, resumed: resumed,
	}
	f.parser = parser.New(f.options, func(event parser.Event) {
		if f.count != nil {
			f.count(event)
		}
	})
	if resumed.Parser != nil {
		f.settled = &resumed.Position
		f.restoreParser(f.resumed.Parser)
	}
	return f
}

func (f *feed) restoreParser(snapshot []byte) {
	if err := f.parser.Restore(snapshot); err != nil {
		_ = level.Warn(f.pipeline.config.Logger).Log("msg", "Ignoring what the checkpoint knew about a log", "path", f.source.Path, "err", err)
	}
}

func (f *feed) Preview(chunk tailer.Chunk) {
	options := f.options
	options.Date = chunk.Modified
	preview := parser.New(options, f.counts.Learn)
	_, _ = preview.Write(chunk.Data[:bytes.LastIndexByte(chunk.Data, '\n')+1])
	preview.Close()
	f.pipeline.mu.RLock()
	defer f.pipeline.mu.RUnlock()
	// The component and the year carry over to the lines that will count.
	if learned, err := preview.Snapshot(); err == nil {
		f.restoreParser(learned)
	}
}

func (f *feed) Consume(chunk tailer.Chunk) {
	f.pipeline.mu.RLock()
	defer f.pipeline.mu.RUnlock()
	f.parser.SetDate(chunk.Modified)
	data := chunk.Data
	if n := min(f.replay, int64(len(data))); n > 0 {
		// These bytes only rebuild the line or block that was open.
		_, _ = f.parser.Write(data[:n])
		if data, f.replay = data[n:], f.replay-n; f.replay == 0 {
			f.restoreParser(f.resumed.Parser)
		}
	}
	f.counting(func() { _, _ = f.parser.Write(data) })
	f.counts.CountBytes(len(data))
	if chunk.Position != nil {
		f.end = advanced(*chunk.Position, int64(len(chunk.Data)))
	}
	f.settle(int64(len(chunk.Data)))
}

// counting counts the events that parse makes, unless an earlier run has.
func (f *feed) counting(parse func()) {
	f.counts.ObserveAll(func(yield func(parser.Event) bool) {
		if f.replay == 0 {
			f.count = yield
		}
		parse()
		f.count = nil
	})
}

func advanced(position tailer.Position, by int64) *tailer.Position {
	position.Offset += by
	return &position
}

// settle moves the boundary, if it lies within the last bytes read.
func (f *feed) settle(last int64) {
	if unsettled := f.parser.Unsettled(); f.end != nil && f.replay == 0 && unsettled <= last {
		f.settled = advanced(*f.end, -unsettled)
	}
	f.pipeline.changed.Store(true)
}

func (f *feed) End() {
	f.pipeline.mu.RLock()
	defer f.pipeline.mu.RUnlock()
	f.counting(f.parser.Close)
	// After a gap there is no place to go on from until the next file comes.
	f.replay, f.settled = 0, nil
	f.settle(0)
}

func (f *feed) Report(status tailer.Status) {
	if status.Idle && f.replay == 0 && f.parser.Unsettled() > 0 {
		f.flush()
	}
	if f.counts.SetStatus(collector.Status{Reading: status.Reading, Lag: status.Lag}) {
		f.pipeline.changed.Store(true)
		_ = level.Warn(f.pipeline.config.Logger).Log("msg", "kube-apiserver traces are off: etcd logged slow txns and kube-apiserver did not",
			"path", f.source.Path, "remedy", tracestate.Remedy)
	}
}

func (f *feed) flush() {
	f.pipeline.mu.RLock()
	defer f.pipeline.mu.RUnlock()
	if f.counting(f.parser.Flush); f.parser.Unsettled() == 0 {
		f.settle(0)
	}
}

func (f *feed) Fault(fault tailer.Fault) { f.pipeline.countFault(f.options.Component, fault) }

func (f *feed) Close() {
	f.pipeline.mu.Lock()
	defer f.pipeline.mu.Unlock()
	f.counts.Close()
	delete(f.pipeline.feeds, f.source.ID)
	f.pipeline.changed.Store(true)
}

// saved needs the pipeline's write lock, and a settled position.
func (f *feed) saved() (savedSource, error) {
	if f.replay > 0 {
		return f.resumed, nil
	}
	learned, err := f.parser.Snapshot()
	return savedSource{Position: *f.settled, Counted: f.parser.Unsettled(), Parser: json.RawMessage(learned)}, err
}
