package parser

import (
	"strings"
	"testing"
)

// benchmarkLogs are pod logs: one of traces and webhook failures, and floods of records that make no event.
// Those of "hex" start as the ID of an etcd member does.
func benchmarkLogs(b *testing.B) map[string][]byte {
	frame := prefixed("2026-12-25T10:00:01.123456789Z stderr F ")
	return map[string][]byte{
		"traces": []byte(mapLines(fixture(b, "versions/kube-apiserver-1.29.4-default.log"), frame)),
		"flood":  []byte(strings.Repeat(frame(infoHeader+"quota admission added evaluator for: pods\n"), 2000)),
		"hex":    []byte(strings.Repeat(frame(infoHeader+"allocated an address\n")+frame(infoHeader+"created a class\n"), 1000)),
	}
}

func benchmarkWrite(options Options, withoutSkim bool, log []byte) func(*testing.B) {
	return func(b *testing.B) {
		options.Component = APIServer
		options.Framed = true
		p := New(options, func(Event) {})
		p.withoutSkim = withoutSkim
		b.SetBytes(int64(len(log)))
		b.ReportAllocs()
		for b.Loop() {
			_, _ = p.Write(log)
		}
	}
}

// BenchmarkSkim compares the fast path with the plain one.
//
//	go test -run='^$' -bench=Skim ./parser
func BenchmarkSkim(b *testing.B) {
	for name, log := range benchmarkLogs(b) {
		b.Run(name+"/fast", benchmarkWrite(Options{}, false, log))
		b.Run(name+"/plain", benchmarkWrite(Options{}, true, log))
	}
}

// BenchmarkDetail shows what a report's detail costs.
//
//	go test -run='^$' -bench=Detail ./parser
func BenchmarkDetail(b *testing.B) {
	log := benchmarkLogs(b)["traces"]
	b.Run("none", benchmarkWrite(Options{}, false, log))
	b.Run("kept", benchmarkWrite(Options{Detail: true}, false, log))
}
