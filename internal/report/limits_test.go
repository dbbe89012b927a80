package report

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestFoldingKeepsTotalsAndHeavyNamesInAnyOrder(t *testing.T) {
	// First one file has too many names, and then only all files together.
	for _, sizes := range [][]int{{5 * maxRows, 10, 700}, {600, 610, 620, 630}} {
		play := func(order func([]int)) *Report {
			b, sizes := NewBuilder(Options{}), slices.Clone(sizes)
			order(sizes)
			for _, size := range sizes {
				log := newScript(b, fmt.Sprint("log-", size), parser.APIServer)
				for i := range size {
					name := fmt.Sprint(size, "-", i)
					log.webhook(1, name, parser.FailClosed, parser.ReasonDNS)
					log.slowWrite(1, 1, name, name)
				}
				for range 5 {
					log.webhook(2, "heavy", parser.FailClosed, parser.ReasonDNS)
				}
			}
			return b.Report()
		}
		r := play(slices.Sort)
		expect(t, "the same report", textOf(t, r) == textOf(t, play(slices.Reverse)), true)

		var names uint64
		for _, size := range sizes {
			names += uint64(size)
		}
		heavy, d := uint64(5*len(sizes)), r
		expectAll(t, "webhook failures, txns, requests", []uint64{d.Totals.WebhookFailures, d.Totals.Txns, d.Totals.SlowRequests}, names+heavy, names, names)
		expect(t, "txn seconds", d.Totals.TxnSeconds, float64(names))
		expect(t, "bounded", len(d.WebhookFailures) <= maxRows+1, true)
		expect(t, "the folded row", d.WebhookFailures[0].Webhook+" "+d.WebhookFailures[0].Reason, "other dns")
		expect(t, "the heavy row", fmt.Sprint(d.WebhookFailures[1].Webhook, d.WebhookFailures[1].Count), fmt.Sprint("heavy", heavy))
		expectText(t, textOf(t, r), "Webhook heavy and others failed "+wording.Number(names+heavy)+" times", `rare names count as "other"`)
	}
}

func TestManyFilesWithFewNamesStayExact(t *testing.T) {
	b := NewBuilder(Options{})
	for i := range maxProcesses + 500 {
		newScript(b, fmt.Sprint("log-", i), parser.APIServer).webhook(1, fmt.Sprint("hook-", i%2), parser.FailOpen, parser.ReasonDNS)
	}
	d := b.Report()
	expectAll(t, "rows", convert(d.WebhookFailures, func(w WebhookRow) string { return fmt.Sprint(w.Webhook, " ", w.Count) }), "hook-0 1250", "hook-1 1250")
	expect(t, "sources", len(d.Sources), maxProcesses+1)
	expect(t, "records", d.Totals.Records, maxProcesses+500)
}

// flood logs n rounds of every kind of event, each with a new long name, 100 s apart.
func flood(b *Builder, n int) {
	padding := strings.Repeat("x", 240)
	log := newScript(b, "flood", parser.Etcd)
	for i := range n {
		second, name := float64(i)*100, strconv.Itoa(i)+padding
		if i%(n/10) == 0 {
			log.SetFile(name)
		}
		log.slowWrite(second, 1, name, name)
		log.etcdSlow(parser.EtcdFsync, "", second, 1.5)
		log.start(second, name).leader(second+1, "lost", "a", "1").leader(second+2, "elected", "b", strconv.Itoa(i))
		o := log.record(second)
		log.Observe(&parser.WebhookFailure{Origin: o, Webhook: name, Mode: parser.FailOpen, Reason: parser.ReasonDNS, Error: name + name})
		log.Observe(&parser.EtcdSlow{Origin: o, Kind: parser.EtcdApply, Resource: parser.Resource{Name: name}, Start: o.Time})
		log.Observe(&parser.Signal{Origin: o, Kind: parser.WebhookDenial, Value: name, Text: name + name})
		log.Observe(&parser.Signal{Origin: o, Kind: parser.LeaseLost, Value: name, Text: name + name})
		log.Observe(&parser.Signal{Origin: o, Kind: parser.APIServerEvent, Value: "watch_cache_reset", Subject: name, Text: name + name})
	}
}

func TestEveryLimitIsNamed(t *testing.T) {
	b := NewBuilder(Options{})
	b.stalls.Limit = 100
	flood(b, maxMoments+10)
	for i := range 2 * maxProblems {
		b.Problem(fmt.Sprint("problem ", i))
	}
	r := b.Report()
	expect(t, "leases lost", r.Totals.LeasesLost, maxMoments+10)
	expect(t, "stall", r.Totals.Stall, Seconds(secs(maxMoments+10)))
	expectText(t, textOf(t, r), "And 20 more problems", "more than 1,000 rows", "in at least 100 episodes", "Episodes cover only", "8,192 leader events", "8,192 starts")
}

// go test -run '^$' -bench Flood -benchtime 1x ./internal/report
func BenchmarkFlood(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				builder := NewBuilder(Options{})
				flood(builder, n)
				r := builder.Report()
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
				runtime.KeepAlive(builder)
				runtime.KeepAlive(r)
			}
		})
	}
}
