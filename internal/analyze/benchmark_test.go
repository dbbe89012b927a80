package analyze

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

// BenchmarkTarGz reports wall time over CPU time, which is 1 on one core. It
// needs two idle cores:
//
//	go test ./internal/analyze -run='^$' -bench=TarGz -benchtime=3x
func BenchmarkTarGz(b *testing.B) {
	const totalSize = 240 << 20
	log, err := os.ReadFile("../../testdata/versions/kube-apiserver-1.29.4-default.log")
	if err != nil {
		b.Fatal(err)
	}
	for _, files := range []int{1, 24} {
		b.Run(fmt.Sprintf("files=%d", files), func(b *testing.B) {
			content := bytes.Repeat(log, totalSize/files/len(log))
			archive := tarGz(b, files, content)
			b.SetBytes(int64(files * len(content)))
			before := cpuTime(b)
			for b.Loop() {
				options := Options{Input: input.Options{Paths: []string{input.StdinPath}, Stdin: bytes.NewReader(archive)}}
				result := Run(b.Context(), options, Outputs{Counts: collector.New(collector.Options{SavedLogs: true})})
				if result.Read != files || len(result.Problems) > 0 {
					b.Fatalf("read %d of %d files, with the problems %v", result.Read, files, result.Problems)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()/(cpuTime(b)-before).Seconds(), "wall/cpu")
		})
	}
}

// tarGz packs one log for each of so many nodes.
func tarGz(b *testing.B, nodes int, content []byte) []byte {
	b.Helper()
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for n := range nodes {
		header := &tar.Header{Name: fmt.Sprintf("n%d/kube-apiserver.log", n), Size: int64(len(content))}
		if err := archive.WriteHeader(header); err != nil {
			b.Fatal(err)
		}
		if _, err := archive.Write(content); err != nil {
			b.Fatal(err)
		}
	}
	if err := errors.Join(archive.Close(), compressor.Close()); err != nil {
		b.Fatal(err)
	}
	return out.Bytes()
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
