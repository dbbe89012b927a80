package bench

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// mtail checks that its totals are ours on the same file, and gets the better of its two settings.
func mtail(b *testing.B, in input) contender {
	log := in.write(b, peerInputSize)
	_, ours := follow(b, harness.ExporterPath(b), log)
	run := func(setting string) (usage, string) {
		return runToEnd(b, setting, "mtail", "-one_shot", "-one_shot_format=prometheus", "-logtostderr", "-progs=apiserver.mtail", "-logs="+log.path)
	}
	var best string
	var least time.Duration
	for _, setting := range slices.Repeat([]string{"GOMAXPROCS=1", "GOMAXPROCS="}, 2) {
		used, output := run(setting)
		if best == "" || used.cpu < least {
			best = setting
			least = used.cpu
		}
		checkMtail(b, ours, harness.ParseMetrics(b, output[max(0, strings.Index(output, "# HELP")):]))
	}
	return contender{name: "mtail", size: log.size, run: func() usage {
		used, _ := run(best)
		return used
	}}
}

func checkMtail(b *testing.B, ours, theirs harness.Metrics) {
	succeeded := harness.Labels{"result": "ok"}
	for name, want := range map[string]float64{
		"apiserver_log_traces_total":               ours.Sum("kubelog_traces_total", nil),
		"apiserver_log_webhook_failures_total":     ours.Sum("kubelog_webhook_failures_total", nil),
		"apiserver_log_slow_request_seconds_count": ours.Sum("kubelog_slow_request_duration_seconds_count", nil),
		"apiserver_log_etcd_txn_seconds_count":     ours.Sum("kubelog_etcd_txn_duration_seconds_count", succeeded),
		"apiserver_log_etcd_txn_seconds_sum":       ours.Sum("kubelog_etcd_txn_duration_seconds_sum", succeeded),
	} {
		if got := theirs.Sum(name, nil); got < want-0.01 || got > want+0.01 {
			b.Errorf("mtail's %s is %v, and ours %v", name, got, want)
		}
	}
}

// otelcol runs the OpenTelemetry Collector until its totals are ours on the same file.
func otelcol(b *testing.B, binary string, in input) contender {
	// It starts more slowly than mtail, and reads faster.
	log := in.write(b, 4*peerInputSize)
	_, ours := follow(b, harness.ExporterPath(b), log)
	// Its pattern leaves out the failed txns, whose errors have spaces.
	succeededTxns := ours.Sum("kubelog_etcd_txn_duration_seconds_count", harness.Labels{"result": "ok"})
	return contender{name: "OpenTelemetry Collector", size: log.size, run: func() usage {
		address := harness.FreeAddress(b)
		collector := &harness.Exporter{Address: address, Process: harness.Start(b, harness.Command{
			Path: binary,
			Args: []string{"--config=otelcol.yaml"},
			Env:  []string{"GOMAXPROCS=1", "PODS_DIR=" + log.podsDir, "LISTEN_ADDRESS=" + address},
		})}
		defer collector.Stop(b)
		waitUntilRead(b, collector.Process, log)
		collector.WaitForSum(b, "etcd_txn_duration_seconds_count", nil, succeededTxns)
		collector.WaitForSum(b, "webhook_failures_total", nil, ours.Sum("kubelog_webhook_failures_total", nil))
		return usageOf(b, collector.Pid())
	}}
}
