package facts

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// Only a failed call proves that etcd is unavailable. A failed dial does not,
// since another address may work, and nor does an abandoned request, which has
// many causes. But some apiservers log a failed call only every 34 s, so dials
// and abandoned requests do count when they are close to a failed call.
const (
	// outageGap is the longest time between two failures that belong to one outage.
	outageGap = 30 * time.Second
	// deadlinesAsProof is how many passed deadlines in a row show an outage with
	// no other sign of one. Fewer may be those of impatient clients.
	deadlinesAsProof = 3
	// reach is how far before and after such a call they count. It covers the
	// apiserver's renewal of its own lease, which waits up to 10 s and then 34 s.
	reach = 45 * time.Second
	// denseGap is the longest pause between abandoned requests that prolong an
	// outage. It keeps the ordinary timeouts of a busy cluster out.
	denseGap = 5 * time.Second
)

// etcdFailures holds a process's latest failures to reach etcd. Its JSON is part of the checkpoint.
type etcdFailures struct {
	// Last is the time of the latest failure that belongs to an outage.
	Last time.Time `json:"last,omitzero"`
	// NotConnected and Silent are the times of the latest calls that failed in those ways.
	NotConnected time.Time `json:"not_connected,omitzero"`
	Silent       time.Time `json:"silent,omitzero"`
	// Dials holds failed dials, and Any failures of every kind.
	Dials streak `json:"dials,omitzero"`
	Any   streak `json:"any,omitzero"`
	// Deadlines holds the calls whose time ran out.
	Deadlines streak `json:"deadlines,omitzero"`
	// WebhookWaited is when a request last waited long for a webhook. That uses up the request's
	// time, and its next call to etcd then fails at once, through no fault of etcd's.
	WebhookWaited time.Time `json:"webhook_waited,omitzero"`
}

// streak is a run of failures that are at most outageGap apart.
type streak struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	Count int       `json:"count,omitzero"`
}

func (s *streak) add(at time.Time) {
	if !isWithin(at, s.Last, outageGap) {
		*s = streak{First: at, Last: at}
	}
	s.Count++
	if at.After(s.Last) {
		s.Last = at
	}
}

// startBefore returns the streak's earliest time that is within reach of a
// failure, or the failure's own time if the streak had ended by then.
func (s *streak) startBefore(at time.Time) time.Time {
	earliest := at.Add(-reach)
	switch {
	case !isWithin(at, s.Last, outageGap):
		return at
	case s.First.Before(earliest):
		return earliest
	default:
		return s.First
	}
}

// isWithin allows for either order, since records of one moment can be logged out of order.
func isWithin(a, b time.Time, gap time.Duration) bool { return a.Sub(b).Abs() <= gap }

// add returns since when a failure shows that etcd has been unavailable, if it belongs to an outage.
func (e *etcdFailures) add(meaning catalog.Meaning, at time.Time) (since time.Time, inOutage bool) {
	afterSilence := isWithin(at, e.Silent, reach)
	isTimeout := meaning == catalog.EtcdDeadlinePassed || meaning == catalog.EtcdHung
	if isTimeout && isWithin(at, e.WebhookWaited, outageGap) {
		meaning = catalog.Abandoned
	}
	switch meaning {
	case catalog.EtcdDeadlinePassed:
		e.Any.add(at)
		e.Deadlines.add(at)
		if e.Deadlines.Count == deadlinesAsProof {
			return e.Deadlines.First, true
		}
		return at, e.Deadlines.Count > deadlinesAsProof || isWithin(at, e.Last, outageGap)
	case catalog.EtcdCallFailed:
		e.Any.add(at)
		return at, true
	case catalog.EtcdNotConnected:
		e.Any.add(at)
		e.NotConnected = at
		return e.Dials.startBefore(at), true
	case catalog.EtcdHung:
		e.Any.add(at)
		e.Silent = at
		return e.Any.startBefore(at), true
	case catalog.EtcdDialFailed:
		e.Any.add(at)
		e.Dials.add(at)
		return at, afterSilence || isWithin(at, e.NotConnected, reach)
	case catalog.Abandoned:
		e.Any.add(at)
		return at, afterSilence && isWithin(at, e.Last, denseGap)
	default:
		return at, false
	}
}

// readEtcdFailure counts the time since the last failure as an outage, if that was soon enough before.
func (r *Reader) readEtcdFailure(meaning catalog.Meaning) {
	f := &r.fact
	if meaning == "" || !IsDated(f.Time) {
		return
	}
	failures := &f.Process.EtcdFailures
	since, inOutage := failures.add(meaning, f.Time)
	if !inOutage {
		return
	}
	goesOn := isWithin(f.Time, failures.Last, outageGap)
	if goesOn && failures.Last.Before(since) {
		since = failures.Last
	}
	if !goesOn || f.Time.After(failures.Last) {
		failures.Last = f.Time
	}
	if since.Before(f.Time) {
		f.Unavailable = Lasting(since, f.Time.Sub(since))
		r.measure(&r.unavailable, f.Unavailable)
	}
}
