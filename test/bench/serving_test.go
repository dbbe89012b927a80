package bench

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func BenchmarkMemoryGrowth(b *testing.B) {
	fmt.Println()
	for _, size := range []int64{200e6, 2000e6} {
		log := dense(b).write(b, size)
		used, _ := follow(b, harness.ExporterPath(b), log)
		fmt.Printf("peak resident after %4d MB of the dense log: %.1f MiB\n", log.size/1e6, used.peakMiB)
	}
}

func BenchmarkIdleAndDelay(b *testing.B) {
	const otherPods, window, samples = 30, 20 * time.Second, 20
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
	const series, scrapes = 1001, 9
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
