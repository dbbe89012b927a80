package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const maxSteps = 60

func compareTraces(a, b Trace) int {
	return cmp.Or(cmp.Compare(b.Duration, a.Duration), a.Start.Compare(b.Start),
		cmp.Compare(a.Location.File, b.Location.File), cmp.Compare(a.Location.Line, b.Location.Line))
}

// newTrace copies a trace, with its longest steps.
func newTrace(e *parser.Trace, o occurrence) Trace {
	t := Trace{
		Name: metrics.CleanLabel(e.Name), Start: timeOf(o.start), Duration: Seconds(o.took),
		AuditID: metrics.CleanLabel(string(e.AuditID)), Location: o.location(), Steps: []Step{},
	}
	if r := e.Request; r != nil {
		t.Request = &Request{r.Verb, resourceKey(r.Resource, "", "").resource(), metrics.CleanLabel(r.Client), r.Cause, clean(r.URL, longestText)}
	}
	kept := make([]int, len(e.Steps))
	for i := range kept {
		kept[i] = i
	}
	if len(kept) > maxSteps {
		slices.SortStableFunc(kept, func(i, j int) int { return cmp.Compare(e.Steps[j].Duration, e.Steps[i].Duration) })
		kept, t.StepsOmitted = kept[:maxSteps], len(kept)-maxSteps
		slices.Sort(kept)
	}
	for _, i := range kept {
		s := &e.Steps[i]
		t.Steps = append(t.Steps, Step{metrics.CleanLabel(s.Name), clean(s.Detail, longestText), s.Depth, s.Span, Seconds(s.Offset), Seconds(s.Duration), s.Cause})
	}
	return t
}
