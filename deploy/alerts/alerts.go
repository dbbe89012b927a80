package main

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// alert says which kinds of trouble an alert stands for. The alerts about the exporter itself are only in the template.
type alert struct {
	Name     string
	Severity catalog.Severity
	// Measured are taken from counters, so that users can tune their thresholds. Selected are taken from the gauge.
	Measured, Selected kinds
	// Others is set for an alert that takes all that is left, users' rules too. It holds what other alerts take.
	Others kinds
	// Clusterwide is set if the alert has no instance.
	Clusterwide bool
}

// Kinds returns all that the alert stands for.
func (a alert) Kinds() kinds { return slices.Concat(a.Measured, a.Selected) }

// alerts returns the pages and then the warnings, each from cause to symptom. An alert mutes only later ones.
func (g *generator) alerts() []alert {
	stall := g.kinds(catalog.WriteStall)
	outage := g.kinds(catalog.EtcdUnavailable, catalog.WriteStall, "etcd_calls_failing")
	rejecting := g.kinds(catalog.WebhookRejecting, catalog.AuditWebhookRejecting)
	skipped := g.kinds(catalog.WebhookSkipped, catalog.AuditWebhookSkipped)
	quota := g.all().reaching(catalog.Critical).Causing(catalog.QuotaCause)
	slowDisk := g.all().Causing("disk_slow")
	// What is critical from its first record and stops etcd is part of the outage, so that both are one page.
	stopsEtcd := g.causesOf(stall).without(quota).where(func(kind *catalog.Kind) bool { return kind.Severity == catalog.Critical })

	alerts := []alert{
		{Name: "KubelogEtcdOutOfSpace", Severity: catalog.Critical, Selected: quota},
		{Name: "KubelogEtcdUnavailable", Severity: catalog.Critical, Measured: outage, Selected: slices.Concat(stopsEtcd, g.kinds(catalog.NoLeader))},
		{Name: "KubelogWebhookKeepsFailingClosed", Severity: catalog.Critical, Selected: rejecting, Clusterwide: true},
		{Name: "KubelogProblemSevere", Severity: catalog.Critical},
		{Name: "KubelogWebhookFailedClosed", Severity: catalog.Warning, Selected: rejecting, Clusterwide: true},
		{Name: "KubelogWebhookKeepsFailingOpen", Severity: catalog.Warning, Selected: skipped, Clusterwide: true},
		{Name: "KubelogEtcdSlowFsync", Severity: catalog.Warning, Selected: slowDisk},
		{Name: "KubelogEtcdWriteStall", Severity: catalog.Warning, Measured: stall},
		{Name: "KubelogEstimatedWriteStall", Severity: catalog.Warning, Measured: g.kinds(catalog.AuditWriteStall)},
		{Name: "KubelogLeaseLost", Severity: catalog.Warning, Selected: g.kinds(catalog.LeaseLost, "leader_election_lost")},
		{Name: "KubelogProblem", Severity: catalog.Warning},
		{Name: "KubelogClientThrottled", Severity: catalog.Warning, Measured: g.kinds(catalog.AuditThrottled)},
		{Name: "KubelogRequestsFailing", Severity: catalog.Warning, Measured: g.kinds(catalog.AuditServerErrors)},
		{Name: "KubelogUnexplainedErrors", Severity: catalog.Warning, Selected: g.kinds(catalog.UnexplainedRecords)},
		{Name: "KubelogWebhookFailedOpen", Severity: catalog.Info, Selected: skipped, Clusterwide: true},
	}
	taken := map[catalog.Severity]kinds{}
	for _, a := range alerts {
		taken[a.Severity] = append(taken[a.Severity], a.Kinds()...)
	}
	for i, a := range alerts {
		if len(a.Kinds()) == 0 {
			alerts[i].Others = taken[a.Severity]
			alerts[i].Selected = g.all().reaching(a.Severity).without(taken[a.Severity])
		}
	}
	return alerts
}

func (g *generator) alert(name string) alert {
	alerts := g.alerts()
	return alerts[slices.IndexFunc(alerts, func(a alert) bool { return a.Name == name })]
}

// successors maps each alert that an earlier release had to the one that now covers it.
func successors() map[string]string {
	return map[string]string{
		"KubelogEtcdDown":                 "KubelogEtcdUnavailable",
		"KubelogEtcdUnreachable":          "KubelogEtcdUnavailable",
		"KubelogEtcdWriteStallSevere":     "KubelogEtcdUnavailable",
		"KubelogEtcdTxnVerySlow":          "KubelogEtcdUnavailable",
		"KubelogProblemGoesOnSevere":      "KubelogProblemSevere",
		"KubelogProblemGoesOn":            "KubelogProblem",
		"KubelogCrashLoop":                "KubelogProblem",
		"KubelogClientCertificateExpired": "KubelogProblem",
	}
}
