package parser

import (
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestLocalTimes(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	klog := func(stamp string) string { return "I" + stamp + ".000000       1 cacher.go:1] x" }
	for name, c := range map[string]struct {
		lines   []string
		want    []string
		assumed bool
	}{
		"the assumed zone through the hour that repeats": {
			[]string{klog("1025 01:59:00"), klog("1025 02:30:00"), klog("1025 02:59:59"), klog("1025 02:00:01"), klog("1025 02:45:00"), klog("1025 03:10:00")},
			[]string{"23:59:00", "00:30:00", "00:59:59", "01:00:01", "01:45:00", "02:10:00"},
			true,
		},
		"the assumed zone over the hour that is left out": {
			[]string{klog("0329 01:59:59"), klog("0329 03:00:01")},
			[]string{"00:59:59", "01:00:01"},
			true,
		},
		"etcd 3.4": {[]string{"2026-07-01 12:00:00.000000 I | etcdserver: x"}, []string{"10:00:00"}, true},
		"a record of etcd's client": {
			[]string{`{"level":"info","ts":"2026-07-01T12:00:00.0-0500","logger":"etcd-client","msg":"x"}`, klog("0701 12:00:01")},
			[]string{"17:00:00", "17:00:01"},
			false,
		},
		"a frame": {[]string{"2026-07-01T03:00:00.1Z stderr F " + klog("0701 12:00:00")}, []string{"03:00:00"}, false},
	} {
		var got []string
		p := New(Options{Date: time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC), TallyBySecond: true}, func(event Event) {
			if tally, ok := event.(*Tally); ok {
				got = append(got, tally.Time.Format(time.TimeOnly))
			}
		})
		p.AssumeZone(ZoneOf(berlin))
		_, _ = p.Write([]byte(strings.Join(c.lines, "\n") + "\n"))
		if !slices.Equal(got, c.want) || p.Dating().AssumedZone != c.assumed {
			t.Errorf("%s: got %v with %+v, want %v", name, got, p.Dating(), c.want)
		}
	}
}
