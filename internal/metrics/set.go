package metrics

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/recent"
)

// Limits cap what a log can make a Set hold.
type Limits struct {
	// Series is per metric. It does not count the ZeroSeries, or the series labelled Other.
	Series int
	// Clients caps the values of a label that names clients.
	Clients int
}

// The defaults of Limits.
const (
	DefaultSeriesLimit = 1000
	DefaultClientLimit = 200
)

// Other replaces the open labels of an event that is past a cap.
const Other = "other"

// idleAfter is how long a series must have had no event before it gives way to a new one.
const idleAfter = 24 * time.Hour

// Series is one series and its data.
type Series[T any] struct {
	Labels LabelValues
	// Created and Touched are by the wall clock.
	Created, Touched time.Time
	Data             T

	// capped is set if the series counts against the limits.
	capped bool
}

// Set holds the series of one metric, within the limits.
type Set[T any] struct {
	Metric *Metric
	// Series must not be changed by the caller, though each Data may be.
	Series map[LabelValues]*Series[T]

	limits Limits
	// capped counts the series that are under the limits, and clients those of each client.
	capped    int
	clients   map[string]int
	nextSweep time.Time

	// recent holds no series by labels that were folded.
	recent recent.Cache[*Series[T]]
}

// NewSet returns a set that holds the metric's ZeroSeries.
func NewSet[T any](metric *Metric, limits Limits, now time.Time) *Set[T] {
	s := &Set[T]{Metric: metric, Series: map[LabelValues]*Series[T]{}, limits: limits, clients: map[string]int{}}
	for _, labels := range metric.ZeroSeries() {
		s.Series[labels] = &Series[T]{Labels: labels, Created: now, Touched: now}
	}
	return s
}

// Get returns the series for raw label values, and makes it if need be.
// folded reports that a cap turned its open labels into Other.
func (s *Set[T]) Get(labels *LabelValues, now time.Time) (series *Series[T], folded bool) {
	known := s.recent.Of((*recent.Key)(labels))
	series = *known
	if series == nil {
		series, folded = s.lookUp(*labels, now)
		if !folded {
			*known = series
		}
	}
	series.Touched = now
	return series, folded
}

func (s *Set[T]) lookUp(labels LabelValues, now time.Time) (series *Series[T], folded bool) {
	if series := s.Series[labels]; series != nil {
		return series, false
	}
	for i := range labels {
		labels[i] = CleanLabel(labels[i])
	}
	if s.Series[labels] == nil && !s.hasRoom(labels) {
		s.sweep(now)
	}
	return s.place(labels, now)
}

// Adopt returns the series into which one from an earlier run goes. Its labels must be clean.
func (s *Set[T]) Adopt(labels LabelValues, touched time.Time) *Series[T] {
	series, _ := s.place(labels, touched)
	series.Touched = touched
	return series
}

// place returns the series for clean labels, which is the folded one if there is no room for another.
func (s *Set[T]) place(labels LabelValues, now time.Time) (series *Series[T], folded bool) {
	switch {
	case s.Series[labels] != nil:
		return s.Series[labels], false
	case labels == s.fold(labels):
		return s.create(labels, now), false
	case s.hasRoom(labels):
		series = s.create(labels, now)
		series.capped = true
		s.account(labels, 1)
		return series, false
	default:
		series, _ = s.place(s.fold(labels), now)
		return series, true
	}
}

func (s *Set[T]) create(labels LabelValues, now time.Time) *Series[T] {
	series := &Series[T]{Labels: labels, Created: now}
	s.Series[labels] = series
	return series
}

func (s *Set[T]) fold(labels LabelValues) LabelValues {
	for i, label := range s.Metric.Labels {
		if label.IsOpen() {
			labels[i] = Other
		}
	}
	return labels
}

// client returns the value of the label that names a client, if the metric has one.
func (s *Set[T]) client(labels LabelValues) (name string, found bool) {
	i := slices.IndexFunc(s.Metric.Labels, func(label Label) bool { return label.IsClient })
	if i < 0 {
		return "", false
	}
	return labels[i], true
}

func (s *Set[T]) hasRoom(labels LabelValues) bool {
	if s.capped >= s.limits.Series {
		return false
	}
	client, found := s.client(labels)
	return !found || s.clients[client] > 0 || len(s.clients) < s.limits.Clients
}

func (s *Set[T]) account(labels LabelValues, change int) {
	s.capped += change
	client, found := s.client(labels)
	if !found {
		return
	}
	s.clients[client] += change
	if s.clients[client] == 0 {
		delete(s.clients, client)
	}
}

// sweep drops idle series. At a cap it is called for every event, so it runs at most once a minute.
func (s *Set[T]) sweep(now time.Time) {
	if now.Before(s.nextSweep) {
		return
	}
	s.nextSweep = now.Add(time.Minute)
	s.recent.Clear()
	for labels, series := range s.Series {
		if series.capped && now.Sub(series.Touched) >= idleAfter {
			delete(s.Series, labels)
			s.account(labels, -1)
		}
	}
}
