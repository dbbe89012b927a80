package metrics

import (
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Observation is an amount to add to a counter, or a value for a histogram.
type Observation struct {
	Metric ID
	// Labels are raw log text; Set cleans them.
	Labels LabelValues
	Value  float64
	// AuditID is for an exemplar, and may be empty.
	AuditID string
}

// Observe appends what an event adds to the counters and histograms, other
// than WriteStall, which is no sum of events.
func Observe(list []Observation, event parser.Event) []Observation {
	count := func(id ID, labels LabelValues) []Observation { return append(list, Observation{id, labels, 1, ""}) }
	switch e := event.(type) {
	case *parser.Tally:
		for severity, n := range e.Records {
			if n > 0 {
				list = append(list, Observation{LogLines, LabelValues{string(e.Component), parser.Severity(severity).String()}, float64(n), ""})
			}
		}
	case *parser.Trace:
		return observeTrace(count(Traces, LabelValues{string(e.Component)}), e)
	case *parser.WebhookFailure:
		return count(WebhookFailures, LabelValues{e.Webhook, string(e.Mode), string(e.Reason)})
	case *parser.EtcdSlow:
		id := [...]ID{parser.EtcdRequest: EtcdRequestDuration, parser.EtcdApply: EtcdApplyDuration, parser.EtcdFsync: EtcdFsyncDuration}[e.Kind]
		return append(list, Observation{id, LabelValues{string(e.Operation), e.Resource.Group, e.Resource.Name}, e.Duration.Seconds(), ""})
	case *parser.Signal:
		for id := range Table {
			if e.Kind != "" && Table[id].Signal == e.Kind {
				return count(ID(id), LabelValues{e.Value})
			}
		}
	case *parser.Start:
		return count(Starts, LabelValues{string(e.Component)})
	case *parser.Malformed:
		return count(ParseErrors, LabelValues{string(e.Component), string(e.Fault)})
	}
	return list
}

func observeTrace(list []Observation, t *parser.Trace) []Observation {
	for i := range t.Txns {
		txn, result := &t.Txns[i], "ok"
		if txn.Failed {
			result = "error"
		}
		labels := LabelValues{string(txn.Operation), txn.Resource.Group, txn.Resource.Name, result}
		list = append(list, Observation{TxnDuration, labels, txn.Duration.Seconds(), t.AuditID})
	}
	if r := t.Request; r != nil {
		list = append(list,
			Observation{RequestDuration, LabelValues{r.Verb, r.Resource.Group, r.Resource.Name}, t.Duration.Seconds(), t.AuditID},
			Observation{Requests, LabelValues{r.Client, string(r.Cause)}, 1, ""})
	}
	return list
}

// Bucket returns the index of a value's classic bucket; len(Buckets) is +Inf.
func Bucket(value float64) int {
	i := 0
	for i < len(Buckets) && value > Buckets[i] {
		i++
	}
	return i
}
