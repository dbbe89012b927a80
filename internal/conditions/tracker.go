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
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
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

const (
	// LongestQuote is in bytes.
	LongestQuote = 400
	// surroundings is how far outside the window events are kept, to judge those inside it.
	surroundings = 15 * time.Minute
)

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
	limits limits
	// arrival is for live logs.
	arrival Arrival

	writers map[writerKey]*writer
	// lastWriter logged the last fact, and most likely logs the next.
	lastWriter *writer
	series     map[seriesKey]*series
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
	// recent holds the series that it fed last, which spares most sightings a look-up.
	recent [4]keyedSeries
	turn   int
	// requests is its series of catalog.AuditedRequests, if it has one.
	requests *series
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

type keyedSeries struct {
	key seriesKey
	*series
}

// New returns an empty tracker.
func New(options Options) *Tracker {
	return &Tracker{
		rules:    cmp.Or(options.Catalog, catalog.Builtin()),
		mode:     options.Mode,
		window:   options.Window,
		limits:   limitsOf(options.Mode),
		writers:  map[writerKey]*writer{},
		series:   map[seriesKey]*series{},
		subjects: map[string]map[string]bool{},
		load:     activity.NewLoad(options.Mode),
		objects:  activity.NewObjects(options.Mode),
	}
}

// SetCatalog is for a reload. The marks of a kind that is gone make no condition.
func (t *Tracker) SetCatalog(rules *catalog.Catalog) { t.rules = rules }

// Conclude implements facts.Sink. By then each process knows its node.
func (t *Tracker) Conclude(summary *facts.Summary) { t.manifests = summary.Manifests }

// Sighting is one sign of a kind of trouble.
type Sighting struct {
	// Kind names a catalog.Kind, and Reason one of its reasons, if any.
	Kind, Reason string
	Subject      string
	// Interval is the time of the event, which is more than a moment if it lasted.
	facts.Interval
	File string
	Line int64
	// Text gives what to quote. It is called for few sightings.
	Text func() string

	role role
}

// Add takes a sighting by a process. Take calls it for all that single records show.
func (t *Tracker) Add(process *facts.Process, s *Sighting) {
	kind := t.rules.Kind(s.Kind)
	if kind == nil || s.role != recoveryRole && s.Duration() < kind.AtLeast {
		return
	}
	key := seriesKey{writer: t.writerOf(process), kind: s.Kind, subject: s.Subject, reason: s.Reason, role: s.role}
	if t.window.IsBounded() {
		if t.window.Widened(surroundings).Clip(s.Interval).IsZero() {
			return
		}
		key.outside = t.window.Clip(s.Interval).IsZero()
	}
	into := t.seriesOf(key, kind)
	added := Mark{Interval: s.Interval, Count: 1, Time: s.Duration(), Longest: s.Duration(), FirstLogged: s.End}
	if t.mode == facts.Saved {
		added.Quote = Quote{Event: s.Interval, File: s.File, Line: s.Line}
	}
	before := len(into.marks)
	mark := into.add(added)
	if t.mode == facts.Saved && mark.Quote == added.Quote {
		mark.Quote.Text = wording.Printable(s.Text(), LongestQuote)
	}
	t.markCount += len(into.marks) - before
	if len(into.marks) > t.limits.seriesMarks {
		t.halve(into)
	}
	if t.markCount > t.limits.marks {
		t.makeRoom()
	}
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

func (t *Tracker) seriesOf(key seriesKey, kind *catalog.Kind) *series {
	w := key.writer
	for i := range w.recent {
		if w.recent[i].key == key {
			return w.recent[i].series
		}
	}
	s := t.series[key]
	if s == nil {
		s = t.open(key, kind)
	}
	w.turn = (w.turn + 1) % len(w.recent)
	w.recent[w.turn] = keyedSeries{key: key, series: s}
	return s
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
		return cmp.Or(cmp.Compare(a.marks[0].Count, b.marks[0].Count), earliestFirst(a.marks[0], b.marks[0]))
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
	for _, w := range t.writers {
		clear(w.recent[:])
	}
}
