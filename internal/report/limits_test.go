package report_test

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestFoldingKeepsTotalsAndHeavyNamesInAnyOrder(t *testing.T) {
	// First one file has too many names, and then only all files together.
	for _, sizes := range [][]int{{10, 700, 5 * report.MaxRows}, {600, 610, 620, 630}} {
		play := func() *report.Report {
			logs := newLogs()
			for _, size := range sizes {
				log := newScript(logs, fmt.Sprint("log-", size), parser.APIServer)
				for i := range size {
					name := fmt.Sprint(size, "-", i)
					log.webhook(1, name, parser.FailClosed, parser.ReasonDNS)
					log.slowWrite(1, 1, name, name)
				}
				for range 5 {
					log.webhook(2, "heavy", parser.FailClosed, parser.ReasonDNS)
				}
			}
			return logs.Report()
		}
		r := play()
		slices.Reverse(sizes)
		expect(t, "the same table", slices.Equal(r.WebhookFailures, play().WebhookFailures), true)

		var names uint64
		for _, size := range sizes {
			names += uint64(size)
		}
		heavy := uint64(5 * len(sizes))
		expect(t, "webhook failures", r.Totals.WebhookFailures, names+heavy)
		expectAll(t, "txns, requests", []uint64{r.Totals.Txns, r.Totals.SlowRequests}, names, names)
		expect(t, "txn seconds", r.Totals.TxnSeconds, float64(names))
		expect(t, "bounded", len(r.WebhookFailures) <= report.MaxRows+1, true)
		expect(t, "the folded row", r.WebhookFailures[0].Webhook+" "+r.WebhookFailures[0].Reason, "other dns")
		expect(t, "the heavy row", fmt.Sprint(r.WebhookFailures[1].Webhook, r.WebhookFailures[1].Count), fmt.Sprint("heavy", heavy))
		expectText(t, prose(r), "rejected "+wording.Number(names+heavy)+" requests", `rare names count as "other"`)
	}
}

func TestManyFilesWithFewNamesStayExact(t *testing.T) {
	logs := newLogs()
	for i := range facts.MaxProcesses + 500 {
		newScript(logs, fmt.Sprint("log-", i), parser.APIServer).webhook(1, fmt.Sprint("hook-", i%2), parser.FailOpen, parser.ReasonDNS)
	}
	r := logs.Report()
	rows := each(r.WebhookFailures, func(w report.WebhookRow) string { return fmt.Sprint(w.Webhook, " ", w.Count) })
	expectAll(t, "rows", rows, "hook-0 1250", "hook-1 1250")
	expect(t, "sources", len(r.Sources), facts.MaxProcesses+1)
	expect(t, "records", r.Totals.Records, facts.MaxProcesses+500)
}

func TestATraceKeepsItsLongestSteps(t *testing.T) {
	logs := newLogs()
	log := newScript(logs, "log", parser.APIServer)
	e := &parser.Trace{Origin: log.record(10), Duration: 10 * time.Second, Steps: make([]parser.Step, 1000)}
	e.Steps[900] = parser.Step{Name: "slow", Duration: 5 * time.Second}
	log.Observe(e)
	trace := logs.Report().SlowestOther[0]
	expect(t, "omitted", trace.StepsOmitted, 1000-report.MaxSteps)
	expect(t, "the last step", trace.Steps[report.MaxSteps-1].Name, "slow")
}

// flood logs n rounds of every kind of event, each with a new long name, ten minutes apart.
func flood(logs *reporttest.Logs, n int) {
	padding := strings.Repeat("x", 240)
	log := newScript(logs, "flood", parser.Etcd)
	for i := range n {
		second := float64(i) * 600
		name := word(i) + padding
		if i%(n/10) == 0 {
			log.SetFile(name)
		}
		log.start(second, name).leader(second+1, "lost", "a", "1").leader(second+2, "elected", "b", strconv.Itoa(i))
		log.slowWrite(second+2, 1, name, name)
		log.etcdSlow(parser.EtcdFsync, "", second+2, 1.5)
		log.unexplained(second+4, parser.Fatal, name, name+name)
		o := log.record(second + 9)
		log.Observe(&parser.WebhookFailure{Origin: o, Webhook: name, Mode: parser.FailOpen, Reason: parser.ReasonDNS, Error: name + name})
		log.Observe(&parser.EtcdSlow{Origin: o, Kind: parser.EtcdApply, Resource: parser.Resource{Name: name}, Start: o.Time})
		log.signal(second+9, parser.WebhookDenial, name)
		log.signal(second+9, parser.LeaseLost, name)
		reset := log.newSignal(second+9, parser.APIServerEvent, "watch_cache_reset")
		reset.Subject = name
		log.Observe(reset)
	}
}

func TestEveryLimitIsNamed(t *testing.T) {
	const rounds = facts.MaxRuns + 10
	logs := newLogs()
	flood(logs, rounds)
	for i := range 2 * report.MaxProblems {
		logs.Problem(fmt.Sprint("problem ", i))
	}
	r := logs.Report()
	expect(t, "leases lost", r.Totals.LeasesLost, rounds)
	expect(t, "stall", r.Totals.Stall, report.Seconds(secs(rounds)))
	expect(t, "incidents", len(r.Incidents), report.MaxIncidents)
	expectText(t, prose(r), "And 20 more problems", "too many rows", "too many separate events", "every incident to be listed")
}

// go test -run '^$' -bench Flood -benchtime 1x ./internal/report
func BenchmarkFlood(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				logs := newLogs()
				flood(logs, n)
				r := logs.Report()
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
				runtime.KeepAlive(logs)
				runtime.KeepAlive(r)
			}
		})
	}
}
