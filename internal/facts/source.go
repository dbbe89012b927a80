package facts

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Source takes the events of one log, such as a container's through all its rotations and restarts.
type Source struct {
	reader     *Reader
	name, file string
	place      identity.Place
	// component is inferred from the events unless it was declared.
	component parser.Component
	declared  bool
	// logs is 0 for a source that is known only from a checkpoint, and can be above 1 only for a stand-in.
	logs   int
	status Status

	processes []*Process
	// aliases holds the emitters that stand for another.
	aliases map[string]string
	// current logged the last event, and most likely logs the next.
	current *Process
	// latest is the time of the last record in the window.
	latest time.Time
}

// Status is the state of a source's reading.
type Status struct {
	// Reading is whether the log can be read.
	Reading bool
	// Lag is how many bytes are still to be read.
	Lag int64
}

// Source returns the source of this name, which counts as being read. With
// parser.UnknownComponent, the events name the component. Until SetFile, the
// name is also its file.
func (r *Reader) Source(name string, component parser.Component) *Source {
	s := r.sources[name]
	switch {
	case s != nil && s.logs > 0:
		return s
	case s == nil && r.isFull():
		s = r.standIn(component)
		s.logs++
		s.file = name
		return s
	case s == nil:
		s = &Source{reader: r, name: name}
		r.sources[name] = s
	}
	s.file = name
	s.component = component
	s.declared = component != parser.UnknownComponent
	s.logs = 1
	s.status = Status{Reading: true}
	for _, process := range s.processes {
		s.infer(process.Component)
	}
	// An apiserver has a traces state even before its first line, and an audit log a latency state.
	if (component == parser.APIServer || component == parser.Audit) && len(s.processes) == 0 {
		s.processOf(component, "")
	}
	return s
}

func (r *Reader) isFull() bool {
	return r.mode == Saved && max(r.processCount, len(r.sources)) >= MaxProcesses
}

// standIn returns the source that takes the place of those that there is no room for.
func (r *Reader) standIn(component parser.Component) *Source {
	s := r.folded[component]
	if s == nil {
		s = &Source{reader: r, name: metrics.Other, component: component, declared: true, status: Status{Reading: true}}
		s.processes = []*Process{{Source: metrics.Other, Component: component, Folded: true}}
		r.folded[component] = s
	}
	return s
}

// processOf returns the process that logged an event, and makes it if need be.
func (s *Source) processOf(component parser.Component, emitter string) *Process {
	if p := s.current; p != nil && p.Component == component && p.Emitter == emitter {
		return p
	}
	if alias, found := s.aliases[emitter]; found {
		emitter = alias
	}
	s.current = s.findProcess(component, emitter)
	if s.current != nil {
		return s.current
	}
	r := s.reader
	if r.mode == Saved && (r.processCount >= MaxProcesses || r.folded[s.component] == s) {
		return r.standIn(component).processes[0]
	}
	if r.mode == Live && len(s.processes) >= maxLiveProcesses {
		s.forgetQuietestProcess()
	}
	r.processCount++
	s.current = &Process{Source: s.name, Component: component, Emitter: emitter}
	s.processes = append(s.processes, s.current)
	return s.current
}

// forgetQuietestProcess drops the process whose last record is the oldest. An export names
// each instance of a managed control plane, and those are replaced for as long as it is followed.
func (s *Source) forgetQuietestProcess() {
	quietest := slices.MinFunc(s.processes, func(a, b *Process) int { return a.Last.Compare(b.Last) })
	s.processes = slices.DeleteFunc(s.processes, func(p *Process) bool { return p == quietest })
}

func (s *Source) findProcess(component parser.Component, emitter string) *Process {
	for _, p := range s.processes {
		if p.Component == component && p.Emitter == emitter {
			return p
		}
	}
	return nil
}

// infer lets the apiserver win in a combined log, as the parser does.
func (s *Source) infer(component parser.Component) {
	if !s.declared && (component == parser.APIServer || s.component == parser.UnknownComponent) {
		s.component = component
	}
}

// Alias gives the events of an emitter to the processes of another, for a copy of the log in another envelope.
func (s *Source) Alias(emitter, of string) {
	if s.aliases == nil {
		s.aliases = map[string]string{}
	}
	s.aliases[emitter] = of
}

// SetFile names the file to which the lines of the following events refer. It
// need not follow the last file in time.
func (s *Source) SetFile(name string) {
	if name == s.file {
		return
	}
	s.file = name
	for _, p := range s.processes {
		if !p.Since.IsZero() {
			s.reader.endRun(p)
		}
	}
}

// CountBytes counts bytes of log that were read, whatever the window.
func (s *Source) CountBytes(n int) {
	r := s.reader
	r.begin(nil, &parser.Origin{Time: s.latest, Component: s.component}, s.file)
	r.sample(metrics.SourceBytes, float64(n), string(s.component))
	r.deliver()
}

// SetStatus is for a live log. It reports whether an apiserver's traces have just turned out to be off.
func (s *Source) SetStatus(status Status) (tracesOff bool) {
	s.status = status
	if !status.Reading || status.Lag > 0 {
		return false
	}
	return s.endGrace()
}

// Close forgets a live log whose processes have ended.
func (s *Source) Close() {
	if s.reader.sources[s.name] == s {
		delete(s.reader.sources, s.name)
	}
}
