package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// klog gives a record of 10:00 on the day of the fixtures, so many seconds on.
func klog(level string, second int, caller, message string) string {
	return fmt.Sprintf("%s1225 10:%02d:%02d.000000       1 %s:1] %s\n", level, second/60, second%60, caller, message)
}

// zap gives a record of etcd, timed as for klog. attributes start with a comma.
func zap(level string, second int, message, attributes string) string {
	const layout = `{"level":%q,"ts":"2026-12-25T10:%02d:%02d.000000Z","caller":"etcdserver/server.go:1","msg":%q%s}` + "\n"
	return fmt.Sprintf(layout, level, second/60, second%60, message, attributes)
}

func parse(t *testing.T, logs *reporttest.Logs, name string, records ...string) *reporttest.Logs {
	t.Helper()
	return logs.Parse(t, name, strings.NewReader(strings.Join(records, "")))
}

func etcdStart(second int, name, id string) string {
	return zap("info", second, "starting an etcd server", `,"etcd-version":"3.6.5","name":"`+name+`"`) +
		zap("info", second, "starting etcd server", `,"local-member-id":"`+strings.Repeat(id, 8)+`"`)
}

func campaign(from, to int) string {
	var records string
	for second := from; second <= to; second += 2 {
		records += zap("info", second, "a1 is starting a new election at term 7", "")
	}
	return records
}

func TestAUsersRuleMakesAFinding(t *testing.T) {
	rules, err := catalog.Parse(catalog.File{Name: "rules.yaml", Text: []byte(`
rules:
  - name: vault_check_failed
    starts_with: Vault check failed
    pattern: 'for (?P<provider>\S+)'
    severity: warning
    title: Vault does not answer
    advice: Check the plugin's pod.
    metric: {name: vault_check_seconds, labels: [provider], observe: took}
  - name: bare
    starts_with: Something else
  - name: harmless
    starts_with: All is well
    severity: routine
`)})
	if err != nil {
		t.Fatal(err)
	}
	r := parse(t, reporttest.New(facts.Options{Catalog: rules}), "kube-apiserver.log",
		klog("E", 0, "vault.go", `"Vault check failed for east" took="1.5s"`),
		klog("E", 9, "vault.go", `"Vault check failed for east" took="2.5s"`),
		klog("W", 10, "x.go", "Something else"),
		klog("E", 11, "x.go", "All is well"),
	).Report()
	expectAll(t, "findings", verdicts(r), "warning vault_check_failed", "info bare")
	f := r.Findings[0]
	expect(t, "title", f.Title, "Vault does not answer (twice), from 10:00:00 to 10:00:09")
	expect(t, "advice", f.NextStep, "Check the plugin's pod.")
	expectAll(t, "evidence", f.Evidence,
		"It concerns east (twice).", "kube-apiserver.log:1: Vault check failed for east")
	expect(t, "its lane", laneOf(t, r, f.Lane).Marks[0].Events[0].Message, "Vault check failed for east")
	expectText(t, r.Incidents[0].Title, "Cause unknown. Vault does not answer")
	expect(t, "a rule with no title", r.Findings[1].Title, "Records matched the rule bare, at 10:00:10")
	expect(t, "unexplained", r.Totals.Unexplained, 0)
}

func TestAnExitQuotesItsCauseUnlessItWasAskedFor(t *testing.T) {
	failed := klog("E", 5, "run.go", `"command failed" err="port 10259 is taken"`)
	r := parse(t, newLogs(), "kube-scheduler.log", failed).Report()
	expectAll(t, "a failure", verdicts(r), "warning component_failed")
	expectText(t, r.Findings[0].Title, "kube-scheduler failed", "port 10259 is taken")
	expectText(t, r.Incidents[0].Title, "port 10259 is taken")

	asked := klog("I", 4, "server.go", "Requested to terminate, exiting")
	expectAll(t, "a stop", verdicts(parse(t, newLogs(), "kube-scheduler.log", asked, failed).Report()))
}

func TestALostLeaseAndTheExitAfterItAreOneFinding(t *testing.T) {
	r := parse(t, newLogs(), "kube-scheduler.log",
		klog("I", 0, "leaderelection.go", "failed to renew lease kube-system/kube-scheduler: context deadline exceeded"),
		klog("E", 5, "server.go", `"Leaderelection lost"`),
	).Report()
	expectAll(t, "findings", verdicts(r), "warning lease_lost")
}

func TestAnApiserverThatNeverReachesEtcdBlamesTheConnection(t *testing.T) {
	const dial = `[core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379", }. ` +
		`Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused"`
	r := parse(t, newLogs(), "kube-apiserver.log",
		klog("W", 1, "logging.go", dial),
		klog("W", 17, "logging.go", dial),
		klog("E", 20, "run.go", `"command failed" err="context deadline exceeded"`),
	).Report()
	expect(t, "severity", r.Severity, report.Critical)
	expectText(t, strings.Join(r.Findings[0].Evidence, "\n"), "Just before that, kube-apiserver.log:1", "connection refused")
	expectText(t, r.Incidents[0].Title, "Cause: stopped program. The apiserver's connections to etcd at 127.0.0.1:2379 were refused")
}

func TestAClientThatNeverReachesTheApiserverIsNotTheCause(t *testing.T) {
	const failure = `"command failed" err="unable to load configmap based request-header-client-ca-file: Get \"https://127.0.0.1:7445/api\": %s"`
	r := parse(t, newLogs(), "kube-scheduler.log", klog("E", 5, "run.go", fmt.Sprintf(failure, "EOF"))).Report()
	expectAll(t, "findings", verdicts(r), "warning apiserver_unreachable_at_start")
	expect(t, "cause", r.Incidents[0].Origin.Cause, catalog.UnknownCause)
	expectText(t, r.Incidents[0].NextStep, "the apiserver's log would tell more")

	r = parse(t, newLogs(), "kube-scheduler.log", klog("E", 5, "run.go", fmt.Sprintf(failure, "configmaps is forbidden: no"))).Report()
	expectAll(t, "without the permission", verdicts(r), "warning component_failed")
}

func TestAProgramThatStaysDownIsSaidTo(t *testing.T) {
	logs := parse(t, newLogs(), "kube-apiserver.log", klog("I", 0, "server.go", "Version: v1.34.3"), klog("E", 10, "run.go", `"command failed" err="boom"`))
	parse(t, logs, "etcd.log", etcdStart(0, "cp1", "a1"), zap("info", 250, "compact tree index", ""))
	expectText(t, findingOf(t, logs.Report(), catalog.Restarts).Title, "kube-apiserver was down", "the logs show no later start")

	parse(t, logs, "kube-apiserver.log", klog("I", 240, "server.go", "Version: v1.34.3"))
	expectNoText(t, prose(logs.Report()), "no later start")
}

// k3s waits for its etcd to have a quorum, so systemd ends it every 90 seconds.
func TestStartsThatTimeOutWithoutAQuorumBlameThePeer(t *testing.T) {
	const starts, period = 20, 95
	var journal []string
	add := func(second int, program, text string) {
		journal = append(journal, fmt.Sprintf("Dec 25 10:%02d:%02d cp1 %s: %s\n", second/60, second%60, program, strings.TrimSpace(text)))
	}
	k3s := func(second int, message string) {
		add(second, "k3s[7]", fmt.Sprintf(`time="2026-12-25T10:%02d:%02dZ" level=info msg=%q`, second/60, second%60, message))
	}
	for n := range starts {
		began := n * period
		k3s(began, "Starting k3s v1.31.8+k3s1 (0123abcd)")
		add(began+1, "k3s[7]", zap("info", began+1, "starting an etcd server", `,"etcd-version":"3.5.21"`))
		for second := began + 5; second < began+90; second += 5 {
			add(second, "k3s[7]", zap("warn", second, "prober detected unhealthy status", `,"remote-peer-id":"b2","error":"dial tcp 10.0.0.2:2380: connect: connection refused"`))
			add(second, "k3s[7]", campaign(second, second))
			k3s(second, "Failed to test etcd connection: context deadline exceeded")
			k3s(second, "Waiting for API server to become available")
		}
		add(began+90, "systemd[1]", "k3s.service: start operation timed out. Terminating.")
		if n == starts/2 {
			k3s(began+90, "ETCD server is now running")
		}
	}
	r := parse(t, newLogs(), "k3s.log", journal...).Report()
	expect(t, "incidents", len(r.Incidents), 1)
	expect(t, "origin", r.Incidents[0].Kinds[0], catalog.PeerUnreachable)
	expectText(t, findingOf(t, r, "start_timed_out").Title, "(20 times)")
}

func TestTheTemporaryEtcdOfRKE2IsNoMember(t *testing.T) {
	const dial = `grpc: addrConn.createTransport failed to connect to {http://%[1]s  <nil> 0 <nil>}. Err :connection error: dial tcp %[1]s: connect: connection refused`
	severityAt := func(address string) report.Severity {
		var records []string
		for second := 0; second < 600; second += 60 {
			records = append(records, klog("W", second, "clientconn.go", fmt.Sprintf(dial, address)))
		}
		return parse(t, newLogs(), "kube-apiserver.log", records...).Report().Severity
	}
	expect(t, "the temporary one", severityAt("127.0.0.1:2399") < report.Warning, true)
	expect(t, "the real one", severityAt("127.0.0.1:2379"), report.Warning)
}

func TestAUserCanMakeTroubleOfAuditedRequests(t *testing.T) {
	rules, err := catalog.Parse(catalog.File{Name: "rules.yaml", Text: []byte(`
conditions:
  - {name: audit_requests, severity: routine, title: Many requests, advice: Look., escalate: [{count: 100, to: warning}]}
`)})
	if err != nil {
		t.Fatal(err)
	}
	logs := reporttest.New(facts.Options{Catalog: rules})
	audit := newScript(logs, "audit.log", parser.Audit)
	for second := range 120 {
		audit.request(float64(second), "alice", endsIn(parser.OutcomeOK))
	}
	expectAll(t, "findings", verdicts(logs.Report()), "warning audit_requests")
}

func TestAPlannedRestartIsToldFromACrash(t *testing.T) {
	stop := zap("info", 100, "received signal; shutting down", `,"signal":"terminated"`)
	planned := parse(t, newLogs(), "etcd.log", etcdStart(0, "cp1", "a1"), stop, etcdStart(107, "cp1", "a1"))
	expect(t, "planned", planned.Report().Incidents[0].Title,
		"Cause: planned restart on cp1. etcd was down because it was asked to stop")

	crashed := parse(t, newLogs(), "etcd.log", etcdStart(0, "cp1", "a1"), etcdStart(107, "cp1", "a1"))
	expectText(t, crashed.Report().Incidents[0].Title, "Cause: stopped program on cp1. etcd was down because it ended with no word of why")
}

func TestNoQuorumWithoutALostLeaderLine(t *testing.T) {
	tail := parse(t, newLogs(), "etcd.log", campaign(0, 120)).Report()
	expect(t, "the tail of a log", tail.Findings[0].Title, "etcd had no leader for 2 min, from 10:00:00 to 10:02:00")
	expect(t, "severity", tail.Severity, report.Critical)

	elected := zap("info", 21, "raft.node: a1 elected leader a1 at term 2", "")
	expectAll(t, "a new cluster", verdicts(parse(t, newLogs(), "etcd.log", etcdStart(0, "cp1", "a1"), campaign(2, 20), elected).Report()))

	alone := parse(t, newLogs(), "etcd.log", etcdStart(0, "cp1", "a1"), campaign(2, 122)).Report()
	expectText(t, alone.Findings[0].Title, "On cp1, etcd had no leader for 2 min,")
}

func TestAPeerIsNamedFromItsOwnLog(t *testing.T) {
	records := []string{etcdStart(0, "cp1", "a1")}
	for second := 10; second <= 400; second += 5 {
		records = append(records, zap("warn", second, "prober detected unhealthy status", `,"remote-peer-id":"b2b2b2b2b2b2b2b2","error":"refused"`))
	}
	logs := parse(t, newLogs(), "one/etcd.log", records...)
	expectText(t, logs.Report().Findings[0].Title, "On cp1, etcd could not reach its peer b2")
	parse(t, logs, "two/etcd.log", etcdStart(0, "cp2", "b2"))
	expectText(t, prose(logs.Report()), "On cp1, etcd could not reach its peer cp2", "Cause unknown, on cp2")
}

func TestASilentCrashLoopQuotesTheLastProblem(t *testing.T) {
	var records []string
	for second := 0; second <= 180; second += 60 {
		records = append(records,
			klog("I", second, "server.go", "Version: v1.34.3"),
			klog("E", second+2, "plugin.go", "the frobnicator is missing"))
	}
	r := parse(t, newLogs(), "kube-apiserver.log", records...).Report()
	expectAll(t, "findings", verdicts(r), "warning restarts")
	expectText(t, prose(r), "kube-apiserver was down", "(3 times)", "Just before that, kube-apiserver.log:2: the frobnicator is missing")
}
