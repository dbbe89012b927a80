package collector

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Snapshot is a collector's counts at one moment. Taking one is quick, and its
// JSON, which every later release can read, is made without holding up the collector.
type Snapshot struct {
	saved saved
}

type saved struct {
	// Series is keyed by metric name.
	Series    map[string][]savedSeries       `json:"series"`
	Stall     stall.State                    `json:"stall"`
	Processes tracestate.Tracker             `json:"processes"`
	LastLine  map[parser.Component]time.Time `json:"last_line,omitempty"`
}

type savedSeries struct {
	Labels []string `json:"labels,omitempty"`
	// Created and Touched are in Unix nanoseconds and seconds.
	Created   int64      `json:"created"`
	Touched   int64      `json:"touched,omitzero"`
	Total     float64    `json:"total,omitzero"`
	Histogram *histogram `json:"histogram,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (s *Snapshot) MarshalJSON() ([]byte, error) { return json.Marshal(&s.saved) }

// UnmarshalJSON implements json.Unmarshaler. It refuses counts that no collector could have had.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	var loaded saved
	if err := json.Unmarshal(data, &loaded); err != nil {
		return err
	}
	if !loaded.Stall.Valid() {
		return errors.New("the stall intervals are inconsistent")
	}
	for _, metric := range metrics.Table {
		for _, series := range loaded.Series[metric.Name] {
			dirty := slices.ContainsFunc(series.Labels, func(v string) bool { return v != metrics.CleanLabel(v) })
			if dirty || len(series.Labels) != len(metric.Labels) || series.Total < 0 || series.Histogram != nil && !series.Histogram.valid() {
				return fmt.Errorf("a series of %s is inconsistent", metric.Name)
			}
		}
	}
	s.saved = loaded
	return nil
}

// Snapshot copies the counts, with their created times, the recent stall
// intervals and the traces state.
func (c *Collector) Snapshot() *Snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := saved{
		Series: map[string][]savedSeries{}, Stall: c.counts.stall.State(),
		Processes: c.counts.processes.Clone(), LastLine: maps.Clone(c.counts.lastLine),
	}
	s.Stall.Intervals = slices.Clone(s.Stall.Intervals)
	for id, set := range c.counts.sets {
		if set == nil {
			continue
		}
		metric, capped := &metrics.Table[id], metrics.ID(id).Capped()
		list := make([]savedSeries, 0, len(set.Series))
		for _, series := range set.Series {
			// A series' labels never change, so they need no copy.
			one := savedSeries{Labels: series.Labels[:len(metric.Labels)], Created: series.Created.UnixNano(), Total: series.Data.total}
			one.Histogram = series.Data.histogram.clone()
			if capped {
				one.Touched = series.Touched.Unix()
			}
			list = append(list, one)
		}
		s.Series[metric.Name] = list
	}
	return &Snapshot{s}
}

// Restore replaces the counts by those of a snapshot. A source's traces state
// comes back when Source is called with its name.
func (c *Collector) Restore(snapshot *Snapshot) {
	s := &snapshot.saved
	sets := c.newSets()
	for id, set := range sets {
		if set == nil {
			continue
		}
		for _, one := range s.Series[metrics.Table[id].Name] {
			series := &metrics.Series[value]{
				Created: time.Unix(0, one.Created), Touched: time.Unix(one.Touched, 0),
				Data: value{one.Total, one.Histogram.clone()},
			}
			copy(series.Labels[:], one.Labels)
			set.Put(series)
		}
	}
	intervals := s.Stall
	intervals.Intervals = slices.Clone(intervals.Intervals)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.sets, c.counts.processes = sets, s.Processes.Clone()
	c.counts.processes.Restored()
	c.counts.stall.Restore(intervals)
	clear(c.counts.lastLine)
	for component, t := range s.LastLine {
		c.counts.lastLine[parser.ComponentOfContainer(string(component))] = t
	}
}

// Reset restarts every counter and histogram at zero. It keeps the stall
// intervals, so that a stall is not counted again, and the traces state.
func (c *Collector) Reset() {
	sets := c.newSets()
	c.mu.Lock()
	defer c.mu.Unlock()
	intervals := c.counts.stall.State()
	intervals.Total = 0
	c.counts.sets = sets
	c.counts.stall.Restore(intervals)
}
