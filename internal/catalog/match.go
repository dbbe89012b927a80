package catalog

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Record is a log record of any format, as plain text.
type Record interface {
	// MayBeFrom reports whether this component may have logged the record.
	MayBeFrom(component string) bool
	// Level is info, warning, error or fatal.
	Level() string
	Message() []byte
	// RawMessage is Message at less cost, since it may still be escaped.
	RawMessage() []byte
	// Cause is the record's error attribute, if it has one.
	Cause() []byte
	// File is the source file that logged the record.
	File() []byte
	// Attribute returns the value of a key, or nil. It is valid until the next call.
	Attribute(key string) []byte
}

// Hit is a rule that a record fits, and the wording by which it does.
type Hit struct {
	Rule    *Rule
	Wording *Wording
}

// MayMatch reports whether a record of level info with this message may fit a rule that
// makes an event. It errs towards true. The message may still be escaped, and be
// followed by its closing quote and attributes.
func (c *Catalog) MayMatch(message []byte) bool { return c.counting.hasCandidate(message) }

// Matcher finds the rules that a record fits. It keeps its buffers between
// records, so that it does not allocate. The zero value is ready to use.
type Matcher struct {
	candidates []*candidate
	fitting    []Hit
	hits       []Hit
}

// Match returns a hit for each rule that makes an event of the record, in the
// catalog's order. The result is valid until the next call.
func (m *Matcher) Match(c *Catalog, record Record) []Hit {
	message := record.RawMessage()
	m.candidates = c.counting.appendAnchored(m.candidates[:0], message)
	m.candidates = c.counting.appendUnanchored(m.candidates, message)
	if len(m.candidates) > 1 {
		slices.SortFunc(m.candidates, func(a, b *candidate) int { return a.order - b.order })
	}
	m.fitting = m.fitting[:0]
	for _, next := range m.candidates {
		counted := len(m.fitting) > 0 && m.fitting[len(m.fitting)-1].Rule == next.Rule
		if !counted && next.fits(record) {
			m.fitting = append(m.fitting, next.Hit)
		}
	}
	m.hits = m.hits[:0]
	for _, hit := range m.fitting {
		if !hit.Rule.OnlyExplains() && !hit.Rule.yields(m.fitting) {
			m.hits = append(m.hits, hit)
		}
	}
	return m.hits
}

// Explains reports whether any rule fits the record of the last call of Match.
func (m *Matcher) Explains(c *Catalog, record Record) bool {
	if len(m.fitting) > 0 {
		return true
	}
	m.candidates = c.explaining.appendAnchored(m.candidates[:0], record.RawMessage())
	if anyFits(m.candidates, record) {
		return true
	}
	m.candidates = c.explaining.appendUnanchored(m.candidates[:0], record.RawMessage())
	return anyFits(m.candidates, record)
}

func anyFits(candidates []*candidate, record Record) bool {
	return slices.ContainsFunc(candidates, func(c *candidate) bool { return c.fits(record) })
}

func (c *candidate) fits(record Record) bool {
	w := c.Wording
	startFits := c.startFits || len(w.StartsWith) == 0 || scan.HasAnyPrefix(record.Message(), w.StartsWith...)
	return startFits && c.Rule.fitsComponent(record) && w.fitsBeyondStart(record)
}

func (r *Rule) fitsComponent(record Record) bool {
	for _, component := range r.Components {
		if record.MayBeFrom(component) {
			return true
		}
	}
	return len(r.Components) == 0
}

func (r *Rule) yields(fitting []Hit) bool {
	for _, name := range r.YieldsTo {
		if slices.ContainsFunc(fitting, func(hit Hit) bool { return hit.Rule.Name == name }) {
			return true
		}
	}
	return false
}

// fitsBeyondStart tests the cheap conditions first.
func (w *Wording) fitsBeyondStart(record Record) bool {
	if len(w.Levels) > 0 && !slices.Contains(w.Levels, record.Level()) {
		return false
	}
	if len(w.Callers) > 0 && !slices.ContainsFunc(w.Callers, func(file string) bool { return file == string(record.File()) }) {
		return false
	}
	if len(w.Contains) > 0 && !w.Contains.anyIn(record.Message()) {
		return false
	}
	if len(w.mentions) > 0 && !w.mentions.anyMentioned(record) {
		return false
	}
	if len(w.Unless) > 0 && w.Unless.anyMentioned(record) {
		return false
	}
	if len(w.Attributes) > 0 && !w.fitsAttributes(record) {
		return false
	}
	return w.pattern == nil || w.pattern.Match(record.Message())
}

func (w *Wording) fitsAttributes(record Record) bool {
	for key, text := range w.Attributes {
		value := record.Attribute(key)
		if value == nil || !scan.Contains(value, text) {
			return false
		}
	}
	return true
}

func (l List) anyIn(text []byte) bool {
	for _, phrase := range l {
		if scan.Contains(text, phrase) {
			return true
		}
	}
	return false
}

func (l List) anyMentioned(record Record) bool {
	return l.anyIn(record.Message()) || l.anyIn(record.Cause())
}
