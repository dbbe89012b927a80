package collector_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// BenchmarkLogs takes logs of each kind from bytes to counts, as serve does.
//
//	go test -run='^$' -bench=Logs ./collector
func BenchmarkLogs(b *testing.B) {
	for _, name := range []string{
		"versions/kube-apiserver-1.25.3-default.log",
		"versions/kube-apiserver-1.29.4-default.log",
		"versions/kube-apiserver-1.34.3-vmodule.log",
		"versions/kube-apiserver-1.34.3-v2-json.log",
		"quorum-loss-default/kube-apiserver.log.gz",
		"quorum-loss-default/etcd.log",
		"audit/1.33.4/audit.log.gz",
	} {
		b.Run(name, func(b *testing.B) {
			log := readFixture(b, filepath.Join("..", "testdata", name))
			options := parser.Options{Component: identity.OfPath(name)}
			if options.Component != parser.Audit {
				log = inCRI(log)
				options.Framed = true
			}
			source := newBench(collector.Options{}).Source(name, options.Component)
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			p := parser.New(options, source.Observe)
			for b.Loop() {
				_, _ = p.Write(log)
			}
		})
	}
}

func inCRI(log []byte) []byte {
	var framed []byte
	for line := range bytes.Lines(log) {
		framed = append(framed, "2026-12-25T10:00:01.123456789Z stderr F "...)
		framed = append(framed, line...)
	}
	return framed
}
