package facts

import (
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestEtcdsSizeIsTheLatestOfTheLargestMember(t *testing.T) {
	reader := NewReader(Options{})
	log := func(member string, at time.Duration, size, quota int64) {
		event := &parser.EtcdSize{Origin: origin(parser.Etcd, at), Size: size, Quota: quota}
		observe(reader.Source(member, parser.Etcd), event, record(parser.Etcd, at))
	}
	log("replaced", 0, 900, 1000)
	log("large", 2*time.Hour, 700, 0)
	log("large", time.Hour, 800, 2000)
	log("small", 2*time.Hour, 600, 3000)

	got := map[metrics.ID]float64{}
	for _, gauge := range reader.Finish().Gauges {
		got[gauge.Metric] = gauge.Value
	}
	if got[metrics.EtcdSize] != 700 || got[metrics.EtcdQuota] != 2000 {
		t.Errorf("size %v, quota %v", got[metrics.EtcdSize], got[metrics.EtcdQuota])
	}
}
