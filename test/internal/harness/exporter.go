package harness

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// buildExporter builds the binary once for each test package, whose directory
// is the working directory, so that packages running side by side share no file.
var buildExporter = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "test", filepath.Base(dir), "kubelog_exporter")
	build := exec.Command("go", "build", "-C", root, "-trimpath", "-o", path, "./cmd/kubelog_exporter")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the exporter: %w\n%s", err, output)
	}
	return path, nil
})

// ExporterPath returns $KUBELOG_EXPORTER, or else a binary built from the checkout.
func ExporterPath(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("KUBELOG_EXPORTER"); path != "" {
		return path
	}
	path, err := buildExporter()
	Must(t, err)
	return path
}

// Exporter is the real binary, serving metrics.
type Exporter struct {
	*Process
	Address string // host:port
}

// StartExporter runs the binary with args, such as "serve" and its flags, and
// waits until it is ready.
func StartExporter(t testing.TB, args ...string) *Exporter {
	t.Helper()
	e := LaunchExporter(t, Command{Args: args})
	e.WaitReady(t)
	return e
}

// LaunchExporter waits only until the exporter listens. The path defaults to
// ExporterPath, and the address to a loopback port that the exporter picks.
func LaunchExporter(t testing.TB, c Command) *Exporter {
	t.Helper()
	if c.Path == "" {
		c.Path = ExporterPath(t)
	}
	const addressFlag = "--web.listen-address"
	if !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, addressFlag) }) {
		c.Args = append(slices.Clone(c.Args), addressFlag+"=127.0.0.1:0")
	}
	process := Start(t, c)
	return &Exporter{process, process.WaitForOutput(t, listeningOn)[1]}
}

// URL returns the plain HTTP address of a path.
func (e *Exporter) URL(path string) string { return "http://" + e.Address + path }

// WaitReady waits until /-/ready answers 200.
func (e *Exporter) WaitReady(t testing.TB) {
	t.Helper()
	e.Eventually(t, "the exporter to be ready", func() error { return getOK(e.URL("/-/ready")) })
}

// Scrape returns the true values, as any client but Prometheus sees them.
func (e *Exporter) Scrape(t testing.TB) Metrics {
	t.Helper()
	return scrape(t, e.URL("/metrics"), nil)
}

// ScrapeAsPrometheus returns what Prometheus sees: new series are held at zero.
func (e *Exporter) ScrapeAsPrometheus(t testing.TB) Metrics {
	t.Helper()
	return scrape(t, e.URL("/metrics"), http.Header{"X-Prometheus-Scrape-Timeout-Seconds": {"10"}})
}

// WaitForScrape scrapes until check accepts, and returns that scrape.
func (e *Exporter) WaitForScrape(t testing.TB, what string, check func(Metrics) error) Metrics {
	t.Helper()
	var metrics Metrics
	e.Eventually(t, what, func() error {
		t.Helper()
		metrics = e.Scrape(t)
		return check(metrics)
	})
	return metrics
}

// WaitForSum scrapes until the selected series add up to want, and returns that scrape.
func (e *Exporter) WaitForSum(t testing.TB, name string, labels Labels, want float64) Metrics {
	t.Helper()
	return e.WaitForScrape(t, name, func(m Metrics) error { return m.Expect(name, labels, want) })
}
