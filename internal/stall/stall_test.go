package stall

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

var now = time.Unix(1_800_000_000, 0)

func seconds(start, end int) Interval {
	base := now.Add(-1000 * time.Hour)
	return Interval{base.Add(time.Duration(start) * time.Second).UnixNano(), base.Add(time.Duration(end) * time.Second).UnixNano()}
}

func checkAnyOrder(t *testing.T, seed uint64, count, span, limit int) {
	random := rand.New(rand.NewPCG(seed, 0))
	covered := make([]bool, span+5)
	var intervals []Interval
	for range count {
		start := random.IntN(span)
		end := start + 1 + random.IntN(4)
		intervals = append(intervals, seconds(start, end))
		for second := start; second < end; second++ {
			covered[second] = true
		}
	}
	want := time.Duration(len(slices.DeleteFunc(covered, func(c bool) bool { return !c }))) * time.Second
	for range 2 {
		random.Shuffle(count, func(i, j int) { intervals[i], intervals[j] = intervals[j], intervals[i] })
		u := Union{Limit: limit}
		for _, in := range intervals {
			if !u.Add(in, now) {
				t.Fatalf("%v was too late", in)
			}
		}
		if state := u.State(); state.Total != want || !state.Valid() {
			t.Fatalf("got %v, want %v; valid: %v", state.Total, want, state.Valid())
		}
	}
}

// FuzzOrder compares the union with a count of covered seconds.
func FuzzOrder(f *testing.F) {
	f.Add(uint64(1), uint16(50), uint16(100))
	f.Add(uint64(2), uint16(4000), uint16(60000))
	f.Fuzz(func(t *testing.T, seed uint64, count, span uint16) {
		checkAnyOrder(t, seed, int(count)%ServeLimit, int(span)+1, ServeLimit)
	})
}

func TestLargeUnionInAnyOrder(t *testing.T) { checkAnyOrder(t, 3, 100_000, 2_000_000, AnalyzeLimit) }

func TestForgottenTimeIsNotCountedAgain(t *testing.T) {
	u := Union{Limit: 2}
	for _, step := range []struct {
		in    Interval
		whole bool
		total time.Duration
	}{
		{seconds(0, 2), true, 2}, {seconds(10, 12), true, 4}, {seconds(20, 22), true, 6},
		{seconds(0, 2), false, 6}, {seconds(1, 11), false, 14}, {seconds(21, 23), true, 15},
	} {
		if whole := u.Add(step.in, now); whole != step.whole || u.State().Total != step.total*time.Second {
			t.Fatalf("after %+v: whole is %v, and the total %v", step, whole, u.State().Total)
		}
	}
}

func TestClockThatJumpedAhead(t *testing.T) {
	const decade = 10 * 365 * 24 * 3600
	u := Union{Limit: 2}
	for i := range 4 {
		u.Add(seconds(decade+10*i, decade+10*i+1), now)
	}
	for i := range 4 {
		if !u.Add(seconds(10*i, 10*i+1), now) {
			t.Errorf("stall %d after the clock was put right is too late", i)
		}
	}
	if total := u.State().Total; total != 8*time.Second {
		t.Errorf("got %v", total)
	}
}

func TestOnlySlowTxnsStall(t *testing.T) {
	for want, events := range [][]parser.Event{
		{
			&parser.Trace{Txns: []parser.Txn{{Duration: 499 * time.Millisecond}}},
			&parser.EtcdSlow{Kind: parser.EtcdRequest, Operation: parser.OpRange, Duration: time.Second},
			&parser.EtcdSlow{Kind: parser.EtcdApply, Operation: parser.OpTxn, Duration: time.Second},
		},
		{
			&parser.Trace{Txns: []parser.Txn{{Duration: Threshold}}},
			&parser.EtcdSlow{Kind: parser.EtcdRequest, Operation: parser.OpTxn, Duration: time.Second},
		},
	} {
		for _, event := range events {
			if got := len(slices.Collect(Of(event))); got != want {
				t.Errorf("%+v gives %d intervals", event, got)
			}
		}
	}
}
