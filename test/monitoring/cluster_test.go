// Package monitoring runs the shipped alerts and dashboards on a real
// Prometheus that scrapes the real exporter.
package monitoring

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const job = "kubelog-exporter"

// A node is an exporter and the pod logs that it follows.
type node struct {
	*harness.Exporter
	name, podsDir              string
	apiserver, etcd, scheduler *harness.PodLog
	auditLog, rulesFile        string // the paths, on a node from startFullNode
}

// startNode starts an exporter with no logs. The hold is ten scrapes here, as it is four by default.
func startNode(t *testing.T, name string, args ...string) *node {
	n := &node{name: name, podsDir: t.TempDir()}
	args = append([]string{"serve", "--source.pods-dir=" + n.podsDir, "--web.zero-first-hold=10s"}, args...)
	n.Exporter = harness.StartExporter(t, args...)
	return n
}

// startFullNode starts an exporter that also has an empty audit log and a rule of the user's.
func startFullNode(t *testing.T, name string) *node {
	auditLog := harness.TempFile(t, "audit.log", "")
	rulesFile := harness.TempFile(t, "rules.yaml", "rules: [{name: vault_sealed, contains: vault is sealed, severity: critical}]\n")
	n := startNode(t, name, "--source.file=audit="+auditLog, "--rules.file="+rulesFile)
	n.auditLog = auditLog
	n.rulesFile = rulesFile
	return n
}

// ago gives the time of a line. No line is older than the banners, a minute ago.
func ago(seconds int) time.Time { return time.Now().Add(-time.Duration(seconds) * time.Second) }

func (n *node) startContainer(t *testing.T, container, banner string) *harness.PodLog {
	log := harness.NewPodLog(t, n.podsDir, harness.PodLogOptions{Container: container})
	log.Print(banner)
	return log
}

func (n *node) withAPIServer(t *testing.T, version string) *node {
	n.apiserver = n.startContainer(t, "kube-apiserver", harness.APIServerStart(ago(60), version))
	return n
}

func (n *node) withControlPlane(t *testing.T, version string) *node {
	n.etcd = n.startContainer(t, "etcd", harness.EtcdStart(ago(60), "3.6.5"))
	n.scheduler = n.startContainer(t, "kube-scheduler", schedulerStart(ago(60), version))
	return n.withAPIServer(t, version)
}

func schedulerStart(at time.Time, version string) string {
	return harness.KlogLine('I', at, "server.go:175", fmt.Sprintf(`"Starting Kubernetes Scheduler" version=%q`, version))
}

// startPrometheus scrapes the nodes each second, with the shipped rules.
func startPrometheus(t *testing.T, nodes ...*node) *harness.Prometheus {
	var targets strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&targets, "      - {targets: [%q], labels: {instance: %q}}\n", n.Address, n.name)
	}
	return harness.StartPrometheus(t, harness.PrometheusOptions{
		Args: []string{"--enable-feature=exemplar-storage"},
		Config: fmt.Sprintf(`
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [%q]
scrape_configs:
  - job_name: %s
    static_configs:
%s`, harness.Root(t, "deploy", "prometheus", "rules.yaml"), job, &targets),
	})
}

// steadyMoment returns a time from now on at which that many nodes were up,
// as they were some time later, and whose samples have all arrived.
// A busy machine fails a scrape now and then.
func steadyMoment(t *testing.T, p *harness.Prometheus, nodesUp int, lookAhead time.Duration) time.Time {
	t.Helper()
	moment := time.Now()
	p.Eventually(t, "a moment at which every scrape succeeded", func() error {
		if len(p.Query(t, fmt.Sprintf("timestamp(up) <= %d", moment.Add(lookAhead).Unix()+1))) > 0 {
			return errors.New("not every node has been scraped since")
		}
		err := errors.Join(
			p.QueryAt(t, "up", moment).Expect("", nil, float64(nodesUp)),
			p.QueryAt(t, "up", moment.Add(lookAhead)).Expect("", nil, float64(nodesUp)),
		)
		if err != nil {
			moment = moment.Add(time.Second)
		}
		return err
	})
	return moment
}

// A cluster has one node for each situation that an operator must be able to tell from the others.
type cluster struct {
	prometheus *harness.Prometheus

	quiet        *node // healthy, with traces on
	stalled      *node // slow txns and nothing else, on a release that logs no etcd errors
	firstFailure *node // one failure of a webhook never seen before
	incident     *node // some of everything
	tracesOff    *node // a default 1.34 whose etcd is slow
	blind        *node // a default 1.34 with external etcd
	noLogs       *node // an empty pod log directory
	troubled     *node // faults of the exporter itself
	etcdDown     *node // an apiserver that cannot connect to etcd
	killed       *node // healthy until its exporter died
}

// running lists the nodes whose exporters stay up.
func (c *cluster) running() []*node {
	return []*node{c.quiet, c.stalled, c.firstFailure, c.incident, c.tracesOff, c.blind, c.noLogs, c.troubled, c.etcdDown}
}

// startCluster returns once Prometheus has seen every node healthy.
func startCluster(t *testing.T) *cluster {
	const tracing, silent = "v1.26.15", "v1.34.3"
	c := &cluster{
		quiet:        startFullNode(t, "quiet").withControlPlane(t, tracing),
		stalled:      startNode(t, "stalled").withControlPlane(t, "v1.30.3"),
		firstFailure: startNode(t, "first-failure").withControlPlane(t, tracing),
		incident:     startFullNode(t, "incident").withControlPlane(t, tracing),
		tracesOff:    startNode(t, "traces-off").withControlPlane(t, silent),
		blind:        startNode(t, "blind").withAPIServer(t, silent),
		noLogs:       startNode(t, "no-logs"),
		troubled:     startNode(t, "troubled", "--limits.series=1").withAPIServer(t, tracing),
		etcdDown:     startNode(t, "etcd-down").withAPIServer(t, tracing),
		killed:       startNode(t, "killed").withControlPlane(t, tracing),
	}
	nodes := append(c.running(), c.killed)
	for _, n := range nodes {
		containers, err := os.ReadDir(n.podsDir)
		harness.Must(t, err)
		n.WaitForSum(t, "kubelog_component_starts_total", nil, float64(len(containers)))
	}
	c.prometheus = startPrometheus(t, nodes...)
	c.prometheus.WaitForQuery(t, "max_over_time(up[1h])", float64(len(nodes)))
	return c
}

const auditID = "3f0c1a52-7d1e-4c6b-9a55-0b6f2f1d8e47"

// unfold writes what happens on each node.
func (c *cluster) unfold(t *testing.T) {
	c.killed.Kill(t)

	c.quiet.apiserver.Print(
		harness.KlogLine('I', ago(1), "controller.go:667", "quota admission added evaluator for: leases.coordination.k8s.io"),
		harness.KlogLine('W', ago(1), "watcher.go:331", "watch chan error: etcdserver: mvcc: required revision has been compacted"),
		etcdClientError("OutOfRange", "etcdserver: mvcc: required revision has been compacted"),
	)

	for i := range 3 {
		write := harness.SlowWrite{End: ago(30 - 5*i), Duration: 2 * time.Second}
		c.stalled.apiserver.Print(write.Trace())
		write.Duration = time.Second
		c.tracesOff.etcd.Print(write.RequestStats())
	}

	c.firstFailure.apiserver.Print(
		harness.WebhookFailure(ago(1), "new.example.com", "closed", "dial tcp 10.96.0.7:443: connect: connection refused"))

	for seconds := 40; seconds >= 10; seconds -= 10 {
		c.etcdDown.apiserver.Print(etcdClientErrorAt(ago(seconds), "Unavailable", "connection error: connection refused"))
	}

	c.writeIncident()
	writeAuditedIncident(t, c.incident.auditLog)

	denials := denial("a.example.com") + denial("b.example.com") + denial("c.example.com")
	c.troubled.apiserver.Print(denials)
	appendTo(t, c.troubled.apiserver.Path(), strings.Repeat("not a CRI record\n", 11))
	danglingLog := filepath.Join(c.troubled.podsDir, "kube-system_etcd-node_1", "etcd", "0.log")
	harness.Must(t, errors.Join(os.MkdirAll(filepath.Dir(danglingLog), 0o755), os.Symlink("not-mounted.log", danglingLog)))
}

func appendTo(t *testing.T, path, text string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	harness.Must(t, err)
	_, err = file.WriteString(text)
	harness.Must(t, errors.Join(err, file.Close()))
}

// writeIncident stalls writes for 6 + 2 + 0.8 s. etcd logs the longest too.
func (c *cluster) writeIncident() {
	n := c.incident
	longest := harness.SlowWrite{End: ago(40), Duration: 6 * time.Second, AuditID: auditID}
	n.etcd.Print(
		longest.RequestStats(),
		harness.EtcdWarning(ago(40), "slow fdatasync", `"took":"5.9s","expected-duration":"1s"`),
		harness.EtcdWarning(ago(40), "apply request took too long",
			`"took":"1.5s","expected-duration":"100ms","prefix":"read-only range ",`+
				`"request":"key:\"/registry/pods/\" ","response":"range_response_count:0 size:5"`),
		harness.EtcdWarning(ago(35), "raft.node: b71f75320dc06a6c elected leader 75fb7df1dacfc315 at term 3", `"logger":"raft"`),
	)
	n.apiserver.Print(
		longest.Trace(),
		harness.SlowWrite{End: ago(30), Duration: 2 * time.Second, Resource: "secrets", Client: "operator"}.Trace(),
		harness.SlowWrite{
			End: ago(20), Duration: 800 * time.Millisecond, Resource: "secrets", Client: "operator", Err: "etcdserver: leader changed",
		}.Trace(),
		slowWebhookTrace(ago(10)),
		strings.Repeat(harness.WebhookFailure(ago(5), "policy.example.com", "closed", `no endpoints available for service "hook"`), 3),
		strings.Repeat(harness.WebhookFailure(ago(5), "sidecar.example.com", "open", "context deadline exceeded"), 2),
		harness.WebhookFailure(ago(5), "patient.example.com", "closed", "context canceled"),
		strings.Repeat(denial("policy.example.com"), 4),
		strings.Repeat(etcdClientError("Unavailable", "etcdserver: request timed out"), 5),
		etcdClientError("ResourceExhausted", "etcdserver: mvcc: database space exceeded"),
		harness.KlogLine('E', ago(1), "wrap.go:54", `timeout or abort while handling: method=GET URI="/api/v1/pods" audit-ID="1"`),
		harness.KlogLine('E', ago(1), "timeout.go:142", `post-timeout activity - time-elapsed: 2ms, GET "/api/v1/pods" result: <nil>`),
		harness.KlogLine('E', ago(1), "authentication.go:73",
			`"Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"`),
		harness.KlogLine('I', ago(1), "kms.go:12", "the vault is sealed"),
		strings.Repeat(harness.KlogLine('W', ago(1), "novel.go:7", "something that no rule knows"), 2),
	)
	n.scheduler.Print(harness.KlogLine('I', ago(2), "leaderelection.go:297",
		"failed to renew lease kube-system/kube-scheduler: context deadline exceeded"))
	n.scheduler.Restart()
	n.scheduler.Print(schedulerStart(ago(1), "v1.26.15"))
}

func denial(webhook string) string {
	return harness.KlogLine('W', ago(1), "dispatcher.go:225",
		fmt.Sprintf(`rejected by webhook %q: &errors.StatusError{ErrStatus:v1.Status{Message:"no", Code:403}}`, webhook))
}

func etcdClientError(code, description string) string {
	return etcdClientErrorAt(ago(1), code, description)
}

func etcdClientErrorAt(at time.Time, code, description string) string {
	return harness.EtcdWarning(at, "retrying of unary invoker failed",
		fmt.Sprintf(`"logger":"etcd-client","attempt":0,"error":"rpc error: code = %s desc = %s"`, code, description))
}

// slowWebhookTrace is a create of a pod by helm that a webhook held up for 700 ms.
func slowWebhookTrace(end time.Time) string {
	const clock = "15:04:05.000"
	start := end.UTC().Add(-700 * time.Millisecond)
	return harness.KlogLine('I', end, "trace.go:236", fmt.Sprintf(
		`Trace[7]: "Create" accept:*/*,audit-id:7,client:127.0.0.1,api-group:,api-version:v1,name:,subresource:,`+
			`namespace:default,protocol:HTTP/2.0,resource:pods,scope:resource,url:/api/v1/namespaces/default/pods,`+
			`user-agent:helm/4.2,verb:POST (%s) (total time: 700ms):
Trace[7]: ["Call validating webhook" configuration:policy,webhook:policy.example.com,`+
			`resource:/v1, Resource=pods,subresource:,operation:CREATE,UID:7 700ms (%s)
Trace[7]:  ---"Request completed" 700ms (%s)]
Trace[7]: [700ms] [700ms] END`, start.Format("02-Jan-2006 "+clock), start.Format(clock), end.UTC().Format(clock)))
}

// TestCluster shares one Prometheus, which takes seconds to start scraping.
func TestCluster(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	t.Run("nothing fires while all is well", c.testNothingFires)
	c.unfold(t)
	t.Run("alerts", c.testAlerts)

	for _, n := range c.running() {
		n.WaitForScrape(t, "the hold to end on "+n.name, func(truth harness.Metrics) error {
			return nothingHeld(truth, n.ScrapeAsPrometheus(t))
		})
	}
	c.prometheus.WaitForQuery(t, `kubelog_apiserver_traces_state{instance="traces-off", state="off"}`, 1)
	steadyMoment(t, c.prometheus, len(c.running()), 0) // Later scrapes began after the hold.
	// The panels look this far past the end of their range.
	const lookAhead = 30 * time.Second
	v := newView(t, c.prometheus, steadyMoment(t, c.prometheus, len(c.running()), lookAhead))
	t.Run("variables", v.testVariables)
	t.Run("every query finds its events", v.testEveryQueryFindsEvents)
	t.Run("known values", v.testKnownValues)
	t.Run("clients", v.of("incident").testClients)
	t.Run("exemplars", v.of("incident").testExemplars)
	t.Run("healthy shows zeros", v.of("quiet").testZeros)
	t.Run("traces off", v.of("traces-off").testTracesOff)
	t.Run("blind spots are not zeros", v.testBlindSpots)
	t.Run("a refused reload", c.testRefusedReload)
}

func nothingHeld(truth, shown harness.Metrics) error {
	for _, sample := range truth {
		name := string(sample.Metric["__name__"])
		if strings.HasPrefix(name, "kubelog_") && sample.Value > 0 && shown.Sum(name, harness.Labels(sample.Metric)) == 0 {
			return fmt.Errorf("%v is still shown as zero", sample.Metric)
		}
	}
	return nil
}
