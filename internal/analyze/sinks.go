package analyze

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// reportSink gives the report the event of each fact.
type reportSink struct {
	builder    *report.Builder
	log        *report.Log
	name, file string
}

func (s *reportSink) Take(fact *facts.Fact) {
	if fact.Event == nil {
		return
	}
	name := s.name
	if fact.Process != nil {
		name = fact.Process.Source
	}
	if s.log == nil || name != s.name || fact.File != s.file {
		s.name = name
		s.file = fact.File
		s.log = s.builder.Source(name)
		s.log.SetFile(fact.File)
	}
	s.log.Observe(fact.Event)
}

func (*reportSink) Conclude(*facts.Summary) {}
