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
}

// Observe appends what an event adds to the counters and histograms, other
// than WriteStall, which is no sum of events.
func Observe(list []Observation, event parser.Event) []Observation {
	switch e := event.(type) {
	case *parser.Tally:
		for severity, n := range e.Records {
			if n > 0 {
				list = add(list, LogLines, float64(n), string(e.Component), parser.Severity(severity).String(), "", "")
			}
		}
	case *parser.Trace:
		return observeTrace(list, e)
	case *parser.WebhookFailure:
		return add(list, WebhookFailures, 1, e.Webhook, string(e.Mode), string(e.Reason), "")
	case *parser.EtcdSlow:
		id := [...]ID{parser.EtcdRequest: EtcdRequestDuration, parser.EtcdApply: EtcdApplyDuration, parser.EtcdFsync: EtcdFsyncDuration}[e.Kind]
		return add(list, id, e.Duration.Seconds(), string(e.Operation), e.Resource.Group, e.Resource.Name, "")
	case *parser.Signal:
		for id := range Table {
			if e.Kind != "" && Table[id].Signal == e.Kind {
				return add(list, ID(id), 1, e.Value, "", "", "")
			}
		}
	case *parser.Start:
		return add(list, Starts, 1, string(e.Component), "", "", "")
	case *parser.Malformed:
		return add(list, ParseErrors, 1, string(e.Component), string(e.Fault), "", "")
	}
	return list
}

func add(list []Observation, id ID, value float64, a, b, c, d string) []Observation {
	return append(list, Observation{id, LabelValues{a, b, c, d}, value})
}

func observeTrace(list []Observation, t *parser.Trace) []Observation {
	for i := range t.Txns {
		txn, result := &t.Txns[i], "ok"
		if txn.Failed {
			result = "error"
		}
		list = add(list, TxnDuration, txn.Duration.Seconds(), string(txn.Operation), txn.Resource.Group, txn.Resource.Name, result)
	}
	if r := t.Request; r != nil {
		list = add(list, RequestDuration, t.Duration.Seconds(), r.Verb, r.Resource.Group, r.Resource.Name, "")
		list = add(list, Requests, 1, r.Client, string(r.Cause), "", "")
	}
	return add(list, Traces, 1, string(t.Component), "", "", "")
}

// Bucket returns the index of a value's classic bucket; len(Buckets) is +Inf.
func Bucket(value float64) int {
	i := 0
	for i < len(Buckets) && value > Buckets[i] {
		i++
	}
	return i
}
