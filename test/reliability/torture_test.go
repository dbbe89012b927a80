package reliability

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// ordeal counts what a torture test has done, or has to.
type ordeal struct {
	rotations, restarts, pods, deletedPods, kills int
	// longOutages are those in which one log was rotated more than twice.
	longOutages int
}

func (o ordeal) reached(goal ordeal) bool {
	return o.rotations >= goal.rotations && o.restarts >= goal.restarts && o.pods >= goal.pods &&
		o.deletedPods >= goal.deletedPods && o.kills >= goal.kills && o.longOutages >= goal.longOutages
}

// torture is a node whose exporter is killed again and again. The seed fixes
// the dice, but not how far the exporter has got when each step comes.
type torture struct {
	t      *testing.T
	random *rand.Rand
	done   ordeal

	args       []string
	address    string
	checkpoint string
	// exporter is nil during an outage.
	exporter *harness.Exporter

	containers []*container
	workload   workload
	// highest holds each counter as it was last scraped.
	highest map[string]model.SampleValue
	scrapes int
}

func TestTorture(t *testing.T) {
	t.Parallel()
	goal := ordeal{rotations: 40, restarts: 2, pods: 2, deletedPods: 2, kills: 12, longOutages: 2}
	if *full {
		goal = ordeal{rotations: 250, restarts: 12, pods: 8, deletedPods: 8, kills: 80, longOutages: 10}
	}
	pods, state := t.TempDir(), t.TempDir()
	x := &torture{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), highest: map[string]model.SampleValue{},
		address: harness.FreeAddress(t), checkpoint: filepath.Join(state, "checkpoint.json"),
	}
	x.args = []string{"serve", "--source.pods-dir=" + pods, "--state.dir=" + state, "--web.listen-address=" + x.address}
	x.workload = newWorkload(x.random)
	x.containers = []*container{newContainer(x, pods, "kube-apiserver"), newContainer(x, pods, "etcd")}
	// Only the first start skips what is already there.
	x.start()
	x.exporter.WaitReady(t)

	for !x.done.reached(goal) {
		x.step(goal)
	}
	for _, c := range x.containers {
		c.finishWriting()
	}
	x.start()
	x.exporter.WaitReady(t)
	x.exporter.WaitForScrape(t, "exact totals", x.workload.check)
	x.scrape()

	// Nothing is left to be counted late, or again.
	x.stop()
	x.start()
	x.exporter.WaitReady(t)
	harness.Must(t, x.workload.check(x.exporter.Scrape(t)))
	x.stop()
	t.Logf("seed %d: %+v, %g records, %d scrapes", *seed, x.done, x.workload.records, x.scrapes)
}

func (x *torture) step(goal ordeal) {
	c := x.containers[x.random.IntN(len(x.containers))]
	switch dice := x.random.IntN(100); {
	case dice < 12:
		c.rotate()
	case dice < 14 && x.done.restarts < 2*goal.restarts:
		c.restart()
	case dice < 16 && x.done.pods < 2*goal.pods:
		c.replacePod()
	case dice < 20:
		x.kill()
	case dice < 21 && x.done.longOutages < 2*goal.longOutages:
		x.longOutage(c)
	case dice < 45:
		x.start()
	default:
		c.write()
	}
	c.deleteOldPods()
	// The pause is not a wait: it spreads the kills over start-up, catching up and steady reading.
	time.Sleep(time.Duration(x.random.IntN(30)) * time.Millisecond)
	x.scrape()
}

func (x *torture) longOutage(c *container) {
	const rotations = 3
	c.waitUntilDeletable(rotations)
	x.kill()
	for range rotations {
		c.rotate()
		c.write()
	}
	if x.exporter != nil {
		x.t.Fatal("the outage was cut short")
	}
	x.done.longOutages++
}

// start does not wait for the exporter.
func (x *torture) start() {
	if x.exporter == nil {
		process := harness.Start(x.t, harness.Command{Path: harness.ExporterPath(x.t), Args: x.args})
		x.exporter = &harness.Exporter{Process: process, Address: x.address}
	}
}

func (x *torture) kill() {
	if x.exporter == nil {
		return
	}
	x.scrape()
	x.exporter.Kill(x.t)
	x.checkOutput()
	x.exporter = nil
	x.done.kills++
}

func (x *torture) stop() {
	if status := x.exporter.Stop(x.t); status != 0 {
		x.t.Errorf("exit status %d after SIGTERM", status)
	}
	x.checkOutput()
	x.exporter = nil
}

func (x *torture) checkOutput() {
	output := x.exporter.Output(x.t)
	for _, trouble := range []string{"DATA RACE", "level=warn", "level=error"} {
		if strings.Contains(output, trouble) {
			x.t.Fatalf("%s logged %s:\n%s", x.exporter, trouble, output)
		}
	}
}

// scrape compares the counters with the last scrape, if the exporter serves them yet.
func (x *torture) scrape() {
	if x.exporter == nil {
		return
	}
	if x.exporter.Exited() {
		x.t.Fatalf("%s ended by itself", x.exporter)
	}
	response, err := harness.Get(x.exporter.URL("/metrics"), nil)
	if err != nil || response.Status == http.StatusServiceUnavailable {
		return
	}
	harness.Must(x.t, response.Err())
	now := map[string]model.SampleValue{}
	for _, sample := range harness.ParseMetrics(x.t, response.Body) {
		if isCounter(string(sample.Metric[model.MetricNameLabel])) {
			now[sample.Metric.String()] = sample.Value
		}
	}
	var fallen []error
	for series, before := range x.highest {
		if value, found := now[series]; !found || value < before {
			fallen = append(fallen, fmt.Errorf("%s fell from %v to %v", series, before, value))
		}
	}
	harness.Must(x.t, errors.Join(fallen...))
	x.highest = now
	x.scrapes++
}

func isCounter(name string) bool {
	suffix := name[strings.LastIndexByte(name, '_')+1:]
	return strings.HasPrefix(name, "kubelog_") && (suffix == "total" || suffix == "count" || suffix == "sum" || suffix == "bucket")
}

// The torture's exporter catches up in a moment. This one is killed with a lot
// counted since its last checkpoint, which the test puts back to make sure of that.
func TestNothingIsServedUntilCaughtUp(t *testing.T) {
	t.Parallel()
	const lines = 200_000
	pods, state := t.TempDir(), t.TempDir()
	log, checkpoint := podLog(t, pods, "kube-apiserver"), filepath.Join(state, "checkpoint.json")
	args := []string{"serve", "--source.pods-dir=" + pods, "--state.dir=" + state}
	e := harness.StartExporter(t, args...)
	first := harness.ReadFile(t, checkpoint)
	flood(t, log.Path(), lines, same(frame(slowWrite(time.Now()).Trace())))
	e.WaitForSum(t, txns+"_count", nil, lines)
	e.Kill(t)
	harness.Must(t, os.WriteFile(checkpoint, first, 0o600))

	e = harness.LaunchExporter(t, harness.Command{Args: args})
	e.Eventually(t, "a scrape", func() error {
		healthy, err := harness.Get(e.URL("/-/healthy"), nil)
		harness.Must(t, errors.Join(err, healthy.Err()))
		ready, err := harness.Get(e.URL("/-/ready"), nil)
		harness.Must(t, err)
		metrics, err := harness.Get(e.URL("/metrics"), nil)
		harness.Must(t, err)
		if ready.Status == http.StatusServiceUnavailable && metrics.Status == http.StatusServiceUnavailable {
			return metrics.Err()
		}
		harness.Must(t, metrics.Err())
		harness.Must(t, harness.ParseMetrics(t, metrics.Body).Expect(txns+"_count", nil, lines))
		return nil
	})
}
