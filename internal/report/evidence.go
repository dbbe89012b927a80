package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// evidence gives the sentences under a finding's title. That is about the told conditions, and notes are its others.
func (d *draft) evidence(told, notes []*conditions.Condition) []string {
	lead := told[0]
	var sentences []string
	if len(told) > 1 {
		// Only the first few are shown, and the others counted.
		worst := make([]string, len(told))
		copy(worst, convert(firstOf(told, maxEvidence+1), d.whereAndWhen))
		sentences = append(sentences, "Worst first: "+wording.First(worst, maxEvidence)+".")
	}
	sentences = append(sentences, d.details(lead)...)
	if lead.Excused {
		sentences = append(sentences, "A planned stop or a start explains this.")
	}
	if allRecovered(told) {
		sentences = append(sentences, "It was over at "+d.Clock(spanOf(told).To())+".")
	}
	sentences = append(sentences, d.lastWords(lead)...)
	for _, c := range firstOf(told, 2) {
		sentences = append(sentences, d.quote(proofOf(c)))
	}
	if len(notes) > 0 {
		sentences = append(sentences, "It was also seen, as no more than a note, "+d.whenAll(notes)+".")
	}
	return slices.DeleteFunc(distinct(sentences), func(sentence string) bool { return sentence == "" })
}

// whereAndWhen gives "a.example.com on cp1 from 10:06:34 to 10:06:52 (3 times)".
func (d *draft) whereAndWhen(c *conditions.Condition) string {
	words := d.when(d.shown(c.Interval))
	if c.Node != "" {
		words = "on " + d.redactor.Node(c.Node) + " " + words
	}
	if c.Subject != "" {
		words = d.subjectOf(c) + " " + words
	}
	if count := conditions.Count(c); count > 1 {
		words += " (" + wording.Times(count) + ")"
	}
	return words
}

// proofOf returns the mark whose record shows a condition best: that of its longest event, or else its first.
func proofOf(c *conditions.Condition) *conditions.Mark {
	return slices.MinFunc(c.Marks, func(a, b *conditions.Mark) int {
		return cmp.Or(sorting.TrueFirst(a.Quote().File != "", b.Quote().File != ""), sorting.TrueFirst(!a.Outside, !b.Outside), sorting.TrueFirst(a.Leads, b.Leads), cmp.Compare(b.Longest, a.Longest))
	})
}

// quote gives a record as it was logged.
func (d *draft) quote(mark *conditions.Mark) string {
	q := mark.Quote()
	sentence := d.shownPlace(locationOf(q)) + ": " + d.redactor.Text(q.Text)
	if took := q.Event.Duration(); took > 0 && took == mark.Longest {
		sentence += " (took " + wording.Duration(took) + ")"
	}
	return sentence
}

// lastWords quotes the other trouble that a program logged just before it ended.
func (d *draft) lastWords(exit *conditions.Condition) []string {
	const justBefore = time.Minute
	if !exit.Exit && (exit.Kind.ReportedAs != catalog.Restarts || exit.Cause() == catalog.PlannedRestart) {
		return nil
	}
	at := proofOf(exit).Quote().Event
	before := facts.Interval{Start: at.Start - int64(justBefore), End: at.Start}
	words := filter(d.conditions, func(c *conditions.Condition) bool {
		isOwn := c.Node == exit.Node && c.Component == exit.Component && c.Kind.ReportedAs != catalog.Restarts
		return isOwn && !c.Exit && c.Start < at.Start && c.Near(before, 0)
	})
	slices.SortStableFunc(words, func(a, b *conditions.Condition) int { return cmp.Compare(b.End, a.End) })
	quotes := convert(words, func(c *conditions.Condition) string { return d.quote(proofOf(c)) })
	for _, pattern := range d.report.Unexplained {
		isOwn := pattern.First.File == locationOf(proofOf(exit).Quote()).File && pattern.Severity != parser.Fatal.String()
		if isOwn && intervalOf(pattern.Period).Near(before.Cover(exit.Interval), 0) {
			quotes = append(quotes, d.shownPlace(pattern.First)+": "+d.redactor.Text(pattern.Example))
		}
	}
	return convert(firstOf(quotes, 3), func(quote string) string { return "Just before that, " + quote })
}

// details gives what the report's tables know of a condition's kind.
func (d *draft) details(c *conditions.Condition) []string {
	switch c.Kind.Name {
	case catalog.WriteStall:
		return []string{listed("Traces hold txns on ", regroup(d.txnRows, byName), d.resourceOf)}
	case catalog.SlowEtcdOperations:
		return []string{listed("By resource: ", regroup(d.etcdRows, byName), d.resourceOf)}
	case catalog.SlowRequests:
		return d.slowRequestDetails()
	case catalog.AuditSlowRequests:
		return []string{timeWentOn(d.auditRows.slow), d.users("Users: ", d.auditRows.slow)}
	case catalog.AuditWriteStall:
		return []string{d.users("Writers that waited: ", d.audited.waits.rows())}
	case catalog.ClientLoad:
		return d.stormDetails(c)
	case catalog.AuditThrottled, catalog.ObjectGrowth:
		return []string{d.describeOrigins(c.Subject)}
	case catalog.AuditServerErrors:
		failed := d.audited.failed.rows()
		return []string{listed("By resource: ", regroup(failed, byGroup), d.groupOf), d.users("By user: ", failed)}
	case catalog.WebhookRejecting, catalog.WebhookSkipped, catalog.AuditWebhookRejecting, catalog.AuditWebhookSkipped:
		failed := filter(d.auditRows.webhooks, func(r row) bool { return r.group == c.Subject && r.kind != deniedOutcome })
		return []string{d.users("Whose requests, from the audit log: ", failed)}
	}
	if c.Kind.NamesSubject() {
		return nil
	}
	subjects := filter(d.eventRows, func(r row) bool { return r.group == c.Kind.Name && r.name != "" })
	return []string{listed("It concerns ", regroup(subjects, byUser), func(r row) string { return d.redactor.Subject(r.name) })}
}

// stormDetails says how much of its apiserver a client took, and what that did to the others.
func (d *draft) stormDetails(c *conditions.Condition) []string {
	storm := c.Storm
	if storm == nil {
		// A user's rule has fed the kind.
		return nil
	}
	harm := fmt.Sprintf("It had %.0f requests in flight, and %.0f%% of the apiserver's time. Other users' requests typically took %s",
		storm.InFlight, 100*storm.Share, wording.Duration(storm.Others))
	if storm.Usual > 0 {
		harm += ", against " + wording.Duration(storm.Usual) + " before"
	}
	if storm.Throttled > 0 {
		harm += ", and " + wereCounted(uint64(storm.Throttled), "request") + " throttled"
	}
	if c.Node != "" {
		harm = "On " + d.redactor.Node(c.Node) + ", " + asClause(harm)
	}
	return []string{harm + ".", d.describeOrigins(c.Subject)}
}

func (d *draft) slowRequestDetails() []string {
	if len(d.clientRows) == 0 {
		return nil
	}
	return []string{
		timeWentOn(d.clientRows),
		listed("Clients: ", regroup(d.clientRows, byName), func(r row) string { return d.redactor.Client(r.name) }),
		d.users("Users, from the audit log: ", d.auditRows.slow),
		listed("Some were slow before a trace begins: ", regroup(filter(d.auditRows.slow, isBeforeTrace), byValue), causeOf),
	}
}

// timeWentOn takes rows whose value is a parser.Cause.
func timeWentOn(rows []row) string {
	return listed("Most of the time went on ", regroup(rows, byValue), causeOf)
}

func causeOf(r row) string { return causePhrase(r.value) }

func isBeforeTrace(r row) bool {
	cause := parser.Cause(r.value)
	return cause == parser.CauseQueue || cause == parser.CauseAuthentication || cause == parser.CauseAuthorization
}

func (d *draft) resourceOf(r row) string { return d.redactor.Subject(r.resource().FullName()) }

func (d *draft) groupOf(r row) string { return d.redactor.Subject(r.group) }

// users lists those of rows whose name is a user.
func (d *draft) users(lead string, rows []row) string {
	return listed(lead, regroup(rows, byUser), func(r row) string { return d.redactor.User(r.name) })
}

// listed is a sentence if there are rows.
func listed(lead string, rows []row, name func(row) string) string {
	if len(rows) == 0 {
		return ""
	}
	return lead + listCounts(rows, name) + "."
}
