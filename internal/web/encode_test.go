package web

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// FuzzEncode compares the writing of histograms with expfmt's.
func FuzzEncode(f *testing.F) {
	f.Add("pods", "id", uint32(1000))
	f.Add(`a"b\c`, "\"\\\n", uint32(61_001))
	f.Add("", "", uint32(0))
	f.Fuzz(func(t *testing.T, name, auditID string, ms uint32) {
		counts, d := collector.New(collector.Options{}), time.Duration(ms)*time.Millisecond
		source, at := counts.Source("a", parser.APIServer), parser.Origin{Time: time.Unix(1798192800, 123e6)}
		for _, resource := range []parser.Resource{{Name: name}, {Group: name, Name: "b"}} {
			source.Observe(&parser.Trace{Origin: at, AuditID: []byte(auditID), Duration: d / 3, Request: &parser.Request{}, Txns: []parser.Txn{{Resource: resource, Duration: d}}})
			source.Observe(&parser.EtcdSlow{Origin: at, Kind: parser.EtcdApply, Resource: resource, Duration: d})
		}
		registry := prometheus.NewRegistry()
		registry.MustRegister(counts)
		for _, kind := range []expfmt.FormatType{expfmt.TypeTextPlain, expfmt.TypeOpenMetrics} {
			families, err := registry.Gather()
			var got, want strings.Builder
			encoder := expfmt.NewEncoder(&want, expfmt.NewFormat(kind))
			for i := 0; err == nil && i < len(families); i++ {
				err = encoder.Encode(families[i])
			}
			if closer, ok := encoder.(expfmt.Closer); err != nil || !ok || closer.Close() != nil {
				t.Fatal(err)
			}
			if err := encode(bufio.NewWriter(&got), expfmt.NewFormat(kind), families); err != nil || got.String() != want.String() {
				t.Fatalf("%v\n got %s\nwant %s", err, &got, &want)
			}
		}
	})
}

func TestAcceptsGzip(t *testing.T) {
	for value, want := range map[string]bool{"": false, "gzip": true, "zstd, gzip;q=0.5": true, "gzip; q=0": false, "identity": false} {
		if got := acceptsGzip(http.Header{"Accept-Encoding": {value}}); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}
