package activity

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// stepLength is the time over which requests are added up.
	stepLength = 10 * time.Second
	// maxOpenClients is how many clients are told apart while a step lasts, and keptClients how many after it.
	maxOpenClients = 1024
	keptClients    = 4
	// keptSteps is how many steps are kept for their own sake, and how many more as a sample of usual times.
	keptSteps = 512
	// liveMemory is how long a live log's steps and counts are kept.
	liveMemory = 24 * time.Hour
)

// Load follows how the time of each apiserver is shared among its clients.
type Load struct {
	mode  facts.Mode
	open  map[*facts.Process]*openStep
	steps []*step
}

// NewLoad returns an empty log. Of saved logs it keeps the busiest times, and of live ones the latest.
func NewLoad(mode facts.Mode) *Load { return &Load{mode: mode, open: map[*facts.Process]*openStep{}} }

// work sums up requests.
type work struct {
	served, throttled int64
	// time is what the apiserver spent on the served requests. logTime sums the logarithms of their whole durations, in thousandths.
	time    time.Duration
	logTime int64
}

func (w work) plus(other work) work {
	return work{w.served + other.served, w.throttled + other.throttled, w.time + other.time, w.logTime + other.logTime}
}

func (w work) minus(other work) work {
	return work{w.served - other.served, w.throttled - other.throttled, w.time - other.time, w.logTime - other.logTime}
}

// typical is the geometric mean of the durations, which a few slow requests hardly move.
func (w work) typical() time.Duration {
	return time.Duration(math.Exp(float64(w.logTime) / float64(max(w.served, 1)) / 1000))
}

// client is one user's use of one verb.
type client struct{ user, verb string }

// clientWork is what a client got done in one step.
type clientWork struct {
	client
	work
	span facts.Interval
	// resource took most of the time, if any did. lead is its margin in a running vote, and line is one of its requests.
	resource parser.Resource
	lead     time.Duration
	line     int64
	// others is the work of all other users, once the step is closed.
	others work
}

func busiestFirst(a, b *clientWork) int {
	if a.time != b.time {
		return cmp.Compare(b.time, a.time)
	}
	return cmp.Or(cmp.Compare(a.user, b.user), cmp.Compare(a.verb, b.verb))
}

// step holds the requests that ended in one stepLength of one file.
type step struct {
	// Place is that of its first request.
	Place
	// index counts stepLengths since 1970.
	index int64
	all   work
	// busiest is in order of time taken, and never empty.
	busiest []clientWork
}

// openStep is a step that still takes requests.
type openStep struct {
	step
	// clients is used again for the next step, and places holds the index of each.
	clients []clientWork
	places  map[client]int
	// latest is the index of the client that was seen last, and most likely comes next.
	latest int
}

// workOf makes room for a new client, if need be, by forgetting the idler half.
func (s *openStep) workOf(key client) *clientWork {
	if s.latest < len(s.clients) && s.clients[s.latest].client == key {
		return &s.clients[s.latest]
	}
	place, known := s.places[key]
	if !known {
		if len(s.clients) == maxOpenClients {
			s.keepBusiest(maxOpenClients / 2)
		}
		place = len(s.clients)
		s.places[key] = place
		s.clients = append(s.clients, clientWork{client: key})
	}
	s.latest = place
	return &s.clients[place]
}

// keepBusiest leaves at most so many clients, the busiest first.
func (s *openStep) keepBusiest(most int) {
	slices.SortFunc(s.clients, func(a, b clientWork) int { return busiestFirst(&a, &b) })
	s.clients = s.clients[:min(len(s.clients), most)]
	clear(s.places)
	for i := range s.clients {
		s.places[s.clients[i].client] = i
	}
}

// Take adds a request, whether or not it is in the window: earlier ones show what is usual.
func (l *Load) Take(f *facts.Fact, e *parser.AuditedRequest) {
	if e.Timing == parser.Untimed || e.Timing == parser.LongRunning || !facts.IsDated(f.Time) {
		return
	}
	end := f.Time.UnixNano()
	s := l.stepFor(f, end/int64(stepLength))
	one := work{served: 1, time: e.Duration - e.Held, logTime: int64(1000 * math.Log(float64(e.Duration+1)))}
	if e.WasThrottled() {
		one = work{throttled: 1}
	}
	s.all = s.all.plus(one)
	// Requests that hang until they fail are those of a victim.
	if e.Outcome == parser.OutcomeTimeout || e.Outcome == parser.OutcomeServerError {
		one.time = 0
	}

	c := s.workOf(client{user: clientOf(e), verb: e.Verb})
	c.work = c.plus(one)
	c.span = c.span.Cover(facts.Interval{Start: end - int64(e.Duration), End: end})
	switch {
	case e.Resource == c.resource:
		c.lead += one.time
	case one.time < c.lead:
		c.lead -= one.time
	default:
		c.resource = e.Resource
		c.lead = one.time - c.lead
		c.line = f.Line
	}
}

// stepFor returns the open step of a fact's process. A request that is logged a moment late joins the next step.
func (l *Load) stepFor(f *facts.Fact, index int64) *openStep {
	s := l.open[f.Process]
	if s != nil && s.File == f.File && (index == s.index || index == s.index-1) {
		return s
	}
	if s == nil {
		s = &openStep{places: map[client]int{}}
		l.makeRoomForProcess()
		l.open[f.Process] = s
	} else {
		l.keep(s.closed())
		s.clients = s.clients[:0]
		clear(s.places)
	}
	s.step = step{Place: placeOf(f), index: index}
	return s
}

// makeRoomForProcess closes all steps if there are more audit logs than a control plane writes at once.
func (l *Load) makeRoomForProcess() {
	const maxOpenSteps = 16
	if len(l.open) < maxOpenSteps {
		return
	}
	for _, s := range l.open {
		l.keep(s.closed())
	}
	clear(l.open)
}

func (s *openStep) closed() *step {
	clients := make([]*clientWork, len(s.clients))
	for i := range clients {
		clients[i] = &s.clients[i]
	}
	slices.SortFunc(clients, busiestFirst)
	closed := s.step
	closed.busiest = make([]clientWork, min(len(clients), keptClients))
	for i := range closed.busiest {
		kept := *clients[i]
		kept.others = s.all
		for _, c := range clients {
			if c.user == kept.user {
				kept.others = kept.others.minus(c.work)
			}
		}
		closed.busiest[i] = kept
	}
	return &closed
}

// keep adds a step. Past the limit it keeps those that matter most, and an even sample of the others.
func (l *Load) keep(added *step) {
	l.steps = append(l.steps, added)
	if len(l.steps) < 3*keptSteps {
		return
	}
	slices.SortFunc(l.steps, l.mostTellingFirst)
	others := l.steps[keptSteps:]
	if l.mode == facts.Live {
		others = slices.DeleteFunc(others, func(s *step) bool { return added.index-s.index > int64(liveMemory/stepLength) })
	}
	slices.SortFunc(others, roundestFirst)
	l.steps = slices.Delete(l.steps, keptSteps+min(len(others), keptSteps), len(l.steps))
}

func (l *Load) mostTellingFirst(a, b *step) int {
	if l.mode == facts.Saved && a.busiest[0].time != b.busiest[0].time {
		return cmp.Compare(b.busiest[0].time, a.busiest[0].time)
	}
	return earliestStepFirst(b, a)
}

// roundestFirst prefers the indexes that a higher power of two divides, which lie evenly in time.
func roundestFirst(a, b *step) int {
	if order := bits.TrailingZeros64(uint64(b.index)) - bits.TrailingZeros64(uint64(a.index)); order != 0 {
		return order
	}
	return earliestStepFirst(b, a)
}

func earliestStepFirst(a, b *step) int {
	if a.index != b.index {
		return cmp.Compare(a.index, b.index)
	}
	return comparePlaces(a.Place, b.Place)
}
