package activity_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	ms     = time.Millisecond
	second = time.Second
	minute = time.Minute
)

var (
	patch = call(deployer, "patch", "configmaps", "")
	lease = call("system:node:worker-1", "update", "leases", "")
	list  = call(agent, "list", "pods", "")
)

func stormsOf(mode facts.Mode, log []request) (found []string) {
	load := activity.NewLoad(mode)
	feed(load.Take, &facts.Process{}, "audit.log", log)
	for _, s := range load.Storms() {
		found = append(found, fmt.Sprint(s.User, " ", s.Verb, " ", s.Resource.Name))
	}
	return found
}

func TestAHogIsToldFromItsVictims(t *testing.T) {
	// Each case has two calm minutes and then one of trouble.
	calm := func(pause time.Duration, e request) []request { return every(pause, 0, 2*minute, e) }
	then := func(pause time.Duration, e request) []request { return every(pause, 2*minute, 3*minute, e) }
	usual := calm(second, taking(3*ms, patch))
	slowed := then(second, taking(200*ms, patch))
	lists := then(200*ms, taking(2*second, list))
	queued := taking(8*second, call("victim", "list", "nodes", ""))
	queued.Held = 7900 * ms
	queuedList := taking(14*second, list)
	queuedList.Held = 12 * second
	hog := []string{agent + " list pods"}

	for name, test := range map[string]struct {
		log  [][]request
		want []string
	}{
		"lists that slow the others":      {[][]request{usual, slowed, lists}, hog},
		"lists that get others throttled": {[][]request{usual, then(second, ending(parser.OutcomeThrottled, patch)), lists}, hog},
		"a log that begins in the storm":  {[][]request{slowed, lists}, hog},
		"a victim that queues for longer": {[][]request{usual, slowed, lists, then(100*ms, queued), then(20*ms, taking(50*ms, lease))}, hog},
		"a hog that mostly queues":        {[][]request{usual, slowed, then(200*ms, queuedList)}, hog},
		"a few throttled among very many": {
			[][]request{calm(10*ms, taking(4*ms, lease)), then(10*ms, taking(4*ms, lease)), then(second, ending(parser.OutcomeThrottled, patch)), lists}, hog,
		},
		"lists of several resources": {
			[][]request{usual, slowed, lists, then(100*ms, taking(300*ms, call(agent, "list", "nodes", "")))}, hog,
		},
		"a large cluster, whose nodes together take more time": {
			[][]request{calm(10*ms, taking(4*ms, lease)), then(10*ms, taking(200*ms, lease)), lists}, hog,
		},
		"a steady client that grows tenfold": {[][]request{usual, calm(2*second, taking(5*second, list)), slowed, lists}, hog},
		"a flood of cheap requests": {
			[][]request{usual, slowed, then(10*ms, taking(150*ms, call(agent, "get", "secrets", "")))}, []string{agent + " get secrets"},
		},

		"lists that harm nobody": {log: [][]request{usual, then(second, taking(5*ms, patch)), lists}},
		"a short burst":          {log: [][]request{usual, slowed, lists[:90]}},
		"the apiserver's own lists": {
			log: [][]request{usual, slowed, then(200*ms, taking(2*second, call("system:apiserver", "list", "pods", "")))},
		},
		"a steady heavy client while storage is slow": {log: [][]request{usual, calm(200*ms, taking(second, list)), slowed, lists}},
		"a steady flood while storage is slow": {
			log: [][]request{usual, calm(10*ms, taking(4*ms, lease)), slowed, then(10*ms, taking(200*ms, lease))},
		},
		"a rollout while storage is slow": {
			log: [][]request{usual, then(second, taking(second, patch)), then(100*ms, taking(3*second, call(agent, "create", "pods", "")))},
		},
		"lists that wait as long as everyone": {log: [][]request{usual, then(second, taking(2*second, patch)), lists}},
		"lists that time out":                 {log: [][]request{usual, slowed, then(200*ms, ending(parser.OutcomeTimeout, lists[0]))}},
	} {
		for _, mode := range []facts.Mode{facts.Saved, facts.Live} {
			if got := stormsOf(mode, inOrder(test.log...)); !slices.Equal(got, test.want) {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
	}
}

// dayWithStorm has a storm of this length that begins after six hours.
func dayWithStorm(length time.Duration) []request {
	const start = 6 * time.Hour
	return inOrder(
		every(5*second, 0, start, taking(3*ms, patch)),
		every(5*second, start, start+length, taking(50*ms, patch)),
		every(2*second, start, start+length, taking(8*second, list)),
		every(5*second, start+length, 24*time.Hour, taking(3*ms, patch)),
	)
}

func TestAStormIsFoundInADayOfFilesInAnyOrder(t *testing.T) {
	files := slices.Collect(slices.Chunk(dayWithStorm(2*minute), 1090))
	process := &facts.Process{}
	forwards, backwards := activity.NewLoad(facts.Saved), activity.NewLoad(facts.Saved)
	for i, file := range slices.All(files) {
		feed(forwards.Take, process, fmt.Sprint(i), file)
	}
	for i, file := range slices.Backward(files) {
		feed(backwards.Take, process, fmt.Sprint(i), file)
	}
	storms := forwards.Storms()
	if len(storms) != 1 || !reflect.DeepEqual(storms, backwards.Storms()) {
		t.Fatalf("forwards %+v, backwards %+v", storms, backwards.Storms())
	}
	s := storms[0]
	got := fmt.Sprintf("%s %v %d %.0f %v %v", s.From().Format(time.TimeOnly), s.Duration(), s.Requests, s.InFlight, s.Usual.Round(ms), s.Others.Round(ms))
	// Two of the 60 requests are in a step that a rotation cut short.
	if want := "17:59:52 2m6s 58 4 3ms 50ms"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongStormDoesNotBecomeUsual(t *testing.T) {
	end := noon.Add(14 * time.Hour)
	load := activity.NewLoad(facts.Live)
	feed(load.Take, &facts.Process{}, "", slices.DeleteFunc(dayWithStorm(9*time.Hour), func(e request) bool { return e.Time.After(end) }))
	storms := load.Storms()
	if len(storms) == 0 || end.Sub(storms[len(storms)-1].To()) > minute {
		t.Errorf("after eight hours the storms are %+v", storms)
	}
}
