package reliability

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// workload makes up events and keeps their totals.
type workload struct {
	random *rand.Rand
	// clock is the logs' own time. Slow writes follow each other closely, so
	// that the stall stays within the intervals that the exporter keeps.
	clock time.Time

	failures                              map[string]float64
	starts, traces, etcdRequests, records float64
	txnTime, etcdTime                     time.Duration
}

func newWorkload(random *rand.Rand) workload {
	newYear := time.Date(time.Now().UTC().Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	return workload{random: random, clock: newYear, failures: map[string]float64{}}
}

func (w *workload) banner(container string) string {
	w.starts++
	w.records++
	if container == "etcd" {
		return harness.EtcdStart(w.clock, "3.6.5")
	}
	// Without an early trace, a run that is slow to log one would rightly be reported to have traces off.
	start := harness.APIServerStart(w.clock, "v1.30.3")
	return start + w.slowWrite(container)
}

// next returns one record.
func (w *workload) next(container string) string {
	dice := w.random.IntN(20)
	if dice < 2 {
		return w.slowWrite(container)
	}
	w.records++
	switch {
	case container == "etcd":
		return harness.EtcdWarning(w.clock, "of no interest", fmt.Sprintf(`"record":%g`, w.records))
	case dice > 10:
		return harness.KlogLine('I', w.clock, "controller.go:1", fmt.Sprint("of no interest ", w.records))
	default:
		name := fmt.Sprintf("hook-%d.test", w.random.IntN(5))
		w.failures[name]++
		return harness.WebhookFailure(w.clock, name, "closed", "EOF")
	}
}

func (w *workload) slowWrite(container string) string {
	w.records++
	duration := time.Duration(500+w.random.IntN(2000)) * time.Millisecond
	w.clock = w.clock.Add(duration)
	write := harness.SlowWrite{End: w.clock, Duration: duration}
	if container == "etcd" {
		w.etcdRequests++
		w.etcdTime += duration
		return write.RequestStats()
	}
	w.traces++
	w.txnTime += duration
	return write.Trace()
}

func (w *workload) check(m harness.Metrics) error {
	var byWebhook error
	if got := m.SumBy(failures, "webhook"); !maps.Equal(got, w.failures) {
		byWebhook = fmt.Errorf("failures are %v, want %v", got, w.failures)
	}
	return errors.Join(byWebhook,
		m.Expect("kubelog_log_lines_total", nil, w.records),
		m.Expect("kubelog_component_starts_total", nil, w.starts),
		m.Expect("kubelog_traces_total", nil, w.traces),
		m.Expect("kubelog_slow_requests_total", harness.Labels{"cause": "etcd_write"}, w.traces),
		m.Expect(txns+"_count", nil, w.traces),
		m.Expect(txns+"_sum", nil, w.txnTime.Seconds()),
		m.Expect("kubelog_etcd_server_request_duration_seconds_count", nil, w.etcdRequests),
		m.Expect(stall, nil, (w.txnTime+w.etcdTime).Seconds()),
		m.Expect(parseErrors, nil, 0),
		m.Expect(sourceErrors, nil, 0),
	)
}
