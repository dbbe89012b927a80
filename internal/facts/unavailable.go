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
}

// streak is a run of failures that are at most catalog.UnavailableGap apart.
type streak struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

func (s *streak) add(at time.Time) {
	if !isWithin(at, s.Last, catalog.UnavailableGap) {
		*s = streak{First: at, Last: at}
	}
	if at.After(s.Last) {
		s.Last = at
	}
}

// startBefore returns the streak's earliest time that is within reach of a
// failure, or the failure's own time if the streak had ended by then.
func (s *streak) startBefore(at time.Time) time.Time {
	earliest := at.Add(-reach)
	switch {
	case !isWithin(at, s.Last, catalog.UnavailableGap):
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
	switch meaning {
	case catalog.EtcdCallFailed:
		e.Any.add(at)
		return at, true
	case catalog.EtcdNotConnected:
		e.Any.add(at)
		e.NotConnected = at
		return e.Dials.startBefore(at), true
	case catalog.EtcdSilent:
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
	goesOn := isWithin(f.Time, failures.Last, catalog.UnavailableGap)
	if goesOn && failures.Last.Before(since) {
		since = failures.Last
	}
	if !goesOn || f.Time.After(failures.Last) {
		failures.Last = f.Time
	}
	if since.Before(f.Time) {
		f.Unavailable = r.measure(&r.unavailable, Lasting(since, f.Time.Sub(since)))
	}
}
