package analyze

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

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
	b.expectQuiet(url)
}

func TestBrowserDrawsTimelineAndWaterfallWithoutScripts(t *testing.T) {
	b, url := openTab(t), savedReport(t, "testdata/quorum-loss-v2")
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	harness.Must(t, err)
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(url))
	b.expectTexts("th button")
	b.expectTexts("#webhooks td:nth-child(-n+4)", "pods-m-fail.lab.test", "fail_closed", "connection_refused", "10")

	stalls := b.boxes(".lane.write_stall rect")
	if len(stalls) != 3 {
		t.Fatalf("%d stalls are drawn, want 3", len(stalls))
	}
	for lane, stall := range map[string]screenBox{"slow_fsync": stalls[0], "election": stalls[1], "lease_lost": stalls[2]} {
		bars := b.boxes(".lane." + lane + " rect")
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
	save := func(name string, picture chromedp.Action[[]byte]) {
		if dir := os.Getenv("KUBELOG_SCREENSHOTS"); dir != "" {
			harness.Must(t, os.WriteFile(filepath.Join(dir, name+".png"), inTab(b, picture), 0o644))
		}
	}
	b.do(chromedp.Navigate(url))
	for _, scheme := range []struct{ name, card string }{{"dark", "rgb(26, 30, 38)"}, {"light", "rgb(255, 255, 255)"}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme.name}},
		})
		harness.Must(t, err)
		for _, width := range []int64{360, 1100} {
			b.do(chromedp.EmulateViewport(width, 704))
			if got := each[string](b, "#summary", "getComputedStyle(e).backgroundColor")[0]; got != scheme.card {
				t.Errorf("%s: the summary's background is %s, want %s", scheme.name, got, scheme.card)
			}
			if got := each[int64](b, "html", "e.scrollWidth")[0]; got > width {
				t.Errorf("the page is %d px wide on a screen of %d", got, width)
			}
			save(fmt.Sprintf("%s-%d", scheme.name, width), chromedp.FullScreenshot(100))
		}
	}
	save("report", chromedp.CaptureScreenshot())
	b.expectQuiet(url)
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
	b.expectTexts("#summary h2", "3 critical findings, 3 warnings and 3 notes.")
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
	b.do(chromedp.EmulateViewport(360, 704), chromedp.Navigate(url))
	b.expectTexts("img, u, td b, h3 b, [onload], [onerror], main script")
	for selector, want := range map[string]string{
		"#clients td": "<svg", "#webhooks td": webhook, "#findings": cause, "#slowest .waterfall": cause, "#sources": "<u>",
	} {
		if got := each[string](b, selector, "e.textContent"); len(got) == 0 || !strings.Contains(got[0], want) {
			t.Errorf("%s shows %q, want %q in it", selector, got, want)
		}
	}
	b.expectQuiet(url)
}
