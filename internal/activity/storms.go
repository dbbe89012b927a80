package activity

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// A client starves the others in a step if its load is large, of its own making and sudden, and they suffer.
const (
	// Large is this many requests in flight, and this share of the apiserver's time.
	largeInFlight = 2
	largeShare    = 0.25
	// Slow storage makes any busy client look large. So its requests must be lists that take
	// dearerBy times as long as the others' requests, or come at floodRate a second.
	dearerBy  = 2
	floodRate = 50
	// Sudden is this many times the requests that it usually makes.
	suddenBy = 3
	// The others suffer if they take slowerBy times as long as usual and at least
	// slowFrom, or if more than throttledBy times as many of their requests as usual are throttled.
	slowerBy    = 4
	slowFrom    = 25 * time.Millisecond
	throttledBy = 2
	// usualSteps is how many of the calm steps before say what is usual.
	usualSteps = 30
	// A storm has at least stormSteps such steps, and no pause longer than stormPause.
	stormSteps = 3
	stormPause = time.Minute
)

// Storm is a time in which one client's requests starved the others of one apiserver.
type Storm struct {
	// Place is that of one of its requests.
	Place
	facts.Interval
	User, Verb string
	Resource   parser.Resource
	Requests   int64
	// InFlight is the mean number of its requests under way, and Share their part of the apiserver's time.
	InFlight, Share float64
	// Others is how long other users' requests typically took. Usual is the same
	// before the storm, and is zero if the log begins with it.
	Others, Usual time.Duration
	// Throttled counts the requests of other users that were throttled.
	Throttled int64
}

// Storms returns the storms so far, in order of time. It changes nothing.
func (l *Load) Storms() []Storm {
	steps := slices.Clone(l.steps)
	for _, open := range l.open {
		steps = append(steps, open.closed())
	}
	slices.SortFunc(steps, earliestStepFirst)

	type suspect struct {
		process *facts.Process
		client
	}
	calm := map[*facts.Process][]*step{}
	latest := map[suspect]*episode{}
	var episodes []*episode
	for _, s := range steps {
		before := calm[s.Process]
		hog, usual := s.hog(before[max(0, len(before)-usualSteps):])
		if hog == nil {
			calm[s.Process] = append(before, s)
			continue
		}
		key := suspect{process: s.Process, client: hog.client}
		e := latest[key]
		if e == nil || e.span.Overlap(hog.span) < -stormPause {
			e = &episode{usual: usual}
			latest[key] = e
			episodes = append(episodes, e)
		}
		e.add(s, hog)
	}

	var storms []Storm
	for _, e := range episodes {
		if e.steps >= stormSteps {
			storms = append(storms, e.storm())
		}
	}
	return storms
}

// hog returns the client that starves the others, or nil, and how long their requests usually take.
func (s *step) hog(calm []*step) (hog *clientWork, usual time.Duration) {
	for i := range s.busiest {
		c := &s.busiest[i]
		isLarge := c.time >= largeInFlight*stepLength && float64(c.time) >= largeShare*float64(s.all.time)
		if !isLarge || c.user == facts.APIServerUser {
			continue
		}
		listsDearly := c.verb == "list" && c.typical() >= dearerBy*c.others.typical()
		floods := c.served >= floodRate*int64(stepLength/time.Second) && float64(c.served) >= largeShare*float64(s.all.served)
		// With nothing to compare with, a flood may be the cluster's everyday work.
		if !listsDearly && (!floods || len(calm) == 0) {
			continue
		}
		habit := habitOf(c.client, calm)
		if c.served >= suddenBy*habit.served && habit.isWorsenedIn(c.others) {
			return c, habit.othersTake
		}
	}
	return nil, 0
}

// habit is what is usual for one client, and for the other users beside it.
type habit struct {
	served          int64
	othersTake      time.Duration
	othersThrottled int64
}

func habitOf(who client, calm []*step) habit {
	var (
		served    []int64
		take      []time.Duration
		throttled []int64
	)
	for _, s := range calm {
		own := clientWork{others: s.all}
		if i := slices.IndexFunc(s.busiest, func(c clientWork) bool { return c.client == who }); i >= 0 {
			own = s.busiest[i]
		}
		served = append(served, own.served)
		throttled = append(throttled, own.others.throttled)
		if own.others.served > 0 {
			take = append(take, own.others.typical())
		}
	}
	return habit{served: median(served), othersTake: median(take), othersThrottled: median(throttled)}
}

func (h habit) isWorsenedIn(others work) bool {
	slow := slowerBy * cmp.Or(h.othersTake, slowFrom)
	return others.typical() >= max(slow, slowFrom) || others.throttled > throttledBy*h.othersThrottled
}

// median sorts the values. That of none is zero.
func median[T cmp.Ordered](values []T) (middle T) {
	if len(values) == 0 {
		return middle
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// episode sums up the steps in which one client was the hog.
type episode struct {
	steps            int
	span             facts.Interval
	own, others, all work
	usual            time.Duration
	// worst is the client's work in its busiest step, and place one of those requests.
	worst *clientWork
	place Place
}

func (e *episode) add(s *step, hog *clientWork) {
	e.steps++
	e.span = e.span.Cover(hog.span)
	e.own = e.own.plus(hog.work)
	e.others = e.others.plus(hog.others)
	e.all = e.all.plus(s.all)
	if e.worst == nil || hog.time > e.worst.time {
		e.worst = hog
		e.place = Place{Process: s.Process, File: s.File, Line: cmp.Or(hog.line, s.Line)}
	}
}

func (e *episode) storm() Storm {
	return Storm{
		Place:     e.place,
		Interval:  e.span,
		User:      e.worst.user,
		Verb:      e.worst.verb,
		Resource:  e.worst.resource,
		Requests:  e.own.served,
		InFlight:  float64(e.own.time) / float64(max(e.span.Duration(), stepLength)),
		Share:     float64(e.own.time) / float64(e.all.time),
		Others:    e.others.typical(),
		Usual:     e.usual,
		Throttled: e.others.throttled,
	}
}
