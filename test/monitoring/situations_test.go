package monitoring

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A situation is made-up series, and the alerts that they must raise.
type situation struct {
	name string
	// series gives values in promtool's notation, 30 s apart. A series is on cp1 unless it names its instance.
	series map[string]string
	// want has, for each alert that fires at any time, a regular expression that its first text matches.
	want map[string]string
}

const (
	stallSeconds = `kubelog_etcd_write_stall_seconds_total{}`
	downSeconds  = `kubelog_etcd_unavailable_seconds_total{}`
	txns         = `kubelog_etcd_txn_duration_seconds_count{operation="update"}`
	quickTxns    = `kubelog_etcd_txn_duration_seconds_bucket{operation="update",le="%s"}`
	auditStall   = `kubelog_audit_write_stall_seconds_total{}`
	requests     = `kubelog_audit_requests_total{user="greedy",outcome="%s"}`

	// The trouble begins after 16 minutes, so that what was there from the start counts as old.
	always  = "1+0x44"
	briefly = "_x32 1+0x3 stale"
)

// jump is a counter that gains so much at once, when the trouble begins.
func jump(gain float64) string { return fmt.Sprintf("0+0x31 %v+0x12", gain) }

// condition takes the node, the kind and the severity, and then the cause and the subject, where "-" is none.
func condition(fields string) string {
	f := append(strings.Fields(fields), "", "")
	return fmt.Sprintf(`kubelog_condition{instance=%q,condition=%q,severity=%q,cause=%q,subject=%q}`, f[0], f[1], f[2], strings.Trim(f[3], "-"), f[4])
}

func measureSituations() []situation {
	type m = map[string]string
	stalled := m{"KubelogEtcdWriteStall": "Cause: unknown"}
	return []situation{
		{name: "a stall of 5 s is not extrapolated", series: m{stallSeconds: jump(5)}},
		{name: "a stall of 20 s does not page", series: m{stallSeconds: jump(20)}, want: stalled},
		{name: "a stall after a reset counts", series: m{stallSeconds: "50+0x20 0+0x10 6+0x12"}, want: stalled},
		{
			name: "a long stall", series: m{stallSeconds: jump(21)},
			want: m{"KubelogEtcdWriteStall": "stalled for 21.0 s", "KubelogEtcdUnavailable": "On cp1: etcd writes stalled"},
		},
		{
			name: "one slow txn, as Prometheus 3 stores the bound", series: m{txns: jump(1), fmt.Sprintf(quickTxns, "5.0"): jump(0)},
			want: m{"KubelogEtcdUnavailable": "longer than 5 s"},
		},
		{
			name:   "an upgrade respells the bound",
			series: m{txns: "1+1x44", fmt.Sprintf(quickTxns, "5"): "0+1x31 stale", fmt.Sprintf(quickTxns, "5.0"): "_x32 32+1x12"},
		},
		{name: "an election fails a few calls", series: m{`kubelog_etcd_client_errors_total{reason="no_leader"}`: jump(4)}},
		{
			name: "etcd fails calls", series: m{`kubelog_etcd_client_errors_total{reason="timeout"}`: jump(5)},
			want: m{"KubelogEtcdUnavailable": "answered 5 calls"},
		},
		{
			name:   "a planned restart, also after its condition has ended",
			series: m{stallSeconds: jump(40), downSeconds: jump(40), condition("cp1 etcd_stopped info planned_restart etcd"): briefly},
		},
		{
			name: "an outage just after a planned restart",
			series: m{
				downSeconds: jump(90),
				condition("cp1 etcd_stopped info planned_restart etcd"): briefly,
				condition("cp1 etcd_unavailable critical"):              "_x34 1+0x3 stale",
			},
			want: m{"KubelogEtcdUnavailable": "did not answer"},
		},
		{name: "an estimated stall", series: m{auditStall: jump(6)}, want: m{"KubelogEstimatedWriteStall": "probably stalled for 6.0 s"}},
		{name: "an estimated stall with traces on", series: m{auditStall: jump(6), `kubelog_apiserver_traces_state{state="on"}`: always}},
		{name: "writes wait for a webhook", series: m{auditStall: jump(6), condition("cp1 conversion_webhook_failure info webhook w"): briefly}},
		{name: "a burst of bad requests", series: m{fmt.Sprintf(requests, "throttled"): jump(99), fmt.Sprintf(requests, "timeout"): jump(99)}},
		{
			name:   "bad requests go on",
			series: m{fmt.Sprintf(requests, "throttled"): "0+0x31 10+10x12", fmt.Sprintf(requests, "timeout"): "0+0x31 10+10x12"},
			want:   m{"KubelogClientThrottled": "requests of greedy", "KubelogRequestsFailing": "50% of"},
		},
	}
}

func conditionSituations() []situation {
	type m = map[string]string
	one := func(fields, alert, text string) situation {
		return situation{name: fields, series: m{condition(fields): briefly}, want: m{alert: text}}
	}
	slowDisk := condition("cp2 etcd_slow_disk warning disk_slow")
	return []situation{
		one("cp1 etcd_out_of_space critical etcd_quota", "KubelogEtcdOutOfSpace", `\(etcd_quota\)\.`),
		one("cp1 etcd_data_damaged critical etcd_damaged etcd", "KubelogEtcdUnavailable", `\(etcd_damaged\) on cp1`),
		one("cp1 decryption_failed critical encryption", "KubelogProblemSevere", "could not decrypt"),
		one("cp1 a_users_rule warning - vault", "KubelogProblem", "a_users_rule of vault. Cause: unknown"),
		one("cp1 a_users_rule critical credentials", "KubelogProblemSevere", "Cause: refused credentials"),
		one("cp1 unexplained_records warning - novel.go", "KubelogUnexplainedErrors", "from novel.go"),
		one("cp1 leader_election_lost warning - kube-scheduler", "KubelogLeaseLost", "kube-scheduler exited"),
		one("cp1 webhook_failed_closed warning webhook w", "KubelogWebhookFailedClosed", "Webhook w failed"),
		one("cp1 audit_webhook_failed_closed critical webhook w", "KubelogWebhookKeepsFailingClosed", "Webhook w keeps failing"),
		one("cp1 webhook_failed_open info webhook w", "KubelogWebhookFailedOpen", "Webhook w failed"),
		one("cp1 webhook_failed_open warning network w", "KubelogWebhookKeepsFailingOpen", `\(network\) on cp1`),
		{
			name: "a lost lease is logged twice",
			series: m{
				condition("cp1 lease_lost warning - kube-system/kube-scheduler"): briefly,
				condition("cp1 leader_election_lost warning - kube-scheduler"):   "_x32 1+0x5 stale",
			},
			want: m{"KubelogLeaseLost": "kube-system/kube-scheduler"},
		},
		{
			name: "the elections of a rolling restart",
			series: m{
				condition("cp1 etcd_elections warning"):                 "_x32 1+0x12",
				condition("cp2 etcd_stopped info planned_restart etcd"): briefly,
			},
		},
		{
			name:   "what cannot lead to a stall is not blamed",
			series: m{stallSeconds: jump(6), condition("cp1 webhook_slow warning webhook w"): briefly},
			want:   m{"KubelogEtcdWriteStall": "Cause: unknown", "KubelogProblem": "Webhook w held up"},
		},
		{
			name: "one program is not blamed for another",
			series: m{
				condition("cp1 apiserver_stopped critical process_stopped kube-apiserver"): briefly,
				condition("cp1 component_failed warning configuration kube-scheduler"):     briefly,
			},
			want: m{"KubelogProblemSevere": `\(process_stopped\)`, "KubelogProblem": `\(configuration\)`},
		},
		{
			name: "two faults at once are both named",
			series: m{
				condition("cp1 lease_lost warning - l"):                  briefly,
				condition("cp1 webhook_failed_closed warning webhook w"): briefly,
				slowDisk: briefly,
			},
			want: m{"KubelogLeaseLost": "Possible cause.*webhook.*also etcd_slow_disk on cp2", "KubelogEtcdSlowFsync": "Cause", "KubelogWebhookFailedClosed": "Cause"},
		},
		{
			name:   "old trouble is only suspected",
			series: m{stallSeconds: jump(6), slowDisk: always},
			want:   m{"KubelogEtcdWriteStall": `Possible cause.*\(disk_slow\) on cp2`, "KubelogEtcdSlowFsync": "On cp2"},
		},
		{
			name:   "new trouble is blamed before old",
			series: m{stallSeconds: jump(6), slowDisk: always, condition("cp3 etcd_member_cut_off warning network"): briefly},
			want:   m{"KubelogEtcdWriteStall": `Cause: network fault \(network\) on cp3`, "KubelogEtcdSlowFsync": "On cp2", "KubelogProblem": "cut off"},
		},
	}
}

// Each situation is a cluster of its own in one Prometheus, so this also shows that none is blamed for another's trouble.
func TestSituationsRaiseTheirAlerts(t *testing.T) {
	t.Parallel()
	situations := slices.Concat(measureSituations(), conditionSituations())
	scraped := map[string]string{}
	for _, s := range situations {
		for series, values := range s.series {
			labels := fmt.Sprintf("{cluster=%q,", s.name)
			if !strings.Contains(series, "instance=") {
				labels += `instance="cp1",`
			}
			scraped[strings.Replace(series, "{", labels, 1)] = values
		}
	}
	start := time.Unix(0, 0)
	fired := schedule{start: start, end: start.Add(22 * time.Minute), interval: 30 * time.Second}.evaluate(t, scraped)

	everWanted := map[string]bool{}
	for _, s := range situations {
		own := slices.DeleteFunc(slices.Clone(fired), func(f firing) bool { return string(f.labels["cluster"]) != s.name })
		s.check(t, own)
		for alert := range s.want {
			everWanted[alert] = true
		}
	}
	// Those about the exporter itself have promtool tests.
	promtoolTests := string(harness.ReadFile(t, harness.Root(t, "deploy", "prometheus", "tests", "exporter_test.yaml")))
	for _, alert := range shippedAlerts(t) {
		if !everWanted[alert] && !strings.Contains(promtoolTests, "alertname: "+alert+"\n") {
			t.Errorf("no test makes %s fire", alert)
		}
	}
}

func (s situation) check(t *testing.T, fired []firing) {
	first := map[string]firing{}
	for _, f := range fired {
		earlier, isKnown := first[f.name()]
		switch {
		case !isKnown:
			first[f.name()] = f
		case !f.labels.Equal(earlier.labels):
			t.Errorf("%s: %s fires twice, as %s and %s", s.name, f.name(), earlier.labels, f.labels)
			return
		}
	}
	if !slices.Equal(slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(s.want))) {
		t.Errorf("%s: want %v, got:\n%s", s.name, s.want, describe(fired))
		return
	}
	for alert, want := range s.want {
		if text := first[alert].text(); !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s: %s says %q, want %q", s.name, alert, text, want)
		}
	}
}
