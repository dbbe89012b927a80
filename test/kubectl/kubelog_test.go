package kubectl

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// since is before every recording.
const since = "--since=2026-12-29T13:00:00Z"

type report struct {
	Severity  string
	Complete  bool
	Incidents []struct {
		Title  string
		Origin origin
	}
	Findings   []struct{ Title string }
	BlindSpots []struct{ Kind, Text string } `json:"blind_spots"`
	Sources    []struct{ Node, Component, Traces string }
	Totals     struct{ Records int }
}

type origin struct{ Cause, Node, Subject string }

func parseReport(t *testing.T, text string) report {
	t.Helper()
	var r report
	harness.Must(t, json.Unmarshal([]byte(text), &r))
	return r
}

func (r report) origins() []origin {
	var origins []origin
	for _, incident := range r.Incidents {
		origins = append(origins, incident.Origin)
	}
	return origins
}

// blindSpots returns the texts of one kind.
func (r report) blindSpots(kind string) string {
	var texts []string
	for _, spot := range r.BlindSpots {
		if spot.Kind == kind {
			texts = append(texts, spot.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// unpack returns a recording of a real control plane of three nodes, with one injected fault.
func unpack(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	harness.Output(t, "tar", "-xf", harness.Root(t, "testdata", "cluster", name+".tar.xz"), "-C", dir)
	return dir
}

// quietNodes returns three healthy nodes, whose programs started a day ago. Only the apiservers have logged since.
func quietNodes() map[string]*node {
	now := time.Now().UTC()
	nodes := map[string]*node{}
	for _, name := range []string{"alpha", "beta", "gamma"} {
		n := &node{name: name, containers: map[string]*container{}}
		for _, component := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
			n.containers[component] = &container{runs: []string{infoLine(now.Add(-24 * time.Hour))}, command: []string{component}}
		}
		apiserver := n.containers["kube-apiserver"]
		apiserver.runs[0] += infoLine(now.Add(-30*time.Minute)) + infoLine(now.Add(-time.Minute))
		apiserver.command = append(apiserver.command, "--etcd-servers=https://user:SECRET2@127.0.0.1:2379")
		nodes[name] = n
	}
	return nodes
}

func infoLine(at time.Time) string {
	return fmt.Sprintf("%s I%s       1 controller.go:1] all is well\n", at.Format(time.RFC3339Nano), at.Format("0102 15:04:05.000000"))
}

// The cases share one apiserver, and take turns.
func TestKubelog(t *testing.T) {
	c := startCluster(t)
	t.Run("gives the origin that the files give", func(t *testing.T) { testSameOrigin(t, c) })
	// In a real hour no program starts, so the node that stopped has no line at all, and none that names its member.
	t.Run("finds a member whose start is not in the window", func(t *testing.T) {
		expectOrigin(t, c, "node-down", "--since=2026-12-29T13:45:28Z", origin{Cause: "node_stopped", Node: "cp2"})
	})
	t.Run("finds the cause of a crash loop in its last two runs", func(t *testing.T) {
		expectOrigin(t, c, "etcd-disk-full", since, origin{Cause: "disk_full", Node: "cp1", Subject: "etcd"})
	})
	t.Run("names the node that is down", func(t *testing.T) { testNodeDown(t, c) })
	t.Run("uses the last states", func(t *testing.T) { testLastStates(t, c) })
	t.Run("saves a bundle that gives the same report", func(t *testing.T) { testBundle(t, c) })
	t.Run("takes quiet for quiet, and reads the flags", func(t *testing.T) { testQuiet(t, c) })
	t.Run("names what it could not fetch", func(t *testing.T) { testGaps(t, c) })
	t.Run("says what to do instead", func(t *testing.T) { testRefusals(t, c) })
}

func testSameOrigin(t *testing.T, c *cluster) {
	dir := unpack(t, "leader-disk")
	defer c.join(t, recordedNodes(t, dir))()
	want := parseReport(t, c.output(t, "analyze", "--output=json", since, dir))
	got := parseReport(t, c.output(t, "--output=json", since))
	if !slices.Contains(got.origins(), origin{Cause: "disk_slow", Node: "cp3"}) || !slices.Equal(got.origins(), want.origins()) {
		t.Errorf("the cluster gives %+v, and the files %+v", got.origins(), want.origins())
	}
	if got.Severity != want.Severity || got.Totals != want.Totals {
		t.Errorf("the cluster gives %s %+v, and the files %s %+v", got.Severity, got.Totals, want.Severity, want.Totals)
	}
}

func expectOrigin(t *testing.T, c *cluster, recording, window string, want origin) {
	defer c.join(t, recordedNodes(t, unpack(t, recording)))()
	got := parseReport(t, c.output(t, "--output=json", window)).origins()
	if !slices.Equal(got, []origin{want}) {
		t.Errorf("the origins are %+v, want only %+v", got, want)
	}
}

// The recording is cut while cp2 is down, and only the other two answer.
func testNodeDown(t *testing.T, c *cluster) {
	const during = "2026-12-29T13:48:00Z"
	nodes := recordedNodes(t, unpack(t, "node-down"))
	nodes["cp2"].hangs = true
	for _, n := range nodes {
		for _, container := range n.containers {
			container.cutAt(timeOf(during))
		}
	}
	defer c.join(t, nodes)()
	bundle := filepath.Join(t.TempDir(), "bundle.tar.gz")
	r := parseReport(t, c.output(t, "--output=json", since, "--request-timeout=10s", "--save="+bundle))
	mustContain(t, r.blindSpots("node_unreachable"), "cp2 did not answer")

	// Make it a bundle that was fetched at that time.
	dir := t.TempDir()
	harness.Output(t, "tar", "-xzf", bundle, "-C", dir)
	harness.Output(t, "sed", "-i", `s/"fetched": .*/"fetched": "`+during+`",/`, filepath.Join(dir, "kubelog-cluster.json"))
	r = parseReport(t, c.output(t, "analyze", "--output=json", dir))
	if !slices.Equal(r.origins(), []origin{{Cause: "unknown", Node: "cp2"}}) {
		t.Fatalf("the incidents are %+v", r.Incidents)
	}
	mustContain(t, r.Incidents[0].Title, "kubelet nor etcd answered")
}

func testLastStates(t *testing.T, c *cluster) {
	now := time.Now().UTC()
	banner := func(at time.Time) string {
		return strings.Replace(infoLine(at), "controller.go:1] all is well", "server.go:150] Version: v1.34.3", 1)
	}
	for _, test := range []struct {
		name, lastExit string
		isWaiting      bool
		want           string
		records        int
	}{
		{"killed and back", "OOMKilled", false, "kube-apiserver ran out of memory", 4},
		{"killed and waiting", "OOMKilled", true, "kube-apiserver ran out of memory", 2},
		{"failed and back", "Error", false, "last state is Error, with exit status 137", 4},
		{"failed and waiting", "Error", true, "has not started again", 2},
	} {
		apiserver := &container{lastExit: test.lastExit, isWaiting: test.isWaiting, command: []string{"kube-apiserver"}}
		apiserver.runs = []string{banner(now.Add(-20*time.Minute)) + infoLine(now.Add(-2*time.Minute))}
		if !test.isWaiting {
			apiserver.runs = append(apiserver.runs, banner(now.Add(-110*time.Second))+infoLine(now))
		}
		leave := c.join(t, map[string]*node{"alpha": {name: "alpha", containers: map[string]*container{"kube-apiserver": apiserver}}})
		text := c.output(t, "--output=json")
		leave()
		r := parseReport(t, text)
		if !slices.Equal(r.origins(), []origin{{"process_stopped", "alpha", "kube-apiserver"}}) || r.Totals.Records != test.records {
			t.Errorf("%s: the incidents are %+v, in %d records", test.name, r.Incidents, r.Totals.Records)
		}
		mustContain(t, text, test.want)
	}
}

func testBundle(t *testing.T, c *cluster) {
	nodes := quietNodes()
	nodes["beta"].isDown = true
	defer c.join(t, nodes)()
	bundle := filepath.Join(t.TempDir(), "incident.tar.gz")
	first := c.output(t, "--output=json", "--since=45m", "--save="+bundle)
	later := c.output(t, "analyze", "--output=json", bundle)
	if later != first {
		t.Errorf("the bundle gives\n%s\nbut the cluster gave\n%s", later, first)
	}
	info, err := os.Stat(bundle)
	harness.Must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the bundle has mode %v", info.Mode())
	}
	if strings.Contains(harness.Output(t, "tar", "-xzOf", bundle), "SECRET") {
		t.Error("the bundle holds a secret from a pod's spec")
	}

	unpacked := t.TempDir()
	harness.Output(t, "tar", "-xzf", bundle, "-C", unpacked)
	want := parseReport(t, first)
	got := parseReport(t, c.output(t, "analyze", "--output=json", unpacked))
	if !slices.Equal(got.BlindSpots, want.BlindSpots) || !slices.Equal(got.Sources, want.Sources) {
		t.Errorf("unpacked, it gives %+v, want %+v", got, want)
	}
	redacted := c.output(t, "analyze", "--redact", "--output=json", bundle)
	if strings.Contains(redacted, "beta") || strings.Contains(redacted, "alpha") {
		t.Errorf("--redact leaves a node's name:\n%s", redacted)
	}
}

func testQuiet(t *testing.T, c *cluster) {
	nodes := quietNodes()
	alpha := nodes["alpha"].containers["kube-apiserver"]
	alpha.command = append(alpha.command, "--vmodule=trace=2", "--audit-log-path=/var/log/a.log", "--audit-policy-file=/p.yaml")
	defer c.join(t, nodes)()
	r := parseReport(t, c.output(t, "--output=json", "--fail-on=warning"))
	if !r.Complete || r.Totals.Records != 6 || len(r.Findings) > 0 {
		t.Errorf("want a whole report of the last hour's 6 records, with no finding; got %+v", r)
	}
	mustContain(t, fmt.Sprint(r.Sources), "{alpha kube-apiserver on}", "{beta kube-apiserver off}")
	mustContain(t, r.blindSpots("audit_log_not_read"), "audit log is on")
	mustContain(t, r.blindSpots("missing_logs"), "no records of etcd, so")
	if unwanted := r.blindSpots("log_starts_late") + r.blindSpots("skipped_files") + r.blindSpots("partial_log"); unwanted != "" {
		t.Errorf("a quiet log passes for a partial one: %s", unwanted)
	}
}

func testGaps(t *testing.T, c *cluster) {
	nodes := quietNodes()
	nodes["beta"].isDown = true
	rotatedAt := time.Now().UTC().Add(-10 * time.Minute)
	rotated := nodes["alpha"].containers["kube-apiserver"]
	rotated.started = timeOf(rotated.runs[0])
	rotated.runs[0] = infoLine(rotatedAt)
	defer c.join(t, nodes)()
	r := parseReport(t, c.output(t, "--output=json"))
	mustContain(t, c.kubelog(t, "--output=prom").Stderr, "kube-apiserver on alpha could not be fetched whole", "kube-scheduler on beta")
	mustContain(t, r.blindSpots("node_unreachable"), "beta did not answer", "kube-apiserver")
	mustContain(t, r.blindSpots("log_starts_late"), "rotated", "kube-apiserver on alpha before", rotatedAt.Format(time.TimeOnly))
	if r.Complete || r.Severity != "warning" || !slices.Equal(r.origins(), []origin{{Cause: "unknown", Node: "beta"}}) {
		t.Errorf("want an incomplete report with a warning for beta, got %+v", r)
	}
}

func testRefusals(t *testing.T, c *cluster) {
	refused := func(want string, args ...string) {
		t.Helper()
		result := c.kubelog(t, args...)
		if result.ExitCode != 1 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%v: want exit status 1 and one line with %q, got %+v", args, want, result)
		}
	}
	refused("no control-plane pods: if it is managed")
	refused(`context "absent" does not exist`, "--context=absent")
	refused("you may not list", "--kubeconfig="+c.kubeconfigOf(t, "stranger"))

	nodes := quietNodes()
	for _, n := range nodes {
		n.isDown = true
	}
	c.join(t, nodes)
	refused("you may not read the control plane's logs", "--kubeconfig="+c.kubeconfigOf(t, "lister"))
	refused("no node gave a log")

	c.Pause(t)
	refused("the apiserver does not answer", "--request-timeout=1s")
}
