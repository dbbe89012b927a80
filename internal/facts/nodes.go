package facts

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// SetPlace says where the log's files lie, which may tell its node.
func (s *Source) SetPlace(place identity.Place) { s.place = place }

// NameNodes sets the Node of every process from all that has been read. Summary calls it.
func (r *Reader) NameNodes() {
	var processes []*Process
	var logs []identity.Log
	for _, source := range r.sources {
		for _, p := range source.processes {
			p.IsExcerpt = source.place.IsExcerpt
			processes = append(processes, p)
			logs = append(logs, source.describeLog(p))
		}
	}
	for i, node := range identity.Nodes(logs) {
		processes[i].Node = metrics.CleanLabel(node)
	}
}

func (s *Source) describeLog(p *Process) identity.Log {
	log := identity.Log{Place: s.place, Component: p.Component, First: p.Logged.Start, Last: p.Logged.End}
	// The components of one program, such as k3s, share its node.
	for _, other := range s.processes {
		if other.Emitter == p.Emitter {
			log.Learn(other.Writer)
		}
	}
	return log
}
