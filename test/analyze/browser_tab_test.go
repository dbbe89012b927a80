package analyze

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// emptyIcon is what the page names so that no favicon is fetched.
const emptyIcon = "data:,"

// tab is a page in a Chromium of its own, with all that it requested and complained of.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu                   sync.Mutex
	requests, complaints []string
}

func openTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(harness.Program(t, "chromium")), chromedp.DisableGPU)
	for _, flag := range []string{"disable-quic", "disable-component-update", "disable-lcd-text"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*harness.Patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &tab{t: t, ctx: ctx}
	harness.Must(t, chromedp.Listen(ctx, func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != emptyIcon {
				b.requests = append(b.requests, e.Request.URL)
			}
		case *cdplog.EventEntryAdded:
			b.complaints = append(b.complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			b.complaints = append(b.complaints, fmt.Sprintf("%+v", e.ExceptionDetails.Exception))
		case *runtime.EventConsoleAPICalled:
			b.complaints = append(b.complaints, "console."+string(e.Type))
		}
	}))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	harness.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func inTab[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, action)
	harness.Must(b.t, err)
	return value
}

// each evaluates an expression of e for every element that a selector finds.
func each[T any](b *tab, selector, expression string) []T {
	b.t.Helper()
	return inTab(b, chromedp.Evaluate[[]T](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => %s)", selector, expression)))
}

func (b *tab) expectTexts(selector string, want ...string) {
	b.t.Helper()
	if got := each[string](b, selector, "e.textContent"); !slices.Equal(got, want) {
		b.t.Errorf("%s:\n got %q\nwant %q", selector, got, want)
	}
}

func (b *tab) seen() (requests, complaints []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests), slices.Clone(b.complaints)
}

// expectQuiet checks that the tab asked for nothing but the page, and logged nothing.
func (b *tab) expectQuiet(url string) {
	b.t.Helper()
	if requests, complaints := b.seen(); !slices.Equal(slices.Compact(requests), []string{url}) || len(complaints) > 0 {
		b.t.Errorf("requests %q, console %q; want only the page and an empty console", requests, complaints)
	}
}

// In CSS pixels. The paper is A4 less Chromium's margins.
const (
	phoneWidth = 390
	paperWidth = 718
)

func (b *tab) emulateMedium(name string, width int64) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name})
	harness.Must(b.t, err)
	b.do(chromedp.EmulateViewport(width, 800))
}

// expectOnScreen checks that every element is drawn, and can be seen without scrolling sideways.
func (b *tab) expectOnScreen(selector string, width int64) {
	b.t.Helper()
	boxes := b.boxes(selector)
	isOff := func(box screenBox) bool { return box.Width == 0 || box.Right > float64(width) }
	if len(boxes) == 0 || slices.ContainsFunc(boxes, isOff) {
		b.t.Errorf("in %d px, %s is at %v", width, selector, boxes)
	}
}

// screenshot leaves a picture in the directory $KUBELOG_SCREENSHOTS, if that is set.
func (b *tab) screenshot(name string, picture chromedp.Action[[]byte]) {
	b.t.Helper()
	if dir := os.Getenv("KUBELOG_SCREENSHOTS"); dir != "" {
		harness.Must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), inTab(b, picture), 0o644))
	}
}
