package analyze

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// renderReport runs the real binary from the checkout's root.
func renderReport(t *testing.T, output, path string) string {
	t.Helper()
	result := harness.Run(t, harness.Command{Path: harness.ExporterPath(t), Dir: harness.Root(t), Args: []string{"analyze", "--output=" + output, path}})
	if result.ExitCode != 0 {
		t.Fatalf("exit status %d: %s", result.ExitCode, result.Stderr)
	}
	return result.Stdout
}

// savedReport returns the address of a report in a file, as from a ticket.
func savedReport(t *testing.T, path string) string {
	t.Helper()
	return "file://" + harness.TempFile(t, "report.html", renderReport(t, "html", path))
}

type screenBox struct {
	Left  float64 `json:"left"`
	Right float64 `json:"right"`
	Width float64 `json:"width"`
	Top   float64 `json:"top"`
}

func (b *tab) boxes(selector string) []screenBox {
	b.t.Helper()
	return each[screenBox](b, selector, "e.getBoundingClientRect().toJSON()")
}

func TestBrowserSortsTables(t *testing.T) {
	b, url := openTab(t), savedReport(t, "testdata/quorum-loss-v2")
	b.do(chromedp.Navigate(url))
	click := func(table string, column int) {
		b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf("%s th:nth-child(%d) button", table, column))))
	}

	// As text, "16.4 s" would come before "3.7 s".
	click("#episodes", 3)
	b.expectTexts("#episodes td:nth-child(3)", "16.4 s", "5.0 s", "3.7 s")
	click("#episodes", 3)
	b.expectTexts("#episodes td:nth-child(3)", "3.7 s", "5.0 s", "16.4 s")
	b.expectTexts(`#episodes th[aria-sort="ascending"]`, "Stalled")
	click("#episodes", 1)
	click("#episodes", 1)
	b.expectTexts("#episodes td:nth-child(1)", "10:09:07", "10:08:58", "10:08:48")
	b.expectTexts("#episodes th[aria-sort]", "From")

	b.expectTexts("#txns td:nth-child(1)", "leases.coordination.k8s.io", "configmaps")
	click("#txns", 1)
	b.expectTexts("#txns td:nth-child(1)", "configmaps", "leases.coordination.k8s.io")
	b.expectTexts("#txns td:nth-child(4)", "3", "7")

	// A table that was scrolled shows its new first row.
	const scrolled = "#txns .scroll"
	if top := each[float64](b, scrolled, `(e.style.maxHeight = "50px", e.scrollTop = 30, e.scrollTop)`)[0]; top == 0 {
		t.Fatal("the table does not scroll")
	}
	each[bool](b, scrolled+" th:first-child button", "!e.click()")
	if top := each[float64](b, scrolled, "e.scrollTop")[0]; top != 0 {
		t.Errorf("after sorting, the table is scrolled by %v px", top)
	}
	b.expectQuiet(url)
}

func TestBrowserDrawsTimelineAndWaterfallWithoutScripts(t *testing.T) {
	b, url := openTab(t), savedReport(t, "testdata/quorum-loss-v2")
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	harness.Must(t, err)
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(url))
	b.expectTexts("button")
	b.expectText("#incidents .proof", "etcd.log:")
	b.do(chromedp.Click(chromedp.CSS(".events summary")))
	if listed := b.listedEvents(); len(listed) < 10 {
		t.Errorf("without a script, the timeline lists only %q", listed)
	}
	b.expectTexts("#webhooks td:nth-child(-n+4)", "pods-m-fail.lab.test", "fail_closed", "connection_refused", "10")

	stalls := b.boxes(laneOf("write_stall") + " rect")
	if len(stalls) != 3 {
		t.Fatalf("%d stalls are drawn, want 3", len(stalls))
	}
	for lane, stall := range map[string]screenBox{"slow_fsync": stalls[0], "lease_lost": stalls[2]} {
		bars := b.boxes(laneOf(lane) + " rect")
		if len(bars) == 0 || slices.ContainsFunc(bars, func(bar screenBox) bool { return bar.Left < stall.Left-2 || bar.Right > stall.Right+2 }) {
			t.Errorf("%s is drawn at %v, want it under the stall at %v", lane, bars, stall)
		}
	}

	// The second slowest request is a create that spent its 12.4 s in one txn.
	const second = "#slowest details:nth-child(2) "
	visible := func() bool { return each[bool](b, second+".waterfall", "e.checkVisibility()")[0] }
	if visible() {
		t.Error("the second waterfall is open before a click")
	}
	b.do(chromedp.Click(chromedp.CSS(second + "summary")))
	if !visible() {
		t.Fatal("a click does not open the waterfall")
	}
	b.expectTexts(second+".waterfall .name", "Create", "Create etcd3", "Txn call succeeded")
	b.expectTexts(second+".etcd_write .took", "12.4 s")
	if root, txn := b.boxes(second + ".root rect")[0], b.boxes(second + ".etcd_write rect")[0]; root.Width < 300 || math.Abs(txn.Width/root.Width-1) > 0.01 {
		t.Errorf("the txn's bar is %v and the request's %v; want them as wide", txn, root)
	}
	b.expectQuiet(url)
}

// With $KUBELOG_SCREENSHOTS, the test leaves its pictures in that directory.
func TestBrowserLayout(t *testing.T) {
	b, url := openTab(t), savedReport(t, "testdata/quorum-loss-v2")
	b.do(chromedp.Navigate(url))
	for _, scheme := range []struct{ name, card string }{{"dark", "rgb(26, 30, 38)"}, {"light", "rgb(255, 255, 255)"}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme.name}},
		})
		harness.Must(t, err)
		for _, width := range []int64{390, 1100} {
			b.do(chromedp.EmulateViewport(width, 704))
			if got := each[string](b, "#summary", "getComputedStyle(e).backgroundColor")[0]; got != scheme.card {
				t.Errorf("%s: the summary's background is %s, want %s", scheme.name, got, scheme.card)
			}
			b.expectReadableBadges()
			if got := each[int64](b, "html", "e.scrollWidth")[0]; got > width {
				t.Errorf("the page is %d px wide on a screen of %d", got, width)
			}
			b.screenshot(fmt.Sprintf("%s-%d", scheme.name, width), chromedp.FullScreenshot(100))
		}
	}
	b.expectQuiet(url)
}

// expectReadableBadges holds each badge to the contrast that WCAG asks of small text.
func (b *tab) expectReadableBadges() {
	b.t.Helper()
	const contrast = `{
		const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
		const luminance = (colour) => {
			canvas.fillStyle = colour;
			canvas.fillRect(0, 0, 1, 1);
			const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		const ratio = luminance(getComputedStyle(e).color) / luminance(getComputedStyle(e).backgroundColor);
		return Math.max(ratio, 1 / ratio);
	}`
	for _, severity := range []string{"critical", "warning", "info"} {
		if ratios := each[float64](b, "#findings article."+severity+" .badge", contrast); len(ratios) == 0 || ratios[0] < 4.5 {
			b.t.Errorf("the contrast of the %s badges is %v, want 4.5 or more", severity, ratios)
		}
	}
}

func TestBrowserPrintsEverything(t *testing.T) {
	b := openTab(t)
	url := savedReport(t, "testdata/versions/kube-apiserver-1.29.4-default.log")
	b.emulateMedium("print", paperWidth)
	b.do(chromedp.Navigate(url))

	b.expectOnScreen("section > .scroll td", paperWidth)
	if got := each[string](b, "th button", "getComputedStyle(e).display")[0]; got != "contents" {
		t.Errorf("a column's name is a box (%s), which is blank on a table's later pages", got)
	}
	if shown := each[bool](b, ".waterfall", "e.checkVisibility()"); len(shown) < 2 || slices.Contains(shown, false) {
		t.Errorf("the waterfalls that are printed: %v", shown)
	}
	if got := each[string](b, ".legend span", `getComputedStyle(e, "::before").printColorAdjust`)[0]; got != "exact" {
		t.Errorf("the legend's colours are left to the printer: %s", got)
	}
	b.expectQuiet(url)
}

func TestBrowserLeadsToEverySection(t *testing.T) {
	b := openTab(t)
	b.do(chromedp.EmulateViewport(1100, 704), chromedp.Navigate(savedReport(t, "testdata/versions/kube-apiserver-1.29.4-default.log")))
	if targets := each[bool](b, `a[href^="#"]`, "!!document.querySelector(e.hash)"); slices.Contains(targets, false) {
		t.Error("a link leads nowhere")
	}
	b.do(chromedp.Click(chromedp.CSS(`nav a[href="#webhooks"]`)))
	if top := b.boxes("#webhooks")[0].Top; top < 0 || top > 100 {
		t.Errorf("after a click in the contents, the webhook table is at %v px", top)
	}
}

// Only a page that is served can be asked for a favicon.
func TestBrowserLoadsNothingElse(t *testing.T) {
	page := renderReport(t, "html", "testdata/quorum-loss-default")
	var others atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/report" {
			others.Add(1)
		}
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	b := openTab(t)
	b.do(chromedp.Navigate(server.URL + "/report"))
	b.expectText("#incidents h3", "Incident")
	b.expectQuiet(server.URL + "/report")

	// The policy would stop markup that did get in, and this test would hear of it.
	each[bool](b, "main", `!e.insertAdjacentHTML("beforeend", '<img src="/picture">')`)
	harness.Eventually(t, "the policy to refuse a picture", func() error {
		if _, complaints := b.seen(); !strings.Contains(strings.Join(complaints, " "), "Content Security Policy") {
			return errors.New("the console does not say so")
		}
		return nil
	})
	if n := others.Load(); n != 0 {
		t.Errorf("the server got %d other requests", n)
	}
}

func TestBrowserShowsLogTextAsText(t *testing.T) {
	const (
		escapes = "\x1b]0;title\a\u009b2J\u202e\xff"
		client  = "<svg\tonload=console.log(1)>"
		webhook = `<b>hook</b>`
		cause   = `</td></script><img src=x onerror=console.log(2)>`
	)
	at := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	log := harness.APIServerStart(at, "v1.34.3") +
		harness.SlowWrite{End: at.Add(9 * time.Second), Duration: 2 * time.Second, Client: client + escapes, Err: cause + escapes}.Trace() +
		harness.WebhookFailure(at.Add(10*time.Second), webhook+escapes, "closed", cause+escapes)
	path := harness.TempFile(t, "<u>\x1b[31mkube-apiserver.log", log)

	for _, output := range []string{"text", "json", "html"} {
		if report := renderReport(t, output, path); strings.ContainsAny(report, "\x1b\a\u009b\u202e") || strings.ToValidUTF8(report, "") != report {
			t.Errorf("--output=%s holds a control character or invalid UTF-8:\n%q", output, report)
		}
	}
	b, url := openTab(t), savedReport(t, path)
	b.do(chromedp.EmulateViewport(390, 704), chromedp.Navigate(url))
	b.do(chromedp.Focus(chromedp.CSS(laneOf("webhook_failed_closed")+" svg")), chromedp.KeyEvent(kb.ArrowRight))
	b.expectListed(cause)
	b.expectTexts("img, u, td b, h3 b, [onload], [onerror], main script")
	for selector, want := range map[string]string{
		"#clients td": "<svg", "#webhooks td": webhook, "#findings": cause, "#slowest .waterfall": cause, "#sources": "<u>",
		".events": cause,
	} {
		b.expectText(selector, want)
	}
	b.expectQuiet(url)
}

func TestBrowserShowsWhoWasThrottledAndWhoListsEarly(t *testing.T) {
	b := openTab(t)
	b.do(chromedp.EmulateViewport(1100, 800), chromedp.Navigate(savedReport(t, "testdata/audit/1.33.4")))
	b.expectText("#outcomes", "report-job")
	b.expectText("#listers h2", "by the time")
	for _, table := range []string{"#outcomes", "#listers"} {
		if top := b.boxes(table)[0].Top; top > 2*800 {
			t.Errorf("%s starts at %v px, after the second screen", table, top)
		}
	}
	b.screenshot("audit", chromedp.FullScreenshot(100))
	b.emulateMedium("screen", phoneWidth)
	b.expectOnScreen(".sortable :is(td.number, th button)", phoneWidth)
	each[bool](b, "#outcomes", "!e.scrollIntoView()")
	b.screenshot("audit-390", chromedp.CaptureScreenshot())

	at := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	log := harness.APIServerStart(at, "v1.34.3") + harness.WebhookFailure(at, strings.Repeat("long", 50)+".test", "closed", "EOF")
	b.do(chromedp.Navigate(savedReport(t, harness.TempFile(t, "kube-apiserver.log", log))))
	for _, width := range []int64{phoneWidth, 1100} {
		b.emulateMedium("screen", width)
		b.expectOnScreen("#webhooks td:not(.long)", width)
	}
}
