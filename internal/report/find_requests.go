package report

import (
	"fmt"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const slowRequestsKind = "slow_requests"

func (d *diagnosis) findSlowRequests() {
	all := &d.requestTrack.stat
	if all.count == 0 {
		return
	}
	// The rows are ordered by their total time, so the first cause is the one that cost most.
	byCause := regroup(d.clientRows, byValue)
	cause := parser.Cause(byCause[0].value)
	shares := convert(mostFrequentFirst(byCause), func(r row) string {
		return causePhrase(parser.Cause(r.value)) + " for " + wording.Count(r.count, "request")
	})
	slowest := d.report.SlowestRequests[0]
	evidence := []string{
		"Most of the time went on " + wording.And(shares) + ".",
		"Clients: " + listCounts(regroup(d.clientRows, byName), rowName) + ".",
		fmt.Sprintf("The slowest was %s by %s (%s).", slowest.Title(), slowest.Request.Sender(), d.Where(slowest.Location)),
	}
	nextStep := d.causeNextStep(cause)
	if suspect, found := d.suspectClient(cause); found {
		share := 100 * suspect.micros / byCause[0].micros
		evidence = append(evidence, fmt.Sprintf("The likely source is the client %s: its requests took %d%% of the time that went on %s.",
			suspect.name, share, causePhrase(cause)))
		nextStep = "Start with that client. Have it list with a limit and selectors, or use an informer. " + nextStep
	}
	d.add(all, &draft{
		Finding: Finding{
			Kind:     slowRequestsKind,
			Severity: d.slowSeverity(all.slowest.took),
			Title:    "The apiserver traced " + wording.Count(all.count, "slow request") + d.slowestTook(all),
			Evidence: evidence,
			NextStep: nextStep,
			Location: slowest.Location,
			Lane:     requestLane,
		},
		rank:   catalog.RankClient,
		spells: d.slowSpells(d.requestTrack, "request"),
	})
}

// suspectClient returns the client behind most of a cause, if slow requests
// are mostly lists and no stall explains them. A list is as slow as it is large.
func (d *diagnosis) suspectClient(cause parser.Cause) (suspect row, found bool) {
	clientsChoose := cause == parser.CauseStorageRead || cause == parser.CauseResponse || cause == parser.CauseOther
	mostlyLists := 2*sum(ofValue(d.requests.rows(), "list")).micros > d.requestTrack.micros
	if !clientsChoose || !mostlyLists || d.stalls.severity >= Warning {
		return row{}, false
	}
	clients := ofValue(d.clientRows, string(cause))
	top := clients[0]
	return top, top.name != other && top.name != parser.Unknown && 2*top.micros > sum(clients).micros
}

func causePhrase(cause parser.Cause) string {
	switch cause {
	case parser.CauseEtcdWrite:
		return "writing to etcd"
	case parser.CauseStorageRead:
		return "reading from storage"
	case parser.CauseWebhook:
		return "calling webhooks"
	case parser.CauseStorageDelete:
		return "deleting from storage"
	case parser.CauseResponse:
		return "sending the response"
	default:
		return "steps that the trace does not explain"
	}
}

func (d *diagnosis) causeNextStep(cause parser.Cause) string {
	switch cause {
	case parser.CauseEtcdWrite:
		return "These requests waited for etcd, so look at its disk and leader before their clients."
	case parser.CauseStorageRead:
		return "Reads wait whenever etcd does. If no write was slow then, look for large lists without a limit from the top clients."
	case parser.CauseWebhook:
		return "The steps of the slowest requests name the webhook. Narrow its rules, or give it more CPU or replicas."
	case parser.CauseStorageDelete:
		return "Deletes wait for etcd, and a delete of a collection for each of its objects. Look at etcd and at the clients."
	case parser.CauseResponse:
		return "The responses were large or their clients read slowly. Have them use paging, selectors or a watch."
	default:
	}
	if slices.ContainsFunc(d.logsOf(parser.APIServer), func(p *facts.Process) bool { return p.IsOlderThan(1, 26) }) {
		return "Before Kubernetes 1.26, etcd and webhook calls are traces of their own, so compare with the slow txns. " +
			"Otherwise check the apiserver's CPU and memory."
	}
	return "Look for large lists from the top clients, and check the apiserver's CPU and memory."
}
