package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const maxSteps = 60

func (b *Builder) countEtcdSlow(e *parser.EtcdSlow, o *occurrence) {
	o.setSpan(e.Start, e.Duration)
	switch e.Kind {
	case parser.EtcdFsync:
		b.fsyncs++
	case parser.EtcdApply:
		b.etcdOperations.add(resourceKey(e.Resource, EtcdApply, string(e.Operation)), o)
	case parser.EtcdRequest:
		b.etcdOperations.add(resourceKey(e.Resource, EtcdRequest, string(e.Operation)), o)
	}
}

func (b *Builder) countTrace(e *parser.Trace, o *occurrence) {
	b.traces++
	for i := range e.Txns {
		txn := &e.Txns[i]
		timed := &occurrence{location: o.location, failed: txn.Failed}
		timed.setSpan(txn.Start, txn.Duration)
		b.txns.add(resourceKey(txn.Resource, "", string(txn.Operation)), timed)
	}
	o.setSpan(e.Start, e.Duration)
	slowest := &b.slowestOtherTraces
	if r := e.Request; r != nil {
		slowest = &b.slowestRequests
		b.requests.add(resourceKey(r.Resource, "", r.Verb), o)
		b.clients.add(key{name: r.Client, value: string(r.Cause)}, o)
	}
	// Steps are costly to make, so a trace must first be sure of its place.
	heading := Trace{Start: o.span.From(), Duration: Seconds(o.took), Location: o.location}
	if last := slowest.toBeat(); last == nil || slowestTraceFirst(heading, *last) < 0 {
		slowest.add(withDetails(heading, e))
	}
}

func slowestTraceFirst(a, b Trace) int {
	if a.Duration != b.Duration {
		return cmp.Compare(b.Duration, a.Duration)
	}
	return cmp.Or(a.Start.Compare(b.Start), compareLocations(a.Location, b.Location))
}

// withDetails adds a trace's names and its longest steps to its heading.
func withDetails(t Trace, e *parser.Trace) Trace {
	e.FillDetail()
	t.Name = metrics.CleanLabel(e.Name)
	t.AuditID = metrics.CleanLabel(string(e.AuditID))
	if r := e.Request; r != nil {
		t.Request = &Request{
			Verb:          r.Verb,
			GroupResource: resourceKey(r.Resource, "", "").cleaned().resource(),
			Client:        metrics.CleanLabel(r.Client),
			Cause:         r.Cause,
			URL:           clean(r.URL, longestText),
			Address:       metrics.CleanLabel(r.Address),
		}
	}
	t.Steps = convert(longestSteps(e.Steps), func(s parser.Step) Step {
		return Step{
			Name:     metrics.CleanLabel(s.Name),
			Detail:   clean(s.Detail, longestText),
			Depth:    s.Depth,
			Span:     s.Span,
			Offset:   Seconds(s.Offset),
			Duration: Seconds(s.Duration),
			Cause:    s.Cause,
		}
	})
	t.StepsOmitted = len(e.Steps) - len(t.Steps)
	return t
}

// longestSteps keeps their order.
func longestSteps(steps []parser.Step) []parser.Step {
	indexes := make([]int, len(steps))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(steps[j].Duration, steps[i].Duration) })
	indexes = firstOf(indexes, maxSteps)
	slices.Sort(indexes)
	return convert(indexes, func(i int) parser.Step { return steps[i] })
}
