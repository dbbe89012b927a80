package activity_test

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

func TestGrowth(t *testing.T) {
	create := call(agent, "create", "secrets", "")
	remove := call("cleaner", "delete", "secrets", "")
	leak := every(second, 0, 5*minute, create)
	applied := call(agent, "patch", "secrets", "")
	applied.Code = http.StatusCreated
	refused := create
	refused.Stored = false
	event := call(agent, "create", "events", "")

	for name, test := range map[string]struct {
		// Each part goes through an apiserver of its own.
		parts [][]request
		want  string
	}{
		"a leak":                {[][]request{leak}, "secrets +300 -0"},
		"a slow leak":           {[][]request{every(5*minute, 0, 10*time.Hour, create)}, "secrets +120 -0"},
		"a leak by apply":       {[][]request{every(second, 0, 5*minute, applied)}, "secrets +300 -0"},
		"a few deletes":         {[][]request{leak, every(10*second, 0, 5*minute, remove)}, "secrets +300 -30"},
		"a clean-up afterwards": {[][]request{leak, every(100*ms, 8*minute, 8*minute+30*second, remove)}, "secrets +300 -0"},
		"a smaller creator":     {[][]request{every(2*second, 0, 5*minute, call(deployer, "create", "secrets", "")), leak}, "secrets +300 -0"},
		"a flood of events":     {[][]request{every(10*ms, 0, minute, event)}, "events +6000 -0"},

		"churn":               {parts: [][]request{leak, every(second, 20*second, 5*minute+20*second, remove)}},
		"deleted collections": {parts: [][]request{leak, every(30*second, 0, 5*minute, call("cleaner", "deletecollection", "secrets", ""))}},
		"a few objects":       {parts: [][]request{leak[:99]}},
		"nothing stored":      {parts: [][]request{every(second, 0, 5*minute, refused)}},
		"events that expire":  {parts: [][]request{every(second, 0, time.Hour, event)}},
	} {
		for range 2 {
			objects := activity.NewObjects(facts.Saved)
			for i, part := range test.parts {
				feed(objects.Take, &facts.Process{}, strconv.Itoa(i), part)
			}
			var got string
			for _, g := range objects.Growths() {
				got += fmt.Sprintf("%s +%d -%d", g.Resource.Name, g.Created, g.Deleted)
				if g.User != agent || g.Line != 1 || !g.From().Equal(noon) {
					t.Errorf("%s: %+v", name, g)
				}
			}
			if got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
			slices.Reverse(test.parts)
		}
	}
}

func TestManyUsersAndObjectsHideNothingAndKeepMemoryFlat(t *testing.T) {
	load, objects, changes := activity.NewLoad(facts.Saved), activity.NewObjects(facts.Saved), &activity.Changes{}
	fact := facts.Fact{Process: &facts.Process{}, Position: facts.Inside}
	take := func(e request) {
		fact.Origin = e.Origin
		load.Take(&fact, &e)
		objects.Take(&fact, &e)
		changes.Take(&fact, &e)
	}
	take(at(0, call("alice", "create", "daemonsets.apps", "obs/agent")))
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for i := range 100_000 {
		now, name := time.Duration(i)*5*ms, strconv.Itoa(i)
		resource := "rolebindings.rbac.authorization.k8s.io"
		if i%5 == 0 {
			resource = name + ".apiregistration.k8s.io"
		}
		take(at(now, taking(2*ms, call(name, "create", resource, name))))
		if i%200 == 0 {
			take(at(now, call(agent, "create", "secrets", "")))
		}
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	if grown := int64(after.HeapAlloc) - int64(before.HeapAlloc); grown > 4<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if growths := objects.Growths(); len(growths) != 1 || growths[0].User != agent {
		t.Errorf("growths: %+v", growths)
	}
	if ranked := changes.Before(activity.Trouble{Start: noon.Add(9 * minute), Subject: agent}, nil); ranked[0].User != "alice" {
		t.Errorf("changes: %+v", ranked)
	}
	if storms := load.Storms(); len(storms) > 0 {
		t.Errorf("storms: %+v", storms)
	}
}
