package metrics

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func setOf(id ID, limits Limits) *Set[int] {
	return NewSet[int](&NewTable(nil).Metrics[id], limits, time.Time{})
}

func TestOnlyOpenLabelsAreFolded(t *testing.T) {
	set := setOf(WebhookFailures, Limits{Series: 1})
	set.Get(&LabelValues{"a", "fail_open", "dns"}, time.Time{})
	series, folded := set.Get(&LabelValues{"b", "fail_closed", "timeout"}, time.Time{})
	if want := (LabelValues{Other, "fail_closed", "timeout"}); !folded || series.Labels != want {
		t.Errorf("got %v, folded: %v", series.Labels, folded)
	}
}

func TestPresetsTakeNoRoomAndNeverGoIdle(t *testing.T) {
	metric := &Metric{Type: Counter, Labels: []Label{{Name: "problem"}}, Presets: []LabelValues{{"known"}}}
	start := time.Unix(0, 0)
	set := NewSet[int](metric, Limits{Series: 1}, start)
	for i, name := range []string{"first", "second"} {
		if _, folded := set.Get(&LabelValues{name}, start.Add(time.Duration(i)*2*idleAfter)); folded {
			t.Errorf("%s was folded", name)
		}
	}
	if len(set.Series) != 2 || set.Series[LabelValues{"known"}] == nil {
		t.Errorf("the series are %v", set.Series)
	}
}

func TestCleanLabel(t *testing.T) {
	for raw, want := range map[string]string{
		"plain text":             "plain text",
		"a\xff\x1b\n":            "a\uFFFD\uFFFD\uFFFD",
		strings.Repeat("é", 200): strings.Repeat("é", 126),
	} {
		if got := CleanLabel(raw); got != want {
			t.Errorf("CleanLabel(%q) = %q", raw, got)
		}
	}
}

// BenchmarkGet shows what the cache of recent series saves. A trace looks up four series.
//
//	go test -run='^$' -bench=Get ./internal/metrics
func BenchmarkGet(b *testing.B) {
	set := setOf(TxnDuration, Limits{Series: DefaultSeriesLimit})
	var all []LabelValues
	for i, resource := range []string{"leases", "pods", "configmaps", "events", "endpointslices", "deployments"} {
		all = append(all, LabelValues{"update", fmt.Sprint("group", i, ".k8s.io"), resource, "ok"})
	}
	b.Run("cached", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			set.Get(&all[i%len(all)], time.Time{})
		}
	})
	b.Run("map", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			set.lookUp(all[i%len(all)], time.Time{})
		}
	})
}
