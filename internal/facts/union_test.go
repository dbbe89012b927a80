package facts

import (
	"math/rand/v2"
	"testing"
	"time"
)

func seconds(start, end int) Interval {
	return Lasting(after(time.Duration(start)*time.Second), time.Duration(end-start)*time.Second)
}

// checkAnyOrder compares the union of random intervals with a count of the seconds that they cover.
func checkAnyOrder(t *testing.T, seed uint64, count, span, limit int) {
	random := rand.New(rand.NewPCG(seed, 0))
	covered := map[int]bool{}
	var intervals []Interval
	for range count {
		start := random.IntN(span)
		end := start + 1 + random.IntN(4)
		intervals = append(intervals, seconds(start, end))
		for second := start; second < end; second++ {
			covered[second] = true
		}
	}
	var u union
	for _, in := range intervals {
		if !u.add(in, limit) {
			t.Fatalf("%v was too late", in)
		}
	}
	u.mergeUnsorted()
	if want := time.Duration(len(covered)) * time.Second; u.Total != want || !u.isValid() {
		t.Fatalf("got %v, want %v; valid: %v", u.Total, want, u.isValid())
	}
}

func FuzzUnion(f *testing.F) {
	f.Add(uint64(1), uint16(50), uint16(100))
	f.Add(uint64(2), uint16(4000), uint16(60000))
	f.Fuzz(func(t *testing.T, seed uint64, count, span uint16) {
		checkAnyOrder(t, seed, int(count)%MaxLiveIntervals, int(span)+1, MaxLiveIntervals)
	})
}

func TestLargeUnionInAnyOrder(t *testing.T) {
	checkAnyOrder(t, 3, 100_000, 2_000_000, MaxSavedIntervals)
}

func TestForgottenTimeIsNotCountedAgain(t *testing.T) {
	var u union
	for _, step := range []struct {
		in      Interval
		whole   bool
		seconds time.Duration
	}{
		{in: seconds(0, 2), whole: true, seconds: 2},
		{in: seconds(10, 12), whole: true, seconds: 4},
		{in: seconds(20, 22), whole: true, seconds: 6},
		{in: seconds(0, 2), whole: false, seconds: 6},
		{in: seconds(1, 11), whole: false, seconds: 14},
		{in: seconds(21, 23), whole: true, seconds: 15},
	} {
		whole := u.add(step.in, 2)
		if whole != step.whole || u.Total != step.seconds*time.Second {
			t.Fatalf("after %+v: whole is %v, and the total %v", step, whole, u.Total)
		}
	}
}
