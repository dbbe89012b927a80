package analyze

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// copySummary presses the button, and returns what can then be pasted.
func (b *tab) copySummary() string {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS("#summary button")))
	b.expectTexts("#summary button", "Copied")
	each[bool](b, "body", `!e.appendChild(Object.assign(document.createElement("textarea"), {id: "ticket"})).focus()`)
	b.do(chromedp.KeyEvent("v", chromedp.KeyModifiers(kb.ModifierCtrl)))
	return each[string](b, "#ticket", "(e.remove(), e.value)")[0]
}

// With $KUBELOG_SCREENSHOTS, this takes the README's picture.
func TestBrowserTellsAThreeNodeIncident(t *testing.T) {
	b, url := openTab(t), savedReport(t, "internal/demo/incident.tar.gz")
	b.do(chromedp.EmulateViewport(1100, 800), chromedp.Navigate(url))
	b.expectText("#summary h2", "Slow disk on cp3")
	b.expectTexts("#incidents dt", "Cause", "Changed", "Followed", "Suffered", "Proof", "Next")
	b.expectText("#incidents .evidence", "kube-scheduler")
	if nodes := each[string](b, wholeChart+"[data-node]", "e.dataset.node"); !slices.Equal(nodes, []string{"cp3", "cp1", "cp2"}) {
		t.Errorf("the timeline's nodes are %q", nodes)
	}
	b.expectTexts(wholeChart+".origin h3", "cp3 origin")
	b.expectTexts(wholeChart + `.group:not(.origin) [data-kind="slow_fsync"], [data-kind="slow_txn"]`)
	b.do(chromedp.EmulateViewport(1100, int64(b.boxes(wholeChart + ".events")[0].Top)))
	b.screenshot("report", chromedp.CaptureScreenshot())

	change := b.boxes(laneOf("change") + " rect")[0]
	stall := b.boxes(wholeChart + `.origin [data-kind="write_stall"] rect`)[0]
	if line := b.boxes(wholeChart + ".origin line.change")[0]; change.Left >= stall.Left || line.Left < change.Left-2 || line.Left > change.Right {
		t.Errorf("the change is at %v, its line at %v, and the stall at %v", change, line, stall)
	}
	b.clickAt(change.Left+1, change.Top+5)
	b.expectListed("admin created clusterrolebindings ops | cp3/audit:1")

	b.do(chromedp.EmulateViewport(1100, 800), chromedp.Click(chromedp.CSS("#incidents dd.proof .reference")))
	b.expectText("#excerpt[open] .cited", `"msg":"slow fdatasync"`)
	b.expectText("#excerpt p", "nodes/cp3/etcd.log")
	if lines := b.boxes("#excerpt li"); len(lines) != 11 {
		t.Errorf("the excerpt has %d lines", len(lines))
	}
	b.screenshot("excerpt", chromedp.CaptureScreenshot())
	b.do(chromedp.KeyEvent(kb.Escape))
	b.expectTexts("#excerpt[open]")

	copied := b.copySummary()
	if !strings.Contains(copied, "\nCause: Slow disk on cp3") || !strings.Contains(copied, "\nNext: ") || strings.Count(copied, "\n") > 10 {
		t.Errorf("the summary is copied as %q", copied)
	}

	b.do(chromedp.EmulateViewport(phoneWidth, 1400))
	each[bool](b, "header", "!e.scrollIntoView()")
	b.expectOnScreen("#incidents dd, #summary button", phoneWidth)
	b.screenshot("story-390", chromedp.CaptureScreenshot())
	b.do(chromedp.Click(chromedp.CSS("#incidents dd.proof .reference")))
	b.expectOnScreen("#excerpt :is(li, button)", phoneWidth)
	b.expectQuiet(url)
}

func TestBrowserKeepsLogTextAsTextInExcerptsAndTheSummary(t *testing.T) {
	const markup = `</textarea></li></template></script><img src=x onerror=console.log(1)>&lt;`
	at := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	log := harness.APIServerStart(at, "v1.34.3") + harness.KlogLine('I', at, "near.go:1", "<b>"+markup+"\x1b[31m") +
		harness.KlogLine('F', at.Add(time.Minute), "hooks.go:1", markup)
	b, url := openTab(t), savedReport(t, harness.TempFile(t, `"><u>kube-apiserver.log`, log))
	b.do(chromedp.Navigate(url))
	if copied := b.copySummary(); !strings.Contains(copied, markup) {
		t.Errorf("the summary is copied as %q", copied)
	}
	b.do(chromedp.Click(chromedp.CSS("#incidents dd.proof .reference")))
	b.expectText("#excerpt ol", "<b>"+markup)
	b.expectText("#excerpt .cited", markup)
	b.expectTexts("img, u, #excerpt b")
	b.expectQuiet(url)
}
