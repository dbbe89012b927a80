// Package bench measures the real binary, beside other programs on the same
// files. Run it with `make bench`, on an otherwise idle machine. It prints the
// tables and figures of docs/performance.md.
package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A neighbour on the host can halve every speed for a while. So a slow program
// gets less of the same input, and all can take turns within seconds.
const (
	inputSize     = 400e6
	peerInputSize = 25e6
	turns         = 7
)

// contender is one way of reading a log.
type contender struct {
	name string
	size int64
	run  func() usage
}

func serve(b *testing.B, name string, log logFile, flags ...string) contender {
	return serveWith(b, harness.ExporterPath(b), name, log, flags...)
}

func serveWith(b *testing.B, binary, name string, log logFile, flags ...string) contender {
	return contender{name: name, size: log.size, run: func() usage {
		used, metrics := follow(b, binary, log, flags...)
		harness.Must(b, metrics.Expect("kubelog_parse_errors_total", nil, 0))
		return used
	}}
}

func analyze(b *testing.B, log logFile, flags ...string) contender {
	args := append([]string{"analyze"}, flags...)
	return command(b, "`"+strings.Join(args, " ")+"`", log, harness.ExporterPath(b), args...)
}

// command takes a program whose last argument is the log.
func command(b *testing.B, name string, log logFile, program string, args ...string) contender {
	return contender{name: name, size: log.size, run: func() usage {
		used, _ := runToEnd(b, "LC_ALL=C", program, slices.Concat(args, []string{log.path})...)
		return used
	}}
}

// compare lets the contenders take turns, and prints a table. Each ratio is
// that of a contender to the first in the same turn.
func compare(title string, contenders ...contender) {
	type samples struct{ speeds, ratios, peaks []float64 }
	all := make([]samples, len(contenders))
	for turn := range turns {
		for i, c := range contenders {
			used := c.run()
			speed := used.speed(c.size)
			s := &all[i]
			s.speeds = append(s.speeds, speed)
			s.ratios = append(s.ratios, all[0].speeds[turn]/speed)
			s.peaks = append(s.peaks, used.peakMiB)
		}
	}
	printHeading(title, "MB per CPU second", "Relative CPU time", "Peak MiB")
	for i, s := range all {
		ratio := "1"
		if i > 0 {
			ratio = spread(s.ratios)
		}
		fmt.Printf("| %s | %.0f | %s | %.0f |\n", contenders[i].name, median(s.speeds), ratio, slices.Max(s.peaks))
	}
}

func printHeading(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// spread gives the median, the least and the most.
func spread(ratios []float64) string {
	format := "%.2f (%.2f to %.2f)"
	if median(ratios) >= 10 {
		format = "%.0f (%.0f to %.0f)"
	}
	return fmt.Sprintf(format, median(ratios), slices.Min(ratios), slices.Max(ratios))
}
