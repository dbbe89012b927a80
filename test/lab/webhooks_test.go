package lab

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	failures = "kubelog_webhook_failures_total"
	denials  = "kubelog_webhook_denials_total"
)

// calls differs for each type and policy, so that a mix-up shows.
func (h hook) calls() float64 {
	calls := 1.0
	if h.mutating {
		calls++
	}
	if h.failClosed {
		calls += 2
	}
	return calls
}

// outcome counts the calls of one webhook.
type outcome struct{ open, closed, denied float64 }

// expected is what the apiserver logs, and so all that the exporter can count.
func (h hook) expected() outcome {
	switch {
	case h.name == denial && h.mutating: // The mutating dispatcher logs no denial,
		return outcome{}
	case h.name == badPatch && h.mutating: // nor a patch that cannot be applied.
		return outcome{}
	case h.name == badCondition && !h.failClosed: // The webhook is skipped in silence.
		return outcome{}
	case h.name == denial:
		return outcome{denied: h.calls()}
	case h.failClosed:
		return outcome{closed: h.calls()}
	default:
		return outcome{open: h.calls()}
	}
}

func (h hook) counted(m harness.Metrics) outcome {
	name := harness.Value(h.webhook())
	return outcome{
		open:   m.Sum(failures, harness.Labels{"webhook": name, "mode": "fail_open"}),
		closed: m.Sum(failures, harness.Labels{"webhook": name, "mode": "fail_closed"}),
		denied: m.Sum(denials, harness.Labels{"webhook": name}),
	}
}

func (h hook) countedByAPIServer(m harness.Metrics) outcome {
	const prefix = "apiserver_admission_webhook_"
	name := harness.Value(h.webhook())
	return outcome{
		open:   m.Sum(prefix+"fail_open_count", harness.Labels{"name": name}),
		closed: m.Sum(prefix+"rejection_count", harness.Labels{"name": name, "error_type": "calling_webhook_error"}),
		denied: m.Sum(prefix+"rejection_count", harness.Labels{"name": name, "error_type": "no_error"}),
	}
}

// explain returns why the apiserver's own count may differ from the logged one, or "".
func (h hook) explain(own outcome) string {
	switch {
	case h.name == denial && h.mutating && own == outcome{denied: h.calls()}:
		return "a mutating webhook's denial is counted but not logged"
	case h.name == badCondition && own == outcome{}:
		return "a failed match condition is logged, but has a counter of its own as no call was made"
	case h.name == hangUp && own == outcome{}:
		return "a call that the client canceled is logged, but newer releases do not count it against the webhook"
	default:
		return ""
	}
}

func (h hook) check(m harness.Metrics) error {
	if got, want := h.counted(m), h.expected(); got != want {
		return fmt.Errorf("%s: counted %+v, want %+v", h.webhook(), got, want)
	}
	for reason := range m.Select(failures, harness.Labels{"webhook": harness.Value(h.webhook())}).SumBy(failures, "reason") {
		// Whether a hung dial's error names the dial depends on which of two timers fires first.
		if reason != string(h.reason) && (h.name != hungDial || reason != "timeout") {
			return fmt.Errorf("%s: the reason is %s, want %s", h.webhook(), reason, h.reason)
		}
	}
	return nil
}

func (l *lab) testWebhookFaults(t *testing.T) {
	servers := newWebhookServers(t)
	var hooks []hook
	for _, f := range servers.faults() {
		if f.name == badCondition && l.minor < 28 {
			t.Log("no match conditions before 1.28")
			continue
		}
		hooks = append(hooks, hook{f, false, false}, hook{f, false, true}, hook{f, true, false}, hook{f, true, true})
	}
	l.createService(t, emptyService, `"ports": [{"port": 443}]`)
	l.createService(t, externalService, `"type": "ExternalName", "externalName": "localhost"`)
	l.register(t, servers.ca, "faults", hooks)
	before := l.settled(t)

	var requests sync.WaitGroup
	for i, h := range hooks {
		for call := range int(h.calls()) {
			requests.Go(func() {
				name := fmt.Sprintf("call-%d-%d", i, call)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				servers.hangUps.Store(name, cancel)
				if _, err := l.apiserver.Do(ctx, h.request(name)); err != nil && h.name != hangUp {
					t.Errorf("%s: %v", h.webhook(), err)
				}
			})
		}
		if i == len(hooks)/2 {
			l.rotateLogs()
		}
	}
	requests.Wait()

	// The calls whose client hung up may still be running.
	checkAll := func(m harness.Metrics) (err error) {
		for _, h := range hooks {
			err = errors.Join(err, h.check(m))
		}
		return err
	}
	l.exporter.WaitForScrape(t, "every fault to be counted", checkAll)
	grown, own := change{before, l.settled(t)}, l.apiserver.Scrape(t)
	harness.Must(t, checkAll(grown.after))

	var total float64
	for _, h := range hooks {
		counted := h.counted(grown.after)
		total += counted.open + counted.closed + counted.denied
		if own := h.countedByAPIServer(own); own != counted {
			why := h.explain(own)
			t.Logf("%s: the exporter has %+v and the apiserver %+v: %s", h.webhook(), counted, own, why)
			if why == "" {
				t.Error("that difference is unexplained")
			}
		}
	}
	t.Logf("%d webhooks, %g failures and denials", len(hooks), total)
	if all := grown.of(failures, nil) + grown.of(denials, nil); all != total {
		t.Errorf("%g failures and denials were counted, but only %g for the webhooks that were called: %v", all, total, grown.after.SumBy(failures, "webhook"))
	}
}

func (l *lab) rotateLogs() {
	for _, log := range l.logs {
		log.Rotate()
	}
}
