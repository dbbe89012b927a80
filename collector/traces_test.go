package collector_test

import (
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func slowTxn(start time.Time) *parser.EtcdSlow {
	return &parser.EtcdSlow{Origin: parser.Origin{Component: parser.Etcd}, Kind: parser.EtcdRequest, Operation: parser.OpTxn, Start: start, Duration: time.Second}
}

func (b *bench) origin(component parser.Component) parser.Origin {
	return parser.Origin{Component: component, Time: b.now}
}

func (b *bench) expectTraces(t *testing.T, state string, observable float64) {
	t.Helper()
	s := scrapeOf(t, b)
	s.expect(t, scrape{"etcd_stall_observable": observable})
	if state != "" {
		s.expect(t, scrape{`apiserver_traces_state{state="` + state + `"}`: 1})
	}
	if total, series := s.sum("apiserver_traces_state", ""); state == "" && series > 0 || state != "" && total != 1 {
		t.Errorf("%d traces states add up to %v", series, total)
	}
}

func TestTracesStateBelongsToOneProcess(t *testing.T) {
	b := newBench(collector.Options{})
	b.expectTraces(t, "", 0)
	apiserver := b.Source("apiserver", parser.APIServer)
	start := func(version string) {
		b.now = b.now.Add(time.Hour)
		apiserver.Observe(&parser.Start{Origin: b.origin(parser.APIServer), Version: version})
	}
	b.expectTraces(t, "unknown", 0)
	start("v1.30.14")
	b.expectTraces(t, "on", 1)
	start("v1.31.0")
	b.expectTraces(t, "unknown", 0)
	apiserver.Observe(&parser.Trace{Origin: b.origin(parser.APIServer)})
	b.expectTraces(t, "on", 1)

	// The flags come before the banner, and hold for that run alone.
	apiserver.Observe(&parser.TxnLogging{Origin: parser.Origin{Component: parser.APIServer, Time: b.now.Add(time.Hour)}})
	start("v1.34.3")
	b.expectTraces(t, "on", 1)
	start("v1.34.3")
	b.Source("scheduler", parser.Scheduler).Observe(&parser.Trace{Origin: b.origin(parser.Scheduler)})
	b.expectTraces(t, "unknown", 0)

	apiserver.SetStatus(facts.Status{})
	b.expectTraces(t, "", 0)
}

func TestTracesTurnOff(t *testing.T) {
	b := newBench(collector.Options{})
	apiserver, etcd := b.Source("apiserver", parser.APIServer), b.Source("etcd", parser.Etcd)
	after := func(d time.Duration, lag int64, wantOff bool) {
		t.Helper()
		b.now = b.now.Add(d)
		if off := apiserver.SetStatus(facts.Status{Reading: true, Lag: lag}); off != wantOff {
			t.Fatalf("turned off: %v", off)
		}
	}
	etcd.Observe(&parser.TxnLogging{Origin: b.origin(parser.Etcd)})
	etcd.Observe(slowTxn(b.now.Add(-time.Minute)))
	apiserver.Observe(&parser.Start{Origin: b.origin(parser.APIServer), Version: "v1.34.3"})
	etcd.Observe(slowTxn(b.now.Add(time.Second)))
	etcd.Observe(slowTxn(b.now.Add(2 * time.Second)))
	after(time.Minute, 0, false) // Only two since it started.
	etcd.Observe(slowTxn(b.now))
	after(9*time.Second, 0, false)
	after(time.Second, 100, false)
	b.expectTraces(t, "unknown", 1)
	after(0, 0, true)
	after(time.Second, 0, false)
	b.expectTraces(t, "off", 1)

	etcd.Observe(&parser.Start{Origin: b.origin(parser.Etcd), Version: "3.4.16"})
	b.expectTraces(t, "off", 0)
	apiserver.Observe(&parser.Trace{Origin: b.origin(parser.APIServer)})
	b.expectTraces(t, "on", 1)
}

func TestTracesStateOfSavedLogsInEitherOrder(t *testing.T) {
	for folder, state := range map[string]string{"quorum-loss-default": "off", "quorum-loss-v2": "on"} {
		for _, order := range [][]string{{"/etcd*", "/kube-*"}, {"/kube-*", "/etcd*"}} {
			b := newBenchOf(facts.Saved, collector.Options{})
			b.read(t, folder+order[0])
			b.read(t, folder+order[1])
			b.Finish()
			b.expectTraces(t, state, 1)
		}
	}
}
