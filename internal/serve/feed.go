package serve

import (
	"bytes"
	"io"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// feed passes one source through its parser into the facts.Reader. It is a
// tailer.Consumer, and changes only while it holds the pipeline's lock.
type feed struct {
	pipeline *Pipeline
	source   tailer.Source
	options  parser.Options
	counts   *facts.Source

	// cursors holds the main one, and then a second while the rules change; see startCursors.
	cursors []*cursor

	// backlog says whether the log held its latest bytes at start-up.
	backlog bool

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
		backlog:     true,
		recognition: newRecognition(noText),
	}
	f.counts.SetPlace(placeOf(source))
	if resumed.Parser != nil {
		f.recognition = newRecognition(resumed.Content)
	}
	f.startCursors(resumed)
	return f
}

// startCursors normally starts one.
//
// It starts two if a killed run counted the first lines by other rules. By the
// new rules some totals could come out slightly lower, such as that of
// unexplained records. So the old rules give every event but the problems, and
// the new rules give those: a rule that is unchanged matches the same lines, and
// the counts of any other have started again.
func (f *feed) startCursors(resumed savedSource) {
	p := f.pipeline
	if p.killedRunRules == nil {
		f.cursors = []*cursor{newCursor(f.options, p.zone, resumed, f.count)}
		return
	}
	oldOptions := f.options
	oldOptions.Catalog = p.killedRunRules
	byOldRules := newCursor(oldOptions, p.zone, resumed, func(event parser.Event) {
		if p.killedRunRules == nil || !isProblem(event) {
			f.count(event)
		}
	})
	byNewRules := newCursor(f.options, p.zone, resumed, func(event parser.Event) {
		if isProblem(event) {
			f.count(event)
		}
	})
	f.cursors = []*cursor{byOldRules, byNewRules}
}

func isProblem(event parser.Event) bool {
	match, ok := event.(*parser.Match)
	return ok && match.Signal() == ""
}

func (f *feed) main() *cursor { return f.cursors[0] }

// setCatalog leaves one cursor, with these rules.
func (f *feed) setCatalog(rules *catalog.Catalog) {
	f.cursors = []*cursor{f.main()}
	f.main().parser.SetCatalog(rules)
}

// lock takes the pipeline's, for work that may make events.
func (f *feed) lock() {
	f.pipeline.lock()
	f.pipeline.tracker.Expect(conditions.Arrival{At: f.pipeline.now, Backlog: f.backlog})
}

// sideParser is for lines that do not count.
func (f *feed) sideParser(modified time.Time, emit func(parser.Event)) *parser.Parser {
	options := f.options
	options.Date = modified
	options.Exports = &export.Live{}
	side := parser.New(options, emit)
	side.AssumeZone(f.pipeline.zone)
	return side
}

func (f *feed) count(event parser.Event) {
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
	preview := f.sideParser(chunk.Modified, func(event parser.Event) {
		f.recognition.observe(event)
		f.counts.Learn(event)
	})
	wholeLines := chunk.Data[:bytes.LastIndexByte(chunk.Data, '\n')+1]
	_, _ = preview.Write(wholeLines)
	preview.Close()
	// The component and the year carry over to the lines that will count.
	for _, c := range f.cursors {
		c.parser.Restore(preview.State())
		c.export.Restore(marks)
	}
	f.shareZone()
}

func (f *feed) Recall(lines io.Reader, modified time.Time) {
	f.lock()
	defer f.pipeline.unlock()
	recall := f.sideParser(modified, f.counts.Observe)
	recall.Restore(f.main().parser.State())
	f.counts.Recall(func() {
		// A file that cannot be read shows as a fault once it is followed.
		_, _ = io.Copy(recall, lines)
		recall.Close()
	})
}

func (f *feed) Consume(chunk tailer.Chunk) {
	if len(chunk.Data) > 0 {
		f.backlog = chunk.Backlog
	}
	f.lock()
	defer f.pipeline.unlock()
	f.recognition.read(chunk.Data)
	fresh := 0
	for _, c := range f.cursors {
		fresh = c.consume(chunk)
	}
	f.counts.CountBytes(fresh)
	f.shareZone()
	f.pipeline.changed = true
}

func (f *feed) End() {
	f.lock()
	defer f.pipeline.unlock()
	for _, c := range f.cursors {
		c.close()
	}
	f.pipeline.changed = true
}

func (f *feed) Report(status tailer.Status) {
	f.lock()
	defer f.pipeline.unlock()
	f.status = status
	if status.Reading {
		f.lastFault = ""
	}
	if status.Idle {
		for _, c := range f.cursors {
			counted := c.flush()
			f.pipeline.changed = f.pipeline.changed || counted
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
	if f.source.Kind == tailer.Dropped && f.main().settled != nil {
		p.unopened[f.source.ID] = droppedSource{savedSource: f.saved(), Since: p.now}
	}
}

// saved needs the pipeline's lock, and a settled position.
func (f *feed) saved() savedSource {
	saved := f.main().saved()
	saved.Label = f.source.Label
	saved.Content = f.recognition.content
	return saved
}
