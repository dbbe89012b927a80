package reliability

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// footprint is what an exporter holds. Memory is in MiB.
type footprint struct {
	descriptors, deletedFiles int
	goroutines                float64
	heap, resident            float64
}

// measure takes the lowest values over some garbage collections, which its own scrapes bring about.
func measure(t *testing.T, e *harness.Exporter) footprint {
	t.Helper()
	const collections = "go_gc_duration_seconds_count"
	f := footprint{descriptors: math.MaxInt, goroutines: math.Inf(1), heap: math.Inf(1)}
	until := e.Scrape(t).Sum(collections, nil) + 5
	for {
		m := e.Scrape(t)
		f.goroutines = min(f.goroutines, m.Sum("go_goroutines", nil))
		f.heap = min(f.heap, m.Sum("go_memstats_heap_alloc_bytes", nil)/mib)
		descriptors := openFiles(t, e)
		f.descriptors = min(f.descriptors, len(descriptors))
		if m.Sum(collections, nil) < until {
			continue
		}
		for _, target := range descriptors {
			if strings.HasSuffix(target, " (deleted)") {
				f.deletedFiles++
			}
		}
		f.resident = memory(t, e, "VmRSS")
		return f
	}
}

func TestNothingLeaksThroughRotationsAndPods(t *testing.T) {
	t.Parallel()
	// Four components make 100 pod replacements, with 1,000 rotations.
	const generations, rotations = 25, 10
	pods := t.TempDir()
	var logs []*harness.PodLog
	for _, container := range []string{"kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"} {
		logs = append(logs, podLog(t, pods, container))
	}
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--state.dir="+t.TempDir())
	written := 0.0
	write := func() {
		for _, log := range logs {
			log.Print(failure("hook"))
			written++
		}
	}
	write()
	e.WaitForSum(t, failures, nil, written)
	before := measure(t, e)

	for range generations {
		for range rotations {
			for _, log := range logs {
				log.Rotate()
			}
			write()
			e.Eventually(t, "the exporter to open the live files", func() error { return holdsOpen(t, e, logs) })
		}
		for _, log := range logs {
			harness.Must(t, os.RemoveAll(log.ReplacePod()))
		}
		write()
		e.Eventually(t, "the exporter to find the new pods", func() error { return holdsOpen(t, e, logs) })
	}
	faults := e.WaitForSum(t, failures, nil, written).SumBy(sourceErrors, "reason")
	if len(faults) > 0 {
		t.Errorf("source errors: %v", faults)
	}

	var after footprint
	e.Eventually(t, fmt.Sprintf("the footprint to return to %+v", before), func() error {
		// The slack is a log's watcher, which starts only once the log is calm,
		// the noise of garbage collection, and the pages that Go keeps for later.
		after = measure(t, e)
		if after.descriptors > before.descriptors || after.deletedFiles > 0 || after.goroutines > before.goroutines+float64(len(logs)) ||
			after.heap > before.heap+1 || after.resident > before.resident+8 {
			return fmt.Errorf("it is %+v", after)
		}
		return nil
	})
	t.Logf("before: %+v\nafter: %+v", before, after)
}

func holdsOpen(t *testing.T, e *harness.Exporter, logs []*harness.PodLog) error {
	open := openFiles(t, e)
	for _, log := range logs {
		if !slices.Contains(open, log.Path()) {
			return errors.New(log.Path() + " is not open")
		}
	}
	return nil
}
