package facts

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestOnlySlowTxnsStall(t *testing.T) {
	read := etcdTxn(0, time.Second)
	read.Operation = parser.OpRange
	apply := etcdTxn(0, time.Second)
	apply.Kind = parser.EtcdApply
	for name, c := range map[string]struct {
		event parser.Event
		want  time.Duration
	}{
		"a txn below the threshold": {event: trace(0, StallThreshold-time.Millisecond)},
		"a slow read":               {event: read},
		"a slow apply":              {event: apply},
		"a txn at the threshold":    {event: trace(0, StallThreshold), want: StallThreshold},
		"a txn in etcd's log":       {event: etcdTxn(0, time.Second), want: time.Second},
	} {
		if got := summarize(Window{}, c.event).Stall.Total; got != c.want {
			t.Errorf("%s stalls for %v, want %v", name, got, c.want)
		}
	}
}

func TestAWindowCutsAStallWhereverItsTxnWasLogged(t *testing.T) {
	for name, c := range map[string]struct {
		window     Window
		want       time.Duration
		txnSeconds float64
	}{
		"whole":   {want: 16 * time.Second, txnSeconds: 16},
		"middle":  {window: Window{Since: after(time.Second), Until: after(5 * time.Second)}, want: 4 * time.Second},
		"its end": {window: Window{Since: after(10 * time.Second)}, want: 6 * time.Second, txnSeconds: 16},
		"before":  {window: Window{Until: after(-time.Second)}},
		"after":   {window: Window{Since: after(time.Minute)}},
	} {
		counted := totals{}
		reader := NewReader(Options{Window: c.window}, counted)
		reader.Source("log", parser.APIServer).Observe(trace(0, 16*time.Second))
		stall := reader.Finish().Stall
		if stall.Total != c.want {
			t.Errorf("%s: the stall is %+v", name, stall)
		}
		if got := counted[metrics.TxnDuration]; got != c.txnSeconds {
			t.Errorf("%s: txns of %v s were counted, want %v", name, got, c.txnSeconds)
		}
	}
}

func TestStallsDatedAheadDoNotHideRealOnes(t *testing.T) {
	const wrong = MaxLiveIntervals + 104
	reader := liveReader()
	source := reader.Source("etcd", parser.Etcd)
	for i := range time.Duration(wrong) {
		// Two txns overlap, so each second must still count once.
		observe(source, etcdTxn(9*time.Hour+2*i*time.Second, time.Second), etcdTxn(9*time.Hour+2*i*time.Second, time.Second))
	}
	for i := range time.Duration(50) {
		source.Observe(etcdTxn(2*i*time.Second, time.Second))
	}
	if got, want := reader.Summary().Stall.Total, (wrong+50)*time.Second; got != want {
		t.Errorf("the stall is %v, want %v", got, want)
	}
}

func TestACheckpointFullOfFutureStallsRecovers(t *testing.T) {
	future := Lasting(after(9*time.Hour), time.Second)
	saved := fmt.Sprintf(`{"stall":{"total":1000000000,"floor":%d,"intervals":[{"start":%d,"end":%d}]}}`, future.Start-1, future.Start, future.End)
	var state State
	if err := json.Unmarshal([]byte(saved), &state); err != nil {
		t.Fatal(err)
	}
	reader := liveReader()
	reader.Restore(&state)
	reader.Source("etcd", parser.Etcd).Observe(etcdTxn(0, 5*time.Second))
	if got := reader.Summary().Stall.Total; got != 6*time.Second {
		t.Errorf("the stall is %v, want 6 s", got)
	}
}
