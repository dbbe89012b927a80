package analyze

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// wholeChart follows the close-up, if there is one.
const wholeChart = ".chart:last-of-type "

func laneOf(kind string) string { return wholeChart + `.lane[data-kind="` + kind + `"]` }

// openTimeline shows a quorum loss with three stalls: from 10:08:48, 10:08:58 and 10:09:07.
func openTimeline(t *testing.T) (b *tab, url string) {
	b = openTab(t)
	url = savedReport(t, "testdata/quorum-loss-v2")
	b.do(chromedp.EmulateViewport(1200, 2000), chromedp.Navigate(url))
	return b, url
}

func (b *tab) listedEvents() []string {
	b.t.Helper()
	rows := each[string](b, wholeChart+".events tbody tr", `e.checkVisibility() ? [...e.cells].map(c => c.textContent).join(" | ") : ""`)
	return slices.DeleteFunc(rows, func(row string) bool { return row == "" })
}

// expectListed checks that the list has one event for each phrase, in order.
func (b *tab) expectListed(phrases ...string) {
	b.t.Helper()
	if listed := b.listedEvents(); !slices.EqualFunc(listed, phrases, strings.Contains) {
		b.t.Errorf("the list has %q, want %q", listed, phrases)
	}
}

// expectChosen checks that the list holds the events of one lane, and says how many and of what time.
func (b *tab) expectChosen(lane, when string) {
	b.t.Helper()
	listed := b.listedEvents()
	if slices.ContainsFunc(listed, func(row string) bool { return !strings.Contains(row, lane) }) {
		b.t.Errorf("the list has %q, want only %s", listed, lane)
	}
	status := each[string](b, wholeChart+".events summary", "e.textContent")[0]
	if !regexp.MustCompile(fmt.Sprintf(`^%s: %d (of \d+ )?events %s$`, lane, len(listed), when)).MatchString(status) {
		b.t.Errorf("the list of %d events %s is headed %q", len(listed), when, status)
	}
}

func (b *tab) drag(fromX, toX, y float64) {
	b.t.Helper()
	for _, event := range []input.DispatchMouseEventParams{
		{Type: input.DispatchMouseEventTypeMousePressed, X: fromX, Y: y, Button: input.MouseButtonLeft, ClickCount: 1},
		{Type: input.DispatchMouseEventTypeMouseMoved, X: toX, Y: y, Button: input.MouseButtonLeft},
		{Type: input.DispatchMouseEventTypeMouseReleased, X: toX, Y: y, Button: input.MouseButtonLeft, ClickCount: 1},
	} {
		_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event)
		harness.Must(b.t, err)
	}
}

func (b *tab) clickAt(x, y float64) { b.drag(x, x, y) }

func TestBrowserZoomsByDragging(t *testing.T) {
	b, url := openTimeline(t)
	stalls := laneOf("write_stall") + " rect"
	before := b.boxes(stalls)
	ticks := each[string](b, wholeChart+".axis text", "e.textContent")
	b.drag(before[0].Left-10, before[0].Right+10, before[0].Top+5)

	after := b.boxes(stalls)
	if after[0].Width < 5*before[0].Width || after[1].Width > 0 || after[2].Width > 0 {
		t.Errorf("the stalls went from %v to %v; want the first alone, and far wider", before, after)
	}
	if zoomed := each[string](b, wholeChart+".axis text", "e.textContent"); !slices.Contains(zoomed, "10:08:50") || slices.Equal(zoomed, ticks) {
		t.Errorf("the axis reads %q", zoomed)
	}
	listed := strings.Join(b.listedEvents(), "\n")
	if !strings.Contains(listed, "Slow fsyncs") || !strings.Contains(listed, "etcd.log:") || strings.Contains(listed, "Lost leases") {
		t.Errorf("the events of the first stall are listed as:\n%s", listed)
	}

	b.do(chromedp.Click(chromedp.CSS(wholeChart + ".controls button:last-child")))
	b.expectListed()
	if reset := b.boxes(stalls); reset[2].Width < 0.99*before[2].Width || reset[2].Width > 1.01*before[2].Width {
		t.Errorf("after a reset the stalls are %v, want %v", reset, before)
	}
	b.expectQuiet(url)
}

func TestBrowserListsCoveredMarks(t *testing.T) {
	b, url := openTimeline(t)
	// The lost leases of two components lie on one spot, and one slow fsync starts where the other ends.
	lease := b.boxes(laneOf("lease_lost") + " rect")[0]
	b.clickAt(lease.Left+1, lease.Top+5)
	listed := strings.Join(b.listedEvents(), "\n")
	if !strings.Contains(listed, "kube-controller-manager.log:") || !strings.Contains(listed, "kube-scheduler.log:") {
		t.Errorf("a click on the lost leases lists:\n%s", listed)
	}

	fsync := b.boxes(laneOf("slow_fsync") + " rect")[0]
	b.clickAt(fsync.Right, fsync.Top+5)
	if chosen := b.boxes(laneOf("slow_fsync") + " rect.chosen"); len(chosen) < 2 || len(b.listedEvents()) < len(chosen) {
		t.Errorf("a click on two fsyncs chose %d marks, and lists %q", len(chosen), b.listedEvents())
	}
	b.expectQuiet(url)
}

func TestBrowserTimelineByKeyboard(t *testing.T) {
	b, url := openTimeline(t)
	stalls := laneOf("write_stall") + " rect"
	width := b.boxes(stalls)[1].Width
	b.do(chromedp.Focus(chromedp.CSS(wholeChart+".controls button:last-child")), chromedp.KeyEvent(kb.Tab+kb.ArrowRight))
	b.expectChosen("Write stalls", "from 10:08:48 to 10:08:52")
	b.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(kb.ModifierShift)))
	b.expectChosen("Write stalls", "from 10:08:48 to 10:09:03")
	b.do(chromedp.KeyEvent(kb.End + kb.ArrowLeft))
	b.expectChosen("Write stalls", "from 10:08:58 to 10:09:03")

	b.do(chromedp.KeyEvent(kb.Enter))
	if zoomed := b.boxes(stalls)[1].Width; zoomed < 5*width {
		t.Errorf("Enter widened the stall from %v to only %v px", width, zoomed)
	}
	b.do(chromedp.KeyEvent(kb.Escape + kb.ArrowDown + kb.Home))
	b.expectListed("10:08:48 | Slow fsyncs | 1.2 s")
	b.expectQuiet(url)
}

// dragOver zooms in on a time of 2026-12-25.
func (b *tab) dragOver(from, to string) {
	b.t.Helper()
	each[bool](b, wholeChart, "!e.scrollIntoView()")
	axis := b.boxes(wholeChart + ".axis svg")[0]
	xOf := func(clock string) float64 {
		share := fmt.Sprintf(`(Date.parse("2026-12-25T%sZ") - e.dataset.start) / (e.dataset.end - e.dataset.start)`, clock)
		return axis.Left + axis.Width*each[float64](b, wholeChart, share)[0]
	}
	b.drag(xOf(from), xOf(to), axis.Top+5)
}

// etcd was frozen from 15:36:43 to 15:37:17, and from 15:44:12 to 15:45:03 with none of its listed events near the end.
func TestBrowserZoomsIntoALongOutage(t *testing.T) {
	b, url := openTab(t), savedReport(t, "testdata/outages/etcd-frozen-twice")
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(url))
	const title, status = wholeChart + "figcaption b", wholeChart + ".events summary"
	failedCalls := laneOf("etcd_client_error") + " .name small"
	wholeFigure := each[string](b, failedCalls, "e.textContent")[0]

	lines := each[string](b, wholeChart+".events .where", "e.textContent")
	b.expectText(status, fmt.Sprintf("%d events", len(lines)))
	slices.Sort(lines)
	if len(slices.Compact(slices.Clone(lines))) != len(lines) {
		t.Errorf("a line is listed twice in %q", lines)
	}
	b.expectText(wholeChart+".events tbody", "etcd unavailable, Failed etcd calls")

	b.dragOver("15:44:50.5", "15:45:00.5")
	b.expectTexts(title, "Zoomed in, from 15:44:50 to 15:45:00")
	b.expectTexts(failedCalls, "none")
	b.expectText(status, "All lanes from 15:44:50 to 15:45:00, during: etcd unavailable from 15:44:12 to 15:45:03")
	if len(b.listedEvents()) == 0 {
		t.Error("no event is listed under the outage")
	}
	b.screenshot("zoomed", chromedp.CaptureScreenshot())

	// A drag on the axis leaves the focus in no lane.
	b.do(chromedp.KeyEvent(kb.Escape))
	b.expectTexts(title, "The whole time")
	b.expectTexts(failedCalls, wholeFigure)

	b.dragOver("15:44:50.5", "15:45:00.5")
	b.do(chromedp.Focus(chromedp.CSS(laneOf("etcd_unavailable")+" svg")), chromedp.KeyEvent(kb.ArrowLeft+kb.ArrowLeft))
	b.expectTexts(title, "Zoomed in, from 15:44:40 to 15:44:50")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.expectTexts(title, "Zoomed in, from 15:44:45 to 15:44:55")
	// Seven steps reach the start of this outage, and the next leads to the end of the first.
	b.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 8)))
	b.expectTexts(title, "Zoomed in, from 15:37:12 to 15:37:22")
	b.do(chromedp.Click(chromedp.CSS(wholeChart+".controls button")), chromedp.KeyEvent(kb.Escape))
	b.expectTexts(title, "The whole time")
	b.expectQuiet(url)
}
