package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// resources are what the Go runtime may use. GOMEMLIMIT and GOMAXPROCS overrule them.
type resources struct {
	// memory is the soft limit, near which the garbage collector works harder.
	memory int64
	cores  int
}

// resourcesFor gives more memory to higher caps, since with too little every
// scrape is spent collecting garbage. One core is plenty, costs least while
// idle, and is all that a flood of log lines can then take from etcd.
func resourcesFor(maxSeries int) resources {
	const (
		memoryAtDefaultCaps = 36 << 20
		memoryPerSeries     = memoryAtDefaultCaps / metrics.DefaultSeriesLimit
		// More than any machine could hold, and too few to overflow.
		mostSeries = 1 << 30
	)
	extraSeries := max(0, min(maxSeries, mostSeries)-metrics.DefaultSeriesLimit)
	return resources{memory: memoryAtDefaultCaps + int64(extraSeries)*memoryPerSeries, cores: 1}
}

func (r resources) apply() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(r.memory)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(r.cores)
	}
}
