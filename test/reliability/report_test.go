package reliability

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestLiveReportEqualsAnalyze(t *testing.T) {
	t.Parallel()
	const pods = "../compat/testdata/logs/pods"
	absolute, err := filepath.Abs(pods)
	harness.Must(t, err)
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+absolute, "--web.enable-report")
	const since, until = "2026-12-25T10:09:08Z", "2026-12-25T10:09:12Z"
	for _, output := range []string{"html", "json", "text"} {
		whole := harness.Output(t, harness.ExporterPath(t), "analyze", "--output="+output, absolute)
		got := get(t, e, "/report?output="+output)
		if output == "html" {
			// The live page has its controls before that.
			_, whole, _ = strings.Cut(whole, "<header>")
			_, got, _ = strings.Cut(got, "<header>")
		}
		if got != whole || got == "" {
			t.Errorf("as %s, the live report is\n%.2000s\nand that of analyze is\n%.2000s", output, got, whole)
		}
	}
	// A checkout gives the files any date, and the live report skips those that are older than the range.
	copied := t.TempDir()
	harness.Must(t, os.CopyFS(copied, os.DirFS(pods)))
	files, err := filepath.Glob(copied + "/*/*/*")
	harness.Must(t, err)
	for _, file := range files {
		harness.Must(t, os.Chtimes(file, time.Time{}, time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)))
	}
	e = harness.StartExporter(t, "serve", "--source.pods-dir="+copied, "--web.enable-report")
	want := harness.Output(t, harness.ExporterPath(t), "analyze", "--output=json", "--since="+since, "--until="+until, copied)
	if got := get(t, e, "/report?output=json&since="+since+"&until="+until); got != want {
		t.Errorf("in a range, the live report is\n%.2000s\nand that of analyze is\n%.2000s", got, want)
	}
}

func TestLiveReportReadsRotationsInItsRange(t *testing.T) {
	t.Parallel()
	log := harness.TempFile(t, "control-plane.log", failure("current.test"))
	flood(t, log+".1", 1, same(failure("rotated.test")))
	// Its line is recent, so only the file's date can keep it out of the report.
	flood(t, log+".2", 1, same(failure("old.test")))
	harness.Must(t, os.Chtimes(log+".2", time.Time{}, time.Now().Add(-2*time.Hour)))
	e := harness.StartExporter(t, "serve", "--source.file=kube-apiserver="+log, "--web.enable-report")

	report := get(t, e, "/report?since=1h&output=text")
	if !strings.Contains(report, "current.test") || !strings.Contains(report, "rotated.test") || strings.Contains(report, "old.test") {
		t.Errorf("the report is\n%s", report)
	}
}

func TestLiveReportDelaysNothing(t *testing.T) {
	t.Parallel()
	// Run with -full for 500 MB.
	size := 100_000_000
	if *full {
		size = 500_000_000
	}
	pods := t.TempDir()
	log := podLog(t, pods, "kube-apiserver")
	// Every line is an event, which takes the longest.
	etcd := podLog(t, pods, "etcd").Path()
	line := frame(slowWrite(time.Now()).RequestStats())
	flood(t, etcd, size/len(line), same(line))
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--web.enable-report")
	readers := func(want int) func() error {
		return func() error {
			others := slices.DeleteFunc(openFiles(t, e), func(path string) bool { return path != etcd })
			if len(others) != want {
				return fmt.Errorf("the log is open %d times", len(others))
			}
			return nil
		}
	}

	// A report whose client leaves is not read to its end.
	ctx, leave := context.WithCancel(t.Context())
	before := ioBytes(t, e, "rchar")
	abandoned := askForReport(ctx, e)
	e.Eventually(t, "the report to start", readers(2))
	leave()
	<-abandoned
	e.Eventually(t, "the report to stop", readers(1))
	if read := ioBytes(t, e, "rchar") - before; read >= float64(size/len(line)*len(line)) {
		t.Errorf("a report with no client read %g bytes", read)
	}

	started := time.Now()
	finished := askForReport(t.Context(), e)
	e.Eventually(t, "the report to start", readers(2))
	var scrapes float64
	var longest time.Duration
	for len(finished) == 0 {
		log.Print(failure("hook"))
		scrapes++
		asked := time.Now()
		e.Scrape(t)
		longest = max(longest, time.Since(asked))
	}
	harness.Must(t, <-finished)
	t.Logf("the report took %s; the longest of %g scrapes meanwhile took %s", time.Since(started), scrapes, longest)
	if scrapes < 2 {
		t.Error("no scrape was answered while the report ran")
	}
	e.WaitForSum(t, failures, nil, scrapes)
	checkPeakMemory(t, e, stressedMemory)
}

func askForReport(ctx context.Context, e *harness.Exporter) <-chan error {
	done := make(chan error, 1)
	go func() { done <- fetch(ctx, e.URL("/report?since=1h")) }()
	return done
}

func fetch(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
