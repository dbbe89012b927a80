package analyze

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const ownRule = `rules:
  - name: apples
    starts_with: Apples fell
    severity: warning
    title: Apples are falling
`

// serveFromOddFolder follows a log and a rule file whose long paths a shell would misread.
func serveFromOddFolder(t *testing.T, flags ...string) *harness.Exporter {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "Jo's $logs", "kube-system_kube-apiserver-control-plane-1_0a1b2c3d4e5f60718293a4b5c6d7e8f9")
	harness.Must(t, os.MkdirAll(folder, 0o755))
	at := time.Now().Add(-10 * time.Minute)
	log := harness.APIServerStart(at, "v1.34.3") + harness.KlogLine('E', at, "tree.go:1", "Apples fell") +
		harness.WebhookFailure(at, "check.test", "closed", "context deadline exceeded")
	harness.Must(t, os.WriteFile(filepath.Join(folder, "kube-apiserver.log"), []byte(log), 0o644))
	harness.Must(t, os.WriteFile(filepath.Join(folder, "my rules.yaml"), []byte(ownRule), 0o644))
	args := append([]string{"serve", "--source.file=kube-apiserver.log", "--rules.file=my*.yaml"}, flags...)
	e := harness.LaunchExporter(t, harness.Command{Dir: folder, Args: args})
	e.WaitForSum(t, "kubelog_webhook_failures_total", nil, 1)
	return e
}

// follow clicks, and waits for the page that this loads.
func (b *tab) follow(selector string) {
	b.t.Helper()
	each[bool](b, "html", "window.isOldPage = true")
	b.do(chromedp.Click(chromedp.CSS(selector)))
	harness.Eventually(b.t, "the next page", func() error {
		loaded, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.isOldPage && document.readyState === "complete"`))
		if err == nil && !loaded {
			return fmt.Errorf("%s has led nowhere yet", selector)
		}
		return err
	})
}

func (b *tab) submitRange(since, until string) {
	b.t.Helper()
	each[string](b, "input", fmt.Sprintf("e.value = e.name === 'since' ? %q : %q", since, until))
	b.follow("form button")
}

func (b *tab) expectText(selector, want string) {
	b.t.Helper()
	if got := each[string](b, selector, "e.textContent"); len(got) == 0 || !strings.Contains(got[0], want) {
		b.t.Errorf("%s shows %q, want %q in it", selector, got, want)
	}
}

func TestBrowserChoosesTheRangeOfTheLiveReport(t *testing.T) {
	e := serveFromOddFolder(t, "--web.enable-report")
	b := openTab(t)
	b.do(chromedp.EmulateViewport(1100, 704), chromedp.Navigate(e.URL("/")))
	// The first is sent from the landing page, and the others from the report.
	for _, since := range []string{"1H", "1h ", time.Now().UTC().Add(-time.Hour).Format("15:04")} {
		b.submitRange(since, "now")
		b.expectText("main", "check.test")
		if got := each[string](b, "input", "e.value"); !slices.Equal(got, []string{since, "now"}) {
			t.Errorf("after %q, the form holds %q", since, got)
		}
	}
	b.do(chromedp.Click(chromedp.CSS("#incidents dd.proof .reference")))
	b.expectText("#excerpt ol", "Apples fell")
	b.do(chromedp.Click(chromedp.CSS("#excerpt button")))
	b.screenshot("live-report", chromedp.CaptureScreenshot())
	if _, complaints := b.seen(); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}

	b.submitRange(`"><b>noon`, "")
	b.expectText(".problem", `<b>noon" is not a time`)
	b.expectTexts("b")
	b.screenshot("bad-range", chromedp.CaptureScreenshot())
	b.submitRange("1m", "")
	if shown := each[string](b, "#summary", "e.textContent")[0]; strings.Contains(shown, "check.test") {
		t.Errorf("the last minute has an older failure: %s", shown)
	}
	b.follow(`a[href="/"]`)
	b.expectTexts("h1", "kubelog_exporter")
}

func TestBrowserLandingPage(t *testing.T) {
	e := serveFromOddFolder(t, "--timezone=+00:15")
	b := openTab(t)
	b.do(chromedp.Navigate(e.URL("/report")))
	b.expectText(".problem", "--web.enable-report")
	b.follow(`a[href="/"]`)

	b.expectText("main h2", "Conditions now")
	b.expectText("#conditions", "warning apples")
	b.expectText("#conditions", "counting since "+time.Now().UTC().Format("2006-"))
	if page := each[string](b, "body", "e.textContent")[0]; strings.Contains(page, "check.test") || strings.Contains(page, "Apples fell") {
		t.Errorf("the page has log text: %s", page)
	}
	b.expectText("pre", "--timezone=+00:15")
	_, arguments, _ := strings.Cut(each[string](b, "pre", "e.textContent")[0], "/kubelog_exporter ")
	report := harness.Output(t, "sh", "-c", `"$0" `+arguments, harness.ExporterPath(t))
	if !strings.Contains(report, "apples are falling") || !strings.Contains(report, "check.test") {
		t.Errorf("%s gives\n%s", arguments, report)
	}

	for _, medium := range []struct {
		name  string
		width int64
	}{{"screen", 1100}, {"screen", phoneWidth}, {"print", paperWidth}} {
		b.emulateMedium(medium.name, medium.width)
		b.expectOnScreen("td:not(:empty), pre", medium.width)
		if path := b.boxes("#logs td")[0]; path.Width < 300 {
			t.Errorf("%v: the log's path has only %v px", medium, path.Width)
		}
		b.screenshot(fmt.Sprintf("landing-%d", medium.width), chromedp.FullScreenshot(100))
	}

	piped := harness.LaunchExporter(t, harness.Command{
		Args:  []string{"serve", "--source.file=-", "--web.enable-report"},
		Stdin: strings.NewReader(harness.APIServerStart(time.Now(), "v1.34.3")),
	})
	piped.WaitReady(t)
	b.do(chromedp.Navigate(piped.URL("/")))
	b.expectText("main", "standard input cannot be read again")
	b.expectTexts(`form, a[href^="/report"], pre`)
}
