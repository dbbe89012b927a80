package lab

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// testSlowWatchList is an informer that is slow to read its first list, which it gets by a watch.
func (l *lab) testSlowWatchList(t *testing.T) {
	const firstThatTracesIt = 36
	if l.minor < firstThatTracesIt {
		t.Skipf("%s logs no trace for a WatchList; `make test-lab-latest` runs a release that does", l.version)
	}
	// The list must outgrow what the client and the connection buffer, also when it is compressed.
	const collection, objects = "/api/v1/namespaces/kube-public/configmaps", 20
	for i := range objects {
		noise := make([]byte, 900_000)
		rand.Read(noise)
		l.create(t, collection, fmt.Sprintf(`{"metadata":{"name":"large-%d"},"binaryData":{"noise":%q}}`, i, base64.StdEncoding.EncodeToString(noise)))
	}
	before := l.settled(t)
	events := l.apiserver.Stream(t, harness.Request{
		Path:      collection + "?watch=true&sendInitialEvents=true&allowWatchBookmarks=true&resourceVersionMatch=NotOlderThan&timeoutSeconds=12",
		UserAgent: "slow-informer/1.0",
	})
	// This pause is the fault.
	time.Sleep(6 * time.Second)
	_, err := io.Copy(io.Discard, events)
	harness.Must(t, err)

	after := l.exporter.WaitForSum(t, slowRequests, harness.Labels{"client": "slow-informer", "cause": "response"}, 1)
	lists := harness.Labels{"verb": "list", "resource": "configmaps"}
	if got := (change{before: before, after: after}).of("kubelog_slow_request_duration_seconds_count", lists); got != 1 {
		t.Errorf("%g slow lists were counted, want 1", got)
	}
}
