package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// A user's lists are heavy if there are heavyListCount of them, they took
// heavyListTime in all, and that is more than all other users' lists took.
const (
	heavyListCount = 5
	heavyListTime  = 2 * time.Second
)

// findEstimatedStall stands in for findStalls where the measured stall shows less.
func (d *diagnosis) findEstimatedStall() {
	stall := d.summary.AuditStall
	window, stalled := fullestWindow(stall.Intervals)
	// An estimate is never critical, as in the alerts.
	severity := min(stallSeverity(stalled, 0), Warning)
	isMeasured := d.tracesAlwaysOn() || len(d.stalls.episodes) > 0 && d.stalls.severity >= severity
	if stalled == 0 || isMeasured {
		return
	}
	waits := d.audited.waitTrack
	longest := waits.slowest
	spells := d.spellsOf(&waits.stat, func(b burst) (Severity, string) {
		var stalled time.Duration
		for _, in := range stall.Intervals {
			stalled += max(0, in.Overlap(b.Interval))
		}
		return Info, "writes probably stalled for " + wording.Duration(stalled)
	})
	above := windowsAbove(stall.Intervals, catalog.StallWarning)
	for i := range spells {
		if slices.ContainsFunc(above, func(window facts.Interval) bool { return near(window, spells[i].Interval, 0) }) {
			spells[i].severity = Warning
		}
	}
	d.add(&waits.stat, &draft{
		Finding: Finding{
			Kind:     "audit_write_stall",
			Severity: severity,
			Title: fmt.Sprintf("etcd writes probably stalled for %s, most of all from %s%s",
				wording.Duration(stall.Total), d.clockOf(window), cutByWindow(stall)),
			Evidence: []string{
				"This is an estimate: the time of writes in the audit log that no latency annotation explains. " +
					"A slow conversion webhook, KMS plugin or aggregated API looks the same.",
				fmt.Sprintf("The longest wait was %s (%s).", wording.Duration(longest.took), d.Where(longest.location)),
				"Writers that waited: " + listCounts(d.audited.waits.rows(), rowName) + ".",
			},
			NextStep: "Look at etcd's own log of the same time for slow fsyncs and elections, " +
				"and at the network between etcd and the apiserver.",
			Location: longest.location,
		},
		rank:      catalog.RankStorage,
		order:     catalog.RankEtcd.Order(),
		spells:    spells,
		laneLabel: "Estimated write stalls",
		cells:     waits.series.cells,
		periods:   &stall,
	})
}

func (d *diagnosis) tracesAlwaysOn() bool {
	_, off := d.runsWith(facts.TracesOff)
	_, unknown := d.runsWith(facts.TracesUnknown)
	// Of several apiservers, the logs may hold the audit log of one and the traces of another.
	return !off && !unknown && len(d.logsOf(parser.APIServer)) >= len(d.logsOf(parser.Audit))
}

// findAuditedSlowRequests adds to the finding of the traces, if there is one, since they are the same requests.
func (d *diagnosis) findAuditedSlowRequests() {
	slow := d.audited.slowTrack
	if slow.count == 0 {
		return
	}
	byCause := regroup(d.auditRows.slow, byValue)
	shares := wording.And(convert(mostFrequentFirst(byCause), func(r row) string {
		return auditedCausePhrase(parser.Cause(r.value)) + " for " + wording.Count(r.count, "request")
	}))
	users := "Users: " + listUsers(d.auditRows.slow) + "."
	if traced := d.draftsOfKind(slowRequestsKind); len(traced) > 0 {
		count := "The audit log has " + wording.Count(slow.count, "slow request") + ". "
		traced[0].Evidence = append(traced[0].Evidence, count+users)
		if early := filter(byCause, isBeforeTrace); len(early) > 0 {
			phrase := func(r row) string { return auditedCausePhrase(parser.Cause(r.value)) }
			traced[0].Evidence = append(traced[0].Evidence, "Some were slow before a trace begins: "+listCounts(early, phrase)+".")
		}
		return
	}

	slowest := d.audited.callers.sorted()[0]
	d.add(&slow.stat, &draft{
		Finding: Finding{
			Kind:     "audit_slow_requests",
			Severity: d.slowSeverity(slow.slowest.took),
			Title:    "The audit log has " + wording.Count(slow.count, "slow request") + d.slowestTook(&slow.stat),
			Evidence: []string{
				"Most of the time went on " + shares + ".",
				users,
				fmt.Sprintf("The slowest was %s (%s).", slowest.text, d.Where(slowest.location)),
			},
			NextStep: d.auditedCauseNextStep(parser.Cause(byCause[0].value)),
			Location: slowest.location,
			Lane:     requestLane,
		},
		rank:   catalog.RankClient,
		spells: d.slowSpells(slow, "request"),
	})
}

// slowRequestCells draws each slow request once: from its trace if there are any, and otherwise from its audit event.
func (d *diagnosis) slowRequestCells() []cell {
	if d.requestTrack.count > 0 {
		return d.requestTrack.series.cells
	}
	return d.audited.slowTrack.series.cells
}

func isBeforeTrace(r row) bool {
	cause := parser.Cause(r.value)
	return cause == parser.CauseQueue || cause == parser.CauseAuthentication || cause == parser.CauseAuthorization
}

func auditedCausePhrase(cause parser.Cause) string {
	switch cause {
	case parser.CauseQueue:
		return "waiting in a priority and fairness queue"
	case parser.CauseAuthentication, parser.CauseAuthorization:
		return string(cause)
	case parser.CauseUnknown:
		return "an unknown cause"
	case parser.CauseOther:
		return "work that no annotation explains"
	default:
		return causePhrase(cause)
	}
}

func (d *diagnosis) auditedCauseNextStep(cause parser.Cause) string {
	switch cause {
	case parser.CauseQueue:
		return "Their priority level was full. `apiserver_flowcontrol_current_executing_seats` shows which one; " +
			"look for the user that took the most time then."
	case parser.CauseAuthentication:
		return "Check the token webhook or OIDC provider that the apiserver asks."
	case parser.CauseAuthorization:
		return "Check the authorization webhook that the apiserver asks."
	case parser.CauseWebhook:
		return "The audit log does not name a slow webhook; `apiserver_admission_webhook_admission_duration_seconds` does."
	case parser.CauseUnknown:
		return "If every user's requests were slow at once, look at etcd. If only writes were, look at the webhooks too."
	default:
		return d.causeNextStep(cause)
	}
}

func (d *diagnosis) findHeavyLists() {
	lists := ofValue(d.auditRows.activities, "list")
	listers := namedUsers(lists)
	if len(listers) == 0 {
		return
	}
	top := listers[0]
	took := time.Duration(top.micros) * time.Microsecond
	share := 100 * top.micros / max(sum(lists).micros, 1)
	if top.count < heavyListCount || took < heavyListTime || share <= 50 {
		return
	}
	own := filter(lists, func(r row) bool { return r.name == top.name })
	d.add(top.stat, &draft{
		Finding: Finding{
			Kind:     "audit_heavy_lists",
			Severity: Info,
			Title: fmt.Sprintf("%s made %s that took %s, %d%% of the time spent on lists",
				top.name, wording.Count(top.count, "list"), wording.Duration(took), share),
			Evidence: []string{
				"It listed " + listCounts(own, rowGroup) + " " + d.when(top.span) + ".",
				fmt.Sprintf("The slowest took %s (%s).", wording.Duration(top.slowest.took), d.Where(top.slowest.location)),
				d.describeOrigins(top.name),
			},
			NextStep: "Unless etcd was slow for everyone then, have that client list with a limit and selectors, or use an informer.",
			Location: top.slowest.location,
		},
		rank: catalog.RankClient,
	})
}
