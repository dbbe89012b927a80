package conditions

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/recent"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// limits bound a Tracker's memory.
type limits struct {
	// subjects is how many one kind keeps apart. The further ones are metrics.Other.
	subjects int
	// seriesMarks is for one series, and marks for all together.
	seriesMarks, marks int
}

func limitsOf(mode facts.Mode) limits {
	if mode == facts.Live {
		return limits{subjects: 50, seriesMarks: 256, marks: 2048}
	}
	return limits{subjects: 200, seriesMarks: 4096, marks: 32768}
}

// surroundings is how far outside the window events are kept, to judge those inside it.
const surroundings = 15 * time.Minute

// Options configure a Tracker. They must be those of its facts.Reader.
type Options struct {
	// Catalog is nil for the built-in one.
	Catalog *catalog.Catalog
	// Mode says whether records are quoted: those of live logs are not.
	Mode   facts.Mode
	Window facts.Window
}

// Tracker is the facts.Sink that makes conditions. It is not safe for concurrent use.
type Tracker struct {
	rules  *catalog.Catalog
	mode   facts.Mode
	window facts.Window
	// widened is the window with its surroundings.
	widened facts.Window
	limits  limits
	// arrival is for live logs.
	arrival Arrival

	writers map[writerKey]*writer
	// lastWriter logged the last fact, and most likely logs the next.
	lastWriter *writer
	series     map[seriesKey]*series
	// recent holds where sightings went, by their kind, subject, reason and role.
	recent recent.Cache[route]
	// spareQuote is for the next sighting, most of which are never quoted.
	spareQuote *Quote
	quoter     quoter
	// subjects holds, by kind, those that have a series.
	subjects  map[string]map[string]bool
	markCount int
	dropped   bool
	manifests []cluster.Manifest

	load    *activity.Load
	objects *activity.Objects
}

// writerKey names a facts.Process, also after a restart of the exporter.
type writerKey struct {
	Source    string           `json:"source"`
	Emitter   string           `json:"emitter,omitempty"`
	Component parser.Component `json:"component"`
}

// writer is what a Tracker remembers of a facts.Process. Its JSON is part of the checkpoint.
type writer struct {
	writerKey
	Node   string         `json:"node,omitempty"`
	Member string         `json:"member,omitempty"`
	Logged facts.Interval `json:"logged"`
	Clock  clock          `json:"clock,omitzero"`

	// process is nil until a restored writer has logged again.
	process *facts.Process
}

// learnNames takes what the process has come to know of itself.
func (w *writer) learnNames() {
	if w.process != nil {
		w.Node = cmp.Or(w.process.Node, w.Node)
		w.Member = cmp.Or(w.process.Member, w.Member)
	}
}

// role says what the marks of a series mean for their kind.
type role string

const (
	troubleRole  role = ""
	recoveryRole role = "recovery"
	// exitRole is trouble with which a run of a program ends.
	exitRole role = "exit"
	// startRole is the banner of a run, and stopRole a request to end it.
	startRole role = "start"
	stopRole  role = "stop"
)

type seriesKey struct {
	writer                *writer
	kind, subject, reason string
	role                  role
	outside               bool
}

// route is where the last of some like sightings went.
type route struct {
	kind    *catalog.Kind
	writer  *writer
	outside bool
	series  *series
}

// New returns an empty tracker.
func New(options Options) *Tracker {
	return &Tracker{
		rules:      cmp.Or(options.Catalog, catalog.Builtin()),
		mode:       options.Mode,
		window:     options.Window,
		widened:    options.Window.Widened(surroundings),
		limits:     limitsOf(options.Mode),
		writers:    map[writerKey]*writer{},
		series:     map[seriesKey]*series{},
		spareQuote: &Quote{},
		subjects:   map[string]map[string]bool{},
		load:       activity.NewLoad(options.Mode),
		objects:    activity.NewObjects(options.Mode),
	}
}

// SetCatalog is for a reload. The marks of a kind that is gone make no condition.
func (t *Tracker) SetCatalog(rules *catalog.Catalog) {
	t.rules = rules
	t.recent.Clear()
}

// Conclude implements facts.Sink. By then each process knows its node.
func (t *Tracker) Conclude(summary *facts.Summary) { t.manifests = summary.Manifests }

// sighting is one sign of a kind of trouble.
type sighting struct {
	// kind names a catalog.Kind, and reason one of its reasons, if any.
	kind, reason string
	subject      string
	role         role
	// Interval is the time of the event, which is more than a moment if it lasted.
	facts.Interval
}

// sight adds what a fact shows.
func (t *Tracker) sight(f *facts.Fact, s *sighting) {
	into := t.seriesOf(f.Process, s)
	if into == nil {
		return
	}
	var added Events
	added.setOne(s.Interval)
	if t.mode == facts.Live {
		t.add(into, &added)
		return
	}
	quote := t.spareQuote
	*quote = Quote{Event: s.Interval, File: f.File, Line: f.Line}
	added.quote = quote
	kept := t.add(into, &added)
	// The text is worth making only once the mark has taken this quote.
	if kept == quote {
		quote.Text = t.quoter.textOf(f)
		t.spareQuote = &Quote{}
	}
}

// add returns the quote of the mark that the events have joined.
func (t *Tracker) add(into *series, added *Events) *Quote {
	before := len(into.marks)
	quote := into.add(added).quote
	t.markCount += len(into.marks) - before
	if len(into.marks) > t.limits.seriesMarks {
		t.halve(into)
	}
	if t.markCount > t.limits.marks {
		t.makeRoom()
	}
	return quote
}

func (t *Tracker) writerOf(p *facts.Process) *writer {
	if t.lastWriter != nil && t.lastWriter.process == p {
		return t.lastWriter
	}
	key := writerKey{Source: p.Source, Emitter: p.Emitter, Component: p.Component}
	w := t.writers[key]
	if w == nil {
		w = &writer{writerKey: key}
		t.writers[key] = w
	}
	w.process = p
	t.lastWriter = w
	return w
}

// seriesOf returns nil for a sighting that does not matter.
func (t *Tracker) seriesOf(process *facts.Process, s *sighting) *series {
	last := t.recent.Of(&recent.Key{s.kind, s.subject, s.reason, string(s.role)})
	if last.kind == nil {
		last.kind = t.rules.Kind(s.kind)
	}
	if last.kind == nil || s.role != recoveryRole && s.Duration() < last.kind.AtLeast {
		return nil
	}
	w := t.writerOf(process)
	outside := false
	if t.window.IsBounded() {
		if t.widened.Clip(s.Interval).IsZero() {
			return nil
		}
		outside = t.window.Clip(s.Interval).IsZero()
	}
	if last.writer == w && last.outside == outside {
		return last.series
	}
	key := seriesKey{writer: w, kind: s.kind, subject: s.subject, reason: s.reason, role: s.role, outside: outside}
	found := t.series[key]
	if found == nil {
		found = t.open(key, last.kind)
	}
	*last = route{kind: last.kind, writer: w, outside: outside, series: found}
	return found
}

// open takes a key whose subject is raw log text.
func (t *Tracker) open(key seriesKey, kind *catalog.Kind) *series {
	key.subject = metrics.CleanLabel(key.subject)
	known := t.subjects[key.kind]
	if known == nil {
		known = map[string]bool{}
		t.subjects[key.kind] = known
	}
	if !known[key.subject] && len(known) >= t.limits.subjects {
		key.subject = metrics.Other
	}
	known[key.subject] = true
	if t.series[key] == nil {
		t.series[key] = &series{slot: finestSlot, gap: kind.Gap}
	}
	return t.series[key]
}

func (t *Tracker) halve(s *series) {
	t.markCount -= len(s.marks)
	dropped := s.shrink(len(s.marks) / 2)
	t.dropped = t.dropped || dropped
	t.markCount += len(s.marks)
}

// makeRoom frees a quarter of the marks, from the longest series. A series of a single mark is dropped, the slightest first.
func (t *Tracker) makeRoom() {
	longestFirst := slices.SortedFunc(maps.Values(t.series), func(a, b *series) int {
		order := cmp.Compare(len(b.marks), len(a.marks))
		if order != 0 || len(a.marks) == 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.marks[0].Count, b.marks[0].Count), earliestFirst(&a.marks[0], &b.marks[0]))
	})
	for _, s := range longestFirst {
		if t.markCount <= t.limits.marks*3/4 {
			break
		}
		t.halve(s)
	}
	t.dropEmptySeries()
}

func (t *Tracker) dropEmptySeries() {
	maps.DeleteFunc(t.series, func(_ seriesKey, s *series) bool { return len(s.marks) == 0 })
	for _, known := range t.subjects {
		clear(known)
	}
	for key := range t.series {
		t.subjects[key.kind][key.subject] = true
	}
	t.recent.Clear()
}
