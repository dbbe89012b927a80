// Package bench measures the real binary, beside mtail and grep on the same
// files. Run it with `make bench`, on an otherwise idle machine.
package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// mtail gets less of the same input, so that its runs and ours take turns within
// seconds. A neighbour on the host can halve the speed of both for a while.
const inputSize, peerInputSize, runs = 400e6, 25e6, 11

func BenchmarkThroughput(b *testing.B) {
	fmt.Printf("\n%-12s | %-30s %-20s | %s\n", "", "MB per CPU second", "", "peak MiB resident")
	fmt.Printf("%-12s | %9s %9s %10s %20s | %9s %9s\n", "input", "exporter", "mtail", "grep -c", "ratio (least, most)", "exporter", "mtail")
	for _, in := range inputs(b) {
		podsDir, path, size := in.write(b, inputSize)
		var peer func() (speed, peakMiB float64)
		if in.peer {
			peer = mtail(b, in)
		}
		var ours, theirs, greps, ratios, ourPeaks, theirPeaks []float64
		for range runs {
			u, metrics := follow(b, podsDir, size)
			harness.Must(b, metrics.Expect("kubelog_parse_errors_total", nil, 0))
			ours, ourPeaks = append(ours, u.speed(size)), append(ourPeaks, u.peakMiB)
			if peer != nil {
				speed, peak := peer()
				theirs, ratios, theirPeaks = append(theirs, speed), append(ratios, u.speed(size)/speed), append(theirPeaks, peak)
			}
			grep, _ := runToEnd(b, "LC_ALL=C", "grep", "-cF", "Txn", path)
			greps = append(greps, grep.speed(size))
		}
		peerSpeed, ratio, peerMemory := "-", "-", "-"
		if peer != nil {
			peerSpeed, peerMemory = fmt.Sprintf("%.1f", median(theirs)), fmt.Sprintf("%.1f", slices.Max(theirPeaks))
			ratio = fmt.Sprintf("%.1f (%.0f, %.0f)", median(ratios), slices.Min(ratios), slices.Max(ratios))
		}
		fmt.Printf("%-12s | %9.0f %9s %10.0f %20s | %9.1f %9s\n", in.name, median(ours), peerSpeed, median(greps), ratio, slices.Max(ourPeaks), peerMemory)
		harness.Must(b, os.RemoveAll(podsDir))
	}
}

// mtail checks that its totals are ours on the same file, and returns a run with the better of its two settings.
func mtail(b *testing.B, in input) func() (speed, peakMiB float64) {
	podsDir, path, size := in.write(b, peerInputSize)
	_, ours := follow(b, podsDir, size)
	run := func(setting string) (usage, string) {
		return runToEnd(b, setting, "mtail", "-one_shot", "-one_shot_format=prometheus", "-logtostderr", "-progs=apiserver.mtail", "-logs="+path)
	}
	var best string
	var least time.Duration
	for _, setting := range slices.Repeat([]string{"GOMAXPROCS=1", "GOMAXPROCS="}, 3) {
		u, output := run(setting)
		if best == "" || u.cpu < least {
			best, least = setting, u.cpu
		}
		theirs := harness.ParseMetrics(b, output[max(0, strings.Index(output, "# HELP")):])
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
	return func() (speed, peakMiB float64) {
		u, _ := run(best)
		return u.speed(size), u.peakMiB
	}
}

func BenchmarkMemoryGrowth(b *testing.B) {
	fmt.Println()
	for _, size := range []int64{200e6, 2000e6} {
		podsDir, _, written := inputs(b)[0].write(b, size)
		u, _ := follow(b, podsDir, written)
		fmt.Printf("peak resident after %4d MB of input (a): %.1f MiB\n", written/1e6, u.peakMiB)
		harness.Must(b, os.RemoveAll(podsDir))
	}
}

func BenchmarkIdleAndDelay(b *testing.B) {
	const otherPods, window, samples = 30, 30 * time.Second, 20
	podsDir := b.TempDir()
	var log *harness.PodLog
	for _, container := range []string{"etcd", "kube-scheduler", "kube-controller-manager", "kube-apiserver"} {
		log = harness.NewPodLog(b, podsDir, harness.PodLogOptions{Container: container})
		log.Print(harness.KlogLine('I', time.Now(), "a.go:1", "started"))
	}
	for i := range otherPods {
		harness.NewPodLog(b, podsDir, harness.PodLogOptions{Container: fmt.Sprint("other-", i), Namespace: []string{"kube-system", "apps"}[i%2]})
	}
	exporter := harness.StartExporter(b, "serve", "--source.pods-dir="+podsDir, "--state.dir="+b.TempDir())
	written := 0.0
	delay := func() time.Duration {
		began := time.Now()
		log.Print(harness.WebhookFailure(began, "a.test", "open", "EOF"))
		written++
		exporter.WaitForSum(b, "kubelog_webhook_failures_total", nil, written)
		return time.Since(began)
	}
	time.Sleep(5 * time.Second)
	before := usageOf(b, exporter.Pid())
	time.Sleep(window)
	after := usageOf(b, exporter.Pid())
	fmt.Printf("\nidle on four logs among %d other pods: %.2f%% of a core, %.1f MiB resident\n",
		otherPods, 100*(after.cpu-before.cpu).Seconds()/window.Seconds(), after.peakMiB)

	var longest time.Duration
	for i := range samples {
		// Land on every phase of the polling.
		time.Sleep(time.Duration(i) * 31 * time.Millisecond)
		longest = max(longest, delay())
	}
	log.Rotate()
	fmt.Printf("from a written line to /metrics: at most %v of %d, and %v after a rotation\n",
		longest.Round(time.Millisecond), samples, delay().Round(time.Millisecond))
}

// BenchmarkFullScrape fills every cap, with an exemplar in four buckets of each traced histogram.
func BenchmarkFullScrape(b *testing.B) {
	const series, scrapes = 1001, 20
	podsDir := b.TempDir()
	apiserver := harness.NewPodLog(b, podsDir, harness.PodLogOptions{Container: "kube-apiserver"})
	etcd := harness.NewPodLog(b, podsDir, harness.PodLogOptions{Container: "etcd"})
	steps := []string{"Txn call completed", "initial value restored", "Object deleted from database", "Writing http response done", "Conversion done"}
	for i := range series {
		now, resource := time.Now().UTC(), fmt.Sprint("widgets", i)
		for j, ms := range []int{600, 1200, 3000, 6000, 7000} {
			start := now.Add(-time.Duration(ms) * time.Millisecond)
			apiserver.Print(harness.KlogLine('I', now, "trace.go:236", fmt.Sprintf(
				`Trace[1]: "Update" accept:*/*,audit-id:%036d,client:::1,protocol:HTTP/2.0,resource:%s,scope:resource,url:/apis/example.com/v1/%[2]s/a,`+
					`user-agent:client-%d/1,verb:PUT (%s) (total time: %dms):`+"\n"+`Trace[1]: ---%q %[5]dms (%[7]s)`+"\n"+
					`Trace[1]: ---"Txn call completed" %[8]dms (%[7]s)`+"\nTrace[1]: [1s] [1s] END",
				i, resource, i%200, start.Format("02-Jan-2006 15:04:05.000"), ms, steps[j], now.Format("15:04:05.000"), ms/10)))
			key := `"key:\"/registry/example.com/` + resource + `/a\""`
			etcd.Print(
				harness.EtcdWarning(now, "request stats", fmt.Sprintf(`"time spent":"%dms","response type":"/etcdserverpb.KV/Range","request content":%s`, ms, key)),
				harness.EtcdWarning(now, "apply request took too long", fmt.Sprintf(`"took":"%dms","prefix":"read-only range ","request":%s`, ms, key)))
		}
		apiserver.Print(harness.WebhookFailure(now, resource+".example.com", "open", "EOF"),
			harness.KlogLine('W', now, "dispatcher.go:225", `rejected by webhook "`+resource+`.example.com": no`),
			harness.KlogLine('I', now, "leaderelection.go:297", "failed to renew lease kube-system/"+resource+": EOF"))
	}
	exporter := harness.StartExporter(b, "serve", "--source.pods-dir="+podsDir, "--source.start=beginning", "--state.dir="+b.TempDir(), "--web.zero-first-hold=0")
	exporter.WaitForSum(b, "kubelog_etcd_server_apply_duration_seconds_count", nil, 5*series)
	metrics := exporter.WaitForSum(b, "kubelog_leases_lost_total", nil, series)
	time.Sleep(4 * time.Second) // The checkpoint is not part of a scrape.
	fmt.Printf("\nscrape with every cap full, %d series:\n", len(metrics))
	for _, format := range [][2]string{
		{"text", "text/plain"},
		{"OpenMetrics", "application/openmetrics-text;version=1.0.0"},
		{"protobuf", "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited"},
	} {
		var costs []float64
		var size int64
		for range scrapes {
			before := usageOf(b, exporter.Pid())
			size = scrapeCompressed(b, exporter, format[1])
			costs = append(costs, (usageOf(b, exporter.Pid()).cpu-before.cpu).Seconds()*1000)
		}
		fmt.Printf("  %-12s %.0f ms of CPU (at most %.0f), %d KB with gzip, peak %.1f MiB resident\n",
			format[0], median(costs), slices.Max(costs), size/1000, usageOf(b, exporter.Pid()).peakMiB)
	}
}

func scrapeCompressed(b *testing.B, exporter *harness.Exporter, accept string) int64 {
	request, err := http.NewRequest(http.MethodGet, exporter.URL("/metrics"), nil)
	harness.Must(b, err)
	request.Header = http.Header{"Accept": {accept}, "Accept-Encoding": {"gzip"}, "X-Prometheus-Scrape-Timeout-Seconds": {"10"}}
	response, err := http.DefaultClient.Do(request)
	harness.Must(b, err)
	defer response.Body.Close()
	size, err := io.Copy(io.Discard, response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatal(response.Status, err)
	}
	return size
}
