package conditions

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// memory is how long a condition of a live log is remembered after its end.
	memory = time.Hour
	// longestMemory is for the starts and ends of programs, and for the last hour of a log that has fallen silent.
	longestMemory = 24 * time.Hour
	// maxLiveWriters is how many processes are remembered, so that the start of a new pod is known to be a restart.
	maxLiveWriters = 256
)

// Arrival says how the records of a live log reach the tracker.
type Arrival struct {
	// At is the wall clock.
	At time.Time
	// Backlog is set for what the log already held at start-up, which may be of any age.
	Backlog bool
}

// Expect says how the facts that follow arrive.
func (t *Tracker) Expect(arrival Arrival) { t.arrival = arrival }

// clock is that of a live log. A record that is appended now is the log's present, whatever
// its time says: an export lags, and klog has no zone. Its JSON is part of the checkpoint.
type clock struct {
	// Lag is how far the record that came last was behind the wall clock, and NewestLag the one that is dated latest.
	Lag       time.Duration `json:"lag,omitzero"`
	NewestLag time.Duration `json:"newest_lag,omitzero"`
	// Running is set once the log is known to be of the present.
	Running bool `json:"running,omitzero"`
}

// setClock takes the time of a record, before Logged covers it.
func (w *writer) setClock(logged int64, arrival Arrival) {
	lag := time.Duration(arrival.At.UnixNano() - logged)
	if !arrival.Backlog || lag-w.Clock.Lag <= surroundings {
		w.Clock.Running = true
	}
	if arrival.Backlog {
		// An old record says nothing of the clock, but one from the future does.
		lag = min(lag, w.Clock.Lag)
	}
	w.Clock.Lag = lag
	if logged >= w.Logged.End {
		w.Clock.NewestLag = lag
	}
}

// isLongPast reports whether a fact is of a live log's backlog, and so old that Forget would drop its marks.
func (t *Tracker) isLongPast(f *facts.Fact) bool {
	if _, isTally := f.Event.(*parser.Tally); isTally || !t.arrival.Backlog {
		return false
	}
	age := time.Duration(t.arrival.At.UnixNano() - facts.At(f.Time).End)
	return age-t.writerOf(f.Process).Clock.Lag > longestMemory
}

// isRunning reports whether a writer's log is followed live, so that its silence until now is known.
func (e *evaluation) isRunning(w *writer) bool { return e.now != 0 && w.Clock.Running }

// horizon returns the time up to which a writer's trouble is known not to have ended.
func (e *evaluation) horizon(w *writer) int64 {
	if e.isRunning(w) {
		return e.now - int64(w.Clock.Lag)
	}
	return e.lastLogged
}

// Recent is for live logs. It returns the conditions that show now, each by
// the clock of its own log, and those that ended lately. The oldest is first.
func (t *Tracker) Recent(now time.Time) []Shown {
	t.Forget(now)
	var recent []Shown
	for _, c := range t.Evaluate(now).Conditions {
		var own clock
		if w := t.writers[c.lastWriter]; w != nil {
			own = w.Clock
		}
		logNow := now.Add(-own.Lag)
		// A record from the past, or a clock that is set back, must not hide what was logged just before it.
		severity := cmp.Or(c.SeverityAt(logNow), c.SeverityAt(now.Add(-own.NewestLag)))
		if severity != "" || logNow.Sub(c.To()).Abs() < memory {
			recent = append(recent, Shown{Condition: c, Now: severity})
		}
	}
	return recent
}

// Forget drops what no recent condition of a live log needs.
func (t *Tracker) Forget(now time.Time) {
	latestFirst := slices.SortedFunc(maps.Values(t.writers), func(a, b *writer) int { return cmp.Compare(b.Logged.End, a.Logged.End) })
	for _, w := range latestFirst[min(len(latestFirst), maxLiveWriters):] {
		delete(t.writers, w.writerKey)
		t.lastWriter = nil
	}
	t.markCount = 0
	for key, s := range t.series {
		kind := t.rules.Kind(key.kind)
		if kind == nil || t.writers[key.writer.writerKey] != key.writer {
			s.marks = nil
			continue
		}
		// A reload may have changed the kind.
		s.gap = kind.Gap
		s.forget(key.neededSince(kind, now))
		if cap(s.marks) > 4*len(s.marks) {
			s.marks = slices.Clone(s.marks)
		}
		t.markCount += len(s.marks)
	}
	t.dropEmptySeries()
}

// neededSince returns the time before which the marks of a series no longer matter.
func (k seriesKey) neededSince(kind *catalog.Kind, now time.Time) int64 {
	// One record from the future must not make the others old.
	logNow := now.Add(-max(k.writer.Clock.Lag, 0)).UnixNano()
	oldest := logNow - int64(longestMemory)
	if k.role != troubleRole && k.role != recoveryRole {
		return oldest
	}
	needed := memory + kind.Gap
	for _, step := range kind.Escalate {
		needed = max(needed, step.Window()+kind.Gap)
	}
	return max(oldest, min(logNow, k.writer.Logged.End)-int64(needed))
}
