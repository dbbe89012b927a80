package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/web"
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

// extendedDuring gives a report memory and a core of its own, so that tailing and scrapes go on as fast.
func (r resources) extendedDuring(makeReport web.ReportFunc) web.ReportFunc {
	const reportMemory = 32 << 20
	return func(ctx context.Context, options serve.ReportOptions) (*report.Report, error) {
		resources{memory: r.memory + reportMemory, cores: r.cores + 1}.apply()
		defer r.apply()
		return makeReport(ctx, options)
	}
}

func (r resources) apply() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(r.memory)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(r.cores)
	}
}

// collectGarbageSooner is for when the rules are loaded. Reading makes little
// garbage, so collecting that of scrapes and saves sooner costs little and saves 3 MiB.
func collectGarbageSooner() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
}
