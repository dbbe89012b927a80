package facts

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Database is what an etcd member last logged about its size and its quota.
type Database struct {
	Size  Reading `json:"size,omitzero"`
	Quota Reading `json:"quota,omitzero"`
}

// Reading is a number of bytes, which is zero if the log has not given it.
type Reading struct {
	Bytes int64     `json:"bytes"`
	At    time.Time `json:"at,omitzero"`
}

func (d *Database) note(e *parser.EtcdSize, mode Mode) {
	d.Size.update(Reading{Bytes: e.Size, At: e.Time}, mode)
	d.Quota.update(Reading{Bytes: e.Quota, At: e.Time}, mode)
}

// update allows for saved files in any order. A live log is in order, whatever its clock says.
func (r *Reading) update(next Reading, mode Mode) {
	if next.Bytes > 0 && (mode == Live || !next.At.Before(r.At)) {
		*r = next
	}
}

// databaseGauges describe the largest database of the members that still log.
func databaseGauges(running []*Process) []metrics.Sample {
	// The apiserver has etcd compact every five minutes.
	const stale = 11 * time.Minute
	var newest int64
	for _, p := range running {
		if p.Database != (Database{}) {
			newest = max(newest, p.Logged.End)
		}
	}
	var largest Database
	for _, p := range running {
		isCurrent := p.Database != (Database{}) && p.Logged.End >= newest-int64(stale)
		if isCurrent && p.Database.Size.Bytes >= largest.Size.Bytes {
			largest = p.Database
		}
	}
	var gauges []metrics.Sample
	if largest.Size.Bytes > 0 {
		gauges = append(gauges, metrics.Sample{Metric: metrics.EtcdSize, Value: float64(largest.Size.Bytes)})
	}
	if largest.Quota.Bytes > 0 {
		gauges = append(gauges, metrics.Sample{Metric: metrics.EtcdQuota, Value: float64(largest.Quota.Bytes)})
	}
	return gauges
}
