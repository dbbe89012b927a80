package collector

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// Snapshot is a collector's counts at one moment. Taking one is quick, and its
// JSON, which every later release can read, is made without holding up the collector.
type Snapshot struct {
	saved saved
}

type saved struct {
	Series savedCounts `json:"series"`
	facts.State
	Definitions metrics.Definitions `json:"rules,omitzero"`
}

// MarshalJSON implements json.Marshaler.
func (s *Snapshot) MarshalJSON() ([]byte, error) { return json.Marshal(&s.saved) }

// UnmarshalJSON implements json.Unmarshaler. It refuses counts that no collector could have had.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	var loaded saved
	if err := json.Unmarshal(data, &loaded); err != nil {
		return err
	}
	if !loaded.IsValid() {
		return errors.New("the stall intervals are inconsistent")
	}
	builtin := metrics.NewTable(nil)
	for name, list := range loaded.Series {
		id, isBuiltin := builtin.Named(name)
		hasKnownLabels := isBuiltin && !builtin.Metrics[id].FromRules
		for _, series := range list {
			if !series.isValid() || hasKnownLabels && len(series.Labels) != len(builtin.Metrics[id].Labels) {
				return fmt.Errorf("a series of %q is inconsistent", name)
			}
		}
	}
	s.saved = loaded
	return nil
}

// Snapshot copies the counts, with their created times, the recent stall
// intervals and the traces state.
func (c *Collector) Snapshot() *Snapshot {
	c.lock()
	defer c.mu.Unlock()
	return &Snapshot{saved: saved{Series: c.counts.save(), State: c.reader.State(), Definitions: c.counts.definitions}}
}

// Restore replaces the counts by those of a snapshot. A source's traces state
// comes back when Source is called with its name. The series of a rule that has
// changed since are left out, and those past this collector's caps are folded.
func (c *Collector) Restore(snapshot *Snapshot) {
	s := &snapshot.saved
	c.lock()
	defer c.mu.Unlock()
	c.counts = newCounts(c.counts.table, c.limits, c.now)
	series := s.Series
	if !c.auditUserNames {
		series = withoutUserNames(series, c.counts.table)
	}
	c.counts.restore(series, s.Definitions)
	c.reader.Restore(&s.State)
}

// withoutUserNames returns a copy in which people are external, so that names
// do not outlast the option that showed them.
func withoutUserNames(saved savedCounts, table *metrics.Table) savedCounts {
	saved = maps.Clone(saved)
	for _, metric := range table.Metrics {
		user := slices.IndexFunc(metric.Labels, func(label metrics.Label) bool { return label.IsUser })
		list := slices.Clone(saved[metric.Name])
		if user < 0 || len(list) == 0 {
			continue
		}
		for i := range list {
			labels := slices.Clone(list[i].Labels)
			if labels[user] != metrics.Other {
				labels[user] = facts.UserLabel(labels[user], false)
			}
			list[i].Labels = labels
		}
		saved[metric.Name] = list
	}
	return saved
}

// Reset restarts every counter and histogram at zero. It keeps the stall
// intervals, so that a stall is not counted again, and the traces state.
func (c *Collector) Reset() {
	c.lock()
	defer c.mu.Unlock()
	c.counts = newCounts(c.counts.table, c.limits, c.now)
	c.reader.ResetTotals()
}
