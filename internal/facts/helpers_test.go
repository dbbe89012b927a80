package facts

import (
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// noon is when the tests' logs begin.
func noon() time.Time { return time.Date(2026, time.December, 25, 12, 0, 0, 0, time.UTC) }

func after(d time.Duration) time.Time { return noon().Add(d) }

func origin(component parser.Component, d time.Duration) parser.Origin {
	return parser.Origin{Component: component, Time: after(d)}
}

func record(component parser.Component, d time.Duration) *parser.Tally {
	return &parser.Tally{Origin: origin(component, d), First: after(d), Records: [4]uint64{parser.Info: 1}}
}

func banner(d time.Duration, version string) *parser.Start {
	return &parser.Start{Origin: origin(parser.APIServer, d), Version: version}
}

func trace(start, took time.Duration) *parser.Trace {
	return &parser.Trace{Origin: origin(parser.APIServer, start+took), Txns: []parser.Txn{{Start: after(start), Duration: took}}}
}

func etcdTxn(start, took time.Duration) *parser.EtcdSlow {
	return &parser.EtcdSlow{
		Origin: origin(parser.Etcd, start+took), Kind: parser.EtcdRequest, Operation: parser.OpTxn, Start: after(start), Duration: took,
	}
}

// totals is a sink that adds up the samples of each metric.
type totals map[metrics.ID]float64

func (t totals) Take(fact *Fact) {
	for _, sample := range fact.Samples {
		t[sample.Metric] += sample.Value
	}
}

func (totals) Conclude(*Summary) {}

func observe(source *Source, events ...parser.Event) {
	for _, event := range events {
		source.Observe(event)
	}
}

// summarize reads the events as one saved log.
func summarize(window Window, events ...parser.Event) *Summary {
	reader := NewReader(Options{Window: window})
	observe(reader.Source("log", parser.UnknownComponent), events...)
	return reader.Finish()
}

// liveReader has a wall clock that stands at an hour after noon.
func liveReader() *Reader {
	return NewReader(Options{Mode: Live, Now: func() time.Time { return after(time.Hour) }})
}

func apiserverOf(t *testing.T, summary *Summary) *Process {
	t.Helper()
	for _, p := range summary.Processes {
		if p.Component == parser.APIServer {
			return p
		}
	}
	t.Fatal("the summary has no apiserver")
	return nil
}
