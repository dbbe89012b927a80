package activity

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// A resource grows while farMore times as many are created as deleted, without a longer pause than growthPause.
	farMore     = 2
	growthPause = time.Hour
	// leastGrowth is how many objects one client must create in that time.
	leastGrowth = 100
	// The log does not say how many objects went with a collection, nor when
	// events expire. These guesses keep both from passing for growth.
	collectionSize  = 25
	expiringAMinute = 1000

	// maxMinutes is how many minutes of all resources are kept, and maxCreators how many clients in each.
	maxMinutes  = 4096
	maxCreators = 8
)

// Objects counts the objects that are created and deleted, through all apiservers together.
type Objects struct {
	mode    facts.Mode
	minutes map[minuteKey]*minute
}

// NewObjects returns an empty log. Past its limit it forgets the minutes in which least happened.
func NewObjects(mode facts.Mode) *Objects {
	return &Objects{mode: mode, minutes: map[minuteKey]*minute{}}
}

type minuteKey struct {
	resource parser.Resource
	// index counts minutes since 1970.
	index int64
}

// minute is what became of one resource in one minute.
type minute struct {
	minuteKey
	created, deleted, collections int64
	creators                      []creator
}

type creator struct {
	user    string
	created int64
	span    facts.Interval
	// first is the earliest of its requests.
	first Place
}

func (c *creator) add(other creator) {
	if c.created == 0 || cmp.Or(cmp.Compare(other.span.Start, c.span.Start), comparePlaces(other.first, c.first)) < 0 {
		c.first = other.first
	}
	c.user = other.user
	c.created += other.created
	c.span = c.span.Cover(other.span)
}

func fewestCreatedFirst(a, b creator) int {
	return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(b.user, a.user))
}

// Take counts a request that created or deleted something.
func (o *Objects) Take(f *facts.Fact, e *parser.AuditedRequest) {
	if !e.Stored || e.Subresource != "" || !facts.IsDated(f.Time) {
		return
	}
	switch {
	case e.Verb == "delete":
		o.minuteOf(f, e).deleted++
	case e.Verb == "deletecollection":
		o.minuteOf(f, e).collections++
	case e.Verb == "create" || e.Code == http.StatusCreated:
		o.minuteOf(f, e).create(creator{user: clientOf(e), created: 1, span: facts.At(f.Time), first: placeOf(f)})
	}
}

func (o *Objects) minuteOf(f *facts.Fact, e *parser.AuditedRequest) *minute {
	key := minuteKey{resource: e.Resource, index: f.Time.Unix() / 60}
	if m := o.minutes[key]; m != nil {
		return m
	}
	if o.mode == facts.Live && len(o.minutes) == maxMinutes {
		maps.DeleteFunc(o.minutes, func(old minuteKey, _ *minute) bool { return key.index-old.index > int64(liveMemory/time.Minute) })
	}
	makeRoom(o.minutes, maxMinutes, func(a, b *minute) int {
		if order := cmp.Compare(b.created+b.deleted, a.created+a.deleted); order != 0 {
			return order
		}
		return compareMinutes(b, a)
	})
	m := &minute{minuteKey: key}
	o.minutes[key] = m
	return m
}

// create lets a new client take the place of the least one, so that many small clients cannot hide a large one.
func (m *minute) create(one creator) {
	m.created++
	for i := range m.creators {
		if m.creators[i].user == one.user {
			m.creators[i].add(one)
			return
		}
	}
	if len(m.creators) < maxCreators {
		m.creators = append(m.creators, one)
		return
	}
	least := slices.Index(m.creators, slices.MinFunc(m.creators, fewestCreatedFirst))
	m.creators[least] = one
}

func compareMinutes(a, b *minute) int {
	if a.resource == b.resource {
		return cmp.Compare(a.index, b.index)
	}
	return cmp.Or(cmp.Compare(a.resource.Name, b.resource.Name), cmp.Compare(a.resource.Group, b.resource.Group))
}

// surplus is positive if far more was created than deleted.
func (m *minute) surplus() int64 {
	gone := m.deleted + collectionSize*m.collections
	if m.resource.Name == "events" {
		gone += expiringAMinute
	}
	return m.created - farMore*gone
}

// Growth is a time in which far more of a resource was created than deleted.
type Growth struct {
	// Place is that of the user's first request, and Interval covers them all.
	Place
	facts.Interval
	Resource parser.Resource
	// User created more than anyone else. Created is its own count, and Deleted that of all users.
	User             string
	Created, Deleted int64
}

// Growths returns the growths so far, the largest first. A later clean-up does not undo one.
func (o *Objects) Growths() []Growth {
	var growths []Growth
	rest := slices.SortedFunc(maps.Values(o.minutes), compareMinutes)
	for len(rest) > 0 {
		rise := leadingRise(rest)
		rest = rest[len(rise):]
		growth := growthOf(rise)
		if rise[0].surplus() > 0 && growth.Created >= leastGrowth {
			growths = append(growths, growth)
		}
	}
	slices.SortStableFunc(growths, func(a, b Growth) int { return cmp.Compare(b.Created-b.Deleted, a.Created-a.Deleted) })
	return growths
}

// leadingRise returns the first minutes, up to the one at which their surplus peaks. It has at least one.
func leadingRise(minutes []*minute) []*minute {
	surplus := minutes[0].surplus()
	peak := surplus
	length := 1
	for i := 1; i < len(minutes) && surplus > 0; i++ {
		m, previous := minutes[i], minutes[i-1]
		if m.resource != previous.resource || m.index-previous.index > int64(growthPause/time.Minute) {
			break
		}
		surplus += m.surplus()
		if surplus > peak {
			peak = surplus
			length = i + 1
		}
	}
	return minutes[:length]
}

func growthOf(rise []*minute) Growth {
	var deleted int64
	var top creator
	creators := map[string]creator{}
	for _, m := range rise {
		deleted += m.deleted
		for _, part := range m.creators {
			sum := creators[part.user]
			sum.add(part)
			creators[part.user] = sum
			if fewestCreatedFirst(sum, top) > 0 {
				top = sum
			}
		}
	}
	return Growth{Place: top.first, Interval: top.span, Resource: rise[0].resource, User: top.user, Created: top.created, Deleted: deleted}
}
