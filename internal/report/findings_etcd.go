package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/stall"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (a *analysis) signals(kind string, values ...string) []row {
	return pick(a.rows[signalTable], kind, values...)
}

func (a *analysis) findOutOfSpace() {
	refused := a.signals(etcdClientError, "no_space")
	all := sum(append(a.signals(etcdServerEvent, "quota_exceeded"), refused...))
	if all.count == 0 {
		return
	}
	a.report(all, Finding{
		Kind: "etcd_out_of_space", Severity: Critical,
		Title:    "etcd's database was over its quota " + a.when(all.span) + ", which stops writes",
		Evidence: []string{either(len(refused) > 0, "etcd refused "+wording.Count(sum(refused).count, "call")+" from the apiserver.", ""), a.quote(all)},
		NextStep: "Compact, run `etcdctl defrag` on one member at a time, then `etcdctl alarm disarm`. Find which resource grew with `apiserver_storage_objects`.",
	})
}

func (a *analysis) findSlowDisk() {
	s := &a.fsyncs
	if s.count == 0 {
		return
	}
	a.report(s, Finding{
		Kind: "etcd_slow_disk", Severity: Warning, Location: s.slowest.location(),
		Title: fmt.Sprintf("etcd's disk was slow: %s took %s%s %s", wording.Count(s.count, "fsync"), either(s.count > 1, "up to ", ""), wording.Duration(s.longest), a.when(s.span)),
		Evidence: []string{
			fmt.Sprintf("etcd logs only fsyncs above 1 s; a healthy one takes under 10 ms. The slowest is at %s.", a.Where(s.slowest.location())),
			a.duringStall(s.span),
		},
		NextStep: "Check the disk's latency and IOPS limit, and what else wrote to it then (image pulls, backups, logs). etcd needs a fast disk of its own.",
	})
}

// explanation puts one value of a closed set into words.
type explanation struct {
	value    string
	severity Severity
	phrase   string
	nextStep string
}

// etcdErrors are in order of importance. no_space is a finding of its own.
var etcdErrors = []explanation{
	{"no_leader", Critical, "etcd had no leader", "Check that a majority of etcd members are up and can reach each other."},
	{"timeout", Critical, "etcd timed out", "etcd times out when it has no quorum or its disk stalls. Check every member's health and log."},
	{"unavailable", Info, "etcd could not be reached", "This is normal while etcd restarts. Otherwise check that it runs, and the apiserver's `--etcd-servers` and client certificate."},
	{"too_many_requests", Warning, "etcd was overloaded", "etcd's applies fell behind its commits. Look for the client that writes most, and for slow applies."},
	{"too_large", Info, "the request was too large", "An object is above etcd's size limit, 1.5 MiB by default. Find the client that writes it."},
	{"leader_changed", Info, "the leader changed", "The apiserver retries reads that an election interrupts. Look into it if elections are frequent."},
	{"deadline_exceeded", Info, "the caller's deadline passed", "Either etcd was slow or a client's timeout is short. Compare with etcd's log of the same time."},
	{other, Info, "of another error", "Read the error at that line, and etcd's log of the same time."},
}

func isRoutineEtcdError(reason string) bool { return reason == "canceled" || reason == "compacted" }

// explain reports the signals of a kind in one finding, which takes its
// severity, quotation and next step from the worst of them.
func (a *analysis) explain(kind string, explanations []explanation, severity func(explanation, *stat) Severity, f Finding, title func(all *stat, why string) string) {
	var all stat
	var worst *stat
	var why string
	var parts []string
	for _, e := range explanations {
		s := sum(a.signals(kind, e.value))
		if s.count == 0 {
			continue
		}
		all.merge(s)
		parts = append(parts, wording.Number(s.count)+either(len(parts) == 0, " failed", "")+" because "+e.phrase)
		if level := severity(e, s); level > f.Severity {
			f.Severity, f.NextStep, f.Location, worst, why = level, e.nextStep, s.first.location(), s, e.phrase
		}
	}
	if worst == nil {
		return
	}
	why = " because " + why
	if len(parts) > 1 {
		f.Evidence, why = []string{"Of these, " + wording.And(parts) + "."}, ", "+wording.Number(worst.count)+why
	}
	f.Title = title(&all, why)
	f.Evidence = append(f.Evidence, a.duringStall(all.span), wentOn(worst), a.quote(worst))
	a.report(&all, f)
}

func (a *analysis) findEtcdErrors() {
	severity := func(e explanation, s *stat) Severity {
		return either(e.value == "unavailable" && s.lasted() > time.Minute, Critical, e.severity)
	}
	a.explain(etcdClientError, etcdErrors, severity, Finding{Kind: "etcd_client_errors"}, func(all *stat, why string) string {
		return fmt.Sprintf("%s to etcd failed %s%s", wording.Count(all.count, "call"), a.when(all.span), why)
	})
}

// slowSeverity is for slow work that no alert covers. Where writes stalled, it is only a symptom.
func (a *analysis) slowSeverity(s *stat) Severity {
	const verySlow = 10 * time.Second
	return either(s.longest > verySlow && a.stallSeverity() < Warning, Warning, Info)
}

// findSlowEtcd is about what stalls leave out. etcd warns from 100 ms, which a healthy member often takes.
func (a *analysis) findSlowEtcd() {
	requests := slices.DeleteFunc(pick(a.rows[etcdTable], EtcdRequest), func(r row) bool { return r.value == string(parser.OpTxn) })
	rows, noun := requests, "request"
	if sum(rows).longest < stall.Threshold {
		// The line of an apply is all that etcd 3.4 writes.
		rows, noun = pick(a.rows[etcdTable], EtcdApply), "operation"
	} else if len(pick(rows, EtcdRequest, string(parser.OpRange))) == len(rows) {
		noun = "read"
	}
	all, waits := sum(rows), sum(a.signals(etcdServerEvent, "slow_read_index"))
	f := Finding{
		Kind: "etcd_slow_operations", Severity: a.slowSeverity(all),
		NextStep: "If one resource stands out, look for a client that lists it often or without a limit. If all are slow at once, look at etcd's disk, CPU and leader.",
	}
	waited := "etcd warned " + wording.Times(waits.count) + " that a read was waiting for the leader's confirmation"
	switch {
	case all.longest >= stall.Threshold:
		f.Location = all.slowest.location()
		f.Title = "etcd logged " + wording.Count(all.count, "slow "+noun) + a.slowestTook(all)
		f.Evidence = []string{
			fmt.Sprintf("By resource: %s. The slowest is at %s.", listCounts(regroup(rows, byName), rowResource), a.Where(f.Location)),
			either(waits.count > 0, waited+".", ""),
		}
		a.report(all, f)
	case waits.count > 0:
		f.Title, f.Evidence = waited+", "+a.when(waits.span), []string{a.quote(waits)}
		f.NextStep = "Check the leader's disk, and the network between the members."
		a.report(waits, f)
	}
}

func (a *analysis) findLateHeartbeats() {
	if s := sum(a.signals(etcdServerEvent, "late_heartbeat")); s.count > 0 {
		a.report(s, Finding{
			Kind: "etcd_late_heartbeats", Severity: lastingSeverity(s, Info),
			Title:    fmt.Sprintf("etcd's leader sent %s late %s", wording.Count(s.count, "heartbeat"), a.when(s.span)),
			Evidence: []string{"Each follower counts once; the first is at " + a.Where(s.first.location()) + ".", a.duringStall(s.span), wentOn(s)},
			NextStep: "Late heartbeats lead to elections. Check the leader's disk and CPU.",
		})
	}
}
