package conditions

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// maxLiveWriters is how many processes are remembered, so that the start of a new pod is known to be a restart.
const maxLiveWriters = 256

// Forget is for live logs. It drops what ended before a time, unless it is part of a condition that goes on.
func (t *Tracker) Forget(before time.Time) {
	t.markCount = 0
	for _, s := range t.series {
		s.forget(before.UnixNano())
		t.markCount += len(s.marks)
	}
	latestFirst := slices.SortedFunc(maps.Values(t.writers), func(a, b *writer) int { return cmp.Compare(b.Logged.End, a.Logged.End) })
	for _, w := range latestFirst[min(len(latestFirst), maxLiveWriters):] {
		delete(t.writers, w.writerKey)
		t.lastWriter = nil
	}
	for key, s := range t.series {
		if t.writers[key.writer.writerKey] != key.writer {
			t.markCount -= len(s.marks)
			s.marks = nil
		}
	}
	t.dropEmptySeries()
}

// State is what a Tracker must carry across a restart. It holds no log text but subjects. Its JSON is part of the checkpoint.
type State struct {
	Writers []savedWriter `json:"writers,omitempty"`
}

type savedWriter struct {
	writer
	Series []savedSeries `json:"series,omitempty"`
}

type savedSeries struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Role    role   `json:"role,omitempty"`
	Marks   []Mark `json:"marks"`
}

// State returns a copy of the tracker's, in a stable order.
func (t *Tracker) State() State {
	byWriter := map[*writer][]savedSeries{}
	for key, s := range t.series {
		saved := savedSeries{Kind: key.kind, Subject: key.subject, Reason: key.reason, Role: key.role, Marks: slices.Clone(s.marks)}
		byWriter[key.writer] = append(byWriter[key.writer], saved)
	}
	var state State
	for _, w := range slices.SortedFunc(maps.Values(t.writers), compareWriters) {
		slices.SortFunc(byWriter[w], func(a, b savedSeries) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Role, b.Role))
		})
		w.learnNames()
		kept := writer{writerKey: w.writerKey, Node: w.Node, Member: w.Member, Logged: w.Logged}
		state.Writers = append(state.Writers, savedWriter{writer: kept, Series: byWriter[w]})
	}
	return state
}

// Restore fills an empty tracker. It leaves out the kinds that the catalog no longer has.
func (t *Tracker) Restore(state State) {
	for _, saved := range state.Writers {
		w := &writer{writerKey: saved.writerKey, Node: metrics.CleanLabel(saved.Node), Member: saved.Member, Logged: saved.Logged}
		t.writers[w.writerKey] = w
		for _, one := range saved.Series {
			kind := t.rules.Kind(one.Kind)
			if kind == nil {
				continue
			}
			s := t.open(seriesKey{writer: w, kind: one.Kind, subject: one.Subject, reason: one.Reason, role: one.Role}, kind)
			t.markCount -= len(s.marks)
			for _, mark := range one.Marks {
				s.add(mark)
			}
			t.markCount += len(s.marks)
		}
	}
}
