package conditions

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// State is what a Tracker must carry across a restart. It holds no log text but subjects. Its JSON is part of the checkpoint.
type State struct {
	Writers []savedWriter `json:"writers,omitempty"`
}

type savedWriter struct {
	writer
	Series []savedSeries `json:"series,omitempty"`
}

type savedSeries struct {
	Kind    string   `json:"kind"`
	Subject string   `json:"subject,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	Role    role     `json:"role,omitempty"`
	Marks   []Events `json:"marks"`
}

func compareSaved(a, b savedSeries) int {
	return cmp.Or(
		cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(a.Reason, b.Reason),
		cmp.Compare(a.Role, b.Role),
		slices.CompareFunc(a.Marks, b.Marks, func(a, b Events) int { return earliestFirst(&a, &b) }),
	)
}

// State returns a copy of the tracker's, in a stable order. It names no person whom the gauge does not name.
func (t *Tracker) State(gauge Gauge) State {
	byWriter := map[writerKey][]savedSeries{}
	add := func(w *writer, saved savedSeries) {
		if kind := t.rules.Kind(saved.Kind); kind != nil {
			saved.Subject = gauge.withoutPerson(kind, saved.Subject)
			byWriter[w.writerKey] = append(byWriter[w.writerKey], saved)
		}
	}
	for key, s := range t.series {
		add(key.writer, savedSeries{Kind: key.kind, Subject: key.subject, Reason: key.reason, Role: key.role, Marks: slices.Clone(s.marks)})
	}
	// The requests that show a storm are too many to save, so the storm itself is.
	for _, s := range t.clientSigns() {
		if s.kind.Name == catalog.ClientLoad {
			add(s.writer, savedSeries{Kind: s.kind.Name, Subject: s.subject, Marks: []Events{s.Events}})
		}
	}
	var state State
	for _, w := range slices.SortedFunc(maps.Values(t.writers), compareWriters) {
		w.learnNames()
		kept := writer{writerKey: w.writerKey, Node: w.Node, Member: w.Member, Logged: w.Logged, Clock: w.Clock}
		slices.SortFunc(byWriter[w.writerKey], compareSaved)
		state.Writers = append(state.Writers, savedWriter{writer: kept, Series: byWriter[w.writerKey]})
	}
	return state
}

// Restore fills an empty tracker. It leaves out the kinds that the catalog no longer has, and marks that no tracker could have made.
func (t *Tracker) Restore(state State) {
	for _, saved := range state.Writers {
		w := new(saved.writer)
		w.Node = metrics.CleanLabel(w.Node)
		t.writers[w.writerKey] = w
		for _, one := range saved.Series {
			kind := t.rules.Kind(one.Kind)
			if kind == nil {
				continue
			}
			s := t.open(seriesKey{writer: w, kind: one.Kind, subject: one.Subject, reason: one.Reason, role: one.Role}, kind)
			t.markCount -= len(s.marks)
			for _, mark := range one.Marks {
				if mark.Start > 0 && mark.End >= mark.Start {
					s.add(&mark)
				}
			}
			t.markCount += len(s.marks)
		}
	}
}
