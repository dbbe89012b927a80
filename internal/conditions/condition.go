// Package conditions decides when trouble begins, how bad it is and when it is over.
//
// A Tracker keeps what the facts show of each kind of trouble as marks: short
// stretches of time with a count. They are bounded, and do not depend on the order
// in which logs are read. Tracker.Evaluate judges those marks by the catalog, at
// each scrape of live logs and once for saved ones, so every output says the same.
package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Condition is one kind of trouble on one node, for one stretch of time.
type Condition struct {
	Kind *catalog.Kind
	// Node is where it was seen, and is empty if nothing says.
	Node      string
	Component parser.Component
	// Subject is the webhook, peer, user or API that it is about, if any.
	Subject  string
	Requests Requests
	// Storm is set for the load of a client. It is the first, if there were several in a row.
	Storm *activity.Storm
	// PeerNode is the node of a subject that is an etcd member, if that member's log was read.
	PeerNode string
	// Reason is the one behind most of its worst records. It is never nil, but may be empty.
	Reason *catalog.Reason

	// Severity is the worst that it reached.
	Severity catalog.Severity
	// Interval is zero if its records have no time.
	facts.Interval
	// Spells are the times in which it was worse than a note, oldest first.
	Spells []Spell
	// Recovered is set if a record showed that it was over.
	Recovered bool
	// Excused is set if it is only a note because a planned stop or a start explains it.
	Excused bool
	// Exit is set if a run of its program ended with it.
	Exit bool

	// Marks are its evidence, oldest first.
	Marks []*Mark

	// lastWriter logged the last of them.
	lastWriter writerKey
}

// Spell is a time in which a condition had a severity.
type Spell struct {
	facts.Interval
	Severity catalog.Severity
}

// Cause returns the origin that the condition stands for. It is empty for a symptom.
func (c *Condition) Cause() catalog.Cause {
	cause := cmp.Or(c.Reason.Cause, c.Kind.Cause)
	if cause == catalog.UnknownCause {
		return ""
	}
	return cause
}

// Culprit returns what the condition is about, by the best name that the logs give: its subject, or else its program.
func (c *Condition) Culprit() string {
	if c.Subject == "" && c.Kind.NamesComponent() {
		return string(c.Component)
	}
	return cmp.Or(c.PeerNode, c.Subject)
}

// Site returns the node on which the trouble lies, which for a peer is not the one that saw it.
func (c *Condition) Site() string {
	if c.Kind.SubjectIs == catalog.PeerSubject {
		return c.PeerNode
	}
	return c.Node
}

// IsTrouble reports whether the condition is more than a note.
func (c *Condition) IsTrouble() bool { return c.Severity.Above(catalog.Info) }

// shortestHold lets even a brief condition be scraped and alerted on.
const shortestHold = 2 * time.Minute

// Hold returns how long the condition still shows after its end. Unless it was
// seen to recover, that is as long as a further record would prolong it.
func (c *Condition) Hold() time.Duration {
	if c.Recovered || c.Kind.Holds {
		return shortestHold
	}
	return max(shortestHold, c.Kind.Gap)
}

// SeverityAt returns the severity with which the condition shows at a time of its log, or nothing if it does not show then.
func (c *Condition) SeverityAt(t time.Time) catalog.Severity {
	at := t.UnixNano()
	shows := func(in facts.Interval) bool { return !in.IsZero() && in.Start <= at && at <= in.End+int64(c.Hold()) }
	if !shows(c.Interval) {
		return ""
	}
	severity := catalog.Info
	for _, spell := range c.Spells {
		if shows(spell.Interval) && spell.Severity.Above(severity) {
			severity = spell.Severity
		}
	}
	return severity
}

// Count is that of Total, for less work.
func Count(conditions ...*Condition) uint64 {
	var count uint64
	for _, c := range conditions {
		for _, mark := range c.Marks {
			if !mark.Outside {
				count += mark.Count
			}
		}
	}
	return count
}

// Total sums up the marks of some conditions, as far as they lie in the window that was asked for.
// Time that several of them share counts once.
func Total(conditions ...*Condition) Events {
	// With the start at hand, sorting seldom has to look at a mark.
	type entry struct {
		start  int64
		events *Events
	}
	entries := make([]entry, 0, len(conditions))
	for _, c := range conditions {
		for _, mark := range c.Marks {
			if !mark.Outside {
				entries = append(entries, entry{start: mark.Start, events: &mark.Events})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return earliestFirst(a.events, b.events)
	})
	// Only marks that overlap can share time, so those are joined first.
	var total, overlapping Events
	for _, e := range entries {
		if overlapping.Overlap(e.events.Interval) <= 0 {
			total.join(&overlapping)
			overlapping = Events{}
		}
		overlapping.join(e.events)
	}
	total.join(&overlapping)
	return total
}

// compare orders conditions by time, and then so that the order of the logs does not matter.
func compare(a, b *Condition) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Or(
		cmp.Compare(a.Kind.Name, b.Kind.Name),
		cmp.Compare(a.Node, b.Node),
		cmp.Compare(a.Component, b.Component),
		cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(a.Requests.Resource, b.Requests.Resource),
		a.Severity.Compare(b.Severity),
	)
}
