package reliability

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestBacklogDelaysNoOtherLog(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	etcd := podLog(t, n.pods, "etcd")
	lag := harness.Labels{"component": "etcd"}
	n.WaitForSum(t, "kubelog_source_files", lag, 1)

	// Every line is an event, which takes the longest. The backlog arrives in one instant, as the next run's log.
	line := frame(slowWrite(time.Now()).RequestStats())
	backlog := filepath.Join(t.TempDir(), "backlog")
	lines := 1024*mib/len(line) + 1
	flood(t, backlog, lines, same(line))
	harness.Must(t, os.Rename(backlog, filepath.Join(filepath.Dir(etcd.Path()), "1.log")))
	const requests = "kubelog_etcd_server_request_duration_seconds_count"
	n.WaitForScrape(t, "the backlog to be read", atLeast(requests, nil, 1))

	var overtook int
	var longest time.Duration
	for {
		written := time.Now()
		m := n.countsAGoodLine()
		longest = max(longest, time.Since(written))
		if m.Sum("kubelog_source_lag_bytes", lag) == 0 {
			break
		}
		overtook++
	}
	t.Logf("%d lines overtook the backlog; the longest took %s to show in a scrape", overtook, longest)
	// The time itself means something only on a machine that is otherwise idle.
	if overtook == 0 || *full && longest > 2*time.Second {
		t.Error("the backlog held up the other log")
	}
	harness.Must(t, n.survives().Expect(requests, nil, float64(lines)))
}

func TestStuckClientsTimeOutAndBlockNothing(t *testing.T) {
	t.Parallel()
	const clientsOfEachKind = 20
	n := newNode(t)
	// The scrape must be larger than what the kernel buffers for a client that does not read.
	write := harness.SlowWrite{End: time.Now(), Duration: time.Second, Resource: "aNUMBER" + strings.Repeat("a", 120)}
	flood(t, n.log.Path(), 1000, numbered(frame(write.Trace())))
	n.countsAGoodLine()
	sockets := func() int { return len(openFiles(t, n.Exporter)) }
	before := sockets()

	for _, request := range []string{
		"",
		"GET /metrics HTTP/1.1\r\nHost: a\r\nUnfinished: ",
		"POST /-/healthy HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\nunfinished",
		"GET /metrics HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
	} {
		for range clientsOfEachKind {
			dialStuck(t, n.Address, request)
		}
	}
	n.countsAGoodLine()
	if sockets() <= before {
		t.Error("the scrape was answered only after the stuck clients had gone")
	}
	n.Eventually(t, "the stuck clients to be dropped", func() error {
		if open := sockets(); open > before {
			return fmt.Errorf("%d descriptors, want %d", open, before)
		}
		return nil
	})
	n.survives()
}
