package facts

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// etcdFailures holds the times of a process's latest failures to reach etcd. Its JSON is part of the checkpoint.
type etcdFailures struct {
	// Last is that of any failure, and LastCall that of a failed call.
	Last     time.Time `json:"last,omitzero"`
	LastCall time.Time `json:"last_call,omitzero"`
}

// dialsCountFor is how long after a failed call the failed dials show that the
// outage goes on. Alone they do not, because another of etcd's addresses may work.
const dialsCountFor = 2 * catalog.UnavailableGap

// readEtcdFailure counts the time since the last failure as an outage, if that was soon enough before.
func (r *Reader) readEtcdFailure(meaning catalog.Meaning) {
	f := &r.fact
	if meaning != catalog.EtcdCallFailed && meaning != catalog.EtcdDialFailed || !IsDated(f.Time) {
		return
	}
	failures := &f.Process.EtcdFailures
	if meaning == catalog.EtcdCallFailed {
		failures.LastCall = f.Time
	}
	previous := failures.Last
	gap := f.Time.Sub(previous)
	if gap < 0 && gap >= -catalog.UnavailableGap {
		// Records of one moment can be logged out of order.
		return
	}
	failures.Last = f.Time
	callsFail := f.Time.Sub(failures.LastCall).Abs() <= dialsCountFor
	if callsFail && gap > 0 && gap <= catalog.UnavailableGap {
		f.Unavailable = r.measure(&r.unavailable, Lasting(previous, gap))
	}
}
