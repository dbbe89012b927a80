package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// findWebhookFailures makes one finding of each mode and reason: the webhooks
// of one operator fail together, and have one remedy.
func (d *diagnosis) findWebhookFailures() {
	keys := slices.SortedFunc(maps.Keys(d.webhookTracks), func(a, b webhookKey) int {
		byCount := cmp.Compare(d.webhookTracks[b].count, d.webhookTracks[a].count)
		return cmp.Or(byCount, cmp.Compare(a.mode, b.mode), cmp.Compare(a.reason, b.reason))
	})
	for _, k := range keys {
		if reason := catalog.ExplainWebhookReason(string(k.reason)); !reason.Routine {
			d.reportWebhooks(k, reason)
		}
	}
}

// failureMode is how the report treats and words a parser.FailureMode.
type failureMode struct {
	// kind is also the name of its lane.
	kind, adverb, outcome string
	// The severity is atFirst until one webhook's failures go on, as in the alerts.
	atFirst, goingOn Severity
}

func describeMode(mode parser.FailureMode) failureMode {
	if mode == parser.FailClosed {
		return failureMode{kind: failClosedLane, adverb: "closed", outcome: "rejected", atFirst: Warning, goingOn: Critical}
	}
	return failureMode{kind: failOpenLane, adverb: "open", outcome: "not checked by it", atFirst: Info, goingOn: Warning}
}

func (d *diagnosis) reportWebhooks(k webhookKey, reason catalog.WebhookReason) {
	all := &d.webhookTracks[k].stat
	mode := describeMode(k.mode)
	webhooks := ofValue(ofKind(d.webhookRows, string(k.mode)), string(k.reason))
	// Of equals, MinFunc returns the first, which failed most often.
	worst := slices.MinFunc(webhooks, func(a, b row) int {
		return cmp.Or(trueFirst(a.name != other, b.name != other), trueFirst(a.bursts.goOn(), b.bursts.goOn()))
	})
	requests := "those requests were "
	if all.count == 1 {
		requests = "that request was "
	}
	f := &draft{
		Finding: Finding{
			Kind:     mode.kind,
			Severity: mode.atFirst,
			Title: fmt.Sprintf("Webhook %s failed %s because %s; %s%s",
				nameAmong(worst, webhooks), wording.Times(all.count), reason.Title, requests, mode.outcome),
			Evidence: []string{fmt.Sprintf("Failed %s (%s) %s.", mode.adverb, k.reason, d.whenIn(all))},
			NextStep: reason.Advice,
			Location: worst.first.location,
			Lane:     mode.kind,
		},
		rank: catalog.RankDependency,
	}
	if len(webhooks) > 1 {
		f.Evidence = append(f.Evidence, "By webhook: "+listCounts(webhooks, rowName)+".")
	}
	if worst.name != other {
		f.Evidence = append(f.Evidence, wentOn(worst.stat))
	}
	f.Evidence = append(f.Evidence, d.whoseRequests(k.mode, webhooks), d.quote(worst.first))
	f.spells = d.spellsOf(all, func(b burst) (Severity, string) {
		severity, named := judgeWebhooks(b, mode, webhooks)
		return severity, fmt.Sprintf("webhook %s failed because %s (%s %s)",
			named, reason.Title, wereCounted(b.count, "request"), mode.outcome)
	})
	d.add(all, f)
}

// judgeWebhooks returns the severity of one burst, and names the webhooks that failed in it.
func judgeWebhooks(b burst, mode failureMode, webhooks []row) (Severity, string) {
	var failed, goingOn []row
	for _, w := range webhooks {
		own := filter(w.bursts.all, func(own burst) bool { return near(own.Interval, b.Interval, 0) })
		if len(own) > 0 {
			failed = append(failed, w)
		}
		if w.name != other && slices.ContainsFunc(own, burst.goesOn) {
			goingOn = append(goingOn, w)
		}
	}
	if len(goingOn) > 0 {
		return mode.goingOn, nameAmong(goingOn[0], failed)
	}
	if len(failed) == 0 {
		// A row keeps fewer bursts than its track.
		failed = webhooks
	}
	return mode.atFirst, nameAmong(failed[0], failed)
}

// mostFailingWebhook is a sentence if several webhooks failed. Findings are by reason, so it may be in none of their titles.
func (d *diagnosis) mostFailingWebhook() string {
	failures := filter(d.webhookRows, func(r row) bool { return r.name != other && !catalog.ExplainWebhookReason(r.value).Routine })
	webhooks := regroup(failures, byName)
	if len(webhooks) < 2 || webhooks[0].count == webhooks[1].count {
		return ""
	}
	return fmt.Sprintf("Of %s that failed, %s failed most (%s).",
		wording.Count(len(webhooks), "webhook"), webhooks[0].name, wording.Times(webhooks[0].count))
}
