package bench

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// BenchmarkTarGz shows how well analyze uses a second core. Wall time over CPU
// time is 1 on one core, and 0.5 at best on two, which must be idle.
//
//	go test -C test ./bench -run='^$' -bench=TarGz -benchtime=1x -v
func BenchmarkTarGz(b *testing.B) {
	const totalSize, repeats = 300e6, 5
	printHeading("Logs in the `.tar.gz`", "`--output`", "Wall time over CPU time", "MB per wall second")
	for _, nodes := range []int64{1, 30} {
		log := dense(b).write(b, totalSize/nodes)
		archive := writeTarGz(b, nodes, harness.ReadFile(b, log.path))
		for _, output := range []string{"prom", "text"} {
			var ratios, speeds []float64
			for range repeats {
				start := time.Now()
				u, _ := runToEnd(b, "NO_COLOR=1", harness.ExporterPath(b), "analyze", "--output="+output, archive)
				wall := time.Since(start).Seconds()
				ratios = append(ratios, wall/u.cpu.Seconds())
				speeds = append(speeds, float64(nodes*log.size)/1e6/wall)
			}
			fmt.Printf("| %d | `%s` | %s | %.0f |\n", nodes, output, spread(ratios), median(speeds))
		}
	}
}

// writeTarGz packs a pod log tree with the same log on each of so many nodes.
func writeTarGz(b *testing.B, nodes int64, log []byte) (path string) {
	path = filepath.Join(b.TempDir(), "logs.tar.gz")
	file, err := os.Create(path)
	harness.Must(b, err)
	compressor := gzip.NewWriter(file)
	archive := tar.NewWriter(compressor)
	for n := range nodes {
		name := fmt.Sprintf("pods/kube-system_kube-apiserver-n%d_0a1b/kube-apiserver/0.log", n)
		harness.Must(b, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(log))}))
		_, err = archive.Write(log)
		harness.Must(b, err)
	}
	harness.Must(b, archive.Close())
	harness.Must(b, compressor.Close())
	harness.Must(b, file.Close())
	return path
}
