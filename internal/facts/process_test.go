package facts

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func tracesOf(runs []Run) []TracesState {
	var states []TracesState
	for _, run := range runs {
		states = append(states, run.Traces())
	}
	return states
}

// restartedWithTraces is an apiserver that logs no traces until it is given -v=2, two hours later.
func restartedWithTraces() []parser.Event {
	const restart = 2 * time.Hour
	return []parser.Event{
		banner(0, "v1.34.3"), record(parser.APIServer, time.Minute),
		&parser.TxnLogging{Origin: origin(parser.APIServer, restart)}, record(parser.APIServer, restart),
		banner(restart+time.Second, "v1.34.4"), trace(restart+time.Minute, time.Second), record(parser.APIServer, restart+2*time.Minute),
	}
}

func TestALaterRunSaysNothingOfTheWindow(t *testing.T) {
	summary := summarize(Window{Until: after(time.Hour)}, restartedWithTraces()...)
	if summary.Traces != TracesUnknown || summary.StallObservable {
		t.Errorf("traces are %s, and stalls observable: %v", summary.Traces, summary.StallObservable)
	}
	apiserver := apiserverOf(t, summary)
	if runs := apiserver.RunsIn(summary.Window); apiserver.Version != "v1.34.3" || len(runs) != 1 {
		t.Errorf("version %s, runs %+v", apiserver.Version, runs)
	}
}

func TestEachRunKeepsItsOwnTracesState(t *testing.T) {
	summary := summarize(Window{}, restartedWithTraces()...)
	got := tracesOf(apiserverOf(t, summary).Runs)
	if summary.Traces != TracesOn || !slices.Equal(got, []TracesState{TracesUnknown, TracesOn}) {
		t.Errorf("traces are %s, and by run %v", summary.Traces, got)
	}
}

func TestEtcdsSlowTxnsCountAgainstTheRunThatTheyFellIn(t *testing.T) {
	events := []parser.Event{
		banner(0, "v1.34.3"), banner(time.Hour, "v1.34.3"), record(parser.APIServer, time.Hour),
		etcdTxn(time.Minute, time.Second), etcdTxn(2*time.Minute, time.Second), etcdTxn(3*time.Minute, time.Second),
	}
	const year = 365 * 24 * time.Hour
	for i := range time.Duration(slowTxnsAsProof) {
		events = append(events, etcdTxn(year+i*time.Minute, time.Second))
	}
	got := tracesOf(apiserverOf(t, summarize(Window{}, events...)).Runs)
	if !slices.Equal(got, []TracesState{TracesOff, TracesUnknown}) {
		t.Errorf("traces by run are %v", got)
	}
}

func TestFilesOfOneLogCanComeInAnyOrder(t *testing.T) {
	files := [][]parser.Event{
		{record(parser.APIServer, -time.Second), banner(0, "v1.34.3"), record(parser.APIServer, time.Minute)},
		{record(parser.APIServer, 2*time.Minute), banner(time.Hour, "v1.34.4"), record(parser.APIServer, time.Hour)},
		{trace(2*time.Hour, time.Second), record(parser.APIServer, 2*time.Hour)},
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}, {1, 0, 2}} {
		reader := NewReader(Options{})
		source := reader.Source("log", parser.APIServer)
		for _, i := range order {
			source.SetFile(fmt.Sprint(i))
			observe(source, files[i]...)
		}
		apiserver := apiserverOf(t, reader.Finish())
		got := tracesOf(apiserver.Runs)
		if !slices.Equal(got, []TracesState{TracesUnknown, TracesOn}) {
			t.Errorf("in the order %v, traces by run are %v", order, got)
		}
	}
}

func TestTxnsDatedAheadDoNotTurnALaterRunsTracesOff(t *testing.T) {
	now := after(time.Hour)
	reader := NewReader(Options{Mode: Live, Now: func() time.Time { return now }})
	etcd := reader.Source("etcd", parser.Etcd)
	for i := range time.Duration(slowTxnsAsProof) {
		etcd.Observe(etcdTxn(365*24*time.Hour+i*time.Minute, time.Second))
	}
	apiserver := reader.Source("apiserver", parser.APIServer)
	apiserver.Observe(banner(time.Hour, "v1.34.3"))
	now = now.Add(time.Minute)
	if turnedOff := apiserver.SetStatus(Status{Reading: true}); turnedOff || reader.Summary().Traces != TracesUnknown {
		t.Errorf("traces are %s", reader.Summary().Traces)
	}
}

func TestSourcesAndRunsAreBounded(t *testing.T) {
	const sources = MaxProcesses + 500
	counted := totals{}
	reader := NewReader(Options{}, counted)
	looping := reader.Source("looping", parser.APIServer)
	for i := range time.Duration(3 * MaxRuns) {
		looping.Observe(banner(i*time.Minute, "v1.34.3"))
	}
	for i := range sources {
		reader.Source(fmt.Sprint(i), parser.Scheduler).Observe(record(parser.Scheduler, 0))
	}
	summary := reader.Finish()

	var records uint64
	for _, p := range summary.Processes {
		records += p.Records
	}
	if len(summary.Processes) > MaxProcesses+1 || !summary.ProcessesFolded || records != sources {
		t.Errorf("%d processes hold %d records", len(summary.Processes), records)
	}
	runs := len(apiserverOf(t, summary).Runs)
	if runs > MaxRuns+1 || !summary.RunsDropped || counted[metrics.Starts] != 3*MaxRuns {
		t.Errorf("%d runs are kept, and %v starts counted", runs, counted[metrics.Starts])
	}
}

func TestALiveLogForgetsTheProcessesThatHaveBeenQuietLongest(t *testing.T) {
	reader := liveReader()
	source := reader.Source("export", parser.UnknownComponent)
	logAs := func(emitter string, at time.Duration) {
		tally := record(parser.APIServer, at)
		tally.Emitter = emitter
		source.Observe(tally)
	}
	const instances = 4 * maxLiveProcesses
	for i := range instances {
		logAs("steady", time.Duration(i)*time.Second)
		logAs(fmt.Sprint("instance-", i), time.Duration(i)*time.Second)
	}

	records := map[string]uint64{}
	for _, p := range reader.Summary().Processes {
		records[p.Emitter] = p.Records
	}
	newest := fmt.Sprint("instance-", instances-1)
	if len(records) != maxLiveProcesses || records["steady"] != instances || records[newest] != 1 {
		t.Errorf("%d processes are kept; the steady one has %d records, and the newest %d", len(records), records["steady"], records[newest])
	}
}

func TestAnUndatedEventIsInNoBoundedWindow(t *testing.T) {
	for _, window := range []Window{{Since: noon()}, {Until: noon()}} {
		counted := totals{}
		source := NewReader(Options{Window: window}, counted).Source("log", parser.APIServer)
		observe(source, &parser.WebhookFailure{}, &parser.Malformed{Fault: parser.BadRecord})
		if counted[metrics.WebhookFailures] != 0 || counted[metrics.ParseErrors] != 1 {
			t.Errorf("in %+v: %v", window, counted)
		}
	}
}
