package metrics

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Limits cap what a log can make a Set hold.
type Limits struct {
	// Series is per metric. The series that a cap folds events into come on top.
	Series int
	// Clients caps the values of the client label.
	Clients int
}

// The defaults of Limits.
const (
	DefaultSeriesLimit = 1000
	DefaultClientLimit = 200
)

// Other replaces the open labels of an event that is past a cap.
const Other = "other"

const idleAfter = 24 * time.Hour

// Series is one series and its data.
type Series[T any] struct {
	Labels LabelValues
	// Created and Touched are by the wall clock.
	Created, Touched time.Time
	Data             T
}

// Set holds the series of one metric, within the limits.
type Set[T any] struct {
	id     ID
	limits Limits
	// Series must not be changed by the caller, though each Data may be.
	Series map[LabelValues]*Series[T]

	// recent spares most events the hashing of four strings, which is a tenth of a trace's cost.
	recent [256]*Series[T]

	// named counts the series that are not folded, and clients those of each client.
	named     int
	clients   map[string]int
	nextSweep time.Time
}

// NewSet returns a set that holds the metric's ZeroSeries.
func NewSet[T any](id ID, limits Limits, now time.Time) *Set[T] {
	s := &Set[T]{id: id, limits: limits, Series: map[LabelValues]*Series[T]{}, clients: map[string]int{}}
	for _, labels := range id.ZeroSeries() {
		s.Put(&Series[T]{Labels: labels, Created: now, Touched: now})
	}
	return s
}

// Get returns the series for raw label values, and makes it if need be.
// folded reports that a cap turned its open labels into Other.
func (s *Set[T]) Get(labels *LabelValues, now time.Time) (series *Series[T], folded bool) {
	slot := &s.recent[labels.slot()%uint(len(s.recent))]
	if series = *slot; series == nil || !series.Labels.equal(labels) {
		if series = s.Series[*labels]; series == nil {
			series, folded = s.getSlowly(*labels, now)
		}
		*slot = series
	}
	series.Touched = now
	return series, folded
}

func (l *LabelValues) slot() uint {
	mix := func(value string) uint {
		if value == "" {
			return 0
		}
		return uint(len(value))*7 + uint(value[len(value)/2])
	}
	return mix(l[0]) + mix(l[1])*5 + mix(l[2])*11 + uint(len(l[3]))
}

// equal is ==, without a call for each label that a metric lacks.
func (l *LabelValues) equal(other *LabelValues) bool {
	same := func(a, b string) bool { return len(a) == len(b) && (a == "" || a == b) }
	return same(l[0], other[0]) && same(l[1], other[1]) && same(l[2], other[2]) && same(l[3], other[3])
}

func (s *Set[T]) getSlowly(labels LabelValues, now time.Time) (series *Series[T], folded bool) {
	for i := range labels {
		labels[i] = CleanLabel(labels[i])
	}
	if s.Series[labels] == nil && s.id.Capped() && !s.hasRoom(labels) {
		s.sweep(now)
		if folded = !s.hasRoom(labels); folded {
			labels = s.fold(labels)
		}
	}
	if series = s.Series[labels]; series == nil {
		series = &Series[T]{Labels: labels, Created: now}
		s.Put(series)
	}
	return series, folded
}

func (s *Set[T]) hasRoom(labels LabelValues) bool {
	return s.named < s.limits.Series && (s.id != Requests || s.clients[labels[0]] > 0 || len(s.clients) < s.limits.Clients)
}

func (s *Set[T]) fold(labels LabelValues) LabelValues {
	for i, label := range Table[s.id].Labels {
		if label.Values == nil {
			labels[i] = Other
		}
	}
	return labels
}

// Put adds or replaces a series, whatever the limits. Its labels must be clean.
func (s *Set[T]) Put(series *Series[T]) {
	if s.Series[series.Labels] == nil {
		s.account(series.Labels, 1)
	}
	s.Series[series.Labels] = series
	clear(s.recent[:])
}

func (s *Set[T]) account(labels LabelValues, change int) {
	if labels == s.fold(labels) {
		return
	}
	s.named += change
	if s.id == Requests {
		if s.clients[labels[0]] += change; s.clients[labels[0]] == 0 {
			delete(s.clients, labels[0])
		}
	}
}

// sweep drops idle series. A flood asks for it with every event, so it runs at most once a minute.
func (s *Set[T]) sweep(now time.Time) {
	if now.Before(s.nextSweep) {
		return
	}
	s.nextSweep = now.Add(time.Minute)
	clear(s.recent[:])
	for labels, series := range s.Series {
		if now.Sub(series.Touched) >= idleAfter && labels != s.fold(labels) {
			delete(s.Series, labels)
			s.account(labels, -1)
		}
	}
}

// CleanLabel makes log text fit for a label value: at most 253 bytes of valid
// UTF-8, cut between runes, with U+FFFD for anything that is not printable.
func CleanLabel(value string) string {
	const longest = 253
	if len(value) <= longest && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		return value
	}
	var clean strings.Builder
	for _, r := range value {
		if !unicode.IsPrint(r) {
			r = utf8.RuneError
		}
		if clean.Len()+utf8.RuneLen(r) > longest {
			break
		}
		clean.WriteRune(r)
	}
	return clean.String()
}
